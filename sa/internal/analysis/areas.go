package analysis

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/types"
)

// An Area is one owner's share of the process, in bytes.
type Area struct {
	Name                             string
	Resident, Committed, Used, Limit int64
}

// The owners, in the order that they are listed.
const (
	inHeap = iota
	inMetaspace
	inCode
	inStacks
	inDirectBuffers
	inFiles
	inOther
)

// A claim is memory whose owner is known.
type claim struct {
	debugger.Range
	owner int
}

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
		// ZGC's heap is a file in memory, which it may map several times.
		isView := strings.Contains(m.Path, "java_heap")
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

// claims are in ascending order.
func (s *Subject) claims(mappings []debugger.Mapping) []claim {
	claims := []claim{{s.model.Heap.Reserved(), inHeap}}
	own, ownErr := types.Globals[struct {
		Low  Address `vm:"CodeCache::_low_bound"`
		High Address `vm:"CodeCache::_high_bound"`
		Map  Address `vm:"CodeCache::_granule_map"`
	}](s.model.DB)
	if ownErr == nil {
		claims = append(claims, claim{debugger.Range{Start: own.Low, End: own.High}, inCode})
	} else if cache, err := code.Of(s.model.DB); err == nil {
		for _, r := range cache.Ranges() {
			claims = append(claims, claim{r, inCode})
		}
	} else if debugger.KindOf(err) != debugger.Unsupported {
		s.gap("the code cache", err)
	}
	hasStack := map[*debugger.Thread]bool{}
	for _, t := range s.threads() {
		if !t.Virtual {
			claims, hasStack[t.OS] = append(claims, claim{t.Stack, inStacks}), t.OS != nil && t.OS.Registers != nil && t.Stack.Contains(t.OS.Registers.RSP)
		}
	}
	for i := range s.stop.Threads {
		if os := &s.stop.Threads[i]; os.Registers != nil && !hasStack[os] && ownErr != nil { // Go's stacks are in its heap
			stack, _ := debugger.MappingAt(mappings, os.Registers.RSP)
			claims = append(claims, claim{stack.Range, inStacks})
		}
	}
	claims = append(claims, s.metaspaceClaims(mappings)...)
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.Start, b.Start) })
	return claims
}

// metaspaceClaims goes by where the classes and their constant pools lie, since the VM exports no bounds.
// A mapping may have been joined to a neighbour, so only what is near them counts.
func (s *Subject) metaspaceClaims(mappings []debugger.Mapping) []claim {
	const before, after = 256 << 10, 2 << 20
	spans := map[Address]debugger.Range{}
	include := func(addr Address) {
		m, _ := debugger.MappingAt(mappings, addr)
		span := cmp.Or(spans[m.Start], debugger.Range{Start: m.End})
		spans[m.Start] = debugger.Range{Start: max(m.Start, min(span.Start, addr-before)), End: min(m.End, max(span.End, addr+after))}
	}
	classes, err := s.model.Loaded()
	s.gap("some classes", err)
	for _, class := range classes {
		if include(class.Address); !class.IsArray() {
			if pool, err := class.Constants(); err == nil {
				include(pool.Address)
			}
		}
	}
	var claims []claim
	for _, span := range spans {
		claims = append(claims, claim{span, inMetaspace})
	}
	return claims
}

// split cuts a mapping where claims begin and end, since the kernel joins neighbours.
func split(m debugger.Mapping, claims []claim) []claim {
	rest := inOther
	if m.File() != "" {
		rest = inFiles
	}
	var parts []claim
	at := m.Start
	add := func(end Address, owner int) {
		if end = min(end, m.End); end > at {
			parts, at = append(parts, claim{debugger.Range{Start: at, End: end}, owner}), end
		}
	}
	for _, c := range claims {
		if c.End > at && c.Start < m.End {
			add(c.Start, rest)
			add(c.End, c.owner)
		}
	}
	add(m.End, rest)
	return parts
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
