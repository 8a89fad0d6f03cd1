package obj

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
)

// Elements views an array of primitives until the next safepoint.
func Elements[T any](array Ref) []T {
	return layout.SliceAt[T](array.Oop().Field(layout.ElementsOffset), array.Len())
}

// A Ref is a handle, the same as a jobject: the tagged address of a slot that the
// collector keeps current.
type Ref layout.Address

// Null is the Ref of no object.
const Null Ref = 0

// Slot returns the address without its tag.
func (r Ref) Slot() layout.Address { return layout.Address(r &^ layout.TagMask) }

// Kind returns the tag.
func (r Ref) Kind() thread.HandleKind { return thread.HandleKind(r & layout.TagMask) }

// Oop returns the object, which stays where it is until the next allocation, call or wait.
func (r Ref) Oop() layout.Oop {
	if r == Null {
		return 0
	}
	return *r.Slot().Oop()
}

// Same reports whether two handles lead to one object.
func (r Ref) Same(other Ref) bool { return r.Oop() == other.Oop() }

// Len returns the length of an array.
func (r Ref) Len() int { return int(r.Oop().Length()) }

// Value wraps the handle.
func (r Ref) Value() Value { return Value(r) }
