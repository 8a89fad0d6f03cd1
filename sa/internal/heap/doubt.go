package heap

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// A Doubt is why the headers alone may mislead a walk. Memory is not cleared before it is used again, so what is no
// object can have a header that looks right, and a size that spans live neighbours.
type Doubt struct {
	// Allocating counts the threads that may have taken room outside their buffers, and not yet filled it.
	Allocating int
	// Unloaded means that dead objects may point to where their class was, and another is now.
	Unloaded bool
}

// Landmarks are objects that are known to be there, since references lead to them.
type Landmarks interface {
	// Next returns the first in a range, or its end.
	Next(from, end Address) Address
}

// Steer makes the walk visit every landmark, whatever lies between them.
func (p *Parsed) Steer(landmarks Landmarks, doubt Doubt) { p.landmarks, p.doubt = landmarks, doubt }

// KeepsDead reports whether any region may hold dead objects whose class is gone.
func (p *Parsed) KeepsDead() bool {
	return slices.ContainsFunc(p.regions, func(r Region) bool { return r.HasDead })
}

// Skipped is a part of a region that could not be told into objects.
type Skipped struct {
	debugger.Range
	// Err is nil if the memory is there, and is no object.
	Err error

	// overruns marks a landmark whose size reaches into the next.
	overruns bool
	// stretch is the end of the run of dead objects that the part is in, if it could be an unfinished allocation.
	stretch Address
}

func (s Skipped) String() string {
	switch {
	case s.Err != nil:
		return s.Err.Error()
	case s.overruns:
		return fmt.Sprintf("the object at %v runs into the one at %v", s.Start, s.End)
	}
	return fmt.Sprintf("the %d bytes at %v are not objects", s.Size(), s.Start)
}

// excuse leaves out what the allocating threads account for. Each has at most one block, with no landmark in it.
func (d Doubt) excuse(skipped []Skipped) []Skipped {
	stretches := map[Address]bool{}
	for _, s := range skipped {
		if s.stretch != 0 {
			stretches[s.stretch] = true
		}
	}
	if len(stretches) > d.Allocating {
		return skipped
	}
	return slices.DeleteFunc(skipped, func(s Skipped) bool { return s.stretch != 0 })
}
