// Package amd64 is x86-64.
package amd64

import (
	"debug/elf"

	"example.com/jvmsa/sa/internal/arch"
)

// The registers, in the order of the kernel's user_regs_struct.
const (
	r15 = iota
	r14
	r13
	r12
	rbp
	rbx
	r11
	r10
	r9
	r8
	rax
	rcx
	rdx
	rsi
	rdi
	origRAX
	rip
	cs
	flags
	rsp
	_
	fsBase
	statusWords = 27
)

// Arch is the architecture.
var Arch = &arch.Arch{}

// Some of its functions refer to it.
func init() {
	*Arch = arch.Arch{
		Name:    "amd64",
		Machine: elf.EM_X86_64,
		Layout: arch.Layout{
			StatusWords: statusWords,
			PC:          rip, SP: rsp, FP: rbp, ThreadPointer: fsBase, Link: arch.None, SignatureMask: arch.None,
			Named: named,
			// System V ABI for AMD64, "DWARF Register Number Mapping".
			DWARF: []int{rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15, rip},
		},
		Signals: arch.Signals{
			Return:       []byte{0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05},
			InfoAt:       304,
			ContextWords: firstInContext + len(inContext),
			Context:      signalContext,
		},
		SystemCalls:  arch.SystemCalls{CallFamilies: callFamilies, BlockedCall: blockedCall, LastCall: lastCall},
		Instructions: arch.Instructions{MaxLength: maxLength, Decode: decode, CallBefore: callBefore, Step: step},
		// From frame_x86.hpp.
		HotSpot: arch.HotSpot{
			FrameRegister:  10,
			Interpreter:    arch.InterpreterSlots{Locals: -7, Bytecode: -8, Monitors: -9},
			OldInterpreter: arch.InterpreterSlots{Locals: -6, Bytecode: -7, Monitors: -8},
			WrapperSlot:    -6,
			Bytecode:       r13,
			Transitions:    transitions,
			Linked:         linked,
			Patching:       patching,
			LeftJava:       leftJava,
		},
	}
}

var named = []arch.Register{
	{Name: "rip", Index: rip}, {Name: "rsp", Index: rsp}, {Name: "rbp", Index: rbp},
	{Name: "rax", Index: rax}, {Name: "rbx", Index: rbx}, {Name: "rcx", Index: rcx}, {Name: "rdx", Index: rdx},
	{Name: "rsi", Index: rsi}, {Name: "rdi", Index: rdi},
	{Name: "r8", Index: r8}, {Name: "r9", Index: r9}, {Name: "r10", Index: r10}, {Name: "r11", Index: r11},
	{Name: "r12", Index: r12}, {Name: "r13", Index: r13}, {Name: "r14", Index: r14}, {Name: "r15", Index: r15},
}

// A ucontext has the registers in this order (struct sigcontext), after its flags, link and stack.
var inContext = [...]int{r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp, rip, flags, cs}

const firstInContext = 5

func signalContext(words []arch.Address) *arch.Registers {
	const userCodeSegment = 0x33
	if len(words) < Arch.ContextWords || uint16(words[Arch.ContextWords-1]) != userCodeSegment {
		return nil
	}
	r := Arch.At(0, 0, 0)
	for i, index := range inContext {
		r.Set(index, words[firstInContext+i])
	}
	r.Set(cs, userCodeSegment)
	return r
}
