// Package code reads the VM's code cache: compiled methods, stubs, and what they record about their frames.
package code

import (
	"cmp"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/stream"
	"example.com/jvmsa/sa/types"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// maxHeaps is well above the three that a segmented code cache has.
const maxHeaps = 16

// A Cache is the code cache at one moment. It is safe for concurrent use.
type Cache struct {
	// Interpreter spans the generated code of the bytecode interpreter.
	Interpreter debugger.Range

	db           *types.Database
	encoding     stream.Encoding
	contents     contentCodes
	heaps        []codeHeap
	heapsAt      []Address
	valueClasses bool

	mu    sync.Mutex
	blobs map[Address]*Blob
	// moment counts the calls of Advance.
	moment int
}

type codeHeap struct {
	_            types.Struct `vm:"CodeHeap"`
	Low          Address      `vm:"_memory._low"`
	High         Address      `vm:"_memory._high"`
	SegmentMap   Address      `vm:"_segmap._low"`
	SegmentShift uint8        `vm:"_log2_segment_size"`
}

// Of returns the code cache of a moment.
func Of(db *types.Database) (*Cache, error) { return types.Once(db, open) }

func open(db *types.Database) (*Cache, error) {
	c := &Cache{db: db, encoding: stream.EncodingOf(db), valueClasses: oops.HasValueClasses(db), blobs: map[Address]*Blob{}}
	roots, err := types.Globals[struct {
		Heaps       Address `vm:"CodeCache::_heaps|CodeCache::_heap"`
		Interpreter Address `vm:"AbstractInterpreter::_code"`
	}](db)
	queue, queueErr := types.Read[struct {
		Start Address `vm:"StubQueue::_stub_buffer"`
		Size  int     `vm:"StubQueue::_buffer_limit"`
	}](db, roots.Interpreter)
	var contentsErr error
	c.contents, contentsErr = types.Globals[contentCodes](db)
	if err := cmp.Or(err, queueErr, contentsErr); err != nil {
		return nil, err
	}
	c.Interpreter = debugger.Range{Start: queue.Start, End: queue.Start.Plus(queue.Size)}
	c.heapsAt = []Address{roots.Heaps}
	if db.Has("CodeCache::_heaps") {
		if c.heapsAt, err = heapList(db, roots.Heaps); err != nil {
			return nil, err
		}
	}
	if err := c.Advance(); err != nil {
		return nil, err
	}
	return c, nil
}

// Advance is for a memory that has turned to a later moment. Each blob is checked before it is used again.
func (c *Cache) Advance() error {
	c.moment++
	c.heaps = c.heaps[:0]
	for _, addr := range c.heapsAt {
		heap, err := types.Read[codeHeap](c.db, addr)
		if err != nil {
			return err
		}
		c.heaps = append(c.heaps, heap)
	}
	return nil
}

func heapList(db *types.Database, addr Address) ([]Address, error) {
	array, err := types.Read[struct {
		Length int     `vm:"GrowableArrayBase::_len|GenericGrowableArray::_len"`
		Data   Address `vm:"GrowableArray<int>::_data"`
	}](db, addr)
	if err != nil {
		return nil, err
	}
	if array.Length > maxHeaps {
		return nil, corrupt("the code cache claims to have %d heaps", array.Length)
	}
	return db.Memory().Pointers(array.Data, array.Length)
}

// Ranges returns the committed parts of the code cache.
func (c *Cache) Ranges() []debugger.Range {
	var ranges []debugger.Range
	for _, heap := range c.heaps {
		ranges = append(ranges, debugger.Range{Start: heap.Low, End: heap.High})
	}
	return ranges
}

// Contains reports whether an address is in the code cache.
func (c *Cache) Contains(pc Address) bool { return c.heapOf(pc) != nil }

func (c *Cache) heapOf(pc Address) *codeHeap {
	for i := range c.heaps {
		if heap := &c.heaps[i]; heap.Low <= pc && pc < heap.High {
			return heap
		}
	}
	return nil
}

// freeSegment marks in the segment map one that is in no block.
const freeSegment = 0xff

type heapBlock struct {
	Used     bool `vm:"HeapBlock::_header._used"`
	Segments int  `vm:"HeapBlock::_header._length"`
	Size     int  `vm:"sizeof HeapBlock"`
}

// Used returns the bytes in the blocks that hold code, which is what the VM's memory pools report.
func (c *Cache) Used() (int64, error) {
	var used int64
	for _, heap := range c.heaps {
		for at := heap.Low; at < heap.High; {
			// The segments that have never been given out come last.
			if step, err := c.db.Memory().Uint(heap.SegmentMap+(at-heap.Low)>>heap.SegmentShift, 1); err != nil {
				return 0, err
			} else if step == freeSegment {
				break
			}
			block, err := types.Read[heapBlock](c.db, at)
			size := block.Segments << heap.SegmentShift
			if err != nil || size <= 0 || size > int(heap.High-at) {
				return 0, cmp.Or(err, corrupt("the block of code at %v makes no sense", at))
			}
			if block.Used {
				used += int64(size)
			}
			at = at.Plus(size)
		}
	}
	return used, nil
}

// Find returns the blob that holds an address.
func (c *Cache) Find(pc Address) (*Blob, error) {
	start, err := c.blockStart(pc)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if blob := c.blobs[start]; blob != nil && blob.isCurrent() {
		return blob, nil
	}
	block, err := types.Read[heapBlock](c.db, start)
	if err == nil && !block.Used {
		err = notCode(pc)
	}
	if err != nil {
		return nil, err
	}
	blob, err := c.readBlob(start.Plus(block.Size))
	if err == nil {
		c.blobs[start] = blob
	}
	return blob, err
}

// blockStart follows the segment map, in which each byte is a step back towards the block's first segment.
func (c *Cache) blockStart(pc Address) (Address, error) {
	heap := c.heapOf(pc)
	if heap == nil {
		return 0, notCode(pc)
	}
	for segment := (pc - heap.Low) >> heap.SegmentShift; ; {
		step, err := c.db.Memory().Uint(heap.SegmentMap+segment, 1)
		switch {
		case err != nil:
			return 0, err
		case step == 0:
			return heap.Low + segment<<heap.SegmentShift, nil
		case step == freeSegment || Address(step) > segment:
			return 0, notCode(pc)
		}
		segment -= Address(step)
	}
}

func notCode(pc Address) error { return corrupt("%v is not in any of the JVM's code", pc) }

func corrupt(format string, args ...any) error {
	return debugger.Errorf(debugger.Corrupt, format, args...)
}
