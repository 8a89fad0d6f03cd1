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
	for rest := m.Descriptor[1:]; TypeOf(rest) != 0; slot++ {
		t := TypeOf(rest)
		if all = append(all, Argument{slot, t}); t.IsWide() {
			slot++
		}
		if rest = strings.TrimLeft(rest, "["); strings.HasPrefix(rest, "L") {
			_, rest, _ = strings.Cut(rest, ";")
		} else {
			rest = rest[min(1, len(rest)):]
		}
	}
	return all
}
