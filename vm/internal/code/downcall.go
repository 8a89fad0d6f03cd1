package code

import (
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// A Downcall describes a JNI method for compiled code to call without going through Go.
type Downcall struct {
	Method   *layout.Method
	Function uintptr
	// Kinds and Slots describe the parameters, as in rt.Method.
	Kinds  []byte
	Slots  []uint16
	Result byte
	// Class is the handle of the mirror, for a static method.
	Class address
}

// The words of a thread's JNIEnv, which package jni owns.
const (
	envFunctions = iota // 0 until the thread has made a call through Go
	envCritical
	envFrames
)

func envWord(i int) x86.Operand {
	return x86.At(Thread, int(unsafe.Offsetof(anyThread.JNIEnv))+i*layout.WordSize)
}

var (
	threadState = x86.At(Thread, unsafe.Offsetof(anyThread.State))
	pending     = x86.At(Thread, unsafe.Offsetof(anyThread.Pending))
	handlesTop  = x86.At(Thread, unsafe.Offsetof(anyThread.Handles)+unsafe.Offsetof(anyThread.Handles.Top))
)

// C keeps these registers, and compiled callers expect none to survive.
const (
	javaSP        = x86.RBP
	outerHandles  = x86.R12
	outerSystemSP = x86.R13
	outerFrames   = x86.R14
)

// Entry generates a method entry, or returns 0 if the arguments do not all fit in registers.
func (d Downcall) Entry(name string) layout.Address {
	integers := 1
	if d.Class != 0 {
		integers++
	}
	for _, kind := range d.Kinds {
		if kind != 'F' && kind != 'D' {
			integers++
		}
	}
	if max(integers, len(d.Kinds)) > len(ArgumentRegisters) {
		return 0
	}
	entry, _ := installStub(name, func(a *x86.Assembler) { // a full cache gives 0 too
		d.pushFrame(a)
		d.passArguments(a)
		d.call(a)
	})
	return entry
}

// frameOffset and local are relative to the stack pointer on entry.
func (d Downcall) frameOffset() int32 { return -d.Method.LocalsSize - layout.FrameHeaderSize }

func (d Downcall) local(i int) x86.Operand { return x86.At(javaSP, -int(d.Slots[i]+1)*layout.WordSize) }

// pushFrame makes the frame that the interpreter would, whose locals are the arguments' handles.
func (d Downcall) pushFrame(a *x86.Assembler) {
	var frame layout.Frame
	field := func(offset uintptr) x86.Operand { return x86.At(javaSP, d.frameOffset()+int32(offset)) }
	a.Op(x86.Qword, x86.Lea, x86.R11, x86.At(x86.RSP, d.frameOffset()))
	a.Arith(x86.Cmp, x86.Qword, x86.R11, StackLimit)
	a.JumpToIf(x86.Below, uintptr(stubs.Interpreter))
	a.ArithImm(x86.Cmp, x86.Qword, envWord(envFunctions), 0)
	a.JumpToIf(x86.Equal, uintptr(stubs.Interpreter))
	a.Move(x86.R(javaSP), x86.R(x86.RSP))
	a.Move(x86.R(outerSystemSP), systemSP)
	a.Move(x86.R(x86.RSP), x86.R(outerSystemSP))
	a.ArithImm(x86.And, x86.Qword, x86.R(x86.RSP), -16)
	for i := range d.Kinds {
		a.Move(d.local(i), x86.R(ArgumentRegisters[i]))
	}
	a.Move(anchorSP, x86.R(x86.R11))
	a.Move(field(unsafe.Offsetof(frame.Method)), x86.R(x86.RAX))
	a.StoreImm(x86.Qword, field(unsafe.Offsetof(frame.IP)), 0)
	a.Move(field(unsafe.Offsetof(frame.SenderPC)), x86.At(javaSP, 0))
	a.StoreImm(x86.Dword, field(unsafe.Offsetof(frame.SenderOffset)), layout.WordSize-d.frameOffset())
	a.StoreImm(x86.Dword, field(unsafe.Offsetof(frame.SPOffset)), 0)
	a.StoreImm(x86.Qword, anchorPC, int32(layout.InterpretedPC))
}

func (d Downcall) passArguments(a *x86.Assembler) {
	integers, vector := ArgumentRegisters[1:], x86.XMM0
	a.Op(x86.Qword, x86.Lea, ArgumentRegisters[0], envWord(0))
	if d.Class != 0 {
		a.LoadImm(integers[0], int64(d.Class))
		integers = integers[1:]
	}
	for i, kind := range d.Kinds {
		switch kind {
		case 'F', 'D':
			a.Move(x86.R(vector), d.local(i))
			vector++
			continue
		case 'L': // null has no handle
			a.Op(x86.Qword, x86.Lea, integers[0], d.local(i))
			a.ArithImm(x86.Cmp, x86.Qword, d.local(i), 0)
			a.MoveIf(x86.Equal, x86.Qword, integers[0], d.local(i))
		default:
			a.Move(x86.R(integers[0]), d.local(i))
		}
		integers = integers[1:]
	}
}

func (d Downcall) call(a *x86.Assembler) {
	var unusual x86.Label
	a.Move(x86.R(outerHandles), handlesTop)
	a.Move(x86.R(outerFrames), envWord(envFrames))
	a.StoreImm(x86.Dword, threadState, int32(layout.InNative))
	a.LoadImm(x86.RAX, int64(d.Function))
	a.CallThrough(x86.R(x86.RAX))
	a.Move(systemSP, x86.R(outerSystemSP)) // a call back into Java has changed it
	if d.Result == 'F' || d.Result == 'D' {
		a.Move(x86.R(x86.RAX), x86.R(x86.XMM0))
	}
	a.LoadImm(x86.R11, int64(layout.InJava))
	a.Op(x86.Dword, x86.Exchange, x86.R11, threadState)
	a.Op(x86.Dword, x86.Load, x86.R11, PollWord)
	a.Arith(x86.Or, x86.Qword, x86.R11, pending)
	a.Arith(x86.Or, x86.Qword, x86.R11, envWord(envCritical))
	a.JumpIf(x86.NotEqual, &unusual)
	a.Arith(x86.Cmp, x86.Qword, outerFrames, envWord(envFrames))
	a.JumpIf(x86.NotEqual, &unusual)
	d.convertResult(a)
	a.Move(handlesTop, x86.R(outerHandles))
	a.StoreImm(x86.Qword, anchorPC, int32(layout.RunningPC))
	a.Move(x86.R(x86.RSP), x86.R(javaSP))
	a.Return()

	a.Bind(&unusual)
	a.Move(result, x86.R(x86.RAX))
	a.Move(Argument(0), x86.R(outerFrames))
	leave(a, NativeReturned)
}

func (d Downcall) convertResult(a *x86.Assembler) {
	rax := x86.R(x86.RAX)
	switch d.Result {
	case 'L': // a handle of any kind, without its tag, is the address of a slot
		var null x86.Label
		a.ArithImm(x86.And, x86.Qword, rax, ^layout.TagMask)
		a.JumpIf(x86.Equal, &null)
		a.Move(rax, x86.At(x86.RAX, 0))
		a.Bind(&null)
	case 'Z':
		a.TestImm(rax, 0xff)
		a.Set(x86.NotEqual, x86.RAX)
		a.Op(x86.Dword, x86.ZeroExtend8, x86.RAX, rax)
	case 'B':
		a.Op(x86.Dword, x86.SignExtend8, x86.RAX, rax)
	case 'C':
		a.Op(x86.Dword, x86.ZeroExtend16, x86.RAX, rax)
	case 'S':
		a.Op(x86.Dword, x86.SignExtend16, x86.RAX, rax)
	}
}
