package heap

import "sync/atomic"

// A batch holds slots whose objects a worker is about to look at. Most of those miss the
// cache. Reading them all first lets the processor wait for them together.
type batch struct {
	size  int
	slots [32]address
}

// add reports whether the batch is now full.
func (b *batch) add(slot address) bool {
	b.slots[b.size] = slot
	b.size++
	return b.size == len(b.slots)
}

// fetch empties the batch. The result lasts until the next add.
func (b *batch) fetch() []address {
	slots := b.slots[:b.size]
	for _, slot := range slots {
		atomic.LoadUint64(slot.Reference().Mark()) // Go has no prefetch, and keeps this load
	}
	b.size = 0
	return slots
}
