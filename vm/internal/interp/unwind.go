package interp

import (
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
)

// unwind takes the thread's exception to a handler in the top frame, or removes that frame.
func (e *engine) unwind() {
	if e.Java.Anchor.PC == layout.EntryPC {
		e.done = true
		return
	}
	if e.Java.Anchor.PC != layout.InterpretedPC {
		e.unwindCompiled()
		return
	}
	if m, frame := e.method(), e.frame(); !m.IsNative() {
		exception := e.Local(e.Java.Exception)
		e.Java.Exception, frame.SPOffset = 0, -m.Arena.MonitorsSize
		target, exception := e.findHandler(e.location(), exception)
		if target >= 0 {
			handler := instructionAt(m, target)
			frame.IP, frame.SPOffset = layout.AddressOf(handler), frame.SPOffset-layout.WordSize
			*e.operand(0).Oop() = exception.Oop()
			return
		}
		if m.Arena.MonitorsSize != 0 {
			if thrown := e.Try(func() { e.unlockFrame(false) }); thrown != rt.Null {
				exception = thrown
			}
		}
		e.Java.Exception = exception.Oop()
	}
	e.Java.Anchor = rt.Sender(e.Java.Anchor)
}

// findHandler returns the bytecode that catches an exception, or -1. If a
// handler's class cannot be resolved, that error takes the exception's place.
func (e *engine) findHandler(at rt.Location, exception rt.Ref) (target int, caught rt.Ref) {
	for _, handler := range at.Method.File.Code.Handlers {
		if at.BCI < int(handler.Start) || at.BCI >= int(handler.End) {
			continue
		}
		matches := handler.CatchType == 0
		if !matches {
			if thrown := e.Try(func() { matches = exception.IsA(e.ResolveClass(at.Method.Class, handler.CatchType)) }); thrown != rt.Null {
				exception = thrown
			}
		}
		if matches {
			return int(handler.Target), exception
		}
	}
	return -1, exception
}

// A frame's lock slots fill from the highest, which in a synchronized method is its own.

func (e *engine) lock(in *instruction) {
	fp, m, popped := e.Java.Anchor.SP, e.method(), 0
	var object rt.Ref
	switch {
	case in.Op == cf.OpMonitorenter:
		object, popped = e.reference(0), 1
	case m.IsStatic():
		object = m.Class.Mirror()
	default:
		object = rt.Ref(rt.LocalAddress(fp, 0))
	}
	if !e.LockOrUnmount(object) {
		e.frame().IP += step // past opEnterContinuation
		return
	}
	slots := rt.LockSlots(fp)
	for i := len(slots) - 1; i >= 0; i-- {
		if slots[i] == 0 {
			slots[i] = object.Oop()
			break
		}
	}
	e.finish(popped, 0, 0)
}

func (e *engine) unlock() {
	object := e.reference(0)
	e.Unlock(object)
	slots := rt.LockSlots(e.Java.Anchor.SP)
	for i, o := range slots {
		if o == object.Oop() {
			slots[i] = 0
			break
		}
	}
	e.finish(1, 0, 0)
}

// unlockFrame releases a synchronized method's lock. Any other that is left is an error.
func (e *engine) unlockFrame(returning bool) {
	slots, balanced := rt.LockSlots(e.Java.Anchor.SP), true
	synchronized := e.method().Flags.Has(cf.Synchronized)
	for i, o := range slots {
		own := synchronized && i == len(slots)-1
		if o == 0 {
			balanced = balanced && (!own || !returning)
			continue
		}
		slots[i] = 0
		balanced = e.Thread.Thread.Unlock(o) && own && balanced
	}
	if !balanced {
		e.Throw(rt.IllegalMonitorStateException, "")
	}
}

// switchStacks runs the natives that freeze or thaw a continuation. After freezing,
// the top frame is that of enterSpecial, and it returns.
func (e *engine) switchStacks(op uint8) {
	fp := e.Java.Anchor.SP
	args := e.ArgsAt(e.method(), rt.LocalAddress(fp, 0))
	switch op {
	case opEnterContinuation:
		if args.Bool(1) {
			e.Thaw()
			return
		}
		e.BeginContinuation()
		enter := e.method().Class.DeclaredMethod("enter", "(Ljdk/internal/vm/Continuation;Z)V")
		e.invoke(enter, e.pushArguments(enter, []uint64{uint64(args.Ref(0).Oop()), 0}))
	case opYield:
		fp.Frame().IP += step // where it goes on when it is thawed
		if pin := e.Yield(); pin != rt.NotPinned {
			e.leaveFrame(uint64(pin), 1)
		} else {
			e.frame().IP += step
		}
	case opWait:
		e.WaitOrUnmount(args.Ref(0), args.Long(1))
		e.frame().IP += step
	}
}
