package heap

import (
	"math/bits"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/layout"
)

// A markBitmap has a bit for each word of each live object, so a word of it covers
// a card. An object's new address is then its card's plus the live words before
// it, and compaction needs no forwarding pointers.
type markBitmap struct{ bits, destinations address }

func (b markBitmap) word(a address) *uint64 { return (b.bits + 8*(a>>CardShift)).U64() }

func (b markBitmap) destination(a address) *address {
	return (b.destinations + 8*(a>>CardShift)).Pointer()
}

func bitOf(a address) uint { return uint(a/layout.WordSize) % 64 }

func (b markBitmap) marked(o oop) bool { return *b.word(address(o))>>bitOf(address(o))&1 != 0 }

// set marks an object, and reports whether no other worker has. Its first and last words of bits may be shared.
func (b markBitmap) set(start, end address, alone bool) bool {
	for a := start; a < end; {
		stop := min(end, a|(cardSize-1)+1)
		added := ^uint64(0) >> (64 - (stop-a)/layout.WordSize) << bitOf(a)
		if alone || a != start && added == ^uint64(0) {
			*b.word(a) |= added
		} else if atomic.OrUint64(b.word(a), added)&added != 0 {
			return false
		}
		a = stop
	}
	return true
}

// next returns the first live word at or after a, or something at or past end.
func (b markBitmap) next(a, end address) address {
	for ; a < end; a = a | (cardSize - 1) + 1 {
		if rest := *b.word(a) >> bitOf(a); rest != 0 {
			return a.Plus(bits.TrailingZeros64(rest) * layout.WordSize)
		}
	}
	return end
}

// nextDead returns the first word at or after a that is not live, or end.
func (b markBitmap) nextDead(a, end address) address {
	for ; a < end; a = a | (cardSize - 1) + 1 {
		if rest := ^*b.word(a) >> bitOf(a); rest != 0 {
			return min(end, a.Plus(bits.TrailingZeros64(rest)*layout.WordSize))
		}
	}
	return end
}

// discard unmarks a space. It starts at a huge page, so its part of each table starts at a page.
func (b markBitmap) discard(space layout.Space) {
	end := layout.AlignUp(space.Top, hugePage)
	layout.Discard(layout.AddressOf(b.word(space.Bottom)), layout.AddressOf(b.word(end)))
	layout.Discard(layout.AddressOf(b.destination(space.Bottom)), layout.AddressOf(b.destination(end)))
}

func (b markBitmap) forwarded(o oop) oop {
	a := address(o)
	before := *b.word(a) & (1<<bitOf(a) - 1)
	return oop(b.destination(a).Plus(bits.OnesCount64(before) * layout.WordSize))
}

// overhangs has, for each stripe that a live object reaches into from before, the end of that object.
type overhangs struct {
	bottom address
	ends   []address
}

func (o overhangs) at(a address) *address { return &o.ends[(a-o.bottom)/stripeSize] }

// A marker is a worker that finds live objects and loaders.
type marker struct {
	*worker
	markBitmap
	overhangs
	discovered
	batch
}

func (h *Heap) mark(roots Roots, clearSoft bool) overhangs {
	ends := overhangs{h.all.Bottom, make([]address, (h.all.End-h.all.Bottom)/stripeSize)}
	workers := h.newCrew(h.workers)
	markers := make([]*marker, len(workers))
	for i, w := range workers {
		markers[i] = &marker{worker: w, markBitmap: h.marks, overhangs: ends, discovered: discovered{clearSoft: clearSoft}}
	}
	m := markers[0]
	together(workers, func(i int) {
		if i == 0 {
			m.keepLoader(layout.Shared.BootLoaderData)
			roots.VisitRoots(m.keepRoot, func(k *layout.Klass) { m.keepLoader(k.LoaderData) })
			visitGlobalRoots(m.keepRoot)
		}
		markers[i].drain()
	})
	for _, helper := range markers[1:] {
		m.adopt(&helper.discovered)
	}
	m.process(m)
	for link := &layout.Shared.LoaderData; *link != nil; {
		if data := *link; data.Marked {
			data.Marked, link = false, &data.Next
		} else {
			*link = data.Next
			roots.Unload(data)
		}
	}
	return ends
}

func (m *marker) survivor(o oop) oop {
	if m.marked(o) {
		return o
	}
	return 0
}

func (m *marker) keepRoot(slot *oop) { m.reach(*slot) }

func (m *marker) keep(slot address) { m.reach(slot.Reference()) }

// keepSoon is keep, by the end of the next drain.
func (m *marker) keepSoon(slot address, _ oop) {
	if m.add(slot) {
		m.flush()
	}
}

func (m *marker) flush() {
	unmarked := 0
	for _, slot := range m.slots[:m.size] { // without a branch, so that these reads overlap too
		o := address(slot.Reference())
		m.slots[unmarked] = slot
		unmarked += int(^*m.word(o) >> bitOf(o) & 1)
	}
	m.size = unmarked
	for _, slot := range m.fetch() {
		m.keep(slot)
	}
}

func (m *marker) nextTask() task {
	if m.count == 0 {
		m.flush()
	}
	return m.pop()
}

func (m *marker) reach(o oop) {
	if m.marked(o) {
		return
	}
	start, end := address(o), address(o).Plus(o.Size())
	if !m.set(start, end, m.alone) {
		return
	}
	for border := start | (stripeSize - 1) + 1; border < end; border += stripeSize {
		*m.at(border) = end
	}
	if o.Klass().Kind != layout.TypeArrayKind {
		m.push(taskFor(o))
	}
}

// keepLoader may be done by two workers at once, to no harm.
func (m *marker) keepLoader(data *layout.ClassLoaderData) {
	if data != nil && !data.Marked {
		data.Marked = true
		data.Handles.Visit(m.keepRoot)
	}
}

func (m *marker) drain() {
	keep := m.keepSoon
	for t := m.nextTask(); t != 0; t = m.nextTask() {
		o := t.object()
		k := o.Klass()
		m.keepLoader(k.LoaderData)
		switch k.Kind {
		case layout.ObjArrayKind:
			first, end, rest := t.elements()
			if rest != 0 {
				m.push(rest)
			}
			visitRun(first, end, keep)
			continue
		case layout.MirrorKind:
			if mirrored := o.MirroredKlass(); mirrored != nil {
				m.keepLoader(mirrored.LoaderData)
			}
		case layout.ClassLoaderKind:
			m.keepLoader(layout.At[layout.ClassLoaderData](*o.Field(layout.Shared.LoaderDataOffset).Pointer()))
		case layout.ReferenceKind:
			if weak := referent(o).Reference(); weak != 0 && !m.marked(weak) && !m.discover(o) {
				m.keep(referent(o))
			}
		}
		visitFields(o, keep)
	}
}
