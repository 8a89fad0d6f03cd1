package heap

import (
	"math/bits"
	"sync"

	"example.com/jvmsa/vm/internal/layout"
)

// stripeSize is the bytes of a space that a worker takes at a time. They fit in its cache.
const stripeSize = 256 << 10

// A stripe is the objects that start in a stretch of a space.
type stripe struct {
	start, end address
	moved      bool
}

// A compaction slides the marked objects of all spaces to the bottom of the old generation.
type compaction struct {
	*Heap
	stripes []stripe // by address

	mu      sync.Mutex
	changed sync.Cond
	// All stripes before this one have been moved.
	first int
}

func (h *Heap) compact(roots Roots, overhangs overhangs) {
	spaces := []layout.Space{h.Old, h.Eden, h.From}
	c := &compaction{Heap: h}
	c.changed.L = &c.mu
	next := h.Old.Bottom
	for _, space := range spaces {
		for card := space.Bottom; card < space.Top; card += cardSize {
			*h.marks.destination(card) = next
			next = next.Plus(bits.OnesCount64(*h.marks.word(card)) * layout.WordSize)
		}
		for start := space.Bottom; start < space.Top; start += stripeSize {
			if own, end := max(start, *overhangs.at(start)), min(start+stripeSize, space.Top); own < end {
				c.stripes = append(c.stripes, stripe{start: own, end: end})
			}
		}
	}
	forward := func(slot *oop) { *slot = h.marks.forwarded(*slot) }
	visitAllRoots(roots, forward)
	visitWeakRoots(forward)

	grow(&h.Old, &h.old, next)
	workers := h.newCrew(h.workers)
	together(workers, func(i int) {
		for s := workers[i].claim(); s < len(c.stripes); s = workers[i].claim() {
			c.move(s, c.update(c.stripes[s].start, c.stripes[s].end))
		}
		workers[i].pop()
	})
	h.Old.Top, h.Eden.Top, h.From.Top = next, h.Eden.Bottom, h.From.Bottom
	for _, space := range spaces {
		h.marks.discard(space)
		clear((CardBase + space.Bottom>>CardShift).Bytes((space.Used() + cardSize - 1) / cardSize))
	}
}

// update points the references of a stripe at where their objects will be. It returns the end of its last object, or 0.
func (c *compaction) update(start, end address) (last address) {
	forward := func(slot address, o oop) { slot.SetReference(c.marks.forwarded(o)) }
	from := c.marks.next(start, end)
	for to := address(c.marks.forwarded(oop(min(from, end-layout.WordSize)))); from < end; from = c.marks.next(last, end) {
		o := oop(from)
		visitFields(o, forward)
		if slot := referent(o); o.Klass().Kind == layout.ReferenceKind && slot.Reference() != 0 {
			forward(slot, slot.Reference())
		}
		size := o.Size()
		c.starts.record(to, to.Plus(size))
		last, to = from.Plus(size), to.Plus(size)
	}
	return last
}

// move copies each run of live objects in a stripe, once nothing that has yet to move is in their way.
func (c *compaction) move(index int, last address) {
	start := c.stripes[index].start
	if last != 0 {
		if lastWord := oop(last - layout.WordSize); c.marks.forwarded(lastWord) != lastWord {
			c.await(index, address(c.marks.forwarded(lastWord)))
		}
	}
	for from := c.marks.next(start, last); from < last; from = c.marks.next(from, last) {
		size := int(c.marks.nextDead(from, last) - from)
		if to := address(c.marks.forwarded(oop(from))); to != from {
			copy(to.Bytes(size), from.Bytes(size))
		}
		from = from.Plus(size)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.stripes[index].moved = true; c.first < len(c.stripes) && c.stripes[c.first].moved; {
		c.first++
	}
	c.changed.Broadcast()
}

// await waits until no stripe before one has an object at or below an address.
func (c *compaction) await(index int, highest address) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.first < index && c.stripes[c.first].start <= highest {
		c.changed.Wait()
	}
}
