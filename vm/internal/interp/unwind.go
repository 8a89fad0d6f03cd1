package interp

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/stack"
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
			if thrown := e.Try(func() { e.unlockFrame(false) }); thrown != obj.Null {
				exception = thrown
			}
		}
		e.Java.Exception = exception.Oop()
	}
	e.Java.Anchor = stack.Sender(e.Java.Anchor)
}

// findHandler returns the bytecode that catches an exception, or -1. If a
// handler's class cannot be resolved, that error takes the exception's place.
func (e *engine) findHandler(at meta.Location, exception obj.Ref) (target int, caught obj.Ref) {
	for _, handler := range at.Method.File.Code.Handlers {
		if !handler.Covers(at.BCI) {
			continue
		}
		matches := handler.CatchType == 0
		if !matches {
			if thrown := e.Try(func() {
				matches = meta.IsInstance(exception, link.ResolveClass(e.Thread, at.Method.Pool, handler.CatchType))
			}); thrown != obj.Null {
				exception = thrown
			}
		}
		if matches {
			return int(handler.Target), exception
		}
	}
	return -1, exception
}
