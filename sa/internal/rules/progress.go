package rules

import (
	"slices"
	"strings"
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
	// worldStopped means that the VM holds every thread, so that no other lack of progress tells anything.
	worldStopped bool
}

func newInquiry(looks []*look.Look) *inquiry {
	q := &inquiry{
		looks: looks, last: looks[len(looks)-1], standing: map[thread]bool{}, crewOf: map[thread]*look.Crew{}, idle: map[thread]bool{},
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
			q.idle[t] = true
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

// unmoved reports whether a thread was at one place at every look, and used next to no CPU.
func (q *inquiry) unmoved(t thread) bool {
	quiet := q.run(t).CPU <= max(idleCPU, time.Duration(idleShare*float64(q.window())))
	return quiet && q.always(t, func(then thread) bool { return slices.EqualFunc(then.Frames, t.Frames, runtime.Frame.SamePlace) })
}

// slept reports whether a thread stayed in one wait all the time, as far as can be known.
func (q *inquiry) slept(t thread) bool {
	if !q.watched() {
		task := q.last.Task(t)
		justWoke := task.Asleep > 0 && task.Asleep < lately && task.Asleep < q.horizon/2
		return t.Wait != nil && (!justWoke || task.Rests < manyRests && task.Asleep > lately/10)
	}
	return t.Wait != nil && q.unmoved(t) && !q.run(t).Woke
}

// polls reports whether a thread keeps waking from a timed wait, only to wait at the same place again.
func (q *inquiry) polls(t thread) bool {
	return t.State == runtime.StateTimedWaiting && q.run(t).Woke && q.unmoved(t) || isTimed(t) && q.circles(t)
}

// loops reports whether a thread keeps waking from a timed wait, within the same calls at every look.
// One that waits only for an instant is often caught awake, and uses much CPU.
func (q *inquiry) loops(t thread) bool {
	own := t.Frames[look.OwnDepth(t.Frames):]
	return t.Mark != 0 && !q.always(t, func(then thread) bool { return !isTimed(then) }) && q.run(t).Woke && q.always(t, func(then thread) bool {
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
	return isTimed(t) && q.loops(t) && (need == look.Room || need.IsLock() || need != look.Sleep && look.Borrows(t.Frames))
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

// keptBehind returns an owner that a thread has waited for at every look, or nil.
// Such a thread may wake, since the VM has one of a monitor's waiters check it now and then.
func (q *inquiry) keptBehind(t thread) (kept thread) {
	if t.Wait == nil || len(t.Wait.Owners) == 0 || !q.unmoved(t) {
		return nil
	}
	for _, owner := range t.Wait.Owners {
		isOwner := func(other thread) bool { return other.ID == owner.ID }
		stays := q.always(t, func(then thread) bool { return then.Wait != nil && slices.ContainsFunc(then.Wait.Owners, isOwner) })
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
	for _, l := range q.looks {
		for _, line := range linesOf(l) {
			if q.advances(line) {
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

// advances reports whether any of a line of threads, from any look, has left it other than by a timeout.
func (q *inquiry) advances(line []thread) bool {
	if !q.watched() && slices.ContainsFunc(line, func(t thread) bool { return q.stillFor(t) >= Patience }) {
		return false
	}
	return slices.ContainsFunc(line, func(then thread) bool {
		timedOut := then.Wait.Left > 0 && then.Wait.Left <= q.window()
		now := q.byID[len(q.byID)-1][then.ID]
		return !timedOut && (now == nil || !q.standing[now] && !q.circles(now))
	})
}

// crewAt finds a crew in an earlier look, by a worker.
func crewAt(l *look.Look, crew *look.Crew) *look.Crew {
	for _, then := range l.Crews {
		if then.Kind == crew.Kind && slices.ContainsFunc(then.Workers, func(t thread) bool { return t.ID == crew.Workers[0].ID }) {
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
	overruns := crew.Overruns && !slices.ContainsFunc(crew.Busy, func(t thread) bool { return isTimed(t) || t.Need() == look.Item })
	return len(crew.Busy) == len(crew.Workers) && (crew.Queued > 0 || overruns || crew.Kind == look.EventLoop || full && crew.Maximum >= minFullPool)
}

// getsNothingDone reports whether a crew had work at every look, and finished none that it counts.
func (q *inquiry) getsNothingDone(crew *look.Crew) bool {
	return q.throughout(func(l *look.Look) bool {
		then := crewAt(l, crew)
		return then != nil && hasWork(then) && (crew.Turnover == nil || then.Turnover != nil && *then.Turnover == *crew.Turnover)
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

// stands reports whether a thread is known to get nowhere.
func (q *inquiry) stands(t thread) bool { return q.standing[t] || q.stalled[q.crewOf[t]] }

// endOfLife are in the names of what a thread waits on to keep a server alive.
var endOfLife = []string{"close", "terminat", "shutdown", "stop", "exit", "quit", "keepalive", "forever"}

// idles reports whether a thread waits for work to arrive, or for the program's end.
func (q *inquiry) idles(t thread) bool {
	switch w := t.Wait; t.Need() {
	case look.Accept, look.Events:
		return true
	case look.Input:
		return w.FD == 0
	case look.Item:
		return q.idle[t] || !look.Borrows(t.Frames)
	case look.Count, look.Result, look.Notify, look.Signal, look.Permit, look.Unpark:
		name := strings.ToLower(w.On.Name[strings.Index(w.On.Name, ".")+1:] + " " + look.SimpleName(w.On.Class))
		return q.idle[t] || slices.ContainsFunc(endOfLife, func(word string) bool { return strings.Contains(name, word) })
	}
	return q.idle[t]
}

// ahead lists the threads that one waits for: its owners, or else the one that could end its wait and gets nowhere.
func (q *inquiry) ahead(t thread) []thread {
	if t.Wait != nil && len(t.Wait.Owners) > 0 {
		return t.Wait.Owners
	}
	if next := q.next(t); next != nil {
		return []thread{next}
	}
	return nil
}

// next is the step from a thread towards the end of its wait, or nil if this is the end.
func (q *inquiry) next(t thread) thread {
	w := t.Wait
	switch {
	case w == nil || !q.stands(t):
		return nil
	case len(w.Owners) > 0:
		return q.keptBehind(t)
	case w.QueuedIn != nil && q.stalled[w.QueuedIn]:
		if i := slices.IndexFunc(w.QueuedIn.Workers, func(worker thread) bool { return worker.Wait.QueuedIn != w.QueuedIn }); i >= 0 {
			return w.QueuedIn.Workers[i]
		}
	case !q.idles(t):
		// Who could end a wait is a guess, and a thread that only sleeps between its rounds is a poor one. But a full queue has a consumer.
		leads := func(e thread) bool {
			return !q.idles(e) && (q.stands(e) && !q.passes(e) || w.For == look.Room && (q.stands(e) || q.polls(e)))
		}
		if i := slices.IndexFunc(w.Enders, leads); i >= 0 {
			return w.Enders[i]
		}
	}
	return nil
}

// end follows the waits from a thread as far as they go. In a ring, that is to a thread whose wait has no owner.
func (q *inquiry) end(t thread) thread {
	var trail []thread
	place := map[thread]int{}
	for next := q.next(t); next != nil && !q.explained[t]; t, next = next, q.next(next) {
		if start, closes := place[t]; closes {
			return slices.MinFunc(trail[start:], func(a, b thread) int {
				if owners := len(a.Wait.Owners) - len(b.Wait.Owners); owners != 0 {
					return owners
				}
				return int(a.ID - b.ID)
			})
		}
		place[t], trail = len(trail), append(trail, t)
	}
	return t
}

// heldUpBy lists the other threads that wait for some, at first hand or not, the nearest first.
func (q *inquiry) heldUpBy(threads ...thread) []thread {
	seen, all := map[thread]bool{}, slices.Clone(threads)
	for _, t := range threads {
		seen[t] = true
	}
	for i := 0; i < len(all); i++ {
		for _, waiter := range q.behind[all[i]] {
			if !seen[waiter] {
				seen[waiter], all = true, append(all, waiter)
			}
		}
	}
	return all[len(threads):]
}
