// Package code holds compiled methods, and the stubs that pass control between them and Go.
package code

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"syscall"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
)

type address = layout.Address

const granule = 1 << layout.CodeGranuleShift

// ErrFull means that the code cache has no room.
var ErrFull = errors.New("the code cache is full")

type span struct {
	start address
	size  int
}

func (s span) end() address { return s.start.Plus(s.size) }

var cache struct {
	sync.Mutex
	layout.Region
	top  address
	free []span // in order, and none next to another
}

func openCache() {
	cache.Region = layout.CodeCacheRegion()
	cache.top = cache.Start
	layout.Shared.CodeMap = layout.Allocate(int(cache.End-cache.Start) / granule * 4)
	layout.Shared.CodeStart, layout.Shared.CodeEnd = cache.Start, cache.End
}

func allocate(size int) (span, error) {
	cache.Lock()
	defer cache.Unlock()
	size = layout.AlignUp(size, granule)
	if i := slices.IndexFunc(cache.free, func(s span) bool { return s.size >= size }); i >= 0 {
		found := cache.free[i]
		if cache.free[i] = (span{found.start.Plus(size), found.size - size}); found.size == size {
			cache.free = slices.Delete(cache.free, i, i+1)
		}
		return span{found.start, size}, nil
	}
	if cache.Commit(cache.top.Plus(size), syscall.PROT_READ|syscall.PROT_WRITE|syscall.PROT_EXEC) != nil {
		return span{}, ErrFull
	}
	cache.top = cache.top.Plus(size)
	return span{cache.top.Plus(-size), size}, nil
}

func release(s span) {
	s.assign(nil)
	cache.Lock()
	defer cache.Unlock()
	cache.free = merged(cache.free, s)
}

// merged adds a span to a free list. Without joining neighbours, a long run would end with only splinters.
func merged(free []span, s span) []span {
	first, _ := slices.BinarySearchFunc(free, s, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	last := first
	if last < len(free) && s.end() == free[last].start {
		s.size, last = s.size+free[last].size, last+1
	}
	if first > 0 && free[first-1].end() == s.start {
		s, first = span{free[first-1].start, free[first-1].size + s.size}, first-1
	}
	return slices.Replace(free, first, last, s)
}

func mapEntry(pc address) *uint32 {
	return (layout.Shared.CodeMap + 4*((pc-layout.Shared.CodeStart)>>layout.CodeGranuleShift)).U32()
}

func (s span) assign(header *layout.CompiledMethod) {
	for offset := 0; offset < s.size; offset += granule {
		*mapEntry(s.start.Plus(offset)) = uint32(layout.AddressOf(header))
	}
}

// Find returns the method that has a return address.
func Find(pc address) *Method {
	return (*Method)(layout.At[layout.CompiledMethod](address(*mapEntry(pc))).Peer)
}

// Usage returns the bytes of the cache that hold code, that are committed, and that are reserved.
func Usage() heap.PoolUsage {
	cache.Lock()
	defer cache.Unlock()
	used := int(cache.top - cache.Start)
	for _, s := range cache.free {
		used -= s.size
	}
	return heap.PoolUsage{Used: used, Committed: int(cache.Committed - cache.Start), Max: int(cache.End - cache.Start)}
}
