// Package heap allocates and collects Java objects.
//
// New objects go to eden. A young collection copies the survivors between two
// small spaces and, after a few rounds, into the old generation; a card table
// remembers where old objects point to young ones. A full collection marks
// everything and slides it to the bottom of the old generation. Both stop the world, and use all processors.
package heap

import (
	"fmt"
	"sync"
	"syscall"
	"time"

	"example.com/jvmsa/vm/internal/layout"
)

type (
	oop     = layout.Oop
	address = layout.Address
)

const (
	megabyte     = 1 << 20
	firstEden    = 32 * megabyte
	largestEden  = 512 * megabyte
	firstOldGoal = 64 * megabyte
	largestTLAB  = 64 << 10
	overdraft    = 32 * megabyte // of address space, for AllocateAnyway
	hugePage     = 2 * megabyte
)

// A Heap is the memory of all Java objects. A process has one.
type Heap struct {
	*layout.GenerationalHeap
	mu      sync.Mutex // for allocation outside a TLAB
	copying sync.Mutex // for a collection's workers to take buffers
	workers int

	// The old generation could hold the whole heap, so promotion never fails.
	old, eden layout.Region
	survivors [2]layout.Region
	all       layout.Space
	starts    objectStarts
	marks     markBitmap
	pending   worklist

	limit          int // on the bytes in all spaces together
	initial        int
	edenSize       int
	oldGoal        int // the size of the old generation that calls for a full collection
	lastFinish     time.Time
	lastFull       time.Time
	lastYoungPause time.Duration
	stats          Stats
	records        []Record
}

// Stats count collections.
type Stats struct {
	Young, Full         int64
	YoungTime, FullTime time.Duration
}

// Settings say what heap to make. Sizes are in bytes.
type Settings struct {
	Limit int
	// Initial is the size that the old generation grows to without a full collection.
	Initial int
	// Young is 0 to let eden adapt.
	Young   int
	Workers int
	// Narrow asks for references of 4 bytes. They are used if there is room for the heap below their limit.
	Narrow bool
}

// New reserves a heap, and settles the size of references.
func New(settings Settings) (*Heap, error) {
	limit := settings.Limit
	edenLimit := min(limit/4, largestEden)
	h := &Heap{
		GenerationalHeap: layout.New[layout.GenerationalHeap](), workers: max(settings.Workers, 1),
		limit: limit, initial: settings.Initial, edenSize: min(edenLimit, firstEden),
		lastFinish: time.Now(), lastYoungPause: worthHelping,
	}
	if settings.Young != 0 {
		edenLimit = min(settings.Young, limit/2)
		h.edenSize = edenLimit
	}
	sizes := []int{limit + overdraft, edenLimit, edenLimit / 4, edenLimit / 4}
	total := 0
	for i := range sizes {
		sizes[i] = layout.AlignUp(sizes[i], hugePage)
		total += sizes[i]
	}
	reserved, err := reserve(total+hugePage, settings.Narrow)
	if err != nil {
		return nil, fmt.Errorf("no room for the object heap: %w", err)
	}
	next := layout.AlignUp(reserved.Start, hugePage)
	h.all = layout.Space{Bottom: next, End: next.Plus(total)}
	_ = syscall.Madvise(next.Bytes(total), syscall.MADV_HUGEPAGE) // only a hint
	spaces := []*layout.Space{&h.Old, &h.Eden, &h.From, &h.To}
	for i, region := range []*layout.Region{&h.old, &h.eden, &h.survivors[0], &h.survivors[1]} {
		*region = layout.Region{Start: next, Committed: next, End: next.Plus(sizes[i])}
		*spaces[i] = layout.Space{Bottom: next, Top: next, End: next}
		next = region.End
	}
	if err := h.mapSideTables(); err != nil {
		return nil, err
	}
	h.resize(true)
	h.Start, h.Words = h.all.Bottom, uint64(total/layout.WordSize)
	h.Vtable = layout.VtableOf("GenerationalHeap")
	layout.Shared.Heap = &h.CollectedHeap
	return h, nil
}

// reserve puts a heap with narrow references as high as they reach, and lower if Go's own heap happens to be there.
func reserve(size int, narrow bool) (layout.Region, error) {
	const lowest, step = 2 << 30, 1 << 30 // above classes and code
	for start := int(layout.NarrowLimit) - size; narrow && start >= lowest; start -= step {
		region, err := layout.ReserveNear(address(start), size)
		if err != nil || region.End <= layout.NarrowLimit {
			layout.UseNarrowReferences(true)
			return region, err
		}
		region.Unmap()
	}
	layout.UseNarrowReferences(false)
	return layout.Reserve(size)
}

// Used returns the bytes that objects and TLABs take.
func (h *Heap) Used() int { return h.Old.Used() + h.Eden.Used() + h.From.Used() }

// Committed returns the bytes that the heap can hold without growing.
func (h *Heap) Committed() int {
	u := h.Usage()
	return min(h.limit, u.Young().Committed+u.Old.Committed)
}

// Max returns the most that the heap may hold.
func (h *Heap) Max() int { return h.limit }

// Stats returns the work done so far.
func (h *Heap) Stats() Stats { return h.stats }

// SinceFull returns how long it is since the whole heap was examined.
func (h *Heap) SinceFull() time.Duration { return time.Since(h.lastFull) }

// EdenSize returns the size that eden has adapted to.
func (h *Heap) EdenSize() int { return h.edenSize }

// GrowEden adapts it ahead of time, as far as the heap's limits allow. The caller holds off safepoints.
func (h *Heap) GrowEden(size int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if size = min(size, int(h.eden.End-h.eden.Start)); size > h.edenSize {
		h.edenSize = size
		h.resize(false)
	}
}

func (h *Heap) smallestEden() int { return min(h.limit/32, 4*megabyte) &^ (layout.PageSize - 1) }

// grow commits a space up to end.
func grow(space *layout.Space, region *layout.Region, end address) {
	if err := region.Commit(min(layout.AlignUp(end, hugePage), region.End), syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		panic(fmt.Errorf("cannot commit memory for the object heap: %w", err))
	}
	space.End = region.Committed
}

// resize fits the empty eden into what the limit leaves, with room for a copy of all that may survive.
func (h *Heap) resize(afterFull bool) {
	if afterFull {
		h.lastFull = time.Now()
		h.oldGoal = min(max(2*h.Old.Used(), firstOldGoal, h.initial), h.limit-h.smallestEden())
	}
	room := h.limit - h.Old.Used() - h.From.Used()
	room = max(room/2, min(room, h.smallestEden()))
	end := h.Eden.Bottom.Plus(max(0, min(h.edenSize, room)) &^ (layout.PageSize - 1))
	grow(&h.Eden, &h.eden, end)
	h.Eden.End = end
}
