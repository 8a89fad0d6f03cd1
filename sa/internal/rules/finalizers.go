package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// A finalizer that runs is behind once this many objects wait. In one look, this many must wait for one that does not.
const (
	hugeBacklog = 10_000
	someBacklog = 100
)

func (q *inquiry) finalizers() {
	for _, crew := range q.last.Crews {
		finalizer := crew.Workers[0]
		if crew.Kind != look.Finalizer || q.worldStopped || !q.getsNothingDone(crew) {
			continue
		}
		backlog := fmt.Sprintf("%s wait for %s", count(crew.Queued, "dead object"), crew.Name)
		root := q.end(finalizer)
		switch stands := q.stalled[crew] && (q.watched() || crew.Queued >= someBacklog); {
		case q.explained[root]:
		case stands && root.Wait != nil && (!q.passes(root) || root != finalizer):
			q.doubt(finalizer)
			f := q.describe(&holdup{roots: []thread{root}, held: q.heldUpBy(root)})
			f.Kind, f.Severity = FinalizerBacklog, criticalIf(q.watched() || q.has(OutOfMemory))
			f.Summary = backlog + ", which " + q.doing(finalizer)
			f.Evidence = append(f.Evidence, q.heapLine())
			f.Next = append(f.Next, "histo TARGET --live")
			q.add(f)
		case stands && !q.passes(root) || crew.Queued >= hugeBacklog && crew.Queued >= crewAt(q.looks[0], crew).Queued:
			if q.window() < Patience/2 {
				q.lookAgain(lookGap)
			}
			q.add(Finding{
				Kind: FinalizerBacklog, Severity: criticalIf(q.has(OutOfMemory)), Threads: crew.Workers,
				Summary: backlog + ", which does not keep up",
				Evidence: slices.Concat([]string{finalizer.Quoted() + " " + q.doing(finalizer) + ":"}, trace(finalizer.Frames),
					[]string{q.heapLine()}),
				Next: []string{stackCommand("--locals", finalizer), "histo TARGET --live"},
			})
		}
		// A short queue behind a brief wait is no stall either.
		q.stalled[crew] = false
	}
}
