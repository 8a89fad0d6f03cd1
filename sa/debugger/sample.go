package debugger

import (
	"slices"
	"time"
)

// maxKept bounds how long a thread is stopped. It is some ten thousand frames.
const maxKept = 1 << 20

// A Sample is one thread at one instant: its registers, and the memory that it changes as it runs.
// What was read during that instant stays as it was. Any other memory is read when it is first asked for.
type Sample struct {
	Thread
	// Held is how long the thread was stopped.
	Held time.Duration
	// Waking marks a thread that had been woken, and was still waiting for a processor.
	Waking bool

	kept []keptRange
	rest *pageCache
}

type keptRange struct {
	Range
	// data is shorter than the range if that could not be copied whole.
	data []byte
}

func (s *Sampler) newSample(id ThreadID) *Sample {
	return &Sample{Thread: Thread{ID: id}, rest: newPageCache(s.process.read)}
}

// Keep copies some memory now. What it cannot copy stays unreadable, since it will have changed.
func (s *Sample) Keep(r Range) {
	data := make([]byte, max(0, min(r.Size(), maxKept)))
	if s.rest.read(r.Start, data) != nil {
		data = nil
	}
	s.kept = append(s.kept, keptRange{r, data})
}

// KeepStack also keeps a little below the stack pointer. A frame that is being left has its return address there,
// and a function that calls no other may use it as its own (System V ABI for AMD64, "The Stack Frame").
func (s *Sample) KeepStack(sp, end Address) {
	const belowSP = 256
	s.Keep(Range{sp.Plus(-belowSP), end})
}

// Lose makes unreadable whatever of a range has not been kept.
func (s *Sample) Lose(r Range) { s.kept = append(s.kept, keptRange{Range: r}) }

func (s *Sample) view(addr Address, n int) ([]byte, error) {
	end := addr.Plus(n)
	i := slices.IndexFunc(s.kept, func(k keptRange) bool { return k.Start <= addr && end <= k.End })
	if i < 0 {
		return s.rest.view(addr, n)
	}
	k := s.kept[i]
	if int(end-k.Start) > len(k.data) {
		return nil, Errorf(Unreadable, "%v is beyond what a sample keeps", addr)
	}
	return k.data[addr-k.Start:][:n:n], nil
}

func (s *Sample) bulk(addr Address, scratch []byte) ([]byte, error) {
	return s.rest.bulk(addr, scratch)
}

// showing is a source that can be turned from one sample to the next.
type showing struct{ *Sample }
