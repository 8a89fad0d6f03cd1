package classfile

import (
	"strings"
	"unicode"
)

// MaxDimensions is the most that an array type can have.
const MaxDimensions = 255

// A grammar recognises names and descriptors.
type grammar struct {
	identifiersOnly bool // before Java 5, names were those of the language
}

// IsClassName reports whether name could be that of a class or an array.
func IsClassName(name string) bool { return grammar{}.className(name) }

// IsMethodDescriptor reports whether a text is a well-formed one.
func IsMethodDescriptor(text string) bool { return grammar{}.methodDescriptor(text) }

func isArrayName(name string) bool { return name != "" && name[0] == '[' }

func (g grammar) className(name string) bool {
	if isArrayName(name) {
		rest, ok := g.skipType(name)
		return ok && rest == ""
	}
	return g.qualifiedName(name)
}

func (g grammar) qualifiedName(name string) bool {
	if g.identifiersOnly {
		return isIdentifier(name, true) && !strings.Contains(name, "//")
	}
	previous := byte('/')
	for i := range len(name) {
		c := name[i]
		if c == '.' || c == ';' || c == '[' || c == '/' && previous == '/' {
			return false
		}
		previous = c
	}
	return previous != '/'
}

func (g grammar) fieldName(name string) bool {
	if g.identifiersOnly {
		return isIdentifier(name, false)
	}
	return name != "" && !strings.ContainsAny(name, ".;[/")
}

func (g grammar) methodName(name string) bool {
	return name == ConstructorName || name == InitializerName || g.fieldName(name) && !strings.ContainsAny(name, "<>")
}

func isIdentifier(name string, allowSlash bool) bool {
	for i, r := range ToUTF8(name) {
		starts := unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc) || r == '/' && allowSlash
		// HotSpot takes the ignorable characters only where they need several bytes.
		ignorable := r == 0 || r >= 0x80 && unicode.In(r, unicode.Cc, unicode.Cf)
		if !starts && (i == 0 || !ignorable && !unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn)) {
			return false
		}
	}
	return name != ""
}

// skipType returns what follows the field descriptor at the start of s.
func (g grammar) skipType(s string) (rest string, ok bool) {
	element := strings.TrimLeft(s, "[")
	if element == "" || len(s)-len(element) > MaxDimensions {
		return "", false
	}
	switch element[0] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z':
		return element[1:], true
	case 'L':
		name, rest, found := strings.Cut(element[1:], ";")
		return rest, found && g.qualifiedName(name)
	}
	return "", false
}

func (g grammar) methodDescriptor(s string) bool {
	rest, ok := strings.CutPrefix(s, "(")
	for ok && !strings.HasPrefix(rest, ")") {
		rest, ok = g.skipType(rest)
	}
	if !ok || rest == ")V" {
		return ok
	}
	rest, ok = g.skipType(rest[1:])
	return ok && rest == ""
}
