package hprof

import (
	"encoding/binary"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// An entry is one of the things in a segment: an object, a class or a root.
type entry struct {
	tag    tag
	object id
	// class is the id of an object's class, or for an array of values the code of their type.
	class id
	// body has an object's fields or elements, and for any other entry all that follows its id.
	body span
}

// typesByCode is the reverse of typeCodes.
var typesByCode = [256]oops.BasicType{
	2: oops.Reference, 4: oops.Boolean, 5: oops.Char, 6: oops.Float, 7: oops.Double,
	8: oops.Byte, 9: oops.Short, 10: oops.Int, 11: oops.Long,
}

// valueWidths are by a primitive type's code.
var valueWidths = [256]int{4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8}

// widthOf is 0 for a code that is none.
func (f *File) widthOf(code byte) int {
	if typesByCode[code] == oops.Reference {
		return f.ids.Size
	}
	return valueWidths[code]
}

// parse reads the entry at the start of a span, and reports whether there is a whole one.
func (f *File) parse(s span, e *entry) bool {
	data, n := f.data[s.start:s.end], f.ids.Size
	if len(data) <= n {
		return false
	}
	e.tag, e.object = tag(data[0]), f.ids.Decode(data[1:])
	// After the id of an object comes the number of the trace where it was made.
	rest := data[min(1+n+4, len(data)):]
	var front, length int
	switch {
	case e.tag == tagInstance && len(rest) >= n+4:
		e.class, front, length = f.ids.Decode(rest), n+4, int(binary.BigEndian.Uint32(rest[n:]))
	case e.tag == tagValueArray && len(rest) >= 5 && valueWidths[rest[4]] != 0:
		e.class, front, length = id(rest[4]), 5, int(binary.BigEndian.Uint32(rest))*valueWidths[rest[4]]
	case e.tag == tagObjectArray && len(rest) >= 4+n:
		e.class, front, length = f.ids.Decode(rest[4:]), 4+n, int(binary.BigEndian.Uint32(rest))*n
	default:
		return f.parseOther(span{s.start + 1 + n, s.end}, e)
	}
	e.body.start = s.start + 1 + n + 4 + front
	e.body.end = e.body.start + length
	return e.body.end <= s.end
}

func (f *File) parseOther(rest span, e *entry) bool {
	c := f.cursor(rest)
	switch e.tag {
	case tagRootUnknown, tagRootClass, tagRootMonitor:
	case tagRootJNIGlobal:
		c.id()
	case tagRootNativeStack, tagRootThreadBlock:
		c.u4()
	case tagRootJNILocal, tagRootFrame, tagRootThread:
		c.skip(8)
	case tagClass:
		c.classEntry(nil)
	default:
		return false
	}
	e.body = span{rest.start, c.start}
	return c.ok()
}

// each visits the entries of a part, until visit returns false. What follows damage in a segment cannot be found.
func (f *File) each(part span, visit func(start int, e *entry) bool) {
	var e entry
	for ; part.start < part.end; part.start = e.body.end {
		if !f.parse(part, &e) {
			f.noteDamage(part)
			return
		}
		if !visit(part.start, &e) {
			return
		}
	}
}

func (f *File) noteDamage(rest span) {
	if !f.CutShort || rest.end != len(f.data) {
		f.gap("some of the heap dump", fmt.Errorf("the %d bytes from offset %d make no sense", rest.end-rest.start, rest.start))
	}
}

// classOf returns nil for a root, and for an object that its class does not describe.
func (f *File) classOf(e *entry) *storedClass {
	switch e.tag {
	case tagInstance:
		if c := f.classes.find(e.class); c != nil && c.dataSize == e.body.end-e.body.start {
			return c
		}
	case tagValueArray:
		return f.valueArrays[e.class]
	case tagObjectArray:
		if c := f.classes.find(e.class); c != nil && c.klass.Element == oops.Reference {
			return c
		}
	case tagClass:
		if f.classes.find(e.object) != nil {
			return f.classClass
		}
	default:
		return nil
	}
	f.gap("some objects", errNoClass)
	return nil
}

var errNoClass = damaged("their class is missing from the heap dump, or does not fit them")

// sizeOf is what an object took in the JVM.
func (f *File) sizeOf(e *entry, c *storedClass) int {
	switch e.tag {
	case tagInstance:
		return c.size
	case tagClass:
		return f.classes.find(e.object).mirrorSize
	}
	return f.Align(c.klass.Base + (e.body.end-e.body.start)>>c.storedShift<<c.klass.ElementShift)
}

// InFileOrder is every object. It needs no index, and its parts are stretches of the file.
func (f *File) InFileOrder() heap.Objects { return inFileOrder{f} }

type inFileOrder struct{ *File }

func (f inFileOrder) Parts() []debugger.Range {
	parts := make([]debugger.Range, len(f.parts))
	for i, part := range f.parts {
		parts[i] = debugger.Range{Start: id(part.start), End: id(part.end)}
	}
	return parts
}

func (f inFileOrder) Walk(part int, r *heap.Reader, visit heap.Visitor) error {
	// This is each, without a call for every object.
	var e entry
	for rest := f.parts[part]; rest.start < rest.end; rest.start = e.body.end {
		if !f.parse(rest, &e) {
			f.noteDamage(rest)
			break
		}
		if c := f.classOf(&e); c != nil {
			o := oops.Object{Address: e.object, Klass: c.klass}
			if err := visit(r, heap.Header{Object: o, Size: f.sizeOf(&e, c), Live: true}); err != nil {
				return err
			}
		}
	}
	return nil
}
