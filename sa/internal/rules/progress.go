package rules

import (
	"slices"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

const (
	// Patience is for how long work must have stood still before another look is of no more use.
	Patience = 5 * time.Second
	// lookGap is the time between looks while that is in doubt, and glanceGap that between looks at something that moves.
	lookGap   = 1200 * time.Millisecond
	glanceGap = 120 * time.Millisecond
	// manyLooks makes it unlikely that a thread doing varied work is seen at one place every time.
	manyLooks = 6
	// A thread that waits or polls uses less than idleCPU, or idleShare of a processor.
	idleCPU   = 3 * time.Millisecond
	idleShare = 0.02
	// In one look, a thread counts as working if it has been woken this often in its life, and this lately.
	manyRests = 8
	lately    = 500 * time.Millisecond
	// briefSleep is the longest that is taken for part of a task's work.
	briefSleep = time.Minute
)

// unmoved reports whether a thread was at one place at every look, and used next to no CPU.
func (q *inquiry) unmoved(t thread) bool {
	quiet := q.run(t).CPU <= max(idleCPU, time.Duration(idleShare*float64(q.window())))
	return quiet && q.inOnePlace(t)
}

func (q *inquiry) inOnePlace(t thread) bool {
	return q.always(t, func(then thread) bool { return samePlace(then, t) })
}

func samePlace(a, b thread) bool {
	return slices.EqualFunc(a.Frames, b.Frames, runtime.Frame.SamePlace)
}

// slept reports whether a thread stayed in one wait all the time, as far as can be known.
func (q *inquiry) slept(t thread) bool {
	if !q.watched() {
		task := q.last.Task(t)
		justWoke := task.Asleep > 0 && task.Asleep < lately && task.Asleep < q.horizon/2
		return t.Wait != nil && (!justWoke || task.Rests < manyRests && task.Asleep > lately/10)
	}
	return t.Wait != nil && q.unmoved(t) && !q.run(t).Woke && !q.changedObject(t)
}

// changedObject catches a thread that went on to its next wait during a look, when its wakes are not counted.
// Objects keep their addresses while nothing is collected.
func (q *inquiry) changedObject(t thread) bool {
	return q.last.Memory.HeapLimit > 0 && !t.Wait.On.Static &&
		q.throughout(func(l *look.Look) bool {
			return l.Memory.Collections == q.last.Memory.Collections && !l.Memory.Collecting
		}) &&
		!q.always(t, func(then thread) bool {
			return then.Wait == nil || then.Wait.On.Class != t.Wait.On.Class || then.Wait.On.Address == t.Wait.On.Address
		})
}

// polls reports whether a thread keeps waking from a timed wait, only to wait at the same place again.
func (q *inquiry) polls(t thread) bool {
	return isTimed(t) && (t.State == runtime.StateTimedWaiting && q.run(t).Woke && q.unmoved(t) || q.circles(t))
}

// loops reports whether a thread keeps waking from a timed wait, within the same calls at every look.
// One that waits only for an instant is often caught awake, and uses much CPU.
func (q *inquiry) loops(t thread) bool {
	own := t.Frames[look.OwnDepth(t.Frames):]
	neverWaits := q.always(t, func(then thread) bool { return !isTimed(then) })
	return t.Mark != 0 && !neverWaits && q.run(t).Woke && q.always(t, func(then thread) bool {
		return slices.EqualFunc(then.Frames[look.OwnDepth(then.Frames):], own, sameMethod)
	})
}

// circles reports whether a thread loops and changes nothing. Its mark may change now and then, as its code is compiled.
func (q *inquiry) circles(t thread) bool {
	if !q.loops(t) {
		return false
	}
	same := 0
	for i, threads := range q.byID[1:] {
		if threads[t.ID].Mark == q.byID[i][t.ID].Mark {
			same++
		}
	}
	return 2*same >= len(q.looks)-1
}

// mayRetry reports whether a thread loops for something that its work needs.
func (q *inquiry) mayRetry(t thread) bool {
	need := t.Need()
	return isTimed(t) && q.loops(t) &&
		(need == look.Room || need.IsLock() || need != look.Sleep && look.Borrows(t.Frames) || look.Stops(t.Frames))
}

// doubtLoops asks for enough looks to tell whether the threads that loop get anywhere.
func (q *inquiry) doubtLoops() {
	for _, t := range q.last.Threads {
		crew := q.crewOf[t]
		if len(q.looks) < manyLooks && (q.mayRetry(t) || crew != nil && q.loops(t) && q.getsNothingDone(crew)) {
			q.lookAgain(2 * glanceGap)
		}
	}
}

// stillFor is for how long a thread is known not to have moved. The kernel may know of the time before the first look.
func (q *inquiry) stillFor(t thread) time.Duration {
	if first := q.byID[0][t.ID]; first != nil && !q.run(t).Woke {
		return q.window() + q.looks[0].Task(first).Asleep
	}
	return q.window()
}

// keptBehind returns an owner that a thread has waited for at every look, or nil.
// Such a thread may wake, since the VM has one of a monitor's waiters check it now and then.
func (q *inquiry) keptBehind(t thread) (kept thread) {
	if t.Wait == nil || len(t.Wait.Owners) == 0 || !q.unmoved(t) {
		return nil
	}
	for _, owner := range t.Wait.Owners {
		isOwner := func(other thread) bool { return other.ID == owner.ID }
		stays := q.always(t, func(then thread) bool {
			return then.Wait != nil && slices.ContainsFunc(then.Wait.Owners, isOwner)
		})
		if stays && (kept == nil || kept.Wait == nil) {
			kept = owner
		}
	}
	return kept
}

func (q *inquiry) findStanding() {
	for _, t := range q.last.Threads {
		switch w := t.Wait; {
		case w == nil:
		case len(w.Owners) > 0:
			q.standing[t] = q.keptBehind(t) != nil
		case q.mayRetry(t) && q.circles(t):
			q.standing[t] = true
		default:
			q.standing[t] = q.slept(t) || q.isOrphan(t)
		}
	}
	// A thread far back in a line may sleep for long, while those at the front get through.
	moving := map[int64]bool{}
	for i, l := range q.looks {
		for _, line := range linesOf(l) {
			if q.advances(line, i) {
				for _, then := range line {
					moving[then.ID] = true
				}
			}
		}
	}
	for _, t := range q.last.Threads {
		q.standing[t] = q.standing[t] && (!moving[t.ID] || q.isOrphan(t))
	}
}

// linesOf has the threads that wait for one thing of each object that has no owner.
func linesOf(l *look.Look) map[look.Address][]thread {
	lines := map[look.Address][]thread{}
	for _, t := range l.Threads {
		if w := t.Wait; w != nil && w.On.Address != 0 && len(w.Owners) == 0 {
			lines[w.On.Address] = append(lines[w.On.Address], t)
		}
	}
	return lines
}

// advances reports whether any of a line of threads, seen at one look, has left it other than by a timeout.
func (q *inquiry) advances(line []thread, seenAt int) bool {
	if !q.watched() && slices.ContainsFunc(line, func(t thread) bool { return q.stillFor(t) >= Patience }) {
		return false
	}
	return slices.ContainsFunc(line, func(then thread) bool {
		timedOut := then.Wait.Left > 0 && then.Wait.Left <= q.window()
		now := q.byID[len(q.byID)-1][then.ID]
		return !timedOut && (now == nil || !q.standing[now] && !q.circles(now) && !q.staysFrom(seenAt, then))
	})
}

// staysFrom reports whether a thread that joined a line after the first look has slept there since.
func (q *inquiry) staysFrom(seenAt int, then thread) bool {
	return seenAt > 0 && !slices.ContainsFunc(q.byID[seenAt+1:], func(threads map[int64]thread) bool {
		later := threads[then.ID]
		return later == nil || later.Wait == nil || later.Run.Woke || !samePlace(later, then)
	})
}
