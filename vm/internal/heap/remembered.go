package heap

import "example.com/jvmsa/vm/internal/layout"

// scanOld treats the dirty parts of the old generation as roots, a stripe at a time.
func (s *scavenger) scanOld(top address) {
	for {
		start := s.heap.Old.Bottom.Plus(s.claim() * stripeSize)
		if start >= top {
			return
		}
		s.scanCards(start, min(start+stripeSize, top))
	}
}

// scanCards cleans each card first; keep dirties those that still point to young objects.
// The last may stay dirty, since objects are being promoted into the rest of it.
func (s *scavenger) scanCards(from, top address) {
	const cardsInWord = 8
	for start := from; start < top; start += cardSize {
		card := CardBase + start>>CardShift
		if card%cardsInWord == 0 && *card.U64() == 0 {
			start += (cardsInWord - 1) * cardSize
			continue
		}
		if *card.U8() == 0 {
			continue
		}
		end := min(start+cardSize, top)
		if end == start+cardSize {
			*card.U8() = 0
		}
		for o := s.heap.starts.covering(start); address(o) < end; o += oop(o.Size()) {
			switch k := o.Klass(); k.Kind {
			case layout.TypeArrayKind:
			case layout.ObjArrayKind:
				s.keepAll(max(start, o.Slot(0)), min(end, o.Slot(int(o.Length()))))
			default:
				s.scanInstance(o, k, false)
			}
		}
	}
}
