package rt

import (
	"iter"
	"slices"

	"example.com/jvmsa/vm/internal/layout"
)

// An activation is one frame as the stack has it.
type activation layout.Anchor

// activations yields the frames from an anchor to the oldest, entry records included.
func activations(top layout.Anchor) iter.Seq[activation] {
	return func(yield func(activation) bool) {
		for a := activation(top); a.SP != 0 && yield(a); {
			a = a.sender()
		}
	}
}

// Sender returns the anchor of the caller of an interpreted frame.
func Sender(fp layout.Address) layout.Anchor {
	return layout.Anchor{PC: fp.Frame().SenderPC, SP: fp.Plus(int(fp.Frame().SenderOffset))}
}

func (a activation) sender() activation {
	if a.PC == layout.EntryPC {
		return *layout.At[activation](a.SP)
	}
	return activation(Sender(a.SP))
}

// method returns the method of an interpreted frame, or nil.
func (a activation) method() *Method {
	if a.PC != layout.InterpretedPC {
		return nil
	}
	return MethodOf(a.SP.Frame().Method.Method())
}

// LocalAddress returns where an interpreted frame has a local.
func LocalAddress(fp layout.Address, local int) layout.Address {
	return fp.Plus(layout.FrameHeaderSize + int(fp.Frame().Method.Method().LocalsSize) - (local+1)*layout.WordSize)
}

// LockSlots views the slots in which an interpreted frame notes what it has locked.
func LockSlots(fp layout.Address) []layout.Oop {
	size := int(fp.Frame().Method.Method().MonitorsSize)
	return layout.SliceAt[layout.Oop](fp.Plus(-size), size/layout.WordSize)
}

func (a activation) visitReferences(visit func(*layout.Oop), keep func(*layout.Klass)) {
	m := a.method()
	if m == nil {
		return
	}
	keep(m.Class.Klass)
	fp := a.SP
	visitSlot := func(slot layout.Address) {
		if *slot.Oop() != 0 {
			visit(slot.Oop())
		}
	}
	operands := fp.Plus(-int(m.Arena.MonitorsSize))
	for slot := operands; slot < fp; slot += layout.WordSize {
		visitSlot(slot)
	}
	if m.IsNative() {
		for i, kind := range m.Kinds {
			if kind == 'L' {
				visitSlot(LocalAddress(fp, int(m.Slots[i])))
			}
		}
		return
	}
	shape, locals := m.RefMaps().At(int(fp.Frame().IP.Instruction().BCI)), int(m.File.Code.MaxLocals)
	for i := range locals {
		if shape.IsRef(i) {
			visitSlot(LocalAddress(fp, i))
		}
	}
	// During a call, the arguments belong to the callee and are below the saved top.
	for i := range int(operands-fp.Plus(int(fp.Frame().SPOffset))) / layout.WordSize {
		if shape.IsRef(locals + i) {
			visitSlot(operands.Plus(-(i + 1) * layout.WordSize))
		}
	}
}

// A Frame is an activation of a Java method. It is valid until the next safepoint.
type Frame struct {
	Location
	activation activation
	outermost  bool // of the methods that share the activation
}

// Locks returns the objects that the frame has locked, the latest first.
func (f Frame) Locks() []layout.Oop {
	return slices.DeleteFunc(slices.Clone(LockSlots(f.activation.SP)), func(o layout.Oop) bool { return o == 0 })
}

func framesFrom(top layout.Anchor) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for a := range activations(top) {
			m := a.method()
			if m == nil {
				continue
			}
			frame := Frame{Location{Method: m}, a, true}
			if !m.IsNative() {
				frame.BCI = int(a.SP.Frame().IP.Instruction().BCI)
			}
			if !yield(frame) {
				return
			}
		}
	}
}

// Frames yields the frames of the current java.lang.Thread, innermost first: those
// of a mounted virtual thread, if there is one. Another thread needs a safepoint.
func (t *Thread) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for frame := range framesFrom(t.Java.Anchor) {
			if t.startsVirtualThread(frame) || !yield(frame) {
				return
			}
		}
	}
}

// CarrierFrames yields the frames of the platform thread.
func (t *Thread) CarrierFrames() iter.Seq[Frame] {
	for frame := range framesFrom(t.Java.Anchor) {
		if t.startsVirtualThread(frame) {
			return framesFrom(layout.Anchor(frame.activation))
		}
	}
	return framesFrom(t.Java.Anchor)
}

func (t *Thread) startsVirtualThread(frame Frame) bool {
	const isVirtualThread = 2 // the parameter of enterSpecial
	return frame.Method.Intrinsic == EnterContinuation && *LocalAddress(frame.activation.SP, isVirtualThread).I32() != 0
}

// isReflective reports whether a frame of a method only relays a call.
func (m *Method) isReflective() bool {
	if !m.Class.Loader.isBoot() {
		return false
	}
	for c := m.Class; c != nil; c = c.Super {
		if c.Name == "jdk/internal/reflect/MethodAccessorImpl" {
			return true
		}
	}
	return m.Class.Name == "java/lang/reflect/Method" && m.Name == "invoke" || m.LambdaForm
}

// Caller is Reflection.getCallerClass: the class that called the caller of the running native method.
func (t *Thread) Caller() *Class {
	depth := 0
	for frame := range t.Frames() {
		if depth++; depth > 2 && !frame.Method.isReflective() {
			return frame.Method.Class
		}
	}
	return nil
}

// Reference returns the object in a local that is known to hold one.
func (f Frame) Reference(local int) layout.Oop { return *LocalAddress(f.activation.SP, local).Oop() }
