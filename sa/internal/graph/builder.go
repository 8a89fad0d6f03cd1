package graph

import (
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/sa/debugger"
)

// A Builder fills a set from several goroutines, with addresses that may be anything.
type Builder struct {
	set *Set
	mu  sync.Mutex
	// room is the memory that there was for the set, and taken is how much of it that has.
	room    debugger.Room
	taken   int64
	skipped bool
}

// NewBuilder takes an empty set.
func NewBuilder(set *Set) *Builder { return &Builder{set: set, room: debugger.MemoryRoom()} }

// Adder returns a function for one goroutine.
func (b *Builder) Adder() func(Address) error {
	var last *chunk
	return func(addr Address) (err error) {
		if last == nil || addr-last.start >= chunkSize || addr%debugger.WordSize != 0 {
			if last, err = b.chunkOf(addr); last == nil {
				return err
			}
		}
		slot := addr % chunkSize / debugger.WordSize
		atomic.OrUint64(&last.bits[slot/64], 1<<(slot%64))
		return nil
	}
}

func (b *Builder) chunkOf(addr Address) (*chunk, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c, _, _ := b.set.locate(addr, false); c != nil {
		return c, nil
	}
	if directory := addr / chunkSize / directorySize; directory < directories && b.set.directories[directory] == nil {
		b.taken += directorySize * debugger.WordSize
	}
	c, _, _ := b.set.locate(addr, addr != 0)
	b.skipped = b.skipped || c == nil
	b.taken += int64(unsafe.Sizeof(*c)) * 3 / 2
	return c, b.room.Fit(b.taken, "numbering the objects")
}

// Skipped says so if there were addresses that no object can have.
func (b *Builder) Skipped() error {
	if !b.skipped {
		return nil
	}
	return debugger.Errorf(debugger.Corrupt, "their addresses make no sense")
}

// Finish numbers the members.
func (b *Builder) Finish() error {
	if b.set.number(); b.set.Count >= math.MaxUint32-2 {
		return debugger.Errorf(debugger.Unsupported, "the heap has %d objects, and the limit is %d",
			b.set.Count, math.MaxUint32-3)
	}
	return nil
}
