package rt

import (
	"iter"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/thread"
)

// VisitActiveCode passes the code of each compiled frame on a stack. It needs a safepoint.
func (vm *VM) VisitActiveCode(visit func(*code.Method)) {
	for _, t := range vm.Threads() {
		for a := range stack.Activations(t.Java.Anchor) {
			if compiled := a.Code(); compiled != nil {
				visit(compiled)
			}
		}
	}
}

// Frames yields the frames of the current java.lang.Thread, innermost first: those
// of a mounted virtual thread, if there is one. Another thread needs a safepoint.
func (t *Thread) Frames() iter.Seq[stack.Frame] {
	return func(yield func(stack.Frame) bool) {
		for frame := range stack.FramesFrom(t.Java.Anchor) {
			if frame.Activation.StartsVirtualThread() || !yield(frame) {
				return
			}
		}
	}
}

// CarrierFrames yields the frames of the platform thread.
func (t *Thread) CarrierFrames() iter.Seq[stack.Frame] {
	for frame := range stack.FramesFrom(t.Java.Anchor) {
		if frame.Activation.StartsVirtualThread() {
			return stack.FramesFrom(layout.Anchor(frame.Activation))
		}
	}
	return stack.FramesFrom(t.Java.Anchor)
}

// Caller is Reflection.getCallerClass: the class that called the caller of the running native method.
func (t *Thread) Caller() *meta.Class {
	depth := 0
	for frame := range t.Frames() {
		if depth++; depth > 2 && !frame.Method.IsReflective() {
			return frame.Method.Class
		}
	}
	return nil
}

// StackTop returns the lowest address of the Java stack that is in use.
func (t *Thread) StackTop() layout.Address {
	switch top := t.Java.Anchor; {
	case top.SP == 0:
		return t.Java.StackBase
	case top.PC == layout.InterpretedPC:
		return top.SP.Plus(int(top.SP.Frame().SPOffset))
	case top.PC == layout.EntryPC:
		return top.SP
	default:
		return top.SP - code.SavedRegistersSize
	}
}

// HasStackFor reports whether a frame may reach down to an address.
func (t *Thread) HasStackFor(lowest layout.Address) bool {
	if lowest >= t.StackLimit() {
		return true
	}
	const nearby = 32 // frames; the methods that reserve stack call little
	depth := 0
	for frame := range t.Frames() {
		if frame.Method.ReservesStack {
			return lowest >= t.StackLimit()-thread.CriticalReserve
		}
		if depth++; depth == nearby {
			break
		}
	}
	return false
}
