package interp

import (
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/vthread"
)

// A frame's lock slots fill from the highest, which in a synchronized method is its own.

func (e *engine) lock(in *instruction) {
	fp, m, popped := e.Java.Anchor.SP, e.method(), 0
	var object obj.Ref
	switch {
	case in.Op == cf.OpMonitorenter:
		object, popped = e.reference(0), 1
	case m.IsStatic():
		object = m.Class.Mirror()
	default:
		object = obj.Ref(stack.LocalAddress(fp, 0))
	}
	if !vthread.LockOrUnmount(e.Thread, object) {
		e.frame().IP += step // past opEnterContinuation
		return
	}
	slots := stack.LockSlots(fp)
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
	slots := stack.LockSlots(e.Java.Anchor.SP)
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
	slots, balanced := stack.LockSlots(e.Java.Anchor.SP), true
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
