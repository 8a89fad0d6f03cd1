package heap

import (
	"time"

	"example.com/jvmsa/vm/internal/layout"
)

// A PoolUsage is the bytes of one part of the heap.
type PoolUsage struct{ Used, Committed, Max int }

// Usage is that of all the parts.
type Usage struct{ Eden, Survivor, Old PoolUsage }

// Used returns the bytes in all the parts.
func (u Usage) Used() int { return u.Young().Used + u.Old.Used }

// Young returns eden and the survivors together.
func (u Usage) Young() PoolUsage {
	return PoolUsage{u.Eden.Used + u.Survivor.Used, u.Eden.Committed + u.Survivor.Committed, u.Eden.Max + u.Survivor.Max}
}

// Usage may be called while threads allocate.
func (h *Heap) Usage() Usage {
	of := func(space layout.Space, limit int) PoolUsage {
		used := min(max(space.Used(), 0), limit)
		return PoolUsage{used, min(max(int(space.End-space.Bottom), used), limit), limit}
	}
	size := func(r layout.Region) int { return int(r.End - r.Start) }
	u := Usage{of(h.Eden, size(h.eden)), of(h.From, size(h.survivors[0])), of(h.Old, h.limit)}
	u.Survivor.Committed = max(u.Survivor.Committed, h.edenSize/4) // as the next collection will make it
	u.Old.Committed = max(u.Old.Committed, h.initial-u.Young().Committed)
	return u
}

// A Record describes a collection.
type Record struct {
	ID            int // from 0, for both kinds together
	Full          bool
	Start         time.Time
	Pause         time.Duration
	Before, After Usage
}

// TakeRecords returns the collections since it was last called.
func (h *Heap) TakeRecords() []Record {
	records := h.records
	h.records = h.records[:0]
	return records
}
