package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// describe leads with the end of the waits.
func (q *inquiry) describe(h *holdup) Finding {
	root := h.roots[0]
	f := Finding{
		Kind: Stall, Threads: h.all(), Chain: q.chain(h.roots, h.held),
		Summary: q.who(h.roots) + within(root) + " " + q.doingOfAll(h.roots),
		Evidence: slices.Concat([]string{root.Quoted() + " is:"},
			trace(slices.Concat(root.Native, root.Frames)), q.hopes(root)),
		Next: []string{stackCommand("--locals", root)},
	}
	f.Severity = criticalIf(!root.Wait.Timed && (q.watched() || q.stillFor(root) >= Patience))
	for _, link := range f.Chain[1:min(len(f.Chain), 1+maxNamed)] {
		f.Evidence = append(f.Evidence, names(link.Threads)+" "+link.Doing, "  "+place(link.Threads[0].Frames))
	}
	for _, crew := range h.crews {
		if !q.last.OfText {
			f.Evidence = append(f.Evidence, q.load(crew))
		}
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
	if len(h.crews) == 0 && q.pilesUp(root) {
		counts := q.pileUp(root)
		f.Evidence = append(f.Evidence, fmt.Sprintf("The workers that wait there grew from %d to %d in %s.",
			counts[0], counts[len(counts)-1], seconds(q.window())))
	}
	if q.isLastHope(root) {
		f.Evidence = append(f.Evidence,
			"Every thread of the program waits, and none has a timeout or listens to anything outside.")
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
	case awaitsResponse(root):
		return []string{"The request has no read timeout. A long poll would look the same."}
	case w.Nested:
		return []string{"An outer call of the same thread would end the wait, so the thread may be waiting for itself."}
	case w.On.Unstarted && w.QueuedIn == nil && !q.anyQueued():
		return []string{"No pool has that task in its queue. It may have been discarded, or left behind by a shutdown."}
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
		return []string{"No thread was found that is about to give one back. " +
			"They may have leaked, or these threads may hold them all."}
	}
	return []string{"No thread was found that is about to end the wait."}
}
