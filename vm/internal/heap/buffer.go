package heap

import "example.com/jvmsa/vm/internal/layout"

// A copyBuffer is the part of a space that one worker copies objects to.
// Like a TLAB, it has room past its end for a filler.
type copyBuffer struct {
	space    *layout.Space
	top, end address
}

const (
	copyBufferSize = 64 << 10
	// A larger object gets room of its own, so that little of a buffer is left over.
	largestBuffered = copyBufferSize / 64
)

// roomFor returns 0 if the space is full, which the old generation never is.
func (h *Heap) roomFor(b *copyBuffer, size int) address {
	if int(b.end-b.top) < size {
		return h.refill(b, size)
	}
	b.top = b.top.Plus(size)
	return b.top.Plus(-size)
}

func (h *Heap) refill(b *copyBuffer, size int) address {
	h.copying.Lock()
	defer h.copying.Unlock()
	if size > largestBuffered && !b.isLast() {
		return h.takeFrom(b.space, size)
	}
	h.close(b)
	total := size + layout.TLABReserve
	if b.space == &h.Old {
		total += copyBufferSize
	} else {
		total = max(total, min(copyBufferSize, int(b.space.End-b.space.Top)))
	}
	start := h.takeFrom(b.space, total)
	if start != 0 {
		b.top, b.end = start.Plus(size), start.Plus(total-layout.TLABReserve)
	}
	return start
}

func (h *Heap) takeFrom(space *layout.Space, size int) address {
	start := space.Top
	if int(space.End-start) < size {
		if space != &h.Old {
			return 0
		}
		grow(&h.Old, &h.old, start.Plus(size))
	}
	space.Top = start.Plus(size)
	return start
}

func (b *copyBuffer) isLast() bool { return b.end+layout.TLABReserve == b.space.Top }

// close gives back what is left of a buffer, or else fills it.
func (h *Heap) close(b *copyBuffer) {
	if b.isLast() {
		b.space.Top = b.top
	} else if b.end != 0 {
		h.waste(b.top, int(b.end-b.top)+layout.TLABReserve)
	}
	b.top, b.end = 0, 0
}

// undo follows roomFor, if another worker has copied the object first.
func (h *Heap) undo(b *copyBuffer, start address, size int) {
	if b.top == start.Plus(size) {
		b.top = start
	} else {
		h.waste(start, size)
	}
}

func (h *Heap) waste(start address, size int) {
	if fill(start, size); h.IsOld(oop(start)) {
		h.starts.record(start, start.Plus(size))
	}
}

// fill puts an array in a gap, so that its space stays walkable.
func fill(start address, size int) {
	filler := oop(start)
	filler.Format(layout.Shared.FillerKlass.Address())
	*filler.Field(layout.LengthOffset).I32() = int32((size - layout.ElementsOffset) / 4)
}
