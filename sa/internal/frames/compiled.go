package frames

import (
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/oops"
)

// A compiledFrame is one scope of a compiled method's machine frame.
type compiledFrame struct {
	*machineFrame
	// scope is nil where nothing is recorded for exactly this instruction.
	scope   *code.Scope
	inlined bool
}

type machineFrame struct {
	referenceReader
	at   cursor
	blob *code.Blob
}

func (w *walk) stepCompiled(at cursor, blob *code.Blob) (cursor, error) {
	method, err := w.u.Method(blob.Compiled.Method)
	if err == nil && blob.Compiled.IsDeoptimized(at.pc) {
		at.pc, err = w.u.Memory.Pointer(at.base.Plus(blob.Compiled.OriginalPC))
		at.pc = w.unsigned(at.pc)
	}
	if err == nil {
		err = w.addScopes(at, blob, method)
	}
	if err != nil {
		return cursor{}, err
	}
	sp := at.base.Plus(blob.FrameSize)
	if w.chunk != nil && sp >= w.chunk.frames.End.Word(-2) {
		return cursor{}, errBottom
	}
	caller, err := w.callerAt(sp)
	caller.arguments = method.ParameterSlots
	return caller, err
}

func (w *walk) addScopes(at cursor, blob *code.Blob, method *oops.Method) error {
	contents := compiledFrame{machineFrame: &machineFrame{w.references(at), at, blob}}
	frame := Frame{Kind: Compiled, Method: method, SP: at.sp, PC: at.pc, Running: at.registers != nil, Contents: &contents}
	if method.IsNative() {
		// The frame between a virtual thread and its carrier belongs to neither.
		if frame.Kind = Native; isContinuationEntry(method) && w.Mounted == 0 && len(w.Frames) > 0 {
			w.Mounted = len(w.Frames)
		} else {
			w.Frames = append(w.Frames, frame)
		}
		return nil
	}
	point, found, err := blob.Compiled.PointAt(at.pc)
	switch {
	case err != nil:
		return err
	case !point.Exact && len(w.Frames) > 0:
		return corrupt("%v in %v is not a place that a call returns to", at.pc, method)
	case !found:
		w.Frames = append(w.Frames, frame)
		return nil
	}
	scopes, err := ScopesNear(w.u, blob, at.pc)
	for i := 0; i < len(scopes) && err == nil; i++ {
		contents := contents
		if point.Exact && at.registers == nil {
			contents.scope = &scopes[i]
		}
		frame.Running = contents.scope == nil
		frame.Kind, frame.BCI, frame.Contents = Compiled, scopes[i].BCI, &contents
		if contents.inlined = i < len(scopes)-1; contents.inlined {
			frame.Kind = Inlined
		}
		if frame.Method, err = w.u.Method(scopes[i].Method); err == nil {
			w.Frames = append(w.Frames, frame)
		}
	}
	return err
}

func (f *compiledFrame) Monitors() ([]Monitor, error) {
	if f.scope == nil {
		return nil, nil
	}
	recorded, err := f.scope.Monitors()
	var monitors []Monitor
	for _, m := range slices.Backward(recorded) {
		if err != nil {
			break
		}
		var owner oops.Object
		if owner, err = f.objectOf(m.Owner); owner.Klass != nil {
			monitors = append(monitors, Monitor{Object: owner, Eliminated: m.Eliminated})
		}
	}
	return monitors, err
}

func (f *compiledFrame) objectOf(v code.Value) (oops.Object, error) {
	switch {
	case v.Kind == code.Located:
		return f.object(f.referenceAt(v.Location))
	case v.Kind != code.ConstantOop && v.Kind != code.Scalarized || v.Bits == 0:
		return oops.Object{}, nil
	}
	slot, err := f.blob.Compiled.OopSlot(int(v.Bits))
	if err != nil {
		return oops.Object{}, err
	}
	constant, err := f.constant(slot)
	if err != nil || v.Kind == code.ConstantOop {
		return constant, err
	}
	class, err := constant.Mirrored()
	return oops.Object{Klass: class}, err
}

// wordAt reads a location. In a stack slot, only the first width bytes count.
func (f *compiledFrame) wordAt(l code.Location, width int) (uint64, error) {
	if !l.InRegister {
		return f.u.Memory.Uint(f.at.base.Plus(l.Offset), width)
	}
	if addr, saved := f.at.saved[l.Register]; saved {
		return f.u.Memory.Uint(addr, width)
	}
	if l.Register == f.u.Arch.FrameRegister {
		return uint64(f.at.fp), nil
	}
	return 0, corrupt("no callee of the frame at %v has saved register %d", f.at.sp, l.Register/2)
}

func (f *compiledFrame) referenceAt(l code.Location) (Address, error) {
	if l.Content == code.NarrowOop {
		narrow, err := f.wordAt(l, 4)
		return f.decode(f.u.Widen(uint32(narrow)), err)
	}
	word, err := f.wordAt(l, debugger.WordSize)
	// Compiled code may hold the base of compressed references where it means null.
	if Address(word) == f.u.OopBase {
		return 0, err
	}
	return f.decodeWide(Address(word), err)
}

func (f *compiledFrame) Local(slot int, t oops.BasicType) (oops.Value, bool) {
	if f.scope == nil {
		return oops.Value{}, false
	}
	value, kept := f.recorded(slot, t)
	if !kept {
		return value, false
	}
	method, err := f.u.Method(f.scope.Method)
	if err != nil {
		return oops.Unreadable(err), true
	}
	return unlessDropped(value, method, f.scope.BCI, slot, always)
}

// recorded reads a variable from where the compiler says that it is.
func (f *compiledFrame) recorded(slot int, t oops.BasicType) (oops.Value, bool) {
	width := 4
	if t.IsWide() {
		width = debugger.WordSize
	}
	locals, err := f.scope.Locals()
	if err != nil {
		return oops.Unreadable(err), true
	}
	if slot = valueSlot(slot, t); slot >= len(locals) {
		return oops.Value{}, false
	}
	v := locals[slot]
	isReference := v.Kind == code.ConstantOop || v.Kind == code.Located && v.Content != code.Number
	switch {
	case isReference != (t == oops.Reference):
	case isReference:
		return oops.ValueOf(f.objectOf(v)), true
	case v.Kind == code.Constant:
		return oops.Primitive(t, v.Bits), true
	case v.Kind == code.Located:
		bits, err := f.wordAt(v.Location, width)
		// A register that no callee has saved is lost, and nothing is damaged.
		return primitive(t, bits, err), err == nil || !v.InRegister
	}
	return oops.Value{}, false
}

func (f *compiledFrame) References() ([]Address, error) {
	if f.inlined {
		return nil, nil
	}
	oopMap, exact, err := f.blob.OopMapAt(f.at.pc)
	if f.at.registers != nil || !exact && err == nil {
		return f.guessReferences(), nil
	}
	found := referenceList{err: err}
	for _, location := range oopMap.References {
		found.add(f.referenceAt(location))
	}
	return found.addresses, found.err
}

// guessReferences is for a frame stopped between safepoints, which has no map:
// it takes every word of the frame and the registers that points at an object.
func (f *compiledFrame) guessReferences() []Address {
	words, _ := f.u.Memory.Pointers(f.at.base, f.blob.FrameSize/debugger.WordSize) // the walk has read both its ends
	for _, value := range (*debugger.CPU)(f.at.registers).Named {
		words = append(words, value)
	}
	var found referenceList
	for _, word := range words {
		guesses := []Address{word}
		if f.u.RefSize == 4 {
			guesses = append(guesses, f.u.Widen(uint32(word)), f.u.Widen(uint32(word>>32)))
		}
		for _, guess := range guesses {
			if object, err := f.object(f.decode(guess, nil)); err == nil {
				found.add(object.Address, nil)
			}
		}
	}
	return found.addresses
}

func (f *compiledFrame) ArgumentHandle(slot Address) (oops.Object, bool) {
	oopMap, _, _ := f.blob.OopMapAt(f.at.pc) // without a map, no slot is known to be a handle
	for _, location := range oopMap.References {
		if !location.InRegister && f.at.base.Plus(location.Offset) == slot {
			object, err := f.objectAt(slot)
			return object, err == nil && !object.IsNull()
		}
	}
	return oops.Object{}, false
}
