package rules

import (
	"slices"
	"time"

	"example.com/jvmsa/sa/internal/look"
)

// An inquiry is the work of one verdict.
type inquiry struct {
	Verdict
	looks []*look.Look
	last  *look.Look
	// byID has the threads of each look.
	byID []map[int64]thread
	// horizon is the longest that any thread had been asleep at the first look. An earlier stop woke them all.
	horizon time.Duration

	// standing has the threads whose wait has not ended, nor that of any other on the same object.
	standing map[thread]bool
	// crewOf has the crew of each busy worker, and stalled the crews that have work and get none done.
	crewOf  map[thread]*look.Crew
	idle    map[thread]bool
	stalled map[*look.Crew]bool
	// behind has the threads whose waits lead to each one.
	behind map[thread][]thread
	// explained has the threads that are part of a finding, and noted those of a note.
	explained, noted map[thread]bool
	// standstill means that no thread of the program will ever wake by itself, or from outside.
	standstill bool
	// worldStopped means that the VM holds every thread, so that no other lack of progress tells anything.
	worldStopped bool
}

func newInquiry(looks []*look.Look) *inquiry {
	q := &inquiry{
		looks: looks, last: looks[len(looks)-1], standing: map[thread]bool{}, crewOf: map[thread]*look.Crew{},
		idle:    map[thread]bool{},
		stalled: map[*look.Crew]bool{}, behind: map[thread][]thread{}, explained: map[thread]bool{}, noted: map[thread]bool{},
	}
	for _, l := range looks {
		threads := make(map[int64]thread, len(l.Threads))
		for _, t := range l.Threads {
			threads[t.ID] = t
		}
		q.byID = append(q.byID, threads)
	}
	for _, t := range looks[0].Threads {
		if task := looks[0].Task(t); task.State == "S" || task.State == "T" {
			q.horizon = max(q.horizon, task.Asleep)
		}
	}
	q.findStanding()
	for _, crew := range q.last.Crews {
		for _, t := range crew.Workers {
			// A consumer that is not busy may yet be in the middle of something else.
			q.idle[t] = crew.Kind != look.Consumers
		}
		for _, t := range crew.Busy {
			q.crewOf[t], q.idle[t] = crew, false
		}
		q.stalled[crew] = q.isStalled(crew)
	}
	for _, t := range q.last.Threads {
		for _, ahead := range q.ahead(t) {
			q.behind[ahead] = append(q.behind[ahead], t)
		}
	}
	q.standstill = q.isStandstill()
	return q
}

func (q *inquiry) watched() bool { return len(q.looks) > 1 }

func (q *inquiry) window() time.Duration { return q.last.Time.Sub(q.looks[0].Time) }

// throughout reports whether something held at every look.
func (q *inquiry) throughout(held func(*look.Look) bool) bool {
	return !slices.ContainsFunc(q.looks, func(l *look.Look) bool { return !held(l) })
}

// always reports whether a thread was there at every look, and something held of it.
func (q *inquiry) always(t thread, held func(then thread) bool) bool {
	for _, threads := range q.byID {
		if then := threads[t.ID]; then == nil || !held(then) {
			return false
		}
	}
	return true
}

// run is what a thread did from the first look to the last.
func (q *inquiry) run(t thread) look.Run {
	total := look.Run{Counted: q.watched()}
	for _, threads := range q.byID[1:] {
		if then := threads[t.ID]; then != nil {
			total.CPU += then.Run.CPU
			total.Rests += then.Run.Rests
			total.Woke = total.Woke || then.Run.Woke
			total.Counted = total.Counted && then.Run.Counted
		}
	}
	return total
}

// knowsDuration reports whether there is more to go by than one moment of a thread.
func (q *inquiry) knowsDuration(t thread) bool { return q.watched() || q.last.Task(t).Asleep > 0 }

// doubt asks for more looks, until some threads have been still for long enough.
func (q *inquiry) doubt(threads ...thread) {
	for _, t := range threads {
		if missing := Patience - q.stillFor(t); missing > 0 {
			q.lookAgain(min(missing+glanceGap, lookGap))
		}
	}
}

func (q *inquiry) lookAgain(gap time.Duration) {
	if q.Again == 0 || gap < q.Again {
		q.Again = gap
	}
}
