package amd64

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"example.com/jvmsa/sa/internal/arch"
)

// maxLength is that of the longest instruction.
const maxLength = 15

// fixed are the instructions without operands that x86asm lacks.
var fixed = map[string]string{
	"\xf3\x0f\x1e\xfa": "endbr64", "\x0f\x01\xe8": "serialize", "\x0f\x01\xee": "rdpkru", "\x0f\x01\xef": "wrpkru",
}

// decode is x86asm, with the instructions which that lacks or gives a wrong length. It gives Intel's syntax.
func decode(code []byte, pc arch.Address) arch.Instruction {
	for encoding, name := range fixed {
		if bytes.HasPrefix(code, []byte(encoding)) {
			return arch.Instruction{Length: len(encoding), Text: name}
		}
	}
	inst, err := decodeSafely(code)
	if v, isVEX := parseVEX(code); isVEX {
		if general, known := v.general(code, pc); known {
			return general
		}
		if inst.Len = v.length; err != nil {
			return arch.Instruction{Length: v.length, Text: "(unknown)"}
		}
	}
	if err != nil || inst.Op == 0 {
		return arch.Instruction{Length: 1, Text: "(bad)"}
	}
	text := strings.TrimSpace(x86asm.IntelSyntax(inst, pc, nil))
	if _, operands, isNop := strings.Cut(text, "nop"); isNop && inst.Op == x86asm.NOP {
		// Its prefixes and register only make it longer.
		text, _, _ = strings.Cut("nop"+operands, ",")
	}
	return arch.Instruction{Length: inst.Len, Text: text, Target: target(inst, pc)}
}

// operation is decode for following what code does to its stack. A vector instruction does nothing to that, and comes as a NOP.
func operation(code []byte) (x86asm.Inst, bool) {
	if len(code) == 0 {
		return x86asm.Inst{}, false
	}
	if v, isVEX := parseVEX(code); isVEX {
		return x86asm.Inst{Op: x86asm.NOP, Len: v.length}, true
	}
	inst, err := decodeSafely(code)
	return inst, err == nil && inst.Op != 0
}

// decodeSafely is needed because x86asm reads past the end of some cut-off instructions.
func decodeSafely(code []byte) (x86asm.Inst, error) {
	var padded [2 * maxLength]byte
	copy(padded[:], code)
	inst, err := x86asm.Decode(padded[:], 64)
	if err == nil && inst.Len > len(code) && inst.Op != x86asm.VZEROUPPER && inst.Op != x86asm.VZEROALL {
		err = fmt.Errorf("%v is cut short", inst.Op)
	}
	return inst, err
}

func target(inst x86asm.Inst, pc arch.Address) arch.Address {
	next := pc + arch.Address(inst.Len)
	for _, arg := range inst.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			return next + arch.Address(arg)
		case x86asm.Mem:
			if arg.Base == x86asm.RIP {
				return next + arch.Address(int32(arg.Disp))
			}
		case x86asm.Imm:
			if inst.Op == x86asm.MOV && inst.DataSize == 64 {
				return arch.Address(arg)
			}
		}
	}
	return 0
}
