package frames

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// The words of an interpreted frame, counted from its frame pointer. The rest depend
// on the architecture, and none is exported. Each frame checks them: its bytecode pointer must be in its method.
const (
	senderSPSlot = -1
	lastSPSlot   = -2
	methodSlot   = -3
)

func interpreterSlotsOf(u *oops.Universe) arch.InterpreterSlots {
	// The word for the mirror came in the same release as this type (JDK-8154580).
	if u.DB.Has("ImmutableOopMapSet") {
		return u.Arch.Interpreter
	}
	return u.Arch.OldInterpreter
}

// An interpretedFrame is laid out, from high addresses to low: locals, the
// fixed words, lock records, the expression stack.
type interpretedFrame struct {
	referenceReader
	interpretedLocals
	fp                 Address
	monitors, operands debugger.Range
	// caller is nil unless that is interpreted too.
	caller *interpretedFrame
	// staleBCI marks a frame that has run on from the index that it last saved.
	staleBCI bool
	// calling marks a frame whose callee has taken over the arguments.
	calling bool
}

func (w *walk) stepInterpreted(at cursor) (cursor, error) {
	fixedStart := at.fp.Word(w.slots.Monitors)
	if !w.bounds.Contains(at.fp) || fixedStart < at.sp {
		return cursor{}, corrupt("the interpreted frame at %v has a wrong frame pointer", at.sp)
	}
	words, err := w.u.Memory.Pointers(fixedStart, -w.slots.Monitors)
	if err != nil {
		return cursor{}, err
	}
	word := func(slot int) Address { return words[slot-w.slots.Monitors] }
	// Newer VMs, and all stack chunks, keep some pointers as a count of words from the frame pointer.
	pointer := func(slot int) Address {
		if offset := int(word(slot)); offset != 0 && max(offset, -offset) < 1<<20 {
			return at.fp.Word(offset)
		}
		return word(slot)
	}
	method, err := w.u.Method(word(methodSlot))
	if err != nil {
		return cursor{}, err
	}
	f := &interpretedFrame{
		referenceReader:   w.references(at),
		interpretedLocals: interpretedLocals{method: method, locals: pointer(w.slots.Locals)}, fp: at.fp,
	}
	f.monitors = debugger.Range{Start: pointer(w.slots.Monitors), End: fixedStart}
	f.operands = debugger.Range{Start: at.base, End: f.monitors.Start}
	if last := pointer(lastSPSlot); last != 0 {
		f.operands.Start, f.calling = last.Word(at.arguments), w.hasCallee()
	}
	kind, bcp := Interpreted, word(w.slots.Bytecode)
	switch {
	case f.locals <= at.fp || f.monitors.Start > fixedStart || f.monitors.Start < w.bounds.Start:
		return cursor{}, corrupt("the interpreted frame at %v is not whole", at.sp)
	case method.IsNative():
		kind, f.operands = Native, debugger.Range{}
	case method.Code.Contains(at.bytecode()):
		// The frame's copy is written only before a call.
		f.bci = int(at.bytecode() - method.Code.Start)
	case method.Code.Contains(bcp):
		f.bci, f.staleBCI = int(bcp-method.Code.Start), at.registers != nil
	case bcp < Address(method.CodeSize):
		// The oldest VMs turn it into an index during a collection.
		f.bci = int(bcp)
	default:
		return cursor{}, corrupt("the interpreted frame at %v is not within %v", at.sp, method)
	}
	if last := len(w.Frames) - 1; last >= 0 && kind == Interpreted {
		if callee, ok := w.Frames[last].Contents.(*interpretedFrame); ok {
			callee.caller = f
		}
	}
	w.Frames = append(w.Frames, Frame{
		Kind: kind, Method: method, BCI: f.bci, SP: at.sp, PC: at.pc, Running: at.registers != nil, Contents: f,
	})
	if w.chunk != nil && f.locals.Word(1) >= w.chunk.frames.End {
		return cursor{}, errBottom
	}
	caller, err := w.callerAt(at.fp.Word(2))
	caller.base, caller.arguments = pointer(senderSPSlot), method.ParameterSlots
	return caller, err
}

// hasCallee is about the frame being added. That of a chunk's top frame may be on a carrier's stack.
func (w *walk) hasCallee() bool { return len(w.Frames) > 0 || w.chunk != nil && !w.chunk.hasArguments }

type basicObjectLock struct {
	Object int `vm:"offsetof BasicObjectLock::_obj"`
	Size   int `vm:"sizeof BasicObjectLock"`
}

func (f *interpretedFrame) Monitors() ([]Monitor, error) {
	if f.monitors.Size() == 0 {
		return nil, nil
	}
	record, err := types.Globals[basicObjectLock](f.u.DB)
	var monitors []Monitor
	for at := f.monitors.Start; at < f.monitors.End && err == nil; at = at.Plus(max(record.Size, debugger.WordSize)) {
		var object oops.Object
		if object, err = f.objectAt(at.Plus(record.Object)); !object.IsNull() {
			monitors = append(monitors, Monitor{Object: object})
		}
	}
	return monitors, err
}

func (f *interpretedFrame) Local(slot int, t oops.BasicType) (oops.Value, bool) {
	value, kept := f.local(slot, t, f.objectAt)
	switch {
	case !kept || f.method.IsNative():
		return value, kept
	case f.staleBCI || f.isBeingRebuilt():
		return oops.Value{}, false
	}
	return unlessDropped(value, f.method, f.bci, slot, f.mayHaveBeenCompiled)
}

func (f *interpretedFrame) References() ([]Address, error) {
	slots, err := f.referenceSlots()
	found := referenceList{err: err}
	for _, slot := range slots {
		found.add(f.wide(slot))
	}
	monitors, err := f.Monitors()
	found.add(0, err)
	for _, monitor := range monitors {
		found.add(monitor.Object.Address, nil)
	}
	operands, _ := f.operandObjects()
	return append(found.addresses, operands...), found.err
}

// operandObjects returns what the operand stack refers to. Unless that is sure, they are the words that point at an
// object, which may be chance, in a number or in the unused half of a long one.
func (f *interpretedFrame) operandObjects() (found []Address, sure bool) {
	depth := min(int(f.operands.End-min(f.operands.Start, f.operands.End))/debugger.WordSize, f.method.MaxStack+1)
	if depth == 0 {
		return nil, true
	}
	references, sure := f.referenceOperands()
	for i := range depth {
		if sure && (i >= len(references) || !references[i]) {
			continue
		}
		if object, err := f.objectAt(f.operands.End.Word(-1 - i)); err == nil && !object.IsNull() {
			found = append(found, object.Address)
		}
	}
	return found, sure
}

// referenceOperands types the operand stack, unless the frame may be in the middle of an instruction.
func (f *interpretedFrame) referenceOperands() (references []bool, known bool) {
	if !f.calling && f.chunk == nil || f.staleBCI || f.isBeingRebuilt() {
		return nil, false
	}
	operands, err := bytecode.ReferenceOperands(f.method, f.bci)
	if f.calling {
		return operands.Kept, err == nil
	}
	// A virtual thread was unmounted at the start of the instruction, to wait for a class.
	return operands.Before, err == nil
}

// Guesses returns those of a waiting frame's references that may only look like one. In a running frame all may.
func (f Frame) Guesses() []Address {
	if interpreted, is := f.Contents.(*interpretedFrame); is {
		if objects, sure := interpreted.operandObjects(); !sure {
			return objects
		}
	}
	return nil
}

func (f *interpretedFrame) ArgumentHandle(slot Address) (oops.Object, bool) {
	// A static method gets its class from a word just above the return address.
	isClass := f.method.Access.Has(oops.AccStatic) && slot == f.fp.Word(2)
	if !isClass && !f.isReferenceParameter(slot) {
		return oops.Object{}, false
	}
	object, err := f.objectAt(slot)
	return object, err == nil && !object.IsNull()
}
