package oops

import (
	"strings"
)

// An Argument is a parameter of a method, or its receiver.
type Argument struct {
	Slot int
	Type BasicType
}

// Parameters lists the receiver, if there is one, and then the parameters.
func (m *Method) Parameters() []Argument {
	var all []Argument
	slot := 0
	if !m.Access.Has(AccStatic) {
		all, slot = append(all, Argument{0, Reference}), 1
	}
	for _, t := range TypesOf(m.Descriptor[1:]) {
		if all, slot = append(all, Argument{slot, t}), slot+1; t.IsWide() {
			slot++
		}
	}
	return all
}

// TypesOf returns the types in a list of descriptors, which ends at anything else.
func TypesOf(descriptors string) (all []BasicType) {
	for rest := descriptors; TypeOf(rest) != 0; {
		all = append(all, TypeOf(rest))
		if rest = strings.TrimLeft(rest, "["); strings.HasPrefix(rest, "L") {
			_, rest, _ = strings.Cut(rest, ";")
		} else {
			rest = rest[min(1, len(rest)):]
		}
	}
	return all
}
