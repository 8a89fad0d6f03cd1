package rules

import (
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// crewAt finds a crew in an earlier look, by a worker.
func crewAt(l *look.Look, crew *look.Crew) *look.Crew {
	for _, then := range l.Crews {
		if then.Kind == crew.Kind &&
			slices.ContainsFunc(then.Workers, func(t thread) bool { return t.ID == crew.Workers[0].ID }) {
			return then
		}
	}
	return nil
}

// minFullPool is the smallest pool that is in trouble for being full with no queue. A smaller one may be a few listeners.
const minFullPool = 8

func hasWork(crew *look.Crew) bool {
	full := crew.Refuses || crew.Kind == look.Server && len(crew.Workers) >= crew.Maximum
	// A periodic task that waits for long with a timeout, or for something to take, is a long poll.
	overruns := crew.Overruns && !slices.ContainsFunc(crew.Busy,
		func(t thread) bool { return isTimed(t) || t.Need() == look.Item })
	return len(crew.Busy) == len(crew.Workers) && (crew.Queued > 0 || overruns || crew.Kind == look.EventLoop ||
		full && crew.Maximum >= minFullPool)
}

// getsNothingDone reports whether a crew had work at every look, and finished none that it counts.
func (q *inquiry) getsNothingDone(crew *look.Crew) bool {
	return q.throughout(func(l *look.Look) bool {
		then := crewAt(l, crew)
		return then != nil && hasWork(then) &&
			(crew.Turnover == nil || then.Turnover != nil && *then.Turnover == *crew.Turnover)
	})
}

func (q *inquiry) isStalled(crew *look.Crew) bool {
	// Waking may be progress, unless the crew would have counted that.
	counts := crew.Turnover != nil && crew.Queued > 0
	moves := func(t thread) bool {
		return !q.standing[t] && (!q.polls(t) || !counts && !q.circles(t))
	}
	return !slices.ContainsFunc(crew.Workers, moves) && q.getsNothingDone(crew)
}

// pileUp counts, at each look, the workers of a thread's crew that wait where it does.
func (q *inquiry) pileUp(t thread) (counts []int) {
	crew := q.crewOf[t]
	for _, l := range q.looks {
		n := 0
		for _, then := range l.Crews {
			if then.Name == crew.Name {
				n += len(slices.DeleteFunc(slices.Clone(then.Busy), func(worker thread) bool { return !samePlace(worker, t) }))
			}
		}
		counts = append(counts, n)
	}
	return counts
}

// pilesUp reports whether one task after another comes to wait where a worker does, with no timeout, and none goes on.
// A pool with threads to spare queues nothing, so this is how it shows a stall.
func (q *inquiry) pilesUp(t thread) bool {
	const minPile, minSteps = 3, 2
	if q.crewOf[t] == nil || t.Wait.Timed || t.Need().IsOfKernel() || q.idles(t) {
		return false
	}
	counts := q.pileUp(t)
	steps := len(slices.Compact(slices.Clone(counts))) - 1
	if !slices.IsSorted(counts) || steps == 0 {
		return false
	}
	if steps < minSteps && q.window() < Patience {
		q.lookAgain(lookGap)
	}
	return steps >= minSteps && counts[len(counts)-1] >= minPile
}

// anyQueued reports whether some crew has tasks, and may yet get to them.
func (q *inquiry) anyQueued() bool {
	return slices.ContainsFunc(q.last.Crews, func(crew *look.Crew) bool { return crew.Queued != 0 })
}

// stands reports whether a thread is known to get nowhere.
func (q *inquiry) stands(t thread) bool { return q.standing[t] || q.stalled[q.crewOf[t]] }
