package rt

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
)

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

// Class returns the object's class.
func (r Ref) Class() *Class { return ClassOfKlass(r.Oop().Klass()) }

// Same reports whether two handles lead to one object.
func (r Ref) Same(other Ref) bool { return r.Oop() == other.Oop() }

// Len returns the length of an array.
func (r Ref) Len() int { return int(r.Oop().Length()) }

// IsA is instanceof.
func (r Ref) IsA(c *Class) bool {
	return r.Oop() != 0 && c.Klass != nil && r.Oop().Klass().IsSubtypeOf(c.Klass)
}

// Value wraps the handle.
func (r Ref) Value() Value { return Value(r) }

// Local returns a handle that lasts until the running native method returns.
func (t *Thread) Local(o layout.Oop) Ref {
	if o == 0 {
		return Null
	}
	return Ref(t.NewLocal(o))
}

// RecycledLocal is Local for C code, which may delete its handles in any order.
// It prefers a slot near the top that has been deleted.
func (t *Thread) RecycledLocal(o layout.Oop) Ref {
	const reach = 16 * layout.WordSize
	area := &t.Java.Handles
	for slot := max(t.handleFloor, area.Bottom, area.Top-reach); o != 0 && slot < area.Top; slot += layout.WordSize {
		if *slot.Oop() == 0 {
			*slot.Oop() = o
			return Ref(slot)
		}
	}
	return t.Local(o)
}

// DeleteLocal lets go of a local handle early.
func (t *Thread) DeleteLocal(r Ref) {
	area := &t.Java.Handles
	if slot := r.Slot(); slot >= area.Bottom && slot < area.Top {
		*slot.Oop() = 0
	}
	for area.Top > t.handleFloor && *(area.Top - layout.WordSize).Oop() == 0 {
		area.Top -= layout.WordSize
	}
}

// A HandleMark is a point to which local handles can be released.
type HandleMark struct{ top, floor layout.Address }

// Top returns the first slot after a mark.
func (m HandleMark) Top() layout.Address { return m.top }

// Mark starts a scope of local handles.
func (t *Thread) Mark() HandleMark {
	mark := HandleMark{t.Java.Handles.Top, t.handleFloor}
	t.handleFloor = mark.top
	return mark
}

// Release deletes the local handles made since a mark.
func (t *Thread) Release(mark HandleMark) { t.Java.Handles.Top, t.handleFloor = mark.top, mark.floor }

// NewGlobal returns a handle that lasts until it is deleted.
func (vm *VM) NewGlobal(r Ref) Ref { return newTagged(&vm.globals, r, layout.GlobalTag) }

// NewWeak returns a handle that does not keep its object alive.
func (vm *VM) NewWeak(r Ref) Ref { return newTagged(&vm.weaks, r, layout.WeakTag) }

func newTagged(storage *thread.Storage, r, tag Ref) Ref {
	if r.Oop() == 0 {
		return Null
	}
	return Ref(storage.New(r.Oop())) | tag
}

// DeleteHandle frees a global or a weak handle.
func (vm *VM) DeleteHandle(r Ref) {
	switch r.Kind() {
	case thread.GlobalHandle:
		vm.globals.Delete(r.Slot())
	case thread.WeakHandle:
		vm.weaks.Delete(r.Slot())
	}
}
