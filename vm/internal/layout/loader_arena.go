package layout

import (
	"math/bits"
	"sync"
)

// An Arena is the part of the metaspace that one class loader has. A nil one is never freed.
type Arena struct {
	mu       sync.Mutex
	top, end Address
	chunks   []chunk
	size     int
}

// A chunk's size is a power of two, so that any loader can reuse it.
type chunk struct {
	start Address
	shift int
}

const (
	smallestChunk = 2 << 10
	usualChunk    = 64 << 10
)

var spareChunks struct {
	sync.Mutex
	byShift [32][]Address
	// inArenas counts the bytes of all the arenas that have not been freed.
	inArenas int
}

// Allocate returns zeroed memory.
func (a *Arena) Allocate(size int) Address {
	if a == nil {
		return Allocate(size)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if size = AlignUp(size, WordSize); int(a.end-a.top) < size || a.top == 0 {
		c := takeChunk(bits.Len(uint(max(size, smallestChunk, min(a.size/2, usualChunk)) - 1)))
		a.chunks, a.size = append(a.chunks, c), a.size+1<<c.shift
		if 1<<c.shift-size < int(a.end-a.top) {
			return c.start // the old chunk has more room left
		}
		a.top, a.end = c.start, c.start.Plus(1<<c.shift)
	}
	a.top = a.top.Plus(size)
	return a.top.Plus(-size)
}

func takeChunk(shift int) chunk {
	spareChunks.Lock()
	defer spareChunks.Unlock()
	spareChunks.inArenas += 1 << shift
	spare := &spareChunks.byShift[shift]
	if len(*spare) == 0 {
		return chunk{Allocate(1 << shift), shift}
	}
	start := (*spare)[len(*spare)-1]
	*spare = (*spare)[:len(*spare)-1]
	clear(start.Bytes(1 << shift))
	return chunk{start, shift}
}

// Free lets other arenas have the memory. Nothing may point into it any more.
func (a *Arena) Free() {
	spareChunks.Lock()
	defer spareChunks.Unlock()
	for _, c := range a.chunks {
		spareChunks.byShift[c.shift] = append(spareChunks.byShift[c.shift], c.start)
	}
	spareChunks.inArenas -= a.size
	a.top, a.end, a.chunks, a.size = 0, 0, nil, 0
}

// ArenaUsage returns the bytes in all the arenas that can be freed.
func ArenaUsage() int {
	spareChunks.Lock()
	defer spareChunks.Unlock()
	return spareChunks.inArenas
}

// CopySlice copies values into an arena.
func CopySlice[T any](a *Arena, values []T) Address {
	start := a.Allocate(len(values) * SizeOf[T]())
	copy(SliceAt[T](start, len(values)), values)
	return start
}
