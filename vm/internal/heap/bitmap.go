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
