package heap

import (
	"fmt"
	"syscall"

	"example.com/jvmsa/vm/internal/layout"
)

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
		start, err := mapTable(count * table.bytesPerCard)
		if err != nil {
			return err
		}
		if size := count * table.bytesPerCard; table.bytesPerCard == layout.WordSize && size >= 8*hugePage {
			_ = syscall.Madvise(start.Bytes(size), syscall.MADV_HUGEPAGE) // only a hint. These are read all over
		}
		*table.base = start - first*address(table.bytesPerCard)
	}
	start, err := mapTable(h.worklistSize())
	h.pending = worklist{start, start}
	return err
}

// worklistSize is a word for each object, of two words at least.
func (h *Heap) worklistSize() int { return int(h.all.End-h.all.Bottom) / 2 }

func mapTable(size int) (address, error) {
	region, err := layout.Reserve(size)
	if err == nil {
		err = syscall.Mprotect(region.Start.Bytes(size), syscall.PROT_READ|syscall.PROT_WRITE)
	}
	if err != nil {
		return 0, fmt.Errorf("no room for the collector's tables: %w", err)
	}
	return region.Start, nil
}
