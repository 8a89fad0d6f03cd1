package layout

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"syscall"
)

// metaspace hands out the chunks of arenas, each from the lowest place that it fits.
var metaspace struct {
	sync.Mutex
	Region
	spare     []span // in order, with neighbours joined
	untouched Address
	used      int
}

type span struct{ start, end Address }

func (s span) size() int { return int(s.end - s.start) }

// take removes bytes from the start.
func (s *span) take(size int) span {
	taken := span{s.start, s.start.Plus(size)}
	s.start = taken.end
	return taken
}

func spareFor(size int) int {
	return slices.IndexFunc(metaspace.spare, func(s span) bool { return s.size() >= size })
}

func takeChunk(size int) span {
	m := &metaspace
	m.Lock()
	defer m.Unlock()
	check := func(err error) {
		if err != nil {
			panic(fmt.Errorf("out of memory for class metadata: %w", err))
		}
	}
	if m.Start == 0 {
		region := lowRegion(0, MetaspaceSize)
		m.Region, m.spare, m.untouched = region, []span{{region.Start, region.End}}, region.Start
	}
	i := spareFor(size)
	if i < 0 {
		check(syscall.ENOMEM)
	}
	chunk := m.spare[i].take(size)
	if m.spare[i].size() == 0 {
		m.spare = slices.Delete(m.spare, i, i+1)
	}
	check(m.Commit(chunk.end, syscall.PROT_READ|syscall.PROT_WRITE))
	clear(chunk.start.Bytes(min(size, int(m.untouched-chunk.start))))
	m.untouched, m.used = max(m.untouched, chunk.end), m.used+size
	return chunk
}

func returnChunk(chunk span) {
	m := &metaspace
	m.Lock()
	defer m.Unlock()
	if m.used -= chunk.size(); chunk.size() >= usualChunk {
		Discard(AlignUp(chunk.start, PageSize), chunk.end&^(PageSize-1))
	}
	first, _ := slices.BinarySearchFunc(m.spare, chunk, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	last := first
	if first > 0 && m.spare[first-1].end == chunk.start {
		first--
		chunk.start = m.spare[first].start
	}
	if last < len(m.spare) && m.spare[last].start == chunk.end {
		chunk.end = m.spare[last].end
		last++
	}
	m.spare = slices.Replace(m.spare, first, last, chunk)
}

// MetaspaceUsage returns the bytes of class metadata in use.
func MetaspaceUsage() int {
	metaspace.Lock()
	defer metaspace.Unlock()
	return metaspace.used
}

// MetaspaceHasRoom reports whether an arena can grow, and still leave enough to run the classes that there are.
func MetaspaceHasRoom(size int) bool {
	const headroom = 64 << 20
	metaspace.Lock()
	defer metaspace.Unlock()
	return metaspace.used+size+headroom <= MetaspaceSize && spareFor(size+usualChunk) >= 0
}

// InMetaspace reports whether an address is one that an arena could return.
func InMetaspace(a Address) bool { return a >= metaspace.Start && a < metaspace.End }

// MetaspaceCommitted returns the bytes that class metadata has ever needed.
func MetaspaceCommitted() int {
	metaspace.Lock()
	defer metaspace.Unlock()
	return int(metaspace.Committed - metaspace.Start)
}
