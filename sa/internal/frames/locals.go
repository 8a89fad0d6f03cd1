package frames

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/oops"
)

// interpretedLocals are the variables of an interpreted frame, which both VMs lay out alike.
type interpretedLocals struct {
	method *oops.Method
	bci    int
	// locals is the address of slot 0, and the others lie below it.
	locals Address
}

func (l interpretedLocals) slot(n int) Address { return l.locals.Word(-n) }

// valueSlot returns which of a variable's slots has its value. Of two, it is the second.
func valueSlot(first int, t oops.BasicType) int {
	if t.IsWide() {
		return first + 1
	}
	return first
}

// local is what a variable's slot has, given how to read a reference.
func (l interpretedLocals) local(slot int, t oops.BasicType, objectAt func(Address) (oops.Object, error)) (oops.Value, bool) {
	if slot = valueSlot(slot, t); slot >= l.method.Slots() {
		return oops.Value{}, false
	}
	// The collector leaves a slot that it does not take for a reference to go stale.
	// And code that javac did not write may reuse the slot of a number for a reference.
	references, err := bytecode.ReferenceLocals(l.method, l.bci)
	switch {
	case err != nil && t == oops.Reference:
		return oops.Unreadable(err), true
	case (slot < len(references) && references[slot]) != (t == oops.Reference):
		return oops.Value{}, false
	case t == oops.Reference:
		return oops.ValueOf(objectAt(l.slot(slot))), true
	}
	bits, err := l.method.Universe().Memory.Uint(l.slot(slot), debugger.WordSize)
	return primitive(t, bits, err), true
}

// referenceSlots returns the addresses of the variables that hold a reference.
func (l interpretedLocals) referenceSlots() ([]Address, error) {
	live, err := bytecode.ReferenceLocals(l.method, l.bci)
	var slots []Address
	for n, isReference := range live {
		if isReference {
			slots = append(slots, l.slot(n))
		}
	}
	return slots, err
}

// isReferenceParameter reports whether addr is the slot of a parameter that is an object.
func (l interpretedLocals) isReferenceParameter(addr Address) bool {
	for _, p := range l.method.Parameters() {
		if p.Type == oops.Reference && addr == l.slot(p.Slot) {
			return true
		}
	}
	return false
}

func primitive(t oops.BasicType, bits uint64, err error) oops.Value {
	if err != nil {
		return oops.Unreadable(err)
	}
	return oops.Primitive(t, bits)
}
