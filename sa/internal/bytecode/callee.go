package bytecode

import (
	"encoding/binary"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

// CalleeName returns the name of the method that an instruction calls. It
// returns "" for one that is no call, or that calls wherever a method handle leads.
func CalleeName(m *oops.Method, bci int) (string, error) {
	code, err := m.Bytecodes()
	if err != nil || bci >= len(code) {
		return "", err
	}
	in := Instruction{BCI: bci, stored: storedOp(code[bci], oops.HasValueClasses(m.Universe().DB))}
	if !in.decode(code) || in.Op < invokevirtual || in.Op > invokeinterface || in.stored == invokehandle || in.stored == wide {
		return "", nil
	}
	in.Bytes = slices.Clone(in.Bytes)
	if err := in.uncache(m.Pool); err != nil {
		return "", err
	}
	name, err := m.Pool.MemberName(int(binary.BigEndian.Uint16(in.Bytes[1:])))
	if name == "invokeBasic" || strings.HasPrefix(name, "linkTo") {
		return "", err
	}
	return name, err
}
