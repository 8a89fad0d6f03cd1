package heap

import "example.com/jvmsa/vm/internal/layout"

// Allocate returns zeroed memory for an object, or 0 when a collection is due.
// The caller must format it before the next safepoint.
func (h *Heap) Allocate(thread *layout.Thread, size int) layout.Oop {
	tlab := &thread.TLAB
	if int(tlab.End-tlab.Top) < size {
		tlabSize := min(largestTLAB, int(h.Eden.End-h.Eden.Bottom)/64) &^ (layout.WordSize - 1)
		if size > tlabSize/4 {
			return h.allocateShared(thread, size)
		}
		if !h.renewTLAB(thread, tlabSize) {
			return 0
		}
	}
	tlab.Top = tlab.Top.Plus(size)
	return oop(tlab.Top.Plus(-size))
}

// renewTLAB gives a busy thread its next TLAB too. Compiled code fetches that into the cache, a line with each
// object that it makes, so that clearing it does not wait for memory.
func (h *Heap) renewTLAB(thread *layout.Thread, size int) bool {
	const busy = 4
	tlab := &thread.TLAB
	start, count := tlab.Start+tlab.ToNext, tlab.Count+1
	if tlab.ToNext != 0 {
		size = largestTLAB
	} else if start = h.takeFromEden(size); start == 0 {
		return false
	}
	Retire(thread)
	clear(start.Bytes(size))
	*tlab = layout.TLAB{Start: start, Top: start, End: start.Plus(size - layout.TLABReserve), Count: count}
	if count < busy || size < largestTLAB {
		return true
	}
	if next := h.takeFromEden(size); next != 0 {
		fill(next, size)
		tlab.ToNext = next - start
	}
	return true
}

// AllocateAnyway is Allocate for a small object where no collection is possible. If
// it reports that the heap is overdrawn, the caller must see to one soon.
func (h *Heap) AllocateAnyway(thread *layout.Thread, size int) (o layout.Oop, overdrawn bool) {
	if o = h.Allocate(thread, size); o != 0 {
		return o, false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	start := h.extendOld(size)
	clear(start.Bytes(size))
	return oop(start), true
}

func (h *Heap) allocateShared(thread *layout.Thread, size int) oop {
	var start address
	if size <= int(h.Eden.End-h.Eden.Bottom)/2 {
		start = h.takeFromEden(size)
	} else {
		start = h.takeFromOld(size)
	}
	if start != 0 {
		clear(start.Bytes(size))
		thread.Allocated += int64(size)
	}
	return oop(start)
}

func (h *Heap) takeFromEden(size int) address {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.takeFrom(&h.Eden, size)
}

// takeFromOld places an object that is too large for eden, at eden's cost if need be.
func (h *Heap) takeFromOld(size int) address {
	h.mu.Lock()
	defer h.mu.Unlock()
	room := h.limit - h.Used() - size
	if room < h.smallestEden() || h.Old.Used()+size > h.oldGoal {
		return 0
	}
	h.Eden.End = min(h.Eden.End, h.Eden.Top.Plus(room&^(layout.WordSize-1)))
	return h.extendOld(size)
}

func (h *Heap) extendOld(size int) address {
	start := h.takeFrom(&h.Old, size)
	h.starts.record(start, h.Old.Top)
	return start
}

// Retire gives up a thread's TLAB, and fills its rest so that eden stays walkable.
func Retire(thread *layout.Thread) {
	tlab := &thread.TLAB
	if tlab.Start == 0 {
		return
	}
	fill(tlab.Top, int(tlab.End-tlab.Top)+layout.TLABReserve)
	thread.Allocated += int64(tlab.Top - tlab.Start)
	*tlab = layout.TLAB{}
}
