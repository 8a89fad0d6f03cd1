package analysis

import (
	"cmp"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// Variables are the VM's own, by their mangled names.
type Variables map[string]Address

// ReadVariables reads libjvm's symbol table, without which there are none.
// That opens a file, so it is not for a stopped process.
func ReadVariables(target debugger.Target, db *types.Database) Variables {
	if db.Module() == nil {
		return Variables{}
	}
	variables, _ := db.Module().DataSymbols(target, "_Z")
	return variables
}

func (s *Subject) variables() Variables {
	if s.Variables == nil {
		s.Variables = ReadVariables(s.target, s.model.DB)
	}
	return s.Variables
}

// static finds a variable of one of the VM's C++ classes, by any of its names, or returns 0.
func (s *Subject) static(class string, names ...string) Address {
	prefix := fmt.Sprint("_ZN", len(class), class)
	var addr Address
	for _, name := range names {
		addr = cmp.Or(addr, s.variables()[fmt.Sprint(prefix, len(name), name, "E")])
	}
	return addr
}

// staticInt reads such a variable, and returns false if it cannot be found.
func (s *Subject) staticInt(width int, class string, names ...string) (int, bool) {
	return s.intAt(s.static(class, names...), width, class)
}

// fileStaticInt is staticInt for a variable that is in no class, and private to its source file.
func (s *Subject) fileStaticInt(width int, name string) (int, bool) {
	symbol := fmt.Sprint("_ZL", len(name), name)
	return s.intAt(s.variables()[symbol], width, name)
}

func (s *Subject) intAt(addr Address, width int, what string) (int, bool) {
	if addr == 0 {
		return 0, false
	}
	n, err := s.model.Memory.Int(addr, width)
	s.gap(what, err)
	return n, err == nil
}

func (s *Subject) sizeFlag(name string) int64 {
	size, err := s.model.DB.SizeFlag(name)
	s.gap("the flag "+name, err)
	return int64(size)
}
