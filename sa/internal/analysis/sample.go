package analysis

import (
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// A Sample is what is kept of an earlier look at a running target. Threads go by their Java ids, since objects move.
type Sample struct {
	time        time.Time
	collections int
	safepoint   safepoint
	// owners has the thread that each one waits behind.
	owners  map[int64]int64
	running map[int64]runner
	// backlogs has the length of the queue of each pool whose workers all wait for I/O, by its first worker.
	backlogs map[int64]int
	// stats are from just after the look, and busy has the runners that have wanted a processor ever since.
	stats map[debugger.ThreadID]debugger.ThreadStat
	busy  map[int64]bool
	// polls counts the glances at the target since the look, and pauses those that found it stopped to collect.
	polls, pauses int
}

type runner struct {
	os     debugger.ThreadID
	frames []runtime.Frame
}

// Sample keeps what a later diagnosis compares with.
func (s *Subject) Sample() *Sample {
	sample := &Sample{
		time: s.time, collections: s.model.Heap.Collections, safepoint: s.safepoint(),
		owners: map[int64]int64{}, running: map[int64]runner{}, backlogs: map[int64]int{}, busy: map[int64]bool{},
	}
	for _, t := range s.threads() {
		if os := osThread(t); os != nil && t.Mounted == nil && t.Status.State() == runtime.StateRunnable && len(s.frames(t)) > 0 {
			sample.running[t.ID], sample.busy[t.ID] = runner{os.ID, s.frames(t)}, true
		}
		if owner := s.waits().owner(t); owner != nil {
			sample.owners[t.ID] = owner.ID
		}
	}
	for _, pool := range s.Pools() {
		if s.peersOf(pool) != nil {
			sample.backlogs[pool.Workers[0].ID] = pool.Queued
		}
	}
	return sample
}

func osThread(t thread) *debugger.Thread {
	if t.Carrier != nil {
		return t.Carrier.OS
	}
	return t.OS
}

// Ran takes what the kernel counted over an interval after the sample.
func (s *Sample) Ran(before, after map[debugger.ThreadID]debugger.ThreadStat, interval time.Duration) {
	if s.stats == nil {
		s.stats = before
	}
	for id := range s.busy {
		// On a loaded machine, a thread that never rests may still get little of a processor.
		from, to := before[s.running[id].os], after[s.running[id].os]
		if wanted := to.CPU + to.Queued - from.CPU - from.Queued; to.State != "R" && wanted < interval*2/3 {
			delete(s.busy, id)
		}
	}
}

// Polled takes one glance at the running target.
func (s *Sample) Polled(collecting bool) {
	if s.polls++; collecting {
		s.pauses++
	}
}

// AnyBusy reports whether a thread has not rested since the sample.
func (s *Sample) AnyBusy() bool { return len(s.busy) > 0 }

// always reports whether something held at every earlier look, as it does where there was none.
func (s *Subject) always(held func(*Sample) bool) bool {
	return !slices.ContainsFunc(s.History, func(sample *Sample) bool { return !held(sample) })
}

func (s *Subject) watched() bool { return len(s.History) > 0 }

// window is how long the target was watched. It leaves out this last stop, which a scan of the heap makes long.
func (s *Subject) window() time.Duration { return s.time.Sub(s.History[0].time) }

// cpuUsed is a thread's over the window, and 0 for a virtual thread that is not mounted.
func (s *Subject) cpuUsed(t thread) time.Duration {
	os := osThread(t)
	if os == nil || !s.watched() {
		return 0
	}
	return s.stats()[os.ID].CPU - s.History[0].stats[os.ID].CPU
}
