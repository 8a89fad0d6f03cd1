package graph

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/heap"
)

// A Reference is a slot of an object.
type Reference struct {
	From heap.Header
	Slot Slot
}

// References finds those to an object, by the address of what has them. enough is told how many one core has found.
func (l *Live) References(target Address, enough func(found int) error) ([]Reference, error) {
	found := make([][]Reference, heap.Walkers())
	visitors := make([]heap.Visitor, len(found))
	for i := range visitors {
		tracer := l.tracer.fork()
		visitors[i] = func(r *heap.Reader, o heap.Header) error {
			var full error
			err := tracer.Each(r, o, func(slot Slot, addr Address) {
				if addr == target && full == nil {
					found[i] = append(found[i], Reference{o, slot})
					full = enough(len(found[i]))
				}
			})
			return cmp.Or(err, full)
		}
	}
	err := heap.Each(l.tracer.model.Universe, l.Set, l.tracer.Progress("reading references"), visitors...)
	all := slices.Concat(found...)
	slices.SortStableFunc(all, func(a, b Reference) int { return cmp.Compare(a.From.Address, b.From.Address) })
	return all, err
}
