package rt

import "example.com/jvmsa/vm/internal/layout"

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
