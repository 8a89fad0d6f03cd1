package interp

import (
	"math"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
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
			if countsCatches(handler.Op) {
				handler.B = min(handler.B+1, math.MaxUint16)
			}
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

// countsCatches is true of the instructions that compilers start a handler with. They have no other use for B.
func countsCatches(op uint8) bool { return op == opStore || op == cf.OpPop }

// unwindCompiled returns to the top frame, if its code catches there. Otherwise it drops the
// frame, unless the interpreter has a handler to run in it.
func (e *engine) unwindCompiled() {
	const tooOften = 100
	java := e.Java
	compiled := code.Find(java.Anchor.PC)
	site := compiled.SiteAt(java.Anchor.PC)
	if site.Catches && !compiled.Invalid.Load() {
		java.Caught, java.Exception, java.Result = java.Exception, 0, 0
		return
	}
	locked := false
	for scope := range compiled.Scopes(site) {
		m := stack.ScopeMethod(scope)
		catches := mayCatch(m, int(scope.BCI), java.Exception)
		if catches && compiled.Catches.Add(1) == tooOften {
			e.VM.Compiler.MissesHandler(compiled)
		}
		// To leave a method with any lock but its own is an error, which the interpreter throws.
		if catches || scope.Locks > 1 || scope.Locks == 1 && !m.Flags.Has(cf.Synchronized) {
			e.deoptimize()
			return
		}
		locked = locked || scope.Locks > 0
	}
	if locked {
		stack.Activation(java.Anchor).Frames(e.unlockAll)
	}
	java.Anchor = stack.Sender(java.Anchor)
}

func (e *engine) unlockAll(frame stack.Frame) (more bool) {
	for _, o := range frame.Locks() {
		e.Thread.Thread.Unlock(o)
	}
	return true
}

func mayCatch(m *meta.Method, bci int, exception layout.Oop) bool {
	for _, handler := range m.File.Code.Handlers {
		if handler.Covers(bci) {
			caught := m.Pool.ResolvedClass(handler.CatchType)
			if caught == nil || exception.Klass().IsSubtypeOf(caught.Klass) {
				return true
			}
		}
	}
	return false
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
