package graph

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
)

const (
	chunkSize  = heap.WindowSize
	chunkWords = chunkSize / debugger.WordSize / 64
	// A directory covers 8 GB, and addresses have 47 bits.
	directorySize = 1 << 15
	directories   = 1 << 47 / directorySize / chunkSize
)

// A Set is a set of objects, as a bit for each word of the heap.
type Set struct {
	directories [directories]*[directorySize]*chunk
	chunks      []*chunk
	// Count is the number of objects, once they are numbered.
	Count int
}

type chunk struct {
	start Address
	// index is the chunk's among the set's, once the objects are numbered.
	index int
	bits  [chunkWords]uint64
	// before counts the objects below each word of bits, once they are numbered.
	before *[chunkWords]uint32
	// pending has the offsets of the objects that are marked and not yet traced.
	pending []uint32
	// references counts those that the marking found in the chunk's objects, which are then stored from nextEdge on.
	references, nextEdge, endEdge int
}

// locate returns a nil chunk for an address that no object can have, and unless create is set, where there is none yet.
func (s *Set) locate(addr Address, create bool) (c *chunk, word int, bit uint64) {
	index := addr / chunkSize
	if index/directorySize >= directories || addr%debugger.WordSize != 0 {
		return nil, 0, 0
	}
	directory := &s.directories[index/directorySize]
	if *directory == nil {
		if !create {
			return nil, 0, 0
		}
		*directory = new([directorySize]*chunk)
	}
	if c = (*directory)[index%directorySize]; c == nil && create {
		c = &chunk{start: index * chunkSize}
		(*directory)[index%directorySize], s.chunks = c, append(s.chunks, c)
	}
	slot := addr % chunkSize / debugger.WordSize
	return c, int(slot / 64), 1 << (slot % 64)
}

// Add puts an object in the set.
func (s *Set) Add(addr Address) {
	if c, word, bit := s.locate(addr, true); c != nil {
		c.bits[word] |= bit
	}
}

// Has reports whether an object starts at addr.
func (s *Set) Has(addr Address) bool {
	c, word, bit := s.locate(addr, false)
	return c != nil && c.bits[word]&bit != 0
}

// Next returns the first object in a range, or its end.
func (s *Set) Next(from, end Address) Address {
	for ; from < end; from = (from/chunkSize + 1) * chunkSize {
		c, word, bit := s.locate(from, false)
		if c == nil {
			continue
		}
		for mask := -bit; word < chunkWords; word, mask = word+1, ^uint64(0) {
			if found := c.bits[word] & mask; found != 0 {
				return min(end, c.start.Word(word*64+bits.TrailingZeros64(found)))
			}
		}
	}
	return end
}

// previous returns the last object below addr that could reach it, or 0.
func (s *Set) previous(addr Address) Address {
	const largestObject = 16 << 30
	for at := addr; at >= chunkSize && addr-at < largestObject; at = at/chunkSize*chunkSize - debugger.WordSize {
		c, word, bit := s.locate(at, false)
		if c == nil {
			continue
		}
		for mask := bit | (bit - 1); word >= 0; word, mask = word-1, ^uint64(0) {
			if found := c.bits[word] & mask; found != 0 {
				return c.start.Word(word*64 + bits.Len64(found) - 1)
			}
		}
	}
	return 0
}

// A node is an object's number. They count from 1 in the order of addresses, and 0 stands for all roots.
type node = uint32

func (s *Set) number() {
	slices.SortFunc(s.chunks, func(a, b *chunk) int { return cmp.Compare(a.start, b.start) })
	for index, c := range s.chunks {
		c.index = index
		c.before = new([chunkWords]uint32)
		for i, word := range c.bits {
			c.before[i] = uint32(s.Count)
			s.Count += bits.OnesCount64(word)
		}
	}
}

// NodeOf returns 0 for what is not in the set.
func (s *Set) NodeOf(addr Address) uint32 {
	c, word, bit := s.locate(addr, false)
	if c == nil || c.bits[word]&bit == 0 {
		return 0
	}
	return c.before[word] + node(bits.OnesCount64(c.bits[word]&(bit-1))) + 1
}

func (s *Set) addressOf(n node) Address {
	c := s.chunks[sort.Search(len(s.chunks), func(i int) bool { return s.chunks[i].before[0] >= n })-1]
	i := sort.Search(chunkWords, func(i int) bool { return c.before[i] >= n }) - 1
	word := c.bits[i]
	for range n - c.before[i] - 1 {
		word &= word - 1
	}
	return c.start.Word(i*64 + bits.TrailingZeros64(word))
}

func (c *chunk) span() debugger.Range {
	return debugger.Range{Start: c.start, End: c.start + chunkSize}
}

// Parts are the stretches of the heap that have members.
func (s *Set) Parts() []debugger.Range {
	parts := make([]debugger.Range, len(s.chunks))
	for i, c := range s.chunks {
		parts[i] = c.span()
	}
	return parts
}

// Walk visits the members in one part.
func (s *Set) Walk(part int, r *heap.Reader, visit heap.Visitor) error {
	c := s.chunks[part]
	r.Fill(c.span())
	for i, word := range c.bits {
		for ; word != 0; word &= word - 1 {
			h, err := r.Header(c.start.Word(i*64 + bits.TrailingZeros64(word)))
			if err == nil && h.Size == 0 {
				err = debugger.Errorf(debugger.Corrupt, "the heap changed while it was read")
			}
			if err == nil {
				err = visit(r, h)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
