package debugger

import (
	"fmt"
	"path/filepath"
)

// A NativeFrame is one call of a C or C++ function.
type NativeFrame struct {
	PC, SP Address
	// Library is the file that holds PC. It is empty after a jump to nowhere.
	Library string
	// Symbol is demangled. Offset counts from it, or without one from the start of the library.
	Symbol string
	Offset int
	// File and Line are known where the library has debug information, and so are Inlined calls.
	File    string
	Line    int
	Inlined bool
	// Signal is set in the frame that the kernel made to call a handler.
	Signal *SignalFrame
}

// String is as in "abort+0xd3 (libc.so.6)" or "libc.so.6+0x8aeec".
func (f NativeFrame) String() string {
	library := filepath.Base(f.Library)
	if f.Line > 0 {
		library += fmt.Sprintf(", %s:%d", f.File, f.Line)
	}
	switch {
	case f.Signal != nil:
		return "<signal handler called>"
	case f.Library == "":
		return f.PC.String()
	case f.Symbol == "":
		return fmt.Sprintf("%s+%#x", filepath.Base(f.Library), f.Offset)
	case f.Inlined:
		return fmt.Sprintf("%s (%s, inlined)", f.Symbol, library)
	}
	return fmt.Sprintf("%s+%#x (%s)", f.Symbol, f.Offset, library)
}

// A SignalFrame is a signal that is being handled, with the registers of the code that it interrupted.
type SignalFrame struct {
	SignalInfo
	// Registers is set only on x86-64.
	Registers Registers
	CPU       *CPU
}
