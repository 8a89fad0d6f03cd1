package analysis

import (
	"bytes"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// An Area is one owner's share of the process, in bytes.
type Area struct {
	Name                             string
	Resident, Committed, Used, Limit int64
}

// An owner indexes the areas, which are listed in this order.
type owner int

const (
	inHeap owner = iota
	inMetaspace
	inCode
	inStacks
	inDirectBuffers
	inFiles
	inOther
)

// Areas splits the process's memory by owner.
func (s *Subject) Areas() ([]Area, error) {
	mappings, err := s.target.Mappings()
	if err != nil {
		return nil, err
	}
	areas := []Area{
		{Name: "heap"}, {Name: "metaspace", Limit: s.metaspaceLimit()}, {Name: "code", Limit: s.sizeFlag("ReservedCodeCacheSize")},
		{Name: "stacks"}, {Name: "direct buffers"}, {Name: "files"}, {Name: "other"},
	}
	areas[inHeap].Used, areas[inHeap].Limit = s.heapUse()
	claims, views := s.claims(mappings), map[int64]bool{}
	for _, m := range mappings {
		if !m.Readable {
			continue
		}
		for len(claims) > 0 && claims[0].End <= m.Start {
			claims = claims[1:]
		}
		isView := IsHeapView(m)
		repeated := isView && views[m.Offset]
		if isView {
			views[m.Offset] = true
		}
		for _, part := range split(m, claims) {
			if isView {
				part.owner = inHeap
			}
			if !repeated {
				areas[part.owner].Committed += int64(part.Size())
			}
			if !repeated || s.Resources != nil {
				areas[part.owner].Resident += s.resident(m, part.Range)
			}
		}
	}
	// Direct buffers come from malloc, and are zeroed, so that all their pages are touched.
	direct, other := &areas[inDirectBuffers], &areas[inOther]
	direct.Used, direct.Limit = s.directUse()
	direct.Resident, direct.Committed = min(direct.Used, other.Resident), min(direct.Used, other.Committed)
	other.Resident, other.Committed = other.Resident-direct.Resident, other.Committed-direct.Committed
	return areas, s.model.Memory.Err()
}

func (s *Subject) metaspaceLimit() int64 {
	// No limit is nearly the largest unsigned number.
	return max(0, s.sizeFlag("MaxMetaspaceSize"))
}

// resident counts a part of a mapping. The kernel counts only whole ones, so a part gets its share.
func (s *Subject) resident(m debugger.Mapping, part debugger.Range) int64 {
	if s.Resources == nil {
		return s.written(m, part)
	}
	i, found := slices.BinarySearchFunc(s.Resources.Resident, part.Start, debugger.Residency.Compare)
	if !found {
		return 0
	}
	r := s.Resources.Resident[i]
	return int64(float64(r.Bytes) * float64(min(part.End, r.End)-part.Start) / float64(r.Size()))
}

// written counts the pages that are not all zeros. Those that a core leaves out, or only reads from a file, count for nothing.
func (s *Subject) written(m debugger.Mapping, part debugger.Range) int64 {
	const page, block = 4096, 64 << 10
	var total int64
	scratch, zeros := make([]byte, block), make([]byte, page)
	for at := part.Start; at < part.End && (m.Writable || m.File() == ""); at += block {
		data, err := s.model.Memory.Bulk(at, scratch[:min(block, part.End-at)])
		if err != nil {
			break
		}
		for piece := range slices.Chunk(data, page) {
			if !bytes.Equal(piece, zeros[:len(piece)]) {
				total += int64(len(piece))
			}
		}
	}
	return total
}

// directUse returns the bytes in direct buffers, and the most that there may be.
func (s *Subject) directUse() (used, limit int64) {
	if limit = s.sizeFlag("MaxDirectMemorySize"); limit == 0 {
		_, limit = s.heapUse()
	}
	bits, err := s.model.BootClass("java.nio.Bits")
	if s.gap("some classes", err); bits == nil {
		return 0, limit
	}
	return int64(s.number(bits.Static("TOTAL_CAPACITY")) + s.number(bits.Static("totalCapacity"))), limit
}
