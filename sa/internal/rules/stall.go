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
		// Who could complete a future is read only on request, and may show that these threads wait behind another.
		q.Depth.Links = q.Depth.Links || q.awaitsResult(root) || len(h.roots) == 1 && q.awaitsLatch(root)
		switch {
		case q.explained[root]:
		case q.isContention(h):
			q.addContention(h)
		case root.Wait != nil && (q.stands(root) || q.polls(root)) && q.holdsUpWork(h):
			q.addStall(h)
		}
	}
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
	// That a lone thread has work in hand is a guess, unless it waits for a lock or for the kernel.
	if f.Severity == Critical && f.Kind == Stall && len(f.Threads) == 1 && len(h.crews) == 0 && !q.standstill &&
		!root.Need().IsLock() && (!root.Need().IsOfKernel() || root.Need() == look.Input && root.Wait.Peer != "") {
		f.Severity = Warning
	}
	if f.Severity != Note && f.Kind == Stall {
		f.Summary += q.heldUp(h)
	}
	q.add(f)
}
