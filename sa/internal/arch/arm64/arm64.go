// Package arm64 is AArch64.
package arm64

import (
	"debug/elf"
	"fmt"

	"example.com/jvmsa/sa/internal/arch"
)

// The registers: x0 to x30, then the rest of the kernel's user_pt_regs, then those of the other notes.
// DWARF numbers them alike, as far as pc.
const (
	fp = 29 + iota
	lr
	sp
	pc
	_
	tpidr
	_
	instructionMask
)

// The types of those notes, from the kernel's elf.h.
const (
	noteTLS     elf.NType = 0x401
	notePACMask elf.NType = 0x406
)

// Arch is the architecture.
var Arch = &arch.Arch{}

// Some of its functions refer to it.
func init() {
	*Arch = arch.Arch{
		Name:    "arm64",
		Machine: elf.EM_AARCH64,
		Layout: arch.Layout{
			StatusWords: tpidr,
			Notes: []arch.Note{
				{Type: noteTLS, At: tpidr, Words: 1}, {Type: notePACMask, At: instructionMask - 1, Words: 2},
			},
			PC: pc, SP: sp, FP: fp, ThreadPointer: tpidr, Link: lr, SignatureMask: instructionMask,
			Named:           []arch.Register{{Name: "pc", Index: pc}, {Name: "sp", Index: sp}},
			DescriptorReach: 4096,
		},
		// From arch/arm64/kernel/signal.c: a siginfo, and then a ucontext.
		Signals: arch.Signals{
			Return:       []byte{0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4},
			ContextAt:    128,
			ContextWords: firstRecord + 1,
			Context:      signalContext,
		},
		SystemCalls:  arch.SystemCalls{CallFamilies: callFamilies, BlockedCall: blockedCall, LastCall: lastCall},
		Instructions: arch.Instructions{MaxLength: length, Decode: decode, CallBefore: callBefore, Step: step},
		// From frame_aarch64.hpp, and zAddress_aarch64.inline.hpp.
		HotSpot: arch.HotSpot{
			FrameRegister:   2 * fp,
			Interpreter:     arch.InterpreterSlots{Locals: -8, Bytecode: -9, Monitors: -10},
			OldInterpreter:  arch.InterpreterSlots{Locals: -6, Bytecode: -7, Monitors: -8},
			WrapperSlot:     -8,
			Bytecode:        rbcp,
			Transitions:     transitions,
			Linked:          linked,
			Patching:        func(r *arch.Registers, s arch.Stack) []arch.Frame { return linked(r, s) },
			LeftJava:        leftJava,
			ZGCInvertsRemap: true,
			ZGCShift:        16,
		},
	}
	for index := range pc + 1 {
		if Arch.DWARF = append(Arch.DWARF, index); index <= lr {
			Arch.Named = append(Arch.Named, arch.Register{Name: fmt.Sprint("x", index), Index: index})
		}
	}
}

// Words into a ucontext. The registers are followed by records, of which that of the floating-point unit comes first.
const (
	firstInContext = 23
	firstRecord    = 58
	// fpsimdRecord is its magic number and its size.
	fpsimdRecord = 0x210<<32 | 0x46508001
)

func signalContext(words []arch.Address) *arch.Registers {
	if len(words) <= firstRecord || words[firstRecord] != fpsimdRecord {
		return nil
	}
	r := Arch.At(0, 0, 0)
	for index := range Arch.StatusWords {
		r.Set(index, words[firstInContext+index])
	}
	return r
}
