// Package code holds compiled methods, and the stubs that pass control between them and Go.
package code

import (
	"errors"
	"slices"
	"sync"
	"syscall"

	"example.com/jvmsa/vm/internal/layout"
)

type address = layout.Address

const (
	cacheSize = 192 << 20
	granule   = 1 << layout.CodeGranuleShift
)

// ErrFull means that the code cache has no room.
var ErrFull = errors.New("the code cache is full")

type span struct {
	start address
	size  int
}

// The cache lies below 2 GB with the metaspace, so every call in it is a near one.
var cache struct {
	sync.Mutex
	layout.Region
	top  address
	free []span
}

func reserveCache() (err error) {
	if cache.Region, err = layout.Reserve(cacheSize, syscall.MAP_32BIT); err != nil {
		return err
	}
	cache.top = cache.Start
	layout.Shared.CodeMap = layout.Allocate(cacheSize / granule * 4)
	layout.Shared.CodeStart, layout.Shared.CodeEnd = cache.Start, cache.End
	return nil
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
	cache.free = append(cache.free, s)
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
