package arm64

import (
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"example.com/jvmsa/sa/internal/arch"
)

// length is that of every instruction.
const length = 4

// fixed are the instructions without operands that arm64asm lacks, or takes for mere hints.
var fixed = map[instruction]string{
	0xd503233f: "paciasp", 0xd50323bf: "autiasp", 0xd503237f: "pacibsp", 0xd50323ff: "autibsp",
	0xd503231f: "paciaz", 0xd503239f: "autiaz", 0xd50320ff: "xpaclri", 0xd65f0bff: "retaa", 0xd65f0fff: "retab",
	0xd503241f: "bti", 0xd503245f: "bti c", 0xd503249f: "bti j", 0xd50324df: "bti jc", 0xd50330ff: "sb",
}

// decode gives the syntax of the GNU assembler.
func decode(code []byte, pc arch.Address) arch.Instruction {
	if len(code) < length {
		return arch.Instruction{Length: len(code), Text: "(bad)"}
	}
	decoded, in := arch.Instruction{Length: length}, instruction(binary.LittleEndian.Uint32(code))
	if decoded.Text = fixed[in]; decoded.Text != "" {
		return decoded
	}
	inst, err := arm64asm.Decode(code)
	if err != nil {
		decoded.Text = in.atomic()
		return decoded
	}
	decoded.Text = strings.TrimSpace(arm64asm.GNUSyntax(inst))
	for _, arg := range inst.Args {
		if offset, ok := arg.(arm64asm.PCRel); ok {
			if decoded.Target = pc + arch.Address(offset); inst.Op == arm64asm.ADRP {
				decoded.Target &^= 0xfff
			}
			decoded.Text = strings.Replace(decoded.Text, strings.ToLower(offset.String()),
				fmt.Sprintf("%#x", decoded.Target), 1)
		}
	}
	return decoded
}

// atomic names the instructions of the large system extensions, which locks are made of.
func (in instruction) atomic() string {
	size := []string{"b", "h", "", ""}[in.bits(30, 2)]
	register := func(from int) string {
		prefix := map[bool]string{false: "w", true: "x"}[in.bits(30, 2) == 3]
		if in.bits(from, 5) == 31 {
			return prefix + "zr"
		}
		return fmt.Sprint(prefix, in.bits(from, 5))
	}
	var name string
	var acquire, release int
	switch operation := in.bits(12, 4); {
	case in.is(0x3fa07c00, 0x08a07c00):
		name, acquire, release = "cas", in.bits(22, 1), in.bits(15, 1)
	case in.is(0x3f200c00, 0x38200000) && operation <= 8:
		name = []string{"ldadd", "ldclr", "ldeor", "ldset", "ldsmax", "ldsmin", "ldumax", "ldumin", "swp"}[operation]
		acquire, release = in.bits(23, 1), in.bits(22, 1)
	default:
		return "(unknown)"
	}
	base := fmt.Sprint("x", in.rn())
	if in.rn() == sp {
		base = "sp"
	}
	return fmt.Sprintf("%s%s%s%s %s, %s, [%s]", name, "a"[:acquire], "l"[:release], size, register(16), register(0), base)
}
