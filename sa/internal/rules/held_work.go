package rules

import (
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// holdsUpWork tells a stall from threads that wait because there is nothing to do.
func (q *inquiry) holdsUpWork(h *holdup) bool {
	root := h.roots[0]
	if len(h.crews) > 0 || q.isOrphan(root) && (len(h.held) > 0 || root.Need() == look.Room) {
		return true
	}
	if q.awaitsInVain(h) || q.isLastHope(root) || q.pilesUp(root) {
		return true
	}
	wanting, requests := 0, 0
	for i, t := range h.all() {
		if q.wants(t, h) && !q.takesTurns(t, q.end(t)) || t != root && q.awaitsWork(t, root, i < len(h.roots)) {
			wanting++
		}
		if crew := q.crewOf[t]; crew != nil && crew.Kind == look.Server {
			requests++
		}
	}
	// A request may be a long poll, but that has a timeout.
	if requests > 1 && q.knowsDuration(root) && !q.idles(root) && (!root.Wait.Timed || root.Need() == look.Input) {
		return true
	}
	// A working JVM often has a thread that waits for a moment, so one look must have a clock or a crowd.
	return wanting > 0 && (q.knowsDuration(root) || wanting > 1)
}

// awaitsResult reports whether a thread waits for the result of some work, however long that takes.
func (q *inquiry) awaitsResult(t thread) bool {
	return t.Need() == look.Result && !t.Wait.Timed && !t.Wait.On.Private && !q.idles(t) &&
		slices.ContainsFunc(t.Frames, look.IsOwn)
}

// awaitsLatch reports whether a thread waits for one from within some work, and not only to stay alive.
func (q *inquiry) awaitsLatch(t thread) bool {
	return t.Need() == look.Count && !t.Wait.Timed && !t.Wait.On.Private && !q.idles(t) && !inTheEnd(t) &&
		look.CallDepth(t.Frames) > 1
}

// awaitsInVain reports whether a result is awaited that nothing is seen to work on. A long poll would have a timeout.
func (q *inquiry) awaitsInVain(h *holdup) bool {
	root := h.roots[0]
	if !q.awaitsResult(root) || !q.knowsDuration(root) {
		return false
	}
	if root.Wait.On.Unstarted {
		runsTask := func(t thread) bool {
			return !q.stands(t) && look.In(t.Frames, "java.util.concurrent.FutureTask", "run")
		}
		return !q.anyQueued() && !slices.ContainsFunc(q.last.Threads, runsTask)
	}
	atWork := func(crew *look.Crew) bool { return crew.Queued != 0 && !q.stalled[crew] }
	if slices.ContainsFunc(q.last.Crews, atWork) || slices.ContainsFunc(root.Wait.Enders, q.moves) || look.Watches(root) ||
		inTheEnd(root) {
		return false
	}
	// A lone thread may be main, which waits for the whole program's work.
	return len(h.roots) > 1 || look.CallDepth(root.Frames) > 1 && !slices.ContainsFunc(q.last.Threads, q.computes)
}

func (q *inquiry) moves(t thread) bool { return !q.stands(t) }

// computes reports whether a thread runs the program's code for much of the time.
func (q *inquiry) computes(t thread) bool {
	return slices.ContainsFunc(t.Frames, look.IsOwn) && (!q.watched() && t.Wait == nil || q.run(t).CPU > q.window()/10)
}

// wants reports whether a thread's own wait shows that it has work in hand, and lacks something to go on with it.
func (q *inquiry) wants(t thread, h *holdup) bool {
	w := t.Wait
	if q.knowsDuration(t) && (look.Queries(t.Frames) || awaitsResponse(t)) {
		return true
	}
	switch w.For {
	case look.Class, look.Output, look.Connect, look.Lookup, look.FileLock, look.Open:
		return true
	case look.Input, look.Child:
		return look.Handshakes(t.Frames) || w.AwaitsTheJVM(q.last.Kernel) && slices.ContainsFunc(t.Frames, look.IsOwn)
	case look.Termination:
		return w.On.ShutDown && !slices.ContainsFunc(w.Enders,
			func(e thread) bool { return !q.standing[e] || q.idles(e) || q.passes(e) })
	case look.End, look.Sleep:
		return q.stops(t)
	case look.Accept, look.Events, look.System:
		return false
	}
	if w.For.IsLock() || w.Nested || q.stops(t) || look.Borrows(t.Frames) && !q.idles(t) {
		return true
	}
	if !w.Timed && !q.idles(t) && (look.AwaitsAnswer(t.Frames) || w.OneOff && !inTheEnd(t) && !look.Watches(t)) {
		return true
	}
	// A producer may run ahead of a consumer that is idle, and workers may wait at a barrier for their next round.
	if q.idles(t) || slices.ContainsFunc(w.Enders, q.idles) {
		return false
	}
	if !w.Timed && w.For != look.Item && look.Delivers(t.Frames) {
		return true
	}
	if !w.Timed && !w.On.Private && (w.For == look.Count || w.For == look.Result) && look.Asks(t.Frames) {
		return true
	}
	// A lone thread on a semaphore may use it as a doorbell.
	return w.For == look.Room || w.For == look.Parties ||
		w.For == look.Permit && (len(h.roots)+len(h.held) > 1 || q.crewOf[t] != nil || w.Throttles)
}

// stops reports whether a thread waits for something to close, for longer than one grace period.
func (q *inquiry) stops(t thread) bool {
	if !look.Stops(t.Frames) || q.idles(t) {
		return false
	}
	if t.Wait.Timed && q.watched() {
		q.doubt(t)
	}
	return !t.Wait.Timed || q.polls(t)
}

// awaitsResponse reports whether a thread has made an HTTP request with no timeout, and nothing shows it to be a long poll.
// A body may be a stream of events, which only main is unlikely to read.
func awaitsResponse(t thread) bool {
	reads := t.Need() == look.Input && look.ReadsResponse(t.Frames) ||
		t.Name == "main" && look.In(t.Frames, "jdk.internal.net.http.ResponseSubscribers$HttpResponseInputStream", "read")
	return reads && !t.Wait.Timed && !t.Wait.Routine && !look.Watches(t)
}

// awaitsWork reports whether a thread waits for another to finish work that is at a standstill, and not for a server to end.
func (q *inquiry) awaitsWork(t, root thread, alongside bool) bool {
	if q.idles(root) || root.Need() == look.Sleep {
		return false
	}
	// Threads that each wait for a future of their own may be long polls, but those that share one wait behind its first.
	if alongside {
		return t.Need() == look.Result && t.Wait.On.Address == root.Wait.On.Address && !t.Wait.Timed
	}
	return t.Need() == look.Result || root.Need() == look.Result && !root.Wait.Timed
}

// takesTurns knows the idle threads that queue up to be the one that accepts, selects or takes.
func (q *inquiry) takesTurns(t, root thread) bool {
	if t == root || !t.Need().IsLock() || !q.idles(root) || root.Wait != nil && root.Wait.TakesOne {
		return false
	}
	own := t.Frames[min(look.OwnDepth(t.Frames), len(t.Frames)):]
	return len(own) == 0 || look.In(root.Frames, own[0].Class, own[0].Method)
}
