package debugger

import (
	"context"
	"io"
	"os"
	"sort"
	"sync/atomic"
	"time"
)

// A Copy keeps the memory of a stopped process, so that it can be read after the process runs again.
// It is planned and given room while the process runs. Only Fill needs the stop.
type Copy struct {
	process *process
	store   store
	// planned is the size that PlanCopy found.
	planned int64

	stop     *Stop
	taken    time.Time
	mappings []Mapping
	auxv     []byte
	// extents are in ascending order.
	extents []extent
	// cut says why the copy is not whole, if it is not.
	cut    error
	closed atomic.Bool
}

// A store is where a copy keeps its bytes.
type store interface {
	io.ReaderAt
	// reserve has the kernel supply the pages for size bytes, and grow only makes a place for them.
	reserve(ctx context.Context, size int) error
	grow(size int) error
	// writer returns one for a goroutine. It calls stalled if a write blocks.
	writer(stalled func()) storeWriter
	// direct returns all the bytes, if they lie in memory.
	direct() []byte
	release()
}

type storeWriter interface {
	// buffer returns the place to read into, for the bytes that belong at offset.
	buffer(offset, size int) []byte
	// keep stores a part of the last buffer.
	keep(offset int, data []byte) error
}

// PlanCopy finds how large a copy of a live process would be, with the parts of each mapping that keep returns.
func PlanCopy(target Target, keep func(Mapping) []Range) (*Copy, error) {
	c, err := newCopy(target)
	if err != nil {
		return nil, err
	}
	mappings, err := c.process.Mappings()
	if err != nil {
		return nil, err
	}
	c.planned = int64(c.process.layOut(mappings, keep).size)
	return c, nil
}

func newCopy(target Target) (*Copy, error) {
	p, live := target.(*process)
	if !live {
		return nil, Errorf(Usage, "a snapshot is of a live process, and this is a core already")
	}
	auxv, err := os.ReadFile(p.path("auxv"))
	if err != nil {
		return nil, p.explain(err)
	}
	return &Copy{process: p, auxv: auxv, store: newMemoryStore()}, nil
}

// Size is the bytes that the copy is expected to take.
func (c *Copy) Size() int64 { return c.planned }

// Reserve takes the room for the copy: in scratch, an empty file that the copy will close, or if that is nil
// in memory. Getting fresh pages from the kernel can take longer than filling them, so it is done before the stop.
func (c *Copy) Reserve(ctx context.Context, scratch *os.File) error {
	// The process allocates meanwhile.
	const spareShare = 32
	if scratch != nil {
		c.store = newFileStore(scratch, true)
	}
	return c.store.reserve(ctx, int(c.planned+c.planned/spareShare))
}

// Fill copies the stopped process, which may resume as soon as this returns. If the stop
// ends early, Fill says why, and what it had copied by then can still be read.
func (c *Copy) Fill(ctx context.Context, stop *Stop, keep func(Mapping) []Range) error {
	if stop.hold == nil {
		return Errorf(Usage, "this stop is of a core, and the copy of a process")
	}
	c.stop, c.taken = stop, time.Now().UTC()
	var err error
	if c.mappings, err = c.process.Mappings(); err != nil {
		return err
	}
	layout := c.process.layOut(c.mappings, keep)
	if err := c.store.grow(layout.size); err != nil {
		return err
	}
	c.cut = layout.fill(stop.Memory(ctx), func() storeWriter { return c.store.writer(stop.hold.stalled) })
	c.extents = layout.extents()
	return c.cut
}

// Trim drops from a filled copy all but the parts of each mapping that keep returns, in ascending order.
func (c *Copy) Trim(keep func(Mapping) []Range) {
	var trimmed []extent
	var mapping *Mapping
	var ranges []Range
	for _, e := range c.extents {
		if e.mapping != mapping {
			mapping, ranges = e.mapping, keep(*e.mapping)
		}
		for len(ranges) > 0 && ranges[0].End <= e.Start {
			ranges = ranges[1:]
		}
		for i := 0; i < len(ranges) && ranges[i].Start < e.End; i++ {
			trimmed = append(trimmed, e.within(ranges[i]))
		}
	}
	c.extents = joinExtents(trimmed)
}

// Memory reads the copy. Files that the process maps only to read them come from the process itself.
func (c *Copy) Memory(ctx context.Context) *Memory {
	return &Memory{ctx: ctx, source: copySource{c, newPageCache(c.read)}}
}

// Close gives the room back.
func (c *Copy) Close() {
	if !c.closed.Swap(true) {
		c.store.release()
	}
}

// A copySource gives out the store's own bytes where it can, and otherwise puts them together.
type copySource struct {
	copy      *Copy
	assembled *pageCache
}

func (s copySource) view(addr Address, n int) ([]byte, error) {
	if data := s.copy.inOnePiece(addr, n); data != nil {
		return data, nil
	}
	return s.assembled.view(addr, n)
}

func (s copySource) bulk(addr Address, scratch []byte) ([]byte, error) {
	if data := s.copy.inOnePiece(addr, len(scratch)); data != nil {
		return data, nil
	}
	return s.assembled.bulk(addr, scratch)
}

// inOnePiece returns nil unless the bytes lie together in memory.
func (c *Copy) inOnePiece(addr Address, n int) []byte {
	data := c.store.direct()
	if data == nil || c.closed.Load() {
		return nil
	}
	e := c.extentAt(addr)
	if e == nil || int(addr-e.Start)+n > e.stored {
		return nil
	}
	return data[e.offset+int(addr-e.Start):][:n:n]
}

func (c *Copy) read(addr Address, buffer []byte) error {
	for len(buffer) > 0 {
		n, err := c.readSome(addr, buffer)
		if err != nil {
			return err
		}
		addr, buffer = addr.Plus(n), buffer[n:]
	}
	return nil
}

func (c *Copy) readSome(addr Address, buffer []byte) (int, error) {
	if c.closed.Load() {
		return 0, Errorf(Interrupted, "the target runs again")
	}
	if e := c.extentAt(addr); e != nil {
		if from := int(addr - e.Start); from < e.stored {
			return c.store.ReadAt(buffer[:min(len(buffer), e.stored-from)], int64(e.offset+from))
		}
		n := min(len(buffer), int(e.End-addr))
		clear(buffer[:n])
		return n, nil
	}
	m, mapped := MappingAt(c.mappings, addr)
	switch {
	case !mapped || !m.Readable:
		return 0, Errorf(Unreadable, "nothing readable is mapped at %v", addr)
	case m.File() != "" && !m.Writable:
		n := min(len(buffer), int(m.End-addr))
		return n, c.process.read(addr, buffer[:n])
	case c.cut != nil:
		return 0, c.cut
	}
	return 0, Errorf(Unreadable, "%v was not in use when the target was copied", addr)
}

func (c *Copy) extentAt(addr Address) *extent {
	i := sort.Search(len(c.extents), func(i int) bool { return c.extents[i].End > addr })
	if i == len(c.extents) || c.extents[i].Start > addr {
		return nil
	}
	return &c.extents[i]
}
