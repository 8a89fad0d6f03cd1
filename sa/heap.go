package sa

import (
	"context"
)

// A Space is a part of the heap, in bytes.
type Space struct {
	Name     string `json:"name"`
	Used     int64  `json:"used"`
	Capacity int64  `json:"capacity"`
}

// HeapUsage is the result of Heap.
type HeapUsage struct {
	GC     string  `json:"gc"`
	Spaces []Space `json:"spaces"`
	Used   int64   `json:"used"`
	// Max is what -Xmx, or the VM's own choice, allows.
	Max         int64 `json:"max"`
	Collections int   `json:"collections"`
	// ReferenceSize and HeaderSize are those of objects.
	ReferenceSize int `json:"referenceSize"`
	HeaderSize    int `json:"headerSize"`
	Partial
}

// Heap reads the spaces of the heap, as its collector accounts for them.
func (j *JVM) Heap(ctx context.Context) (*HeapUsage, error) {
	if j.file != nil {
		return fromFile(j, "the heap's spaces", func(s heapUsageSource) (*HeapUsage, error) { return s.heapUsage(ctx) })
	}
	usage := &HeapUsage{}
	return whole(usage, j.examine(ctx, &usage.Partial, func(m *moment) error {
		h := m.model.Heap
		usage.GC = h.Name
		usage.Collections = h.Collections
		usage.ReferenceSize = m.model.RefSize
		usage.HeaderSize = m.model.HeaderSize
		limit, err := m.db.SizeFlag("MaxHeapSize")
		m.gap("the heap's limit", err)
		spaces, err := h.Spaces()
		for _, space := range spaces {
			usage.Spaces = append(usage.Spaces, Space{space.Name, int64(space.Used), int64(space.Capacity)})
			usage.Used += int64(space.Used)
		}
		usage.Max = int64(limit)
		return err
	}))
}
