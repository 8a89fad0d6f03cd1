package heap

import "example.com/jvmsa/vm/internal/layout"

// TenureAge is the number of young collections after which an object is promoted, at the latest.
const TenureAge = 3

// Age has the next young collection promote an object. The world must be stopped.
func Age(o oop) {
	if mark := o.Mark(); *mark&layout.LockMask != layout.HasMonitor {
		*mark = *mark&^(layout.AgeMask<<layout.AgeShift) | TenureAge<<layout.AgeShift
	}
}

// IsOld reports whether young collections leave an object where it is.
func (h *Heap) IsOld(o oop) bool { return address(o) < h.Eden.Bottom }

// A scavenger copies the live young objects. It works depth first, which keeps
// an object near those that it points to.
type scavenger struct {
	*Heap
	discovered
	youngStart, toStart, toSize oop
	tenureAge                   uint64
}

func (h *Heap) scavenge(roots Roots) {
	grow(&h.To, h.toRegion(), h.To.Bottom.Plus(h.edenSize/4))
	s := &scavenger{Heap: h, youngStart: oop(h.Eden.Bottom), toStart: oop(h.To.Bottom), toSize: oop(h.To.End - h.To.Bottom)}
	s.tenureAge = h.tenureAge()
	s.scanCards(h.Old.Top)
	visitAllRoots(roots, func(slot *oop) {
		if s.condemned(*slot) {
			*slot = s.evacuate(*slot)
		}
	})
	s.drain()
	s.process(s)
	h.Eden.Top, h.From.Top = h.Eden.Bottom, h.From.Bottom
	h.From, h.To = h.To, h.From
}

// tenureAge is lower where much survives, since copying that again and again would be most of a pause.
func (h *Heap) tenureAge() uint64 {
	if h.From.Used() > h.edenSize/16 {
		return 1
	}
	return TenureAge
}

func (s *scavenger) condemned(o oop) bool { return o >= s.youngStart && o-s.toStart >= s.toSize }

func (s *scavenger) survivor(o oop) oop {
	if !s.condemned(o) {
		return o
	}
	if mark := *o.Mark(); mark&layout.LockMask == layout.Forwarded {
		return oop(mark &^ layout.LockMask)
	}
	return 0
}

func (s *scavenger) evacuate(o oop) oop {
	mark := *o.Mark()
	if mark&layout.LockMask == layout.Forwarded {
		return oop(mark &^ layout.LockMask)
	}
	size := o.Size()
	to := s.To.Top
	if mark&layout.LockMask != layout.HasMonitor && mark>>layout.AgeShift&layout.AgeMask < s.tenureAge &&
		int(s.To.End-to) >= size {
		s.To.Top = to.Plus(size)
		mark += 1 << layout.AgeShift
	} else {
		to = s.extendOld(size)
	}
	copy(to.Bytes(size), address(o).Bytes(size))
	*to.U64(), *o.Mark() = mark, uint64(to)|layout.Forwarded
	if o.Klass().Kind != layout.TypeArrayKind {
		s.pending.push(oop(to))
	}
	return oop(to)
}

func (s *scavenger) keep(slot *oop) {
	o := *slot
	if s.condemned(o) {
		o = s.evacuate(o)
		*slot = o
	}
	if at := layout.AddressOf(slot); o >= s.youngStart && oop(at) < s.youngStart {
		MarkCard(at)
	}
}

func (s *scavenger) keepAll(slots []oop) {
	for i, o := range slots {
		if o >= s.youngStart {
			s.keep(&slots[i])
		}
	}
}

func (s *scavenger) drain() {
	for o := s.pending.pop(); o != 0; o = s.pending.pop() {
		if k := o.Klass(); k.Kind == layout.ObjArrayKind {
			s.keepAll(o.References())
		} else {
			s.scanInstance(o, k, true)
		}
	}
}

func (s *scavenger) scanInstance(o oop, k *layout.Klass, mayDiscover bool) {
	for _, offset := range k.References.Values() {
		if slot := o.Field(offset).Oop(); *slot >= s.youngStart {
			s.keep(slot)
		}
	}
	switch k.Kind {
	case layout.MirrorKind:
		s.keepAll(staticReferences(o))
	case layout.ReferenceKind:
		if slot := referent(o); !mayDiscover || !s.condemned(*slot) || !s.discover(o) {
			s.keep(slot)
		}
	}
}

// scanCards treats the dirty parts of the old generation as roots. It cleans each
// card first; keep dirties those that still point to young objects.
func (s *scavenger) scanCards(top address) {
	const cardsInWord = 8
	for start := s.Old.Bottom; start < top; start += cardSize {
		card := CardBase + start>>CardShift
		if card%cardsInWord == 0 && *card.U64() == 0 {
			start += (cardsInWord - 1) * cardSize
			continue
		}
		if *card.U8() == 0 {
			continue
		}
		*card.U8() = 0
		end := min(start+cardSize, top)
		for o := s.starts.covering(start); address(o) < end; o += oop(o.Size()) {
			switch k := o.Klass(); k.Kind {
			case layout.TypeArrayKind:
			case layout.ObjArrayKind:
				first, last := max(start, o.Element(0, 3)), min(end, o.Element(o.Length(), 3))
				if first < last {
					s.keepAll(layout.SliceAt[oop](first, int(last-first)/layout.WordSize))
				}
			default:
				s.scanInstance(o, k, false)
			}
		}
	}
}
