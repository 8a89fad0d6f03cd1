// Package oops reads the VM's classes, methods and Java objects.
package oops

import (
	"sync"
	"sync/atomic"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/stream"
	"example.com/jvmsa/sa/types"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Barrier does what the collector's load barrier would: it gives the present
// address of the object that a stored reference means.
type Barrier interface {
	// Load is for a reference in an object or a handle. Compression has been undone.
	Load(reference Address) (Address, error)
	// LoadFromStack is for one in a frame, or another place that belongs to a thread.
	LoadFromStack(place StackPlace, reference Address) (Address, error)
}

// A StackPlace says whose a reference is, since a collector may bring each frame up to date by itself.
type StackPlace struct {
	Thread Address
	// SP is that of the frame, and 0 for what the thread holds outside its frames.
	SP Address
	// ChunkData is set for a frame in a stack chunk: the collector's own words after the frames.
	ChunkData Address
}

// A Universe is the classes and objects of one moment. It is safe for concurrent use.
type Universe struct {
	// Memory and Arch are set for a VM's memory. Otherwise Store and IDs are, and the DB is empty.
	DB     *types.Database
	Memory *debugger.Memory
	Arch   *arch.Arch
	Store  Store
	IDs    IDs
	Layout
	backing  backing
	barrier  Barrier
	encoding stream.Encoding

	klasses    cache[*Klass]
	methods    cache[*Method]
	symbols    cache[string]
	klassCount atomic.Int32
	// chunkSizeOffset is 0 until a stack chunk has been met.
	chunkSizeOffset atomic.Int32
	loaded          func() ([]*Klass, error)
}

// NewUniverse reads how objects are laid out. A nil barrier is for collectors that leave no stale references.
func NewUniverse(db *types.Database, barrier Barrier) (*Universe, error) {
	u := &Universe{DB: db, Memory: db.Memory(), barrier: barrier, encoding: stream.EncodingOf(db)}
	u.backing = inMemory{u}
	u.loaded = sync.OnceValues(u.loadedKlasses)
	var err error
	if u.Arch, err = ArchOf(db); err != nil {
		return nil, err
	}
	u.Layout, err = readLayout(db)
	return u, err
}

// SetBarrier replaces one that a collection may have outdated.
func (u *Universe) SetBarrier(barrier Barrier) { u.barrier = barrier }

// IsOwnVM reports whether the target is this project's jvm, by a type that HotSpot does not have.
func (u *Universe) IsOwnVM() bool { return u.Store == nil && u.DB.Has("FrameAnchor") }

// A cache remembers what was built from an address.
type cache[T any] struct {
	mu    sync.RWMutex
	known map[Address]T
}

func (c *cache[T]) get(addr Address, build func(Address) (T, error)) (T, error) {
	c.mu.RLock()
	value, ok := c.known[addr]
	c.mu.RUnlock()
	if ok {
		return value, nil
	}
	value, err := build(addr)
	if err != nil {
		return value, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Pointers are compared for identity, so the first one built must win.
	if first, ok := c.known[addr]; ok {
		return first, nil
	}
	if c.known == nil {
		c.known = map[Address]T{}
	}
	c.known[addr] = value
	return value, nil
}

func corrupt(format string, args ...any) error {
	return debugger.Errorf(debugger.Corrupt, format, args...)
}
