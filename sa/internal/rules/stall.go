package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// A holdup is some threads that get nowhere for one reason, and all that waits for them.
type holdup struct {
	// roots are at the end of the waits, and held are behind them.
	roots, held []thread
	// crews are the stalled ones that have more workers here than in any other holdup.
	crews []*look.Crew
}

func (h *holdup) all() []thread { return slices.Concat(h.roots, h.held) }

// holdups follows every standing wait to its end, and gathers those that end alike. The largest is first.
func (q *inquiry) holdups() []*holdup {
	var holdups []*holdup
	byReason, of := map[string]*holdup{}, map[thread]*holdup{}
	join := func(t, root thread) {
		reason := q.reason(root)
		// Threads that sleep at one place share no cause, and neither do two that each keep a crowd from a lock.
		behind := q.behind[root]
		crowd := len(behind) >= minWaiters && behind[0].Need().IsLock()
		if root.Need() == look.Sleep && len(behind) > 0 || crowd && root.Wait != nil && root.Wait.On.Address == 0 {
			reason = fmt.Sprint(root.ID)
		} else if root.Need() == look.Sleep {
			reason = fmt.Sprintf("%s %p", reason, q.crewOf[root])
		}
		if byReason[reason] == nil {
			byReason[reason] = &holdup{}
			holdups = append(holdups, byReason[reason])
		}
		if h := byReason[reason]; of[t] == nil && t == root {
			of[t], h.roots = h, append(h.roots, t)
		} else if of[t] == nil {
			of[t], h.held = h, append(h.held, t)
		}
	}
	for _, t := range q.last.Threads {
		if !q.stands(t) || q.explained[t] {
			continue
		}
		if root := q.end(t); !q.explained[root] {
			join(root, root)
			join(t, root)
		}
	}
	for _, crew := range q.last.Crews {
		shares := largestFirst(groupBy(crew.Workers, func(t thread) *holdup { return of[t] }))
		unexplained := !slices.ContainsFunc(crew.Workers, func(t thread) bool { return of[t] == nil })
		if q.stalled[crew] && unexplained {
			of[shares[0][0]].crews = append(of[shares[0][0]].crews, crew)
		}
	}
	slices.SortStableFunc(holdups, func(a, b *holdup) int { return len(b.roots) + len(b.held) - len(a.roots) - len(a.held) })
	return holdups
}

// reason is alike for threads that wait for the same thing, or each for a thing of its own at the same place.
func (q *inquiry) reason(t thread) string {
	switch w := t.Wait; {
	case w == nil:
		return fmt.Sprint(t.ID)
	case w.On.Static:
		return fmt.Sprint(w.For, w.On.Address)
	default:
		return fmt.Sprint(w.For, w.On.Name, w.Counterpart(q.last.Kernel), place(t.Frames))
	}
}

// stalls reports each holdup of work that no rule before it has explained.
func (q *inquiry) stalls() {
	if q.worldStopped {
		return
	}
	for _, h := range q.holdups() {
		root := h.roots[0]
		switch {
		case q.explained[root]:
		case q.isContention(h):
			q.addContention(h)
		case root.Wait != nil && (q.stands(root) || q.polls(root)) && q.holdsUpWork(h):
			q.addStall(h)
		}
	}
}

func (q *inquiry) holdsUpWork(h *holdup) bool {
	root := h.roots[0]
	if len(h.crews) > 0 || q.isOrphan(root) && (len(h.held) > 0 || root.Need() == look.Room) {
		return true
	}
	wanting, requests := 0, 0
	for i, t := range h.all() {
		if q.wants(t, h) && !q.takesTurns(t, root) || t != root && q.awaitsWork(t, root, i < len(h.roots)) {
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

// wants reports whether a thread's own wait shows that it has work in hand, and lacks something to go on with it.
func (q *inquiry) wants(t thread, h *holdup) bool {
	w := t.Wait
	switch w.For {
	case look.Class, look.Output, look.Connect, look.Lookup, look.FileLock, look.Open:
		return true
	case look.Input, look.Child:
		return look.Handshakes(t.Frames) || w.AwaitsTheJVM(q.last.Kernel) && slices.ContainsFunc(t.Frames, look.IsOwn)
	case look.Termination:
		return w.On.ShutDown && !slices.ContainsFunc(w.Enders,
			func(e thread) bool { return !q.standing[e] || q.idles(e) || q.passes(e) })
	case look.Sleep, look.Accept, look.Events, look.System, look.End:
		return false
	}
	if w.For.IsLock() || look.Borrows(t.Frames) && !q.idles(t) {
		return true
	}
	// A producer may run ahead of a consumer that is idle, and workers may wait at a barrier for their next round.
	if q.idles(t) || slices.ContainsFunc(w.Enders, q.idles) {
		return false
	}
	if !w.Timed && w.For != look.Item && look.Delivers(t.Frames) {
		return true
	}
	// A lone thread on a semaphore may use it as a doorbell.
	return w.For == look.Room || w.For == look.Parties ||
		w.For == look.Permit && (len(h.roots)+len(h.held) > 1 || q.crewOf[t] != nil)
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
	if t == root || !t.Need().IsLock() || !q.idles(root) {
		return false
	}
	own := t.Frames[min(look.OwnDepth(t.Frames), len(t.Frames)):]
	return len(own) == 0 || look.In(root.Frames, own[0].Class, own[0].Method)
}

// passes reports whether a thread is in one sleep that will end before long, or may.
func (q *inquiry) passes(t thread) bool {
	return t.Need() == look.Sleep && t.Wait.Left < briefSleep && !q.polls(t)
}

func (q *inquiry) addStall(h *holdup) {
	root := h.roots[0]
	f := q.describe(h)
	q.Depth.Links = true
	q.Depth.Native = q.Depth.Native || root.Mode == look.InNative && len(root.Frames) > 0 && look.IsOwn(root.Frames[0])
	busyEnder := slices.ContainsFunc(root.Wait.Enders,
		func(e thread) bool { return e.Wait == nil && (!q.watched() || !q.unmoved(e)) })
	switch {
	case q.isOrphan(root):
		f.Kind, f.Severity = OrphanedWait, Critical
		f.Summary += ", which nothing can " + endingVerb(root)
	case q.passes(root) && root.Wait.Left > Patience, busyEnder && len(h.crews) == 0:
		f.Severity = Note
	case q.passes(root) || !q.knowsDuration(root) && root.Wait.Timed && !look.Borrows(root.Frames):
		// It may wake only to wait again.
		f.Severity = Note
		q.doubt(root)
	default:
		q.doubt(h.roots...)
		q.askOrphans(h.roots, false)
	}
	if f.Severity != Note && f.Kind == Stall {
		f.Summary += q.heldUp(h)
	}
	q.add(f)
}
