// Package interp runs bytecode, and passes control to and from compiled code.
//
// All Java frames are on the thread's own stack, outside Go's: a call from Java to
// Java is no Go call. The state of a running thread is therefore just its anchor,
// and an engine repeats one step: run the top frame until it needs help, and help it.
package interp

import (
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
)

// Interpreter implements rt.Interpreter.
type Interpreter struct{}

// An engine serves one call from Go into Java.
type engine struct {
	*rt.Thread
	result uint64
	done   bool
	// restoring is set while the top frame is a compiled one whose request has been met.
	restoring bool
	// overdrawn is set when deoptimisation has allocated although a collection was due.
	overdrawn bool
}

// entryRecordSize is more than an Anchor needs. It stands for the Go and C frames
// between two Java frames, so that recursion through them ends in a StackOverflowError.
const entryRecordSize = 256

// Execute implements rt.Interpreter.
func (Interpreter) Execute(t *rt.Thread, m *meta.Method, arguments []uint64) uint64 {
	outer, record := t.Java.Anchor, t.StackTop()-entryRecordSize
	if record < t.StackLimit() {
		t.ThrowStackOverflow()
	}
	*layout.At[layout.Anchor](record) = outer
	t.Java.Anchor = layout.Anchor{PC: layout.EntryPC, SP: record}
	e := engine{Thread: t}
	e.guard(func() { e.invoke(m, e.pushArguments(m, arguments)) })
	for !e.done {
		e.guard(nil)
	}
	t.Java.Anchor = outer
	return e.result
}

// guard runs until the call is done or Go code throws an exception.
func (e *engine) guard(start func()) {
	mark := e.Mark()
	defer func() {
		e.Caught(recover())
		e.Release(mark)
	}()
	if start != nil {
		start()
	}
	for java := e.Java; !e.done; java.Handles.Top = mark.Top() {
		switch {
		case java.Exception != 0:
			e.unwind()
		case e.restoring:
			e.restoring = false
			e.exited(code.RunAfterRequest(java))
		case java.Anchor.PC != layout.InterpretedPC:
			e.exited(code.Run(java, java.Anchor.PC, java.Anchor.SP))
		case e.overdrawn:
			e.overdrawn = false
			e.MakeRoom()
		case loop(java):
			e.atLoopHead()
		default:
			e.help(e.frame().IP.Instruction())
		}
	}
}

func (e *engine) frame() *layout.Frame { return e.Java.Anchor.SP.Frame() }
func (e *engine) method() *meta.Method { return meta.MethodOf(e.frame().Method.Method()) }

// location returns the bytecode that the top frame is at.
func (e *engine) location() meta.Location {
	return meta.Location{Method: e.method(), BCI: int(e.frame().IP.Instruction().BCI)}
}

// operand returns the slot at a depth in the top frame's operand stack.
func (e *engine) operand(depth int) address {
	return e.Java.Anchor.SP.Plus(int(e.frame().SPOffset) + depth*layout.WordSize)
}

// reference returns a handle for an operand, and throws if it is null.
func (e *engine) reference(depth int) obj.Ref {
	if *e.operand(depth).Oop() == 0 {
		e.Throw(rt.NullPointerException, "")
	}
	return obj.Ref(e.operand(depth))
}

// finish completes the current instruction, replacing its operands by a result.
func (e *engine) finish(popped, pushed int, result uint64) {
	frame := e.frame()
	frame.SPOffset += int32(popped-pushed) * layout.WordSize
	frame.IP += step
	if pushed > 0 {
		*e.operand(0).U64() = result
	}
}

// pushArguments puts arguments below the top frame, where a callee's first locals go.
func (e *engine) pushArguments(m *meta.Method, arguments []uint64) (top address) {
	top = e.StackTop()
	for i, bits := range arguments {
		*top.Plus(-int(m.Slots[i]+1) * layout.WordSize).U64() = bits
	}
	return top
}

// invoke calls a method whose arguments are just below top. The caller no longer
// owns them, so nothing may collect until they are in a frame.
func (e *engine) invoke(m *meta.Method, top address) {
	for m.Intrinsic != meta.NoIntrinsic && m.Intrinsic <= meta.LinkToInterface {
		m = e.follow(m, top)
	}
	m = m.Latest()
	if e.enterCompiled(m, top) {
		return
	}
	if m.IsAbstract() {
		e.Throw(rt.AbstractMethodError, "'%s'", m)
	}
	instructions := Instructions(m)
	if !e.HasStackFor(top.Plus(-int(m.Arena.FrameSize))) {
		e.ThrowStackOverflow()
	}
	e.pushFrame(m, top, instructions)
	e.poll()
	if len(instructions) == 0 {
		e.callNative(m, top-layout.WordSize)
	} else {
		e.countCall(m, top)
	}
}

// pushFrame starts an interpreted frame whose locals are just below top.
func (e *engine) pushFrame(m *meta.Method, top address, instructions []instruction) {
	arena, sender := m.Arena, e.Java.Anchor
	fp := top.Plus(-int(arena.LocalsSize) - layout.FrameHeaderSize)
	*fp.Frame() = layout.Frame{
		Method: layout.AddressOf(arena), SenderPC: sender.PC,
		SenderOffset: int32(sender.SP - fp), SPOffset: -arena.MonitorsSize,
	}
	if len(instructions) > 0 {
		fp.Frame().IP = layout.AddressOf(&instructions[0])
		clear(stack.LockSlots(fp))
	}
	e.Java.Anchor = layout.Anchor{SP: fp}
}

// follow returns the method to which a method handle intrinsic passes its arguments.
func (e *engine) follow(intrinsic *meta.Method, top address) *meta.Method {
	first := *(top - layout.WordSize).Oop()
	if first == 0 && intrinsic.Intrinsic != meta.LinkToStatic {
		e.Throw(rt.NullPointerException, "")
	}
	if intrinsic.Intrinsic == meta.InvokeBasic {
		return link.HandleTarget(e.VM, first)
	}
	m := link.MemberTarget(e.VM, *top.Plus(-int(intrinsic.Arena.ArgumentsSize)).Oop())
	if intrinsic.Intrinsic == meta.LinkToVirtual || intrinsic.Intrinsic == meta.LinkToInterface {
		return e.Select(meta.ClassOfKlass(first.Klass()), m) // collects only if it throws
	}
	return m
}

func (e *engine) callNative(m *meta.Method, firstLocal address) {
	e.stress()
	body, args := e.NativeBody(m), e.ArgsAt(m, firstLocal)
	if m.Flags.Has(cf.Synchronized) {
		body = synchronized(m, body)
	}
	e.leaveFrame(body(e.Thread, args).Bits(m.Result), obj.SlotsOf(m.Result))
}

func synchronized(m *meta.Method, body rt.Native) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		lock := m.Class.Mirror()
		if !m.IsStatic() {
			lock = a.Ref(0)
		}
		t.Lock(lock)
		defer t.Unlock(lock)
		return body(t, a)
	}
}

// leaveFrame returns from the top frame.
func (e *engine) leaveFrame(result uint64, slots int) {
	e.Java.Anchor = stack.Sender(e.Java.Anchor)
	e.deliver(result, slots)
}

// deliver completes the call that the top frame is making.
func (e *engine) deliver(result uint64, slots int) {
	switch e.Java.Anchor.PC {
	case layout.EntryPC:
		e.result, e.done = result, true
	case layout.InterpretedPC:
		e.finish(0, slots, result)
	default:
		e.Java.Result = result
	}
}

// poll stops for a safepoint, if one is wanted, and does what was left for the thread at one.
func (e *engine) poll() {
	if e.Poll(); e.AtNextPoll != nil {
		action := e.AtNextPoll
		e.AtNextPoll = nil
		action()
	}
}
