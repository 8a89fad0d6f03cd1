package debugger

import (
	"cmp"
	"slices"
)

// An extent is a run of memory that has some data and then zeros, as a segment of a core has.
type extent struct {
	Range
	mapping *Mapping
	// offset and stored place the data in a store.
	offset, stored int
}

// within returns the part that lies in a range, which must overlap it.
func (e extent) within(r Range) extent {
	part := Range{max(e.Start, r.Start), min(e.End, r.End)}
	skipped := min(int(part.Start-e.Start), e.stored)
	return extent{part, e.mapping, e.offset + skipped, min(e.stored-skipped, part.Size())}
}

// join takes in the next extent, if that leaves all the zeros after the data.
func (e *extent) join(next extent) bool {
	continues := e.stored == e.Size() && next.offset == e.offset+e.stored
	if e.mapping != next.mapping || e.End != next.Start || next.stored > 0 && !continues {
		return false
	}
	e.End, e.stored = next.End, e.stored+next.stored
	return true
}

// joinExtents returns them in ascending order, and as few as they can be.
func joinExtents(all []extent) []extent {
	all = slices.DeleteFunc(all, func(e extent) bool { return e.Size() == 0 })
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.Start, b.Start) })
	joined := all[:0]
	for _, e := range all {
		if len(joined) == 0 || !joined[len(joined)-1].join(e) {
			joined = append(joined, e)
		}
	}
	return joined
}
