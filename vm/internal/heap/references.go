package heap

import "example.com/jvmsa/vm/internal/layout"

// A tracer is a collection in progress, as reference processing sees it.
type tracer interface {
	// survivor returns where an object now is, or 0 if nothing has reached it.
	survivor(oop) oop
	// keep treats a slot in an object as a strong reference.
	keep(slot address)
	drain()
}

// discovered holds the Reference objects whose referents are in doubt.
type discovered struct {
	byType    [layout.PhantomReference + 1][]oop
	clearSoft bool
}

func referent(reference oop) address { return reference.Field(layout.Shared.ReferentOffset) }

// adopt takes over what another worker has put aside.
func (d *discovered) adopt(other *discovered) {
	for strength, references := range other.byType {
		d.byType[strength] = append(d.byType[strength], references...)
	}
}

// discover reports whether a reference was put aside. If not, its referent is strong.
func (d *discovered) discover(reference oop) bool {
	strength := reference.Klass().Instance().ReferenceType
	switch {
	case strength == layout.NoReference,
		strength == layout.SoftReference && !d.clearSoft,
		strength == layout.FinalReference && reference.Ref(layout.Shared.NextOffset) != 0: // waits for its finalizer
		return false
	}
	d.byType[strength] = append(d.byType[strength], reference)
	return true
}

// process settles references from the strongest kind to the weakest.
func (d *discovered) process(t tracer) {
	for len(d.byType[layout.SoftReference])+len(d.byType[layout.WeakReference])+len(d.byType[layout.FinalReference]) > 0 {
		d.clearDead(t, layout.SoftReference)
		d.clearDead(t, layout.WeakReference)
		finals := d.take(layout.FinalReference)
		for _, reference := range finals {
			if t.survivor(referent(reference).Reference()) == 0 {
				Store(reference.Field(layout.Shared.NextOffset), reference)
				enqueue(reference)
			}
		}
		for _, reference := range finals {
			t.keep(referent(reference))
		}
		t.drain() // may discover more
	}
	d.clearDead(t, layout.PhantomReference)
	visitWeakRoots(func(slot *oop) { *slot = t.survivor(*slot) })
}

func (d *discovered) take(strength layout.ReferenceType) []oop {
	references := d.byType[strength]
	d.byType[strength] = nil
	return references
}

func (d *discovered) clearDead(t tracer, strength layout.ReferenceType) {
	for _, reference := range d.take(strength) {
		slot := referent(reference)
		if Store(slot, t.survivor(slot.Reference())); slot.Reference() == 0 {
			enqueue(reference)
		}
	}
}

func enqueue(reference oop) {
	Store(reference.Field(layout.Shared.DiscoveredOffset), layout.Shared.PendingReferences)
	layout.Shared.PendingReferences = reference
}
