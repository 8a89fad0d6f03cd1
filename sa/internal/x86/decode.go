// Package x86 decodes the machine code that JVMs generate. It is x86asm, with
// the instructions that package lacks or gives a wrong length.
package x86

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"example.com/jvmsa/sa/debugger"
)

// MaxLength is that of the longest instruction.
const MaxLength = 15

// An Instruction is one decoded instruction.
type Instruction struct {
	Length int
	// Text is in Intel's syntax. It is "(bad)" for a byte that starts no instruction, and "(unknown)" for one without a name.
	Text string
	// Target is the address that it jumps to, reads or loads as a constant, or 0.
	Target debugger.Address
}

// fixed are the instructions without operands that x86asm lacks.
var fixed = map[string]string{"\xf3\x0f\x1e\xfa": "endbr64", "\x0f\x01\xe8": "serialize", "\x0f\x01\xee": "rdpkru", "\x0f\x01\xef": "wrpkru"}

// Decode reads the instruction at the start of code, which is at pc and is not empty.
func Decode(code []byte, pc debugger.Address) Instruction {
	for encoding, name := range fixed {
		if bytes.HasPrefix(code, []byte(encoding)) {
			return Instruction{Length: len(encoding), Text: name}
		}
	}
	inst, err := decodeSafely(code)
	if v, isVEX := parseVEX(code); isVEX {
		if general, known := v.general(code, pc); known {
			return general
		}
		if inst.Len = v.length; err != nil {
			return Instruction{Length: v.length, Text: "(unknown)"}
		}
	}
	if err != nil || inst.Op == 0 {
		return Instruction{Length: 1, Text: "(bad)"}
	}
	text := strings.TrimSpace(x86asm.IntelSyntax(inst, uint64(pc), nil))
	if _, operands, isNop := strings.Cut(text, "nop"); isNop && inst.Op == x86asm.NOP {
		// Its prefixes and register only make it longer.
		text, _, _ = strings.Cut("nop"+operands, ",")
	}
	return Instruction{Length: inst.Len, Text: text, Target: target(inst, pc)}
}

// Operation is Decode for following what code does to its stack. A vector instruction does nothing to that, and comes as a NOP.
func Operation(code []byte) (x86asm.Inst, bool) {
	if v, isVEX := parseVEX(code); isVEX {
		return x86asm.Inst{Op: x86asm.NOP, Len: v.length}, true
	}
	inst, err := decodeSafely(code)
	return inst, err == nil && inst.Op != 0
}

// decodeSafely is needed because x86asm reads past the end of some cut-off instructions.
func decodeSafely(code []byte) (x86asm.Inst, error) {
	var padded [2 * MaxLength]byte
	copy(padded[:], code)
	inst, err := x86asm.Decode(padded[:], 64)
	if err == nil && inst.Len > len(code) && inst.Op != x86asm.VZEROUPPER && inst.Op != x86asm.VZEROALL {
		err = fmt.Errorf("%v is cut short", inst.Op)
	}
	return inst, err
}

func target(inst x86asm.Inst, pc debugger.Address) debugger.Address {
	next := pc.Plus(inst.Len)
	for _, arg := range inst.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			return next.Plus(int(arg))
		case x86asm.Mem:
			if arg.Base == x86asm.RIP {
				return next.Plus(int(int32(arg.Disp)))
			}
		case x86asm.Imm:
			if inst.Op == x86asm.MOV && inst.DataSize == 64 {
				return debugger.Address(arg)
			}
		}
	}
	return 0
}
