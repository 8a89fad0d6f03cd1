package amd64

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"example.com/jvmsa/sa/internal/arch"
)

// The first bytes of the vector encodings.
const (
	vex2 = 0xc5
	vex3 = 0xc4
	evex = 0x62
)

// A vex is an instruction with a VEX or EVEX prefix. All of them are laid out
// alike, so the length is known even where the operation is not.
type vex struct {
	key
	// modRM and operandsEnd bound the bytes that name a register and memory.
	modRM, operandsEnd, length int
}

// A key selects an operation: the opcode map, the implied prefix and the opcode.
type key struct{ table, prefix, opcode byte }

// withImmediate are the opcodes of the first map that end in a byte of data.
var withImmediate = []byte{0x70, 0x71, 0x72, 0x73, 0xc2, 0xc4, 0xc5, 0xc6}

func parseVEX(code []byte) (v vex, ok bool) {
	prefixSize := map[byte]int{vex2: 2, vex3: 3, evex: 4}[code[0]]
	if prefixSize == 0 || len(code) <= prefixSize {
		return v, false
	}
	v.key, v.modRM = key{code[1] & 7, code[2] & 3, code[prefixSize]}, prefixSize+1
	if code[0] == vex2 {
		v.table, v.prefix = 1, code[1]&3
	}
	const zeroRegisters = 0x77
	if v.operandsEnd = v.modRM; v.table != 1 || v.opcode != zeroRegisters {
		v.operandsEnd += operandsSize(code[v.modRM:])
	}
	if v.length = v.operandsEnd; v.table == 3 || v.table == 1 && slices.Contains(withImmediate, v.opcode) {
		v.length++
	}
	return v, v.table != 0 && v.length <= len(code)
}

// operandsSize counts the ModRM byte, and the index byte and displacement that it calls for.
func operandsSize(code []byte) int {
	const register, indexed, noBase = 3, 4, 5
	var b [2]byte
	copy(b[:], code)
	size, mode, base := 1, b[0]>>6, b[0]&7
	if mode != register && base == indexed {
		size, base = 2, b[1]&7
	}
	switch {
	case mode == 1:
		return size + 1
	case mode == 2, mode == 0 && base == noBase:
		return size + 4
	}
	return size
}

// generalForms are BMI1 and BMI2. The operands are the register, the register or memory, the extra register and the data.
var generalForms = map[key]string{
	{2, 0, 0xf2}: "andn %[1]s, %[3]s, %[2]s", {2, 0, 0xf5}: "bzhi %[1]s, %[2]s, %[3]s",
	{2, 0, 0xf7}: "bextr %[1]s, %[2]s, %[3]s",
	{2, 1, 0xf7}: "shlx %[1]s, %[2]s, %[3]s", {2, 2, 0xf7}: "sarx %[1]s, %[2]s, %[3]s",
	{2, 3, 0xf7}: "shrx %[1]s, %[2]s, %[3]s",
	{2, 2, 0xf5}: "pext %[1]s, %[3]s, %[2]s", {2, 3, 0xf5}: "pdep %[1]s, %[3]s, %[2]s",
	{2, 3, 0xf6}: "mulx %[1]s, %[3]s, %[2]s",
	{3, 3, 0xf0}: "rorx %[1]s, %[2]s, %#[4]x",
}

// lowestBit is the key of three operations, which the register field tells apart.
var (
	lowestBit      = key{2, 0, 0xf3}
	lowestBitForms = map[byte]string{1: "blsr %[3]s, %[2]s", 2: "blsmsk %[3]s, %[2]s", 3: "blsi %[3]s, %[2]s"}
)

// general decodes the operations on general registers. A mov with the same operand bytes has x86asm format those.
func (v vex) general(code []byte, pc arch.Address) (arch.Instruction, bool) {
	form := generalForms[v.key]
	if v.key == lowestBit {
		form = lowestBitForms[code[v.modRM]>>3&7]
	}
	if form == "" || code[0] != vex3 {
		return arch.Instruction{}, false
	}
	const rex, load = 0x40, 0x8b
	wide := code[2] >> 7
	mov, err := x86asm.Decode(append([]byte{rex | wide<<3 | ^code[1]>>5, load}, code[v.modRM:v.operandsEnd]...), 64)
	extra := []x86asm.Reg{x86asm.EAX, x86asm.RAX}[wide] + x86asm.Reg(^code[2]>>3&15)
	_, operands, _ := strings.Cut(x86asm.IntelSyntax(mov, 0, nil), " ")
	register, memory, _ := strings.Cut(operands, ", ")
	_, extraName, _ := strings.Cut(x86asm.IntelSyntax(x86asm.Inst{Op: x86asm.INC, Mode: 64, Args: x86asm.Args{extra}},
		0, nil), " ")
	mov.Len = v.length
	return arch.Instruction{
		Length: v.length, Text: fmt.Sprintf(form, register, memory, extraName, code[v.length-1]), Target: target(mov, pc),
	}, err == nil
}
