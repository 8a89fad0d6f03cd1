package rt

import (
	"iter"
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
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

// Sender returns the anchor of a frame's caller.
func Sender(frame layout.Anchor) layout.Anchor {
	switch sp := frame.SP; frame.PC {
	case layout.InterpretedPC:
		return layout.Anchor{PC: sp.Frame().SenderPC, SP: sp.Plus(int(sp.Frame().SenderOffset))}
	case layout.EntryPC:
		return *layout.At[layout.Anchor](sp)
	case layout.Shared.ReturnStub:
		link := layout.At[layout.Link](sp)
		return layout.Anchor{PC: link.SenderPC, SP: sp.Plus(int(link.SenderOffset))}
	default:
		returnAddress := sp.Plus(int(code.Find(frame.PC).FrameSize))
		caller := layout.Anchor{PC: *returnAddress.Pointer(), SP: returnAddress + layout.WordSize}
		if caller.PC == layout.Shared.ReturnStub {
			return Sender(caller)
		}
		return caller
	}
}

func (a activation) sender() activation { return activation(Sender(layout.Anchor(a))) }

// compiled returns the code of a compiled frame, or nil.
func (a activation) compiled() *code.Method {
	if a.PC <= layout.RunningPC {
		return nil
	}
	return code.Find(a.PC)
}

// ScopeMethod returns the method of a scope.
func ScopeMethod(scope code.Scope) *Method { return MethodOf(layout.Address(scope.Method).Method()) }

// VisitActiveCode passes the code of each compiled frame on a stack. It needs a safepoint.
func (vm *VM) VisitActiveCode(visit func(*code.Method)) {
	for _, t := range vm.Threads() {
		for a := range activations(t.Java.Anchor) {
			if compiled := a.compiled(); compiled != nil {
				visit(compiled)
			}
		}
	}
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
	visitSlot := func(slot layout.Address) {
		if *slot.Oop() != 0 {
			visit(slot.Oop())
		}
	}
	if compiled := a.compiled(); compiled != nil {
		site := compiled.SiteAt(a.PC)
		for scope := range compiled.Scopes(site) {
			keep(layout.Address(scope.Method).Method().Holder.Klass())
		}
		for _, offset := range compiled.References(site) {
			visitSlot(a.SP.Plus(int(offset)))
		}
		return
	}
	m, fp := a.method(), a.SP
	if m == nil {
		return
	}
	keep(m.Class.Klass)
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
	scope      code.Scope // if it is compiled
}

// Locks returns the objects that the frame has locked, the latest first.
func (f Frame) Locks() (locks []layout.Oop) {
	if f.scope.ScopeHeader == nil {
		return slices.DeleteFunc(slices.Clone(LockSlots(f.activation.SP)), func(o layout.Oop) bool { return o == 0 })
	}
	for i := f.scope.Locks - 1; i >= 0; i-- {
		locks = append(locks, layout.Oop(f.scope.Value(int(f.scope.Locals+f.scope.Stack+i), f.activation.SP)))
	}
	return locks
}

// Reference returns the object in a local that is known to hold one.
func (f Frame) Reference(local int) layout.Oop {
	if f.scope.ScopeHeader != nil {
		return layout.Oop(f.scope.Value(local, f.activation.SP))
	}
	return *LocalAddress(f.activation.SP, local).Oop()
}

// frames passes on the methods that share an activation, and reports whether more are wanted.
func (a activation) frames(yield func(Frame) bool) bool {
	if compiled := a.compiled(); compiled != nil {
		for scope := range compiled.Scopes(compiled.SiteAt(a.PC)) {
			if !yield(Frame{Location{ScopeMethod(scope), max(int(scope.BCI), 0)}, a, scope}) {
				return false
			}
		}
	}
	frame := Frame{Location: Location{Method: a.method()}, activation: a}
	if frame.Method != nil && !frame.Method.IsNative() {
		frame.BCI = int(a.SP.Frame().IP.Instruction().BCI)
	}
	return frame.Method == nil || yield(frame)
}

func framesFrom(top layout.Anchor) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for a := range activations(top) {
			if !a.frames(yield) {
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
			if frame.activation.startsVirtualThread() || !yield(frame) {
				return
			}
		}
	}
}

// CarrierFrames yields the frames of the platform thread.
func (t *Thread) CarrierFrames() iter.Seq[Frame] {
	for frame := range framesFrom(t.Java.Anchor) {
		if frame.activation.startsVirtualThread() {
			return framesFrom(layout.Anchor(frame.activation))
		}
	}
	return framesFrom(t.Java.Anchor)
}

// startsVirtualThread reports whether the frames that this one called are a virtual thread's.
func (a activation) startsVirtualThread() bool {
	const isVirtualThread = 2 // the parameter of enterSpecial
	m := a.method()
	return m != nil && m.Intrinsic == EnterContinuation && *LocalAddress(a.SP, isVirtualThread).I32() != 0
}

// IsReflective reports whether a frame of a method only relays a call.
func (m *Method) IsReflective() bool {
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
