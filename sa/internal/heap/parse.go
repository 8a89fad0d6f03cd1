package heap

import (
	"cmp"
	"slices"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// A TLAB is a buffer that a thread allocates in. It has objects below Top, and nothing from there to End.
type TLAB struct {
	Start, Top, End Address
	// Busy means that the thread may have taken room for an object, and not yet written its header.
	Busy bool
}

// Parsed is every object in a heap's regions, reachable or not.
type Parsed struct {
	regions []Region
	tlabs   []TLAB
	// classes has the addresses of the loaded classes.
	classes func() map[Address]bool

	mu      sync.Mutex
	skipped []Skipped
}

// Skipped is a part of a region that could not be told into objects.
type Skipped struct {
	debugger.Range
	// Err is nil if the memory is there, and is no object.
	Err error
}

// Parse returns the objects in regions.
func Parse(u *oops.Universe, regions []Region, tlabs []TLAB) *Parsed {
	slices.SortFunc(tlabs, func(a, b TLAB) int { return cmp.Compare(a.Top, b.Top) })
	return &Parsed{regions: regions, tlabs: tlabs, classes: sync.OnceValue(func() map[Address]bool {
		loaded, _ := u.Loaded() // with fewer classes, more is skipped, and that is reported
		known := map[Address]bool{}
		for _, k := range loaded {
			known[k.Address] = true
		}
		return known
	})}
}

// Parts are the regions.
func (p *Parsed) Parts() []debugger.Range {
	parts := make([]debugger.Range, len(p.regions))
	for i, region := range p.regions {
		parts[i] = region.Range
	}
	return parts
}

// Skipped returns what the walks since the last call have had to leave out, in ascending order.
func (p *Parsed) Skipped() []Skipped {
	skipped := p.skipped
	p.skipped = nil
	slices.SortFunc(skipped, func(a, b Skipped) int { return cmp.Compare(a.Start, b.Start) })
	return skipped
}

// lookahead is how much of an object should be in the window before it is visited.
const lookahead = 1024

// Walk visits the objects of one region.
func (p *Parsed) Walk(part int, r *Reader, visit Visitor) error {
	region := p.regions[part]
	first, _ := slices.BinarySearchFunc(p.tlabs, region.Start, func(t TLAB, a Address) int { return cmp.Compare(t.Top, a) })
	tlabs := p.tlabs[first:]
	for at, refill := region.Start, Address(0); at < region.End; {
		if len(tlabs) > 0 && at >= tlabs[0].Top {
			at, tlabs = max(at, tlabs[0].End), tlabs[1:]
			continue
		}
		if at >= refill {
			r.Fill(debugger.Range{Start: at, End: region.End})
			refill = at.Plus(WindowSize - lookahead)
		}
		if k, size := r.usual(at); size > 0 && size <= int(region.End-at) && region.freeChunks == nil {
			if err := visit(r, Header{oops.Object{Address: at, Klass: k}, size, true}); err != nil {
				return err
			}
			at = at.Plus(size)
			continue
		}
		h, taken, err := region.blockAt(r, at)
		switch {
		case debugger.KindOf(err) == debugger.Interrupted:
			return err
		case taken == 0:
			at = p.skip(r, region, at, tlabs, err)
		default:
			if h.Live {
				if err := visit(r, h); err != nil {
					return err
				}
			}
			at = at.Plus(taken)
		}
	}
	return nil
}

// blockAt also returns the bytes that the object or free block takes, or 0 if there is none.
func (region *Region) blockAt(r *Reader, at Address) (Header, int, error) {
	var h Header
	var taken int
	var err error
	if free := region.freeChunks; free != nil {
		var front []byte
		if front, err = r.Bytes(at, 2*debugger.WordSize); err == nil {
			taken = free.size(front)
		}
	}
	if taken == 0 && err == nil {
		h, err = r.Header(at)
		if taken = h.Size; taken > 0 && region.freeChunks != nil {
			taken = max(taken, r.U.Align(region.freeChunks.minSize))
		}
	}
	if err != nil || taken < 0 || taken > int(region.End-at) && !region.Humongous {
		return Header{}, 0, err
	}
	return h, taken, nil
}

// skip steps over what is no object, and records it unless it is to be expected.
func (p *Parsed) skip(r *Reader, region Region, from Address, tlabs []TLAB, cause error) Address {
	end := region.End
	if len(tlabs) > 0 {
		end = min(end, tlabs[0].Top)
	}
	at := end
	if !region.Humongous {
		var searchErr error
		at, searchErr = p.nextObject(r, region, debugger.Range{Start: from.Plus(r.U.Alignment), End: end})
		cause = cmp.Or(cause, searchErr)
	}
	beingMade := len(tlabs) > 0 && tlabs[0].Busy && from >= tlabs[0].Start && at == tlabs[0].Top
	// After a concurrent collection, dead objects of unloaded classes are to be expected.
	if cause != nil || !beingMade && (!region.HasDead || !p.isDebris(r, from)) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.skipped = append(p.skipped, Skipped{debugger.Range{Start: from, End: at}, cause})
	}
	return at
}

// nextObject finds the first object of a loaded class that another follows, or else the end of the span.
// Its error is that of the first memory on the way that could not be read.
func (p *Parsed) nextObject(r *Reader, region Region, span debugger.Range) (at Address, unreadable error) {
	const page = 4096
	sizeAt := func(at Address) (int, error) {
		front, err := r.Bytes(at, r.U.HeaderSize)
		if err == nil && at%page == 0 {
			err = r.U.Memory.RequireWritten(at)
		}
		if err != nil || !p.classes()[r.U.KlassAddress(r.U.KlassWord(front))] {
			return 0, err
		}
		_, taken, err := region.blockAt(r, at)
		return taken, err
	}
	for at = span.Start; at < span.End; {
		size, err := sizeAt(at)
		switch {
		case debugger.KindOf(err) == debugger.Interrupted:
			return at, unreadable // the walk meets it again
		case err != nil:
			at, unreadable = at.Plus(1).AlignUp(page), cmp.Or(unreadable, err)
			continue
		case size > 0:
			if _, following, _ := region.blockAt(r, at.Plus(size)); following > 0 || at.Plus(size) == span.End {
				return at, unreadable
			}
		}
		at = at.Plus(r.U.Alignment)
	}
	return span.End, unreadable
}

// isDebris reports whether addr has the header of an object whose class has gone, and not just any bytes.
func (p *Parsed) isDebris(r *Reader, addr Address) bool {
	const lockBits, unlocked = 3, 1
	front, err := r.Bytes(addr, r.U.HeaderSize)
	return err == nil && front[0]&lockBits == unlocked && r.U.KlassWord(front) != 0 && !p.classes()[r.U.KlassAddress(r.U.KlassWord(front))]
}
