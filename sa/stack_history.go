package sa

import (
	"hash/maphash"
	"time"
)

// threadKey tells a thread from all others, in several dumps.
type threadKey struct {
	id  int64
	nid int
}

// A history remembers where each thread was in a series of dumps, as a hash of its frames.
type history struct {
	dumps  int
	seed   maphash.Seed
	places map[threadKey]place
}

type place struct {
	hash uint64
	// times counts the dumps in a row that have had it.
	times int
}

func newHistory(dumps int) *history {
	return &history{dumps: dumps, seed: maphash.MakeSeed(), places: map[threadKey]place{}}
}

// unmoved notes a thread's stack, and reports whether it has now been the same in every dump. A nil history has no dumps.
func (h *history) unmoved(t *ThreadStack) bool {
	if h == nil || len(t.Frames) == 0 || t.Gap != "" {
		return false
	}
	var hash maphash.Hash
	hash.SetSeed(h.seed)
	for _, frames := range [][]Frame{t.MountedFrames, t.Frames} {
		for i := range frames {
			maphash.WriteComparable(&hash, siteOf(&frames[i]))
		}
	}
	key := threadKey{t.ID, t.NID}
	now := place{hash.Sum64(), 1}
	if before := h.places[key]; before.hash == now.hash {
		now.times += before.times
	}
	h.places[key] = now
	return now.times == h.dumps
}

// A site is what Frame.SamePlace compares.
type site struct {
	class, method, descriptor string
	bci, line                 int
	pc                        Address
}

func siteOf(f *Frame) site {
	s := site{class: f.Class, method: f.Method, descriptor: f.Descriptor, bci: f.BCI, line: f.Line}
	if f.Function != nil {
		s.pc = f.PC
	}
	return s
}

// follow makes a dump the last of several.
func (d *ThreadDump) follow(earlier []*ThreadDump) {
	if len(earlier) == 0 {
		return
	}
	d.Earlier = earlier
	for _, dump := range earlier {
		d.Gaps = append(d.Gaps, dump.Gaps...)
	}
	firstCPU := map[threadKey]time.Duration{}
	for _, t := range earlier[0].Threads {
		firstCPU[threadKey{t.ID, t.NID}] = t.CPU
	}
	for i := range d.Threads {
		t := &d.Threads[i]
		if before, known := firstCPU[threadKey{t.ID, t.NID}]; known {
			t.CPUSinceFirst = t.CPU - before
		}
	}
}
