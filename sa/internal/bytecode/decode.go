package bytecode

import (
	"encoding/binary"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// An Instruction is one bytecode with its operands.
type Instruction struct {
	BCI int
	// Op is what the class file had, and stored is what the VM has made of it.
	Op, stored Op
	// Bytes start with the opcode, or with wide.
	Bytes []byte
	// Targets are where it can jump. For a switch, the default is first.
	Targets []int
}

// Decode splits a method's code into instructions. Their operands are as the VM has them.
func Decode(m *oops.Method) ([]Instruction, error) {
	code, err := m.Bytecodes()
	valueClasses := oops.HasValueClasses(m.Universe().DB)
	var all []Instruction
	for bci := 0; bci < len(code) && err == nil; {
		in := Instruction{BCI: bci, stored: storedOp(code[bci], valueClasses)}
		if in.stored == breakpoint {
			var original byte
			original, err = m.AtBreakpoint(bci)
			in.stored = storedOp(original, valueClasses)
		}
		if !in.decode(code) && err == nil {
			err = debugger.Errorf(debugger.Corrupt, "the bytecode of %v makes no sense at index %d", m, bci)
		}
		all, bci = append(all, in), bci+len(in.Bytes)
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (in *Instruction) decode(code []byte) bool {
	ok := true
	number := func(at, width int) int {
		if ok = ok && at+width <= len(code); !ok {
			return 0
		}
		if width == 2 {
			return int(int16(binary.BigEndian.Uint16(code[at:])))
		}
		return int(int32(binary.BigEndian.Uint32(code[at:])))
	}
	if in.Op = in.stored; in.Op >= breakpoint {
		i := int(in.Op-breakpoint) - 1
		if i < 0 || i >= len(quickened) {
			return false
		}
		in.Op = quickened[i]
	}
	end := in.BCI + in.Op.length()
	switch table := (in.BCI + 4) &^ 3; {
	case in.Op == wide:
		if in.Op, end = Op(number(in.BCI, 2)), in.BCI+4; in.Op == iinc {
			end += 2
		}
		ok = ok && in.Op < breakpoint
	case in.Op == tableswitch, in.Op == lookupswitch:
		count, stride := number(table+4, 4), 8
		if in.Op == tableswitch {
			count, stride = number(table+8, 4)-count+1, 4
		}
		in.Targets, end = []int{in.BCI + number(table, 4)}, table+16-stride
		for ; count > 0 && ok; count, end = count-1, end+stride {
			in.Targets = append(in.Targets, in.BCI+number(end+stride-4, 4))
		}
	case in.Op.branches():
		in.Targets = []int{in.BCI + number(in.BCI+1, in.Op.length()-1)}
	}
	if !ok || end > len(code) {
		return false
	}
	in.Bytes = code[in.BCI:end]
	return true
}

// slot returns the local variable that an instruction names in its operand.
func (in Instruction) slot() int {
	if in.stored == wide {
		return int(binary.BigEndian.Uint16(in.Bytes[2:]))
	}
	return int(in.Bytes[1])
}
