package classfile

import (
	"encoding/binary"
	"iter"
)

// Element types, as the operand of newarray gives them.
const (
	ArrayOfBoolean = iota + 4
	ArrayOfChar
	ArrayOfFloat
	ArrayOfDouble
	ArrayOfByte
	ArrayOfShort
	ArrayOfInt
	ArrayOfLong
)

// Length returns the size of an instruction, or 0 when that depends on the
// operands or op is no opcode.
func (op Opcode) Length() int { return int(lengths[op]) }

var lengths = func() (table [256]uint8) {
	for op := range Opcode(OpcodeCount) {
		switch {
		case op == OpTableswitch, op == OpLookupswitch, op == OpWide:
		case op == OpBipush, op == OpLdc, op == OpNewarray, op.takesLocal():
			table[op] = 2
		case op == OpInvokeinterface, op == OpInvokedynamic, op == OpGotoW, op == OpJsrW:
			table[op] = 5
		case op == OpMultianewarray:
			table[op] = 4
		case op == OpSipush, op == OpLdcW, op == OpLdc2W, op == OpIinc, op.IsBranch(),
			op >= OpGetstatic && op <= OpNew, op == OpAnewarray, op == OpCheckcast, op == OpInstanceof:
			table[op] = 3
		default:
			table[op] = 1
		}
	}
	return table
}()

func (op Opcode) takesLocal() bool {
	return op >= OpIload && op <= OpAload || op >= OpIstore && op <= OpAstore || op == OpRet
}

// IsBranch reports whether the operand of op is the offset of one target.
func (op Opcode) IsBranch() bool {
	return op >= OpIfeq && op <= OpJsr || op >= OpIfnull && op <= OpJsrW
}

// FallsThrough reports whether the next instruction can run straight after op.
func (op Opcode) FallsThrough() bool {
	return (op < OpGoto || op > OpReturn) && op != OpAthrow && op != OpGotoW && op != OpJsrW
}

// InstructionLength returns the size of the instruction at bci, or 0 when it is
// malformed or runs past the end of the code.
func InstructionLength(code []byte, bci int) int {
	length := Opcode(code[bci]).Length()
	if length == 0 {
		length = variableLength(code, bci)
	}
	if length > len(code)-bci {
		return 0
	}
	return length
}

func variableLength(code []byte, bci int) int {
	table := switchTable(bci)
	switch op := code[bci]; {
	case op == OpWide && bci+1 < len(code) && code[bci+1] == OpIinc:
		return 6
	case op == OpWide && bci+1 < len(code) && Opcode(code[bci+1]).takesLocal():
		return 4
	case op == OpTableswitch && table+12 <= len(code):
		if count := s4(code, table+8) - s4(code, table+4) + 1; count > 0 {
			return table + 12 + 4*count - bci
		}
	case op == OpLookupswitch && table+8 <= len(code):
		if count := s4(code, table+4); count >= 0 {
			return table + 8 + 8*count - bci
		}
	}
	return 0
}

func switchTable(bci int) int { return (bci + 4) &^ 3 }

func s4(code []byte, at int) int { return int(int32(binary.BigEndian.Uint32(code[at:]))) }

// BranchTarget returns where the well-formed branch at bci leads.
func BranchTarget(code []byte, bci int) int {
	if code[bci] >= OpGotoW {
		return bci + s4(code, bci+1)
	}
	return bci + int(int16(binary.BigEndian.Uint16(code[bci+1:])))
}

// SwitchDefault returns the default target of the well-formed switch at bci.
func SwitchDefault(code []byte, bci int) int { return bci + s4(code, switchTable(bci)) }

// SwitchCases yields the key and target of each case of the well-formed switch at bci.
func SwitchCases(code []byte, bci int) iter.Seq2[int, int] {
	return func(yield func(key, target int) bool) {
		table := switchTable(bci)
		if code[bci] == OpTableswitch {
			low, high := s4(code, table+4), s4(code, table+8)
			for key := low; key <= high; key++ {
				if !yield(key, bci+s4(code, table+12+4*(key-low))) {
					return
				}
			}
			return
		}
		for i := range s4(code, table+4) {
			if pair := table + 8 + 8*i; !yield(s4(code, pair), bci+s4(code, pair+4)) {
				return
			}
		}
	}
}

// Targets yields where the well-formed instruction at bci can jump to.
func Targets(code []byte, bci int) iter.Seq[int] {
	return func(yield func(int) bool) {
		switch op := Opcode(code[bci]); {
		case op.IsBranch():
			yield(BranchTarget(code, bci))
		case op == OpTableswitch, op == OpLookupswitch:
			for _, target := range SwitchCases(code, bci) {
				if !yield(target) {
					return
				}
			}
			yield(SwitchDefault(code, bci))
		}
	}
}

// Successors is Targets followed by the next instruction, if that can run next.
func Successors(code []byte, bci int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for target := range Targets(code, bci) {
			if !yield(target) {
				return
			}
		}
		if Opcode(code[bci]).FallsThrough() {
			yield(bci + InstructionLength(code, bci))
		}
	}
}

// Boundaries reports for each offset whether an instruction starts there. bad is
// the offset of the first malformed instruction, or -1.
func Boundaries(code []byte) (starts []bool, bad int) {
	starts = make([]bool, len(code))
	for bci := 0; bci < len(code); {
		length := InstructionLength(code, bci)
		if length == 0 {
			return starts, bci
		}
		starts[bci] = true
		bci += length
	}
	return starts, -1
}
