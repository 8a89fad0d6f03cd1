package heap

import (
	"math/bits"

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

func (b markBitmap) set(start, end address) {
	for start < end {
		stop := min(end, start|(cardSize-1)+1)
		*b.word(start) |= ^uint64(0) >> (64 - (stop-start)/layout.WordSize) << bitOf(start)
		start = stop
	}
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

// discard unmarks a space. It starts at a huge page, so its part of each table starts at a page.
func (b markBitmap) discard(space layout.Space) {
	end := layout.AlignUp(space.Top, hugePage)
	layout.Discard(layout.AddressOf(b.word(space.Bottom)), layout.AddressOf(b.word(end)))
	layout.Discard(layout.AddressOf(b.destination(space.Bottom)), layout.AddressOf(b.destination(end)))
}

func (b markBitmap) forward(slot *oop) {
	a := address(*slot)
	before := *b.word(a) & (1<<bitOf(a) - 1)
	*slot = oop(b.destination(a).Plus(bits.OnesCount64(before) * layout.WordSize))
}

// A marker finds the live objects and loaders.
type marker struct {
	markBitmap
	discovered
	pending worklist
}

func (h *Heap) mark(roots Roots, clearSoft bool) {
	m := &marker{markBitmap: h.marks, pending: h.pending}
	m.clearSoft = clearSoft
	m.keepLoader(layout.Shared.BootLoaderData)
	roots.VisitRoots(m.keep, func(k *layout.Klass) { m.keepLoader(k.LoaderData) })
	visitGlobalRoots(m.keep)
	m.drain()
	m.process(m)
	for link := &layout.Shared.LoaderData; *link != nil; {
		if data := *link; data.Marked {
			data.Marked, link = false, &data.Next
		} else {
			*link = data.Next
			roots.Unload(data)
		}
	}
}

func (m *marker) survivor(o oop) oop {
	if m.marked(o) {
		return o
	}
	return 0
}

func (m *marker) keep(slot *oop) {
	if o := *slot; !m.marked(o) {
		m.set(address(o), address(o).Plus(o.Size()))
		m.pending.push(o)
	}
}

func (m *marker) keepLoader(data *layout.ClassLoaderData) {
	if data != nil && !data.Marked {
		data.Marked = true
		data.Handles.Visit(m.keep)
	}
}

func (m *marker) drain() {
	keep := m.keep
	for o := m.pending.pop(); o != 0; o = m.pending.pop() {
		k := o.Klass()
		m.keepLoader(k.LoaderData)
		visitFields(o, keep)
		switch k.Kind {
		case layout.MirrorKind:
			if mirrored := o.MirroredKlass(); mirrored != nil {
				m.keepLoader(mirrored.LoaderData)
			}
		case layout.ClassLoaderKind:
			m.keepLoader(layout.At[layout.ClassLoaderData](*o.Field(layout.Shared.LoaderDataOffset).Pointer()))
		case layout.ReferenceKind:
			if slot := referent(o); *slot != 0 && !m.marked(*slot) && !m.discover(o) {
				m.keep(slot)
			}
		}
	}
}

// compact slides the marked objects of all spaces to the bottom of the old generation.
func (h *Heap) compact(roots Roots) {
	spaces := []layout.Space{h.Old, h.Eden, h.From}
	next := h.Old.Bottom
	for _, space := range spaces {
		for card := space.Bottom; card < space.Top; card += cardSize {
			*h.marks.destination(card) = next
			next = next.Plus(bits.OnesCount64(*h.marks.word(card)) * layout.WordSize)
		}
	}
	forward := h.marks.forward
	visitAllRoots(roots, forward)
	visitWeakRoots(forward)

	h.Old.Top, h.Eden.Top, h.From.Top = h.Old.Bottom, h.Eden.Bottom, h.From.Bottom
	for _, space := range spaces {
		for from := h.marks.next(space.Bottom, space.Top); from < space.Top; {
			o := oop(from)
			visitFields(o, forward)
			if o.Klass().Kind == layout.ReferenceKind && *referent(o) != 0 {
				forward(referent(o))
			}
			size := o.Size()
			if to := h.extendOld(size); to != from {
				copy(to.Bytes(size), from.Bytes(size))
			}
			from = h.marks.next(from.Plus(size), space.Top)
		}
	}
	for _, space := range spaces {
		h.marks.discard(space)
		clear((CardBase + space.Bottom>>CardShift).Bytes((space.Used() + cardSize - 1) / cardSize))
	}
}
