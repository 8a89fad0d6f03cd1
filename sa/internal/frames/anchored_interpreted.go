package frames

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

type frameHeader struct {
	_            types.Struct `vm:"InterpretedFrame"`
	Method       Address      `vm:"_method"`
	Instruction  Address      `vm:"_ip"`
	SenderPC     Address      `vm:"_sender_pc"`
	SenderOffset int          `vm:"_sender_offset"`
	TopOffset    int          `vm:"_sp_offset"`
	Size         int          `vm:"sizeof InterpretedFrame"`
}

// A headedFrame is laid out, from high addresses to low: locals, the header,
// locked objects, operands.
type headedFrame struct {
	walk *anchoredWalk
	interpretedLocals
	// blocked marks the top frame of a virtual thread that left its carrier to wait for a lock.
	blocked            bool
	monitors, operands debugger.Range
}

func (w *anchoredWalk) stepInterpreted(fp Address) (frameAnchor, error) {
	header, err := types.Read[frameHeader](w.u.DB, fp)
	if err != nil {
		return frameAnchor{}, err
	}
	method, err := w.u.Method(header.Method)
	sizes, sizesErr := types.Read[struct {
		Locals   int `vm:"Method::_locals_size"`
		Monitors int `vm:"Method::_monitors_size"`
	}](w.u.DB, header.Method)
	if err := cmp.Or(err, sizesErr); err != nil {
		return frameAnchor{}, err
	}
	f := &headedFrame{
		walk: w, interpretedLocals: interpretedLocals{method: method, locals: fp.Plus(header.Size + sizes.Locals).Word(-1)},
	}
	f.monitors = debugger.Range{Start: fp.Plus(-sizes.Monitors), End: fp}
	f.operands = debugger.Range{Start: fp.Plus(header.TopOffset), End: f.monitors.Start}
	kind := Native
	if !method.IsNative() {
		instruction, err := types.Read[struct {
			BCI int `vm:"Instruction::_bci"`
		}](w.u.DB, header.Instruction)
		if kind, f.bci = Interpreted, instruction.BCI; err != nil || f.bci >= method.CodeSize {
			return frameAnchor{}, cmp.Or(err, corrupt("the interpreted frame at %v is not within %v", fp, method))
		}
	}
	f.blocked = kind == Interpreted && w.moved != nil && fp == w.LastSP
	if f.entersVirtualThread() {
		w.Mounted = len(w.Frames)
	}
	// HotSpot has no frame for this method, so thread dumps have none.
	if kind != Native || method.Name != "doYield" {
		w.Frames = append(w.Frames, Frame{Kind: kind, Method: method, BCI: f.bci, SP: fp, Contents: f})
	}
	return frameAnchor{PC: header.SenderPC, SP: fp.Plus(header.SenderOffset)}, nil
}

func (f *headedFrame) entersVirtualThread() bool {
	const isVirtualThread = 2 // the parameter
	if !isContinuationEntry(f.method) {
		return false
	}
	virtual, _ := f.walk.u.Memory.Uint(f.slot(isVirtualThread), 1) // the header beside it was read
	return virtual != 0
}

func (f *headedFrame) Monitors() ([]Monitor, error) {
	var monitors []Monitor
	if f.blocked {
		object, err := f.wanted()
		if err != nil {
			return nil, err
		}
		monitors = append(monitors, Monitor{Object: object})
	}
	for slot := max(f.monitors.Start, f.walk.bounds.Start); slot < f.monitors.End; slot = slot.Word(1) {
		object, err := f.walk.reference(slot)
		if err != nil {
			return monitors, err
		}
		if !object.IsNull() {
			monitors = append(monitors, Monitor{Object: object})
		}
	}
	return monitors, nil
}

// wanted returns the object that a blocked frame will try to lock again.
func (f *headedFrame) wanted() (oops.Object, error) {
	const monitorenter = 0xc2
	switch op, err := f.walk.u.Memory.Uint(f.method.Code.Start.Plus(f.bci), 1); {
	case err != nil:
		return oops.Object{}, err
	case op == monitorenter:
		return f.walk.reference(f.operands.Start)
	case f.method.Access.Has(oops.AccStatic):
		return f.method.Holder.Mirror()
	}
	return f.walk.reference(f.locals)
}

func (f *headedFrame) Local(slot int, t oops.BasicType) (oops.Value, bool) {
	value, kept := f.local(slot, t, f.walk.reference)
	if !kept || f.method.IsNative() {
		return value, kept
	}
	return unlessDropped(value, f.method, f.bci, slot, always)
}

// References takes a slot for one if it points at an object. A running frame's
// bci is that of its last call or loop, so the bytecode cannot settle it.
func (f *headedFrame) References() ([]Address, error) {
	var found referenceList
	add := func(slot Address) {
		if object, err := f.walk.reference(slot); err == nil {
			found.add(object.Address, nil)
		}
	}
	slots, err := f.referenceSlots()
	for _, slot := range slots {
		add(slot)
	}
	lowest := max(f.operands.Start, f.operands.End.Word(-f.method.MaxStack-1), f.walk.bounds.Start)
	for slot := lowest; slot < f.monitors.End; slot = slot.Word(1) {
		add(slot)
	}
	return found.addresses, err
}

func (f *headedFrame) ArgumentHandle(slot Address) (oops.Object, bool) {
	if !f.isReferenceParameter(slot) {
		return oops.Object{}, false
	}
	object, err := f.walk.reference(slot)
	return object, err == nil && !object.IsNull()
}
