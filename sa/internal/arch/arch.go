// Package arch says what sa must know of a processor. Each one that it knows has a folder here, and a line in package known.
// It is below every other package, and so has addresses as plain numbers.
package arch

import (
	"debug/elf"
	"iter"
)

// Address is a place in the target's memory.
type Address = uint64

// WordSize is that of a register, in bytes.
const WordSize = 8

// An Arch is a 64-bit, little-endian processor under Linux.
type Arch struct {
	// Name is as GOARCH has it.
	Name    string
	Machine elf.Machine
	Layout
	Signals
	SystemCalls
	Instructions
	HotSpot
}

// Layout says where each register is among the words of Registers.
type Layout struct {
	// StatusWords is the size of the kernel's elf_gregset_t, which comes first.
	StatusWords int
	// Notes are the other sets of registers that matter, each of which ptrace and a core give by itself.
	Notes []Note

	PC, SP, FP, ThreadPointer int
	// Link has the return address on entry to a function. It is None where a call pushes that.
	Link int
	// SignatureMask has the bits of a return address that sign it, and is None where none do.
	SignatureMask int
	// Named are the general registers, in the order that they are shown.
	Named []Register
	// DWARF lists the registers as unwind tables number them.
	DWARF []int
	// DescriptorReach is how far below the thread pointer the C library's pthread_t may point.
	DescriptorReach int
}

// None is the index of a register that a processor lacks.
const None = -1

// A Note is a set of registers, and where its words go.
type Note struct {
	Type      elf.NType
	At, Words int
}

// A Register is a general one.
type Register struct {
	Name  string
	Index int
}

// Signals describes the frame that the kernel builds for a handler.
type Signals struct {
	// Return is the code that every handler returns to, which calls rt_sigreturn.
	Return []byte
	// ContextAt and InfoAt are the offsets of the ucontext and the siginfo from the stack pointer there.
	ContextAt, InfoAt int
	ContextWords      int
	// Context returns the registers in a ucontext, or nil if some words are not one.
	Context func(words []Address) *Registers
}

// SystemCalls tells what a thread waits for in the kernel.
type SystemCalls struct {
	// CallFamilies name the calls that can block, by their numbers.
	CallFamilies map[int64]string
	// BlockedCall returns the call that a thread was in when it was stopped, or -1. It is given a way to read code.
	BlockedCall func(r *Registers, code func(addr Address, n int) []byte) (number int64, args [6]Address)
	// LastCall returns the call that a stopped thread has just come out of, however it ended, or -1.
	LastCall func(r *Registers, code func(addr Address, n int) []byte) int64
}

// Interrupted is the result of a call that a stop has ended for good: -EINTR.
const Interrupted = -4

// Instructions reads machine code.
type Instructions struct {
	MaxLength int
	// Decode reads the instruction at the start of code, which is at pc and is not empty.
	Decode func(code []byte, pc Address) Instruction
	// CallBefore decodes the call that ends some code, and returns to an address. Its target is 0 where only a register had it.
	CallBefore func(m Memory, returnAddress Address) (target Address, found bool)
	// Step runs a path's next instruction, as far as that bears on its frame.
	Step func(p *Path) Flow
}

// An Instruction is one decoded instruction.
type Instruction struct {
	Length int
	// Text is "(bad)" for a byte that starts no instruction, and "(unknown)" for one without a name.
	Text string
	// Target is the address that it jumps to, reads or loads as a constant, or 0.
	Target Address
}

// HotSpot has the conventions of the VM's port to a processor, none of which it exports.
type HotSpot struct {
	// FrameRegister is the VM's number for the frame pointer. Each register takes two numbers.
	FrameRegister int
	// Interpreter is the layout of its frames, and OldInterpreter that of JDK 8, which has no word for the class's mirror.
	Interpreter, OldInterpreter InterpreterSlots
	// WrapperSlot counts words from the frame pointer of the VM's call into Java to its JavaCallWrapper,
	// where that is not exported.
	WrapperSlot int
	// Bytecode is the register that points at the instruction which the interpreter is running.
	Bytecode int
	// Transitions lists where the caller may be while the interpreter or an adapter enters or leaves a method, likeliest first.
	Transitions func(r *Registers, m Memory) []Frame
	// Linked lists where the caller may be of a frame that has its link, and perhaps nothing else.
	Linked func(r *Registers, m Memory) []Frame
	// Patching lists the same for an adapter that has called the VM to redirect its caller.
	Patching func(r *Registers, s Stack) []Frame
	// LeftJava yields what the registers may have been when a thread that is in C last ran generated code.
	// It may have left for a leaf call or a signal handler, which set no anchor.
	LeftJava func(r *Registers, s Stack) iter.Seq[*Registers]
	// ZGCInvertsRemap means that generational ZGC keeps the four bits that count relocations inverted.
	ZGCInvertsRemap bool
	// ZGCShift is how far its references are shifted, or 0 where that follows from their colour.
	ZGCShift int
}

// InterpreterSlots count words from an interpreted frame's pointer.
type InterpreterSlots struct{ Locals, Bytecode, Monitors int }

// SenderSPBelow is how far below its frame pointer every port's interpreted frame has its caller's own stack pointer.
const SenderSPBelow = WordSize

// A Frame is a guess at a machine frame.
type Frame struct {
	PC, SP, FP Address
	// Base is the stack pointer as the frame itself had it. A callee may have moved SP to make room for its locals.
	Base Address
}

// FrameAt returns one whose callee has not moved its stack pointer.
func FrameAt(pc, sp, fp Address) Frame { return Frame{PC: pc, SP: sp, FP: fp, Base: sp} }

// Memory is for guesses, which are checked later. So it gives 0 or nil for what cannot be read.
type Memory interface {
	Word(addr Address) Address
	Bytes(addr Address, n int) []byte
}

// A Stack is the memory of a thread that runs Java.
type Stack interface {
	Memory
	// Above reads up from a stack pointer, to the stack's end at most.
	Above(sp Address, words int) []Address
	IsOnStack(addr Address) bool
	IsGenerated(pc Address) bool
	// FollowsCall and FollowsCallToC are for return addresses in generated code.
	FollowsCall(pc Address) bool
	FollowsCallToC(pc Address) bool
}
