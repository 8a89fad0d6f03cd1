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
	// Outside means that it may have taken room elsewhere, for a large object or for its next buffer.
	Outside bool
}

// Unused is the part that may still have what earlier objects left there.
func (t TLAB) Unused() debugger.Range { return debugger.Range{Start: t.Top, End: t.End} }

// Parsed is every object in a heap's regions, reachable or not.
type Parsed struct {
	regions []Region
	tlabs   []TLAB
	// classes has the addresses of the loaded classes.
	classes func() map[Address]bool
	// landmarks is nil unless the walk is steered.
	landmarks Landmarks
	doubt     Doubt

	mu      sync.Mutex
	skipped []Skipped
}

// Parse returns the objects in regions.
func Parse(u *oops.Universe, regions []Region, tlabs []TLAB) *Parsed {
	tlabs = slices.DeleteFunc(slices.Clone(tlabs), func(t TLAB) bool { return t.Start == 0 })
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
	skipped := p.doubt.excuse(p.skipped)
	p.skipped = nil
	slices.SortFunc(skipped, func(a, b Skipped) int { return cmp.Compare(a.Start, b.Start) })
	return skipped
}

// A run is a part of a region that objects fill from end to end.
type run struct {
	debugger.Range
	region *Region
	// unfinished means that its last object may not have its header yet.
	unfinished bool
}

// runs yields a region, less the unused ends of the buffers in it.
func (p *Parsed) runs(region *Region) []run {
	var runs []run
	at := region.Start
	add := func(end Address, unfinished bool) {
		if end = min(end, region.End); at < end {
			runs = append(runs, run{debugger.Range{Start: at, End: end}, region, unfinished})
			at = end
		}
	}
	first, _ := slices.BinarySearchFunc(p.tlabs, region.Start, func(t TLAB, a Address) int { return cmp.Compare(t.Top, a) })
	for _, tlab := range p.tlabs[first:] {
		if tlab.Start >= region.End {
			break
		}
		add(tlab.Start, false)
		add(tlab.Top, tlab.Busy)
		at = max(at, tlab.End)
	}
	add(region.End, false)
	return runs
}

// Holds reports whether what looks like an object is in allocated memory, and is neither an old copy nor inside another.
// To tell, it walks from an object at or before it.
func (p *Parsed) Holds(r *Reader, h Header, from Address) bool {
	i, found := slices.BinarySearchFunc(p.regions, h.Address, Region.Compare)
	if !found || r.isForwarded(h.Address) {
		return false
	}
	for _, in := range p.runs(&p.regions[i]) {
		if !in.Contains(h.Address) {
			continue
		}
		at := max(from, in.Start)
		for taken := 1; at < h.Address && taken > 0; at = at.Plus(taken) {
			if !r.holds(at, r.U.HeaderSize) {
				r.Fill(debugger.Range{Start: at, End: in.End})
			}
			_, taken, _ = in.blockAt(r, at) // a walk that goes astray rules nothing out
		}
		return at <= h.Address && in.fits(h.Address, h.Size)
	}
	return false
}

func (in run) fits(at Address, size int) bool {
	// A filler may follow a humongous object (G1CollectedHeap::set_humongous_metadata), and is like any other.
	if in.region.Humongous && in.Range == in.region.Range && at == in.Start {
		return size > 0
	}
	return size > 0 && size <= int(in.End-at)
}

// lookahead is how much of an object should be in the window before it is visited.
const lookahead = 1024

// Walk visits the objects of one region.
func (p *Parsed) Walk(part int, r *Reader, visit Visitor) error {
	w := regionWalk{Parsed: p, r: r, visit: visit}
	for _, in := range p.runs(&p.regions[part]) {
		walk := w.plain
		if p.landmarks != nil {
			walk = w.steered
		}
		if err := walk(in); err != nil {
			return err
		}
	}
	return nil
}

type regionWalk struct {
	*Parsed
	r     *Reader
	visit Visitor
	// refill is where the reader's window must move on.
	refill Address
}

func (w *regionWalk) moveTo(at Address, region *Region) {
	w.r.Fill(debugger.Range{Start: at, End: region.End})
	w.refill = at.Plus(WindowSize - lookahead)
}

// plain goes from each object to the next by its size.
func (w *regionWalk) plain(in run) error {
	r, onlyObjects := w.r, in.region.freeChunks == nil && w.landmarks == nil
	for at := in.Start; at < in.End; {
		if at >= w.refill {
			w.moveTo(at, in.region)
		}
		if k, size := r.usual(at); size > 0 && size <= int(in.End-at) && onlyObjects {
			if err := w.visit(r, Header{oops.Object{Address: at, Klass: k}, size, true}); err != nil {
				return err
			}
			at = at.Plus(size)
			continue
		}
		h, taken, err := in.blockAt(r, at)
		switch {
		case debugger.KindOf(err) == debugger.Interrupted:
			return err
		case taken == 0, w.landmarks != nil && h.Live && r.isForwarded(at):
			at = w.skip(in, at, err)
		default:
			if h.Live {
				if err := w.visit(r, h); err != nil {
					return err
				}
			}
			at = at.Plus(taken)
		}
	}
	return nil
}

// steered goes from each landmark to the next, and takes what lies between them as a run of its own.
func (w *regionWalk) steered(in run) error {
	for at, landmark := in.Start, w.landmarks.Next(in.Start, in.End); at < in.End; {
		if at < landmark {
			between := run{debugger.Range{Start: at, End: landmark}, in.region, in.unfinished && landmark == in.End}
			if err := w.plain(between); err != nil {
				return err
			}
			at = landmark
			continue
		}
		if at >= w.refill {
			w.moveTo(at, in.region)
		}
		h, taken, err := in.blockAt(w.r, at)
		landmark = w.landmarks.Next(at.Word(1), in.End)
		switch {
		case debugger.KindOf(err) == debugger.Interrupted:
			return err
		case h.Size == 0:
			w.note(Skipped{Range: debugger.Range{Start: at, End: landmark}, Err: err})
			at = landmark
			continue
		case landmark < in.End && landmark < at.Plus(h.Size):
			w.note(Skipped{Range: debugger.Range{Start: at, End: landmark}, overruns: true})
		}
		if err := w.visit(w.r, h); err != nil {
			return err
		}
		at = min(at.Plus(taken), landmark)
	}
	return nil
}

// blockAt also returns the bytes that the object or free block takes, or 0 if there is none.
func (in run) blockAt(r *Reader, at Address) (Header, int, error) {
	var h Header
	var taken int
	var err error
	free := in.region.freeChunks
	if free != nil {
		var front []byte
		if front, err = r.Bytes(at, 2*debugger.WordSize); err == nil {
			taken = free.size(front)
		}
	}
	if taken == 0 && err == nil {
		h, err = r.Header(at)
		if taken = h.Size; taken > 0 && free != nil {
			taken = max(taken, r.U.Align(free.minSize))
		}
	}
	if err != nil || !in.fits(at, taken) {
		return Header{}, 0, err
	}
	return h, taken, nil
}

// skip steps over what is no object, and records it unless it is to be expected.
func (w *regionWalk) skip(in run, from Address, cause error) Address {
	at := in.End
	if !in.region.Humongous {
		var searchErr error
		at, searchErr = w.nextObject(in, from.Plus(w.r.U.Alignment))
		cause = cmp.Or(cause, searchErr)
	}
	skipped := Skipped{Range: debugger.Range{Start: from, End: at}, Err: cause}
	switch {
	case cause != nil:
	// What an earlier object has left can pass for more objects, up to the top of the buffer.
	case in.unfinished, in.region.HasDead && (w.doubt.Unloaded || w.isDebris(from)):
		return at
	case w.landmarks != nil:
		skipped.stretch = in.End
	}
	w.note(skipped)
	return at
}

func (p *Parsed) note(s Skipped) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.skipped = append(p.skipped, s)
}

// nextObject finds the first object of a loaded class that another follows, or else the end of the run.
// Its error is that of the first memory on the way that could not be read.
func (w *regionWalk) nextObject(in run, from Address) (at Address, unreadable error) {
	const page = 4096
	r := w.r
	sizeAt := func(at Address) (int, error) {
		if at >= w.refill {
			w.moveTo(at, in.region)
		}
		front, err := r.Bytes(at, min(r.U.HeaderSize, int(in.End-at)))
		if err == nil && at%page == 0 {
			err = r.U.Memory.RequireWritten(at)
		}
		if err != nil || len(front) < r.U.HeaderSize || !w.hasLoadedClass(front) || r.isForwarded(at) {
			return 0, err
		}
		_, taken, err := in.blockAt(r, at)
		return taken, err
	}
	for at = from; at < in.End; {
		size, err := sizeAt(at)
		switch {
		case debugger.KindOf(err) == debugger.Interrupted:
			return at, unreadable // the walk meets it again
		case err != nil:
			at, unreadable = at.Plus(1).AlignUp(page), cmp.Or(unreadable, err)
			continue
		case size > 0:
			if _, following, _ := in.blockAt(r, at.Plus(size)); following > 0 || at.Plus(size) == in.End {
				return at, unreadable
			}
		}
		at = at.Plus(r.U.Alignment)
	}
	return in.End, unreadable
}

func (w *regionWalk) hasLoadedClass(header []byte) bool {
	return w.classes()[w.r.U.KlassAddress(w.r.U.KlassWord(header))]
}

// isDebris reports whether addr has the header of an object whose class has gone, and not just any bytes.
func (w *regionWalk) isDebris(addr Address) bool {
	front, err := w.r.Bytes(addr, w.r.U.HeaderSize)
	return err == nil && front[0]&lockBits == unlocked && w.r.U.KlassWord(front) != 0 && !w.hasLoadedClass(front)
}

// The low bits of a mark word (markWord.hpp).
const (
	lockBits  = 3
	unlocked  = 1
	forwarded = 3
)

// isForwarded reports whether a header is that of the copy which a collection has left behind.
func (r *Reader) isForwarded(addr Address) bool {
	mark, err := r.Bytes(addr, 1)
	return err == nil && mark[0]&lockBits == forwarded && !r.U.IsOwnVM()
}
