package heap

import "example.com/jvmsa/vm/internal/layout"

// This file gives memory back, so that the heap's resident size stays within its limit.

func discardFrom(region layout.Region, start address) {
	layout.Discard(layout.AlignUp(start, hugePage), region.Committed)
}

func (h *Heap) toRegion() *layout.Region {
	if h.To.Bottom == h.survivors[0].Start {
		return &h.survivors[0]
	}
	return &h.survivors[1]
}

// giveBack follows a collection. It keeps the pages that will soon be used again, if they fit.
func (h *Heap) giveBack() {
	layout.Discard(h.pending.bottom.Plus(megabyte), h.pending.bottom.Plus(h.worklistSize()))
	eden := int(h.Eden.End - h.Eden.Bottom)
	spare := max(0, h.limit-h.Used()-eden)
	discardFrom(h.eden, h.Eden.End)
	if spare < eden+h.edenSize/2 {
		discardFrom(*h.toRegion(), h.To.Bottom)
		spare = 0
	}
	discardFrom(h.old, h.Old.Top.Plus(min(spare/2, h.Old.Used())))
}

// Trim follows a full collection that was asked for. It gives back all that no object is in.
func (h *Heap) Trim() {
	discardFrom(h.old, h.Old.Top)
	for _, region := range []layout.Region{h.eden, h.survivors[0], h.survivors[1]} {
		discardFrom(region, region.Start)
	}
}
