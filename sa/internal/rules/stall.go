package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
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
		return w.On.ShutDown && !slices.ContainsFunc(w.Enders, func(e thread) bool { return !q.standing[e] || q.idles(e) || q.passes(e) })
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
	return w.For == look.Room || w.For == look.Parties || w.For == look.Permit && (len(h.roots)+len(h.held) > 1 || q.crewOf[t] != nil)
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
	busyEnder := slices.ContainsFunc(root.Wait.Enders, func(e thread) bool { return e.Wait == nil && (!q.watched() || !q.unmoved(e)) })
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

// describe leads with the end of the waits.
func (q *inquiry) describe(h *holdup) Finding {
	root := h.roots[0]
	f := Finding{
		Kind: Stall, Threads: h.all(), Chain: q.chain(h.roots, h.held), Summary: q.who(h.roots) + within(root) + " " + q.doingOfAll(h.roots),
		Evidence: slices.Concat([]string{root.Quoted() + " is:"}, trace(slices.Concat(root.Native, root.Frames)), q.hopes(root)),
		Next:     []string{stackCommand("--locals", root)},
	}
	f.Severity = criticalIf(!root.Wait.Timed && (q.watched() || q.stillFor(root) >= Patience))
	for _, link := range f.Chain[1:min(len(f.Chain), 1+maxNamed)] {
		f.Evidence = append(f.Evidence, names(link.Threads)+" "+link.Doing, "  "+place(link.Threads[0].Frames))
	}
	for _, crew := range h.crews {
		f.Evidence = append(f.Evidence, q.load(crew))
		others := slices.DeleteFunc(slices.Clone(crew.Workers), func(t thread) bool { return slices.Contains(f.Threads, t) })
		groups := largestFirst(groupBy(others, q.reason))
		for _, threads := range groups[:min(len(groups), maxNamed)] {
			f.Evidence = append(f.Evidence, "Of its other workers, "+q.sentence(threads), "  "+place(threads[0].Frames))
		}
		f.Threads = append(f.Threads, others...)
		if isPool(crew) && !slices.Contains(f.Next, "pools TARGET") {
			f.Next = append(f.Next, "pools TARGET")
		}
	}
	if swallowed := q.swallowed(root); swallowed != nil {
		f.Evidence, f.Next = append(f.Evidence, thrown(swallowed)...), append(f.Next, "exceptions TARGET")
	}
	f.Evidence = append(f.Evidence, q.duration(h.roots))
	return f
}

// heldUp ends a summary with what is behind the roots.
func (q *inquiry) heldUp(h *holdup) string {
	queued := 0
	for _, crew := range h.crews {
		queued += max(0, crew.Queued)
	}
	var parts []string
	if len(h.held) > 0 {
		parts = append(parts, count(len(h.held), "thread"))
	}
	if queued > 0 {
		parts = append(parts, count(queued, "queued task"))
	}
	if len(parts) == 0 {
		return ""
	}
	return "; that holds up " + join(parts)
}

// hopes says who could end a wait that the chain stops at.
func (q *inquiry) hopes(root thread) []string {
	w := root.Wait
	switch {
	case q.isOrphan(root):
		return []string{"No other thread can reach that object, so only an interrupt would end the wait."}
	case w.QueuedIn != nil:
		return []string{fmt.Sprintf("The %s that would end the wait is in the queue of %s.", w.Task, w.QueuedIn.Name)}
	case len(w.Enders) > 0:
		e := w.Enders[0]
		return []string{fmt.Sprintf("%s seems able to end the wait, and %s", e.Quoted(), q.doing(e)), "  " + place(e.Frames)}
	case w.AwaitsTheJVM(q.last.Kernel):
		return []string{"Each waits for the other. Read a child's output and errors while it runs, and close its input."}
	case w.On.Address == 0 || !q.last.Depth.Links:
		return nil
	case look.Borrows(root.Frames) || w.For == look.Permit:
		return []string{"No thread was found that is about to give one back. They may have leaked, or these threads may hold them all."}
	}
	return []string{"No thread was found that is about to end the wait."}
}

// minWaiters must wait behind one thread. In one moment of a healthy JVM, a few may wait behind one that is running.
const (
	minWaiters          = 2
	minWaitersIfPassing = 16
)

// isContention is for a crowd behind the holder of a lock that is at work, asleep or waiting for a peer, and so may let go.
func (q *inquiry) isContention(h *holdup) bool {
	root := h.roots[0]
	waiters := q.lockWaiters(h)
	switch {
	case len(h.roots) > 1 || len(waiters) < minWaiters:
		return false
	case root.Wait == nil:
		return q.watched() || len(waiters) >= minWaitersIfPassing
	case root.Need() == look.Sleep:
		return q.watched() || root.Wait.Left == 0 || root.Wait.Left > Patience
	}
	return root.Need() == look.Input && root.Wait.Counterpart(q.last.Kernel) != "" && (q.watched() || q.stands(root)) ||
		q.watched() && !q.stands(root) && root.State != runtime.StateBlocked
}

func (q *inquiry) lockWaiters(h *holdup) []thread {
	return slices.DeleteFunc(slices.Clone(h.held), func(t thread) bool {
		return !t.Need().IsLock() && t.Need() != look.Class || q.takesTurns(t, h.roots[0])
	})
}

func (q *inquiry) addContention(h *holdup) {
	root, waiters := h.roots[0], q.lockWaiters(h)
	first := waiters[0]
	q.doubt(first)
	f := Finding{
		Kind: Contention, Severity: Warning, Threads: h.all(), Chain: q.chain(h.roots, h.held),
		Summary: fmt.Sprintf("%s wait behind %s, which %s", count(len(waiters), "thread"), root.Quoted(), q.doing(root)),
		Evidence: slices.Concat(
			[]string{root.Quoted() + " is:"}, trace(root.Frames),
			[]string{first.Quoted() + " " + q.doing(first), "  " + place(first.Frames), "Also waiting: " + names(waiters[1:]) + "."},
		),
		Next: []string{stackCommand("--locals --thread-locals", root)},
	}
	for _, crew := range q.crewsAmong(f.Threads) {
		f.Evidence = append(f.Evidence, q.load(crew))
	}
	f.Evidence = append(f.Evidence, q.duration(waiters))
	q.add(f)
}
