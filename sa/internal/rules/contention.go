package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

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
		return !t.Need().IsLock() && t.Need() != look.Class || q.takesTurns(t, q.end(t))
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
			[]string{
				first.Quoted() + " " + q.doing(first), "  " + place(first.Frames), "Also waiting: " + names(waiters[1:]) + ".",
			},
		),
		Next: []string{stackCommand("--locals --thread-locals", root)},
	}
	for _, crew := range q.crewsAmong(f.Threads) {
		f.Evidence = append(f.Evidence, q.load(crew))
	}
	f.Evidence = append(f.Evidence, q.duration(waiters))
	q.add(f)
}
