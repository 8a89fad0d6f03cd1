package classfile

import (
	"bytes"
	"encoding/binary"
)

// An AnnotationForm is the structure of an attribute that holds annotations (JVMS 4.7.16 to 4.7.22).
type AnnotationForm int

// The forms.
const (
	DeclarationForm AnnotationForm = iota
	ParameterForm
	TypeForm
	DefaultForm
)

// Renumber returns a copy of an attribute in which each constant pool index is replaced.
// It stops where the attribute is malformed.
func Renumber(attribute []byte, form AnnotationForm, replace func(Index) Index) []byte {
	renumbered := bytes.Clone(attribute)
	r := renumberer{rest: renumbered, replace: replace}
	switch form {
	case DeclarationForm:
		r.each(r.u2(), r.annotation)
	case ParameterForm:
		r.each(r.u1(), func() { r.each(r.u2(), r.annotation) })
	case TypeForm:
		r.each(r.u2(), r.typeAnnotation)
	case DefaultForm:
		r.element()
	}
	return renumbered
}

type renumberer struct {
	rest    []byte
	replace func(Index) Index
	depth   int
}

// take returns zeros once the input has run out.
func (r *renumberer) take(n int) (taken []byte) {
	if n > len(r.rest) {
		r.rest = nil
		return make([]byte, n)
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *renumberer) u1() int { return int(r.take(1)[0]) }
func (r *renumberer) u2() int { return int(binary.BigEndian.Uint16(r.take(2))) }

func (r *renumberer) index() {
	place := r.take(2)
	binary.BigEndian.PutUint16(place, uint16(r.replace(Index(binary.BigEndian.Uint16(place)))))
}

func (r *renumberer) each(count int, item func()) {
	if r.depth++; r.depth > maxAnnotationDepth {
		r.rest = nil
	}
	for ; count > 0 && len(r.rest) > 0; count-- {
		item()
	}
	r.depth--
}

func (r *renumberer) annotation() {
	r.index()
	r.each(r.u2(), func() {
		r.index()
		r.element()
	})
}

func (r *renumberer) element() {
	switch r.u1() {
	case '@':
		r.annotation()
	case '[':
		r.each(r.u2(), r.element)
	case 'e':
		r.index()
		r.index()
	default:
		r.index()
	}
}

// targetSizes are the bytes of target_info by target_type, for the targets outside code (table 4.7.20-A).
var targetSizes = map[int]int{0x00: 1, 0x01: 1, 0x10: 2, 0x11: 2, 0x12: 2, 0x16: 1, 0x17: 2}

func (r *renumberer) typeAnnotation() {
	r.take(targetSizes[r.u1()])
	r.take(2 * r.u1()) // the type path
	r.annotation()
}
