package heap

import (
	"fmt"
	"syscall"

	"example.com/jvmsa/vm/internal/layout"
)

// CardShift is the logarithm of the bytes that one card covers.
const CardShift = 9

// DirtyCard marks a card whose memory may point into the young generation.
const DirtyCard = 1

const cardSize = 1 << CardShift

// CardBase plus a shifted address is that address's card.
var CardBase address

// MarkCard must follow each store of a reference into an object.
func MarkCard(slot address) { *(CardBase + slot>>CardShift).U8() = DirtyCard }

// Store writes a reference into an object.
func Store(slot address, value oop) {
	*slot.Oop() = value
	MarkCard(slot)
}

// MarkCards is MarkCard for a range.
func MarkCards(start address, size int) {
	for card := start >> CardShift; card<<CardShift < start.Plus(size); card++ {
		*(CardBase + card).U8() = DirtyCard
	}
}

// CopyReferences moves references between objects. The ranges may overlap.
// Other threads must never see half a reference. Go's own collector needs the
// same of copy, which therefore moves aligned words whole.
func CopyReferences(to, from address, count int) {
	copy(layout.SliceAt[oop](to, count), layout.SliceAt[oop](from, count))
	MarkCards(to, count*layout.WordSize)
}

// objectStarts has, for each card of the old generation, how many words before
// the card the object that covers its first byte starts.
type objectStarts struct{ base address }

func (s objectStarts) entry(card address) *uint32 { return (s.base + 4*(card>>CardShift)).U32() }

func (s objectStarts) record(start, end address) {
	for card := layout.AlignUp(start, cardSize); card < end; card += cardSize {
		*s.entry(card) = uint32((card - start) / layout.WordSize)
	}
}

func (s objectStarts) covering(card address) oop {
	return oop(card - address(*s.entry(card))*layout.WordSize)
}

// mapSideTables maps the collector's tables. They stay out of core files.
func (h *Heap) mapSideTables() error {
	first, count := h.all.Bottom>>CardShift, int(h.all.End-h.all.Bottom)>>CardShift
	for _, table := range []struct {
		base         *address
		bytesPerCard int
	}{{&CardBase, 1}, {&h.starts.base, 4}, {&h.marks.bits, 8}, {&h.marks.destinations, 8}} {
		size := layout.AlignUp(count*table.bytesPerCard, layout.PageSize)
		region, err := layout.Reserve(size)
		if err == nil {
			err = syscall.Mprotect(region.Start.Bytes(size), syscall.PROT_READ|syscall.PROT_WRITE)
		}
		if err != nil {
			return fmt.Errorf("no room for the collector's tables: %w", err)
		}
		*table.base = region.Start - first*address(table.bytesPerCard)
	}
	return nil
}
