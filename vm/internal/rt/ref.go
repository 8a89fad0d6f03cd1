package rt

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/thread"
)

// Local returns a handle that lasts until the running native method returns.
func (t *Thread) Local(o layout.Oop) obj.Ref {
	if o == 0 {
		return obj.Null
	}
	return obj.Ref(t.NewLocal(o))
}

// RecycledLocal is Local for C code, which may delete its handles in any order.
// It prefers a slot near the top that has been deleted.
func (t *Thread) RecycledLocal(o layout.Oop) obj.Ref {
	const reach = 16 * layout.WordSize
	area := &t.Java.Handles
	for slot := max(t.handleFloor, area.Bottom, area.Top-reach); o != 0 && slot < area.Top; slot += layout.WordSize {
		if *slot.Oop() == 0 {
			*slot.Oop() = o
			return obj.Ref(slot)
		}
	}
	return t.Local(o)
}

// DeleteLocal lets go of a local handle early.
func (t *Thread) DeleteLocal(r obj.Ref) {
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
func (vm *VM) NewGlobal(r obj.Ref) obj.Ref { return newTagged(&vm.globals, r, layout.GlobalTag) }

// NewWeak returns a handle that does not keep its object alive.
func (vm *VM) NewWeak(r obj.Ref) obj.Ref { return newTagged(&vm.weaks, r, layout.WeakTag) }

func newTagged(storage *thread.Storage, r, tag obj.Ref) obj.Ref {
	if r.Oop() == 0 {
		return obj.Null
	}
	return obj.Ref(storage.New(r.Oop())) | tag
}

// DeleteHandle frees a global or a weak handle.
func (vm *VM) DeleteHandle(r obj.Ref) {
	switch r.Kind() {
	case thread.GlobalHandle:
		vm.globals.Delete(r.Slot())
	case thread.WeakHandle:
		vm.weaks.Delete(r.Slot())
	}
}
