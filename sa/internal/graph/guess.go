package graph

import (
	"slices"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/roots"
)

// A word of a running frame may lead to an object that is still being made, to one that is dead, or to what an
// earlier object has left in memory. The references of each of those can lead anywhere.

// maxProbed is how many sound objects are enough to believe the guess that leads to them.
const maxProbed = 4096

// dropUnsoundGuesses judges the guessed roots, once all that the others reach is marked.
func (l *Live) dropUnsoundGuesses(r *heap.Reader) {
	set := l.tracer.roots
	verdicts := map[Address]bool{}
	set.Roots = slices.DeleteFunc(set.Roots, func(root roots.Root) bool {
		if !root.Guessed {
			return false
		}
		sound, known := verdicts[root.Object]
		if !known {
			sound = l.isSound(r, root.Object)
			verdicts[root.Object] = sound
		}
		return !sound
	})
}

// isSound reports whether everything that an address adds to the live objects could be one of them.
func (l *Live) isSound(r *heap.Reader, guess Address) bool {
	if l.Has(guess) {
		return true
	}
	// A copy, whose problems and frames are dropped.
	tracer := *l.tracer
	tracer.suspended = map[Address][]Address{}
	tracer.Problem, tracer.followFinal = nil, nil
	seen := map[Address]bool{}
	var pending []Address
	reach := func(_ Slot, addr Address) {
		if !l.Has(addr) && !seen[addr] && len(seen) < maxProbed {
			seen[addr] = true
			pending = append(pending, addr)
		}
	}
	for reach(0, guess); len(pending) > 0; pending = pending[1:] {
		h, err := r.Header(pending[0])
		if err != nil || !h.Live || h.Size == 0 || !l.hasRoomFor(r, h, h.Address == guess) {
			return false
		}
		if err := tracer.Each(r, h, reach); err != nil || tracer.Problem != nil {
			return false
		}
	}
	return true
}

// hasRoomFor reports whether an object lies in allocated memory, and apart from the live ones.
// One that is only guessed must also follow on from the live one before it.
func (l *Live) hasRoomFor(r *heap.Reader, h heap.Header, guessed bool) bool {
	end, before := h.Address.Plus(h.Size), l.previous(h.Address)
	from := h.Address
	if guessed {
		from = before
	}
	if l.Next(h.Address, end) != end || !l.tracer.roots.Allocated(r, h, from) {
		return false
	}
	if before == 0 {
		return true
	}
	neighbour, err := r.Header(before)
	return err == nil && before.Plus(neighbour.Size) <= h.Address
}
