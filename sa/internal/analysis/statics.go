package analysis

import (
	"cmp"
	"fmt"
)

// static finds a variable of one of the VM's C++ classes, by any of its names. That takes libjvm's symbol table: without it, it returns 0.
func (s *Subject) static(class string, names ...string) Address {
	prefix := fmt.Sprint("_ZN", len(class), class)
	symbols, known := s.statics[class]
	if !known {
		symbols, _ = s.model.DB.Module().DataSymbols(s.target, prefix)
		s.statics[class] = symbols
	}
	var addr Address
	for _, name := range names {
		addr = cmp.Or(addr, symbols[fmt.Sprint(prefix, len(name), name, "E")])
	}
	return addr
}

// staticInt reads such a variable, and returns false if it cannot be found.
func (s *Subject) staticInt(width int, class string, names ...string) (int, bool) {
	addr := s.static(class, names...)
	if addr == 0 {
		return 0, false
	}
	n, err := s.model.Memory.Int(addr, width)
	s.gap(class, err)
	return n, err == nil
}

func (s *Subject) sizeFlag(name string) int64 {
	size, err := s.model.DB.SizeFlag(name)
	s.gap("the flag "+name, err)
	return int64(size)
}
