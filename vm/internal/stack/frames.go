package stack

import (
	"iter"
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

// An Activation is one frame as the stack has it.
type Activation layout.Anchor

// Activations yields the frames from an anchor to the oldest, entry records included.
func Activations(top layout.Anchor) iter.Seq[Activation] {
	return func(yield func(Activation) bool) {
		for a := Activation(top); a.SP != 0 && yield(a); {
			a = a.Caller()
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

func (a Activation) Caller() Activation { return Activation(Sender(layout.Anchor(a))) }

// Code returns the code of a compiled frame, or nil.
func (a Activation) Code() *code.Method {
	if a.PC <= layout.RunningPC {
		return nil
	}
	return code.Find(a.PC)
}

// ScopeMethod returns the method of a scope.
func ScopeMethod(scope code.Scope) *meta.Method {
	return meta.MethodOf(layout.Address(scope.Method).Method())
}

// Method returns the method of an interpreted frame, or nil.
func (a Activation) Method() *meta.Method {
	if a.PC != layout.InterpretedPC {
		return nil
	}
	return meta.MethodOf(a.SP.Frame().Method.Method())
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

func (a Activation) VisitReferences(visit func(*layout.Oop), keep func(*layout.Klass)) {
	visitSlot := func(slot layout.Address) {
		if *slot.Oop() != 0 {
			visit(slot.Oop())
		}
	}
	if compiled := a.Code(); compiled != nil {
		site := compiled.SiteAt(a.PC)
		for scope := range compiled.Scopes(site) {
			keep(layout.Address(scope.Method).Method().Holder.Klass())
		}
		for _, offset := range compiled.References(site) {
			visitSlot(a.SP.Plus(int(offset)))
		}
		return
	}
	m, fp := a.Method(), a.SP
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
	meta.Location
	Activation Activation
	scope      code.Scope // if it is compiled
}

// Locks returns the objects that the frame has locked, the latest first.
func (f Frame) Locks() (locks []layout.Oop) {
	if f.scope.ScopeHeader == nil {
		return slices.DeleteFunc(slices.Clone(LockSlots(f.Activation.SP)), func(o layout.Oop) bool { return o == 0 })
	}
	for i := f.scope.Locks - 1; i >= 0; i-- {
		if o := f.scope.Value(int(f.scope.Locals+f.scope.Stack+i), f.Activation.SP); o != 0 { // else it was left out
			locks = append(locks, layout.Oop(o))
		}
	}
	return locks
}

// Reference returns the object in a local that is known to hold one.
func (f Frame) Reference(local int) layout.Oop {
	if f.scope.ScopeHeader != nil {
		return layout.Oop(f.scope.Value(local, f.Activation.SP))
	}
	return *LocalAddress(f.Activation.SP, local).Oop()
}

// Frames passes on the methods that share an activation, and reports whether more are wanted.
func (a Activation) Frames(yield func(Frame) bool) bool {
	if compiled := a.Code(); compiled != nil {
		for scope := range compiled.Scopes(compiled.SiteAt(a.PC)) {
			if !yield(Frame{meta.Location{Method: ScopeMethod(scope), BCI: max(int(scope.BCI), 0)}, a, scope}) {
				return false
			}
		}
	}
	frame := Frame{Location: meta.Location{Method: a.Method()}, Activation: a}
	if frame.Method != nil && !frame.Method.IsNative() {
		frame.BCI = int(a.SP.Frame().IP.Instruction().BCI)
	}
	return frame.Method == nil || yield(frame)
}

func FramesFrom(top layout.Anchor) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for a := range Activations(top) {
			if !a.Frames(yield) {
				return
			}
		}
	}
}

// StartsVirtualThread reports whether the frames that this one called are a virtual thread's.
func (a Activation) StartsVirtualThread() bool {
	const isVirtualThread = 2 // the parameter of enterSpecial
	m := a.Method()
	return m != nil && m.Intrinsic == meta.EnterContinuation && *LocalAddress(a.SP, isVirtualThread).I32() != 0
}
