package graph

import (
	"strconv"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A Slot is where an object has a reference: a field's offset, an array's index, or one of those below.
type Slot int

const (
	classSlot Slot = -1 - iota
	vmSlot
	frameSlot
	// The static fields of a class count down from here.
	firstStaticSlot
)

// IsFrame reports whether the reference is in a frame of a continuation.
func (s Slot) IsFrame() bool { return s == frameSlot }

// Name is that of the field, or the index, or something in angle brackets.
func (s Slot) Name(of oops.Object) string {
	name, _ := s.field(of)
	return name
}

// field also returns the class that declares an instance field.
func (s Slot) field(of oops.Object) (string, *oops.Klass) {
	switch {
	case s == classSlot:
		return "<class>", nil
	case s == vmSlot:
		return "<held by the VM>", nil
	case s == frameSlot:
		return "<frame>", nil
	case s <= firstStaticSlot:
		// These were read to find the slot.
		class, _ := of.Mirrored()
		if class == nil {
			return "", nil
		}
		fields, _ := class.Fields()
		return fields[firstStaticSlot-s].Name, nil
	case of.Klass.IsArray():
		return strconv.Itoa(int(s)), nil
	}
	for k := of.Klass; k != nil; k = k.Super {
		fields, _ := k.Fields()
		for _, field := range fields {
			if !field.Static() && field.Offset == int(s) {
				return field.Name, k
			}
		}
	}
	return "", nil
}

// FieldTo names the field or index by which one object refers to another, or returns "".
func (t *Tracer) FieldTo(from oops.Object, to Address) string {
	if slot, refers := t.slotTo(from, to); refers {
		return slot.Name(from)
	}
	return ""
}

// slotTo reads only what has been traced, whose problems are noted already.
func (t *Tracer) slotTo(from oops.Object, to Address) (found Slot, refers bool) {
	if t.namer == nil {
		t.namer = heap.NewReader(t.model.Universe)
	}
	problem, problems := t.Problem, t.Problems
	defer func() { t.Problem, t.Problems = problem, problems }()
	_ = t.Each(t.namer, heap.Header{Object: from}, func(slot Slot, target Address) {
		// A field says more than what the VM holds.
		if target == to && (!refers || found == classSlot || found == vmSlot) {
			found, refers = slot, true
		}
	})
	return found, refers
}
