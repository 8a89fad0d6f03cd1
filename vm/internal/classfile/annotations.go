package classfile

import (
	"encoding/binary"
	"iter"
)

// Annotations is the body of a RuntimeVisibleAnnotations attribute. It is not
// validated, since reflection is the one to complain of it.
type Annotations []byte

// Types yields the descriptor of each annotation, such as "Ljava/lang/Deprecated;".
// It ends at the first malformed one.
func (a Annotations) Types(pool *Pool) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(a) < 2 {
			return
		}
		rest := a[2:]
		for count := binary.BigEndian.Uint16(a); count > 0 && len(rest) >= 4; count-- {
			descriptor := Index(binary.BigEndian.Uint16(rest))
			if pool.Tag(descriptor) != TagUTF8 || !yield(pool.UTF8(descriptor)) {
				return
			}
			rest = skipAnnotation(rest, 0)
		}
	}
}

const maxAnnotationDepth = 64

// skipAnnotation and skipElement return what follows, or nil for bad input.
func skipAnnotation(b []byte, depth int) []byte {
	if len(b) < 4 {
		return nil
	}
	pairs := binary.BigEndian.Uint16(b[2:])
	for b = b[4:]; pairs > 0; pairs-- {
		if len(b) < 2 {
			return nil
		}
		b = skipElement(b[2:], depth+1)
	}
	return b
}

func skipElement(b []byte, depth int) []byte {
	if len(b) < 3 || depth > maxAnnotationDepth {
		return nil
	}
	switch b[0] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		return b[3:]
	case 'e':
		if len(b) >= 5 {
			return b[5:]
		}
	case '@':
		return skipAnnotation(b[1:], depth)
	case '[':
		count := binary.BigEndian.Uint16(b[1:])
		for b = b[3:]; count > 0 && b != nil; count-- {
			b = skipElement(b, depth+1)
		}
		return b
	}
	return nil
}
