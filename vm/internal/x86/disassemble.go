package x86

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble returns the first instruction of some code in Intel's syntax, and its size.
// The names are those of the addresses that the code may jump to.
func Disassemble(code []byte, address uintptr, names map[uintptr]string) (text string, size int) {
	if code[0] == vexPrefix && code[3] == shiftOpcode {
		return disassembleShift(code)
	}
	if bytes.HasPrefix(code, endVectors) { // which x86asm takes to have an operand
		return "vzeroupper", len(endVectors)
	}
	instruction, err := x86asm.Decode(code, 64)
	if err != nil {
		return fmt.Sprintf(".byte %#x", code[0]), 1
	}
	nameOf := func(target uint64) (string, uint64) { return names[uintptr(target)], target }
	return x86asm.IntelSyntax(instruction, uint64(address), nameOf), instruction.Len
}

// disassembleShift reads what ShiftBy writes, which x86asm does not know. Its first two operands are those of a load.
func disassembleShift(code []byte) (text string, size int) {
	wide := code[2] >> 7
	load := append([]byte{0x40 | wide<<3 | ^code[1]>>5, byte(Load)}, code[4:min(len(code), 10)]...)
	text, size = Disassemble(load, 0, nil)
	count := [...]x86asm.Reg{x86asm.EAX, x86asm.RAX}[wide] + x86asm.Reg(^code[2]>>3&15)
	name := [...]string{1: "shlx", 2: "sarx", 3: "shrx"}[code[2]&3]
	return name + strings.TrimPrefix(text, "mov") + ", " +
		strings.ToLower(strings.Replace(count.String(), "L", "D", 1)), size + 2
}
