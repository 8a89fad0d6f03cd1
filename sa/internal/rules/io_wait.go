package rules

import (
	"fmt"
	"slices"
)

// poolsInIO finds the stalled pools whose workers all wait for a socket or a child process themselves.
func (q *inquiry) poolsInIO() {
	peerOf := func(t thread) string { return t.Wait.Counterpart(q.last.Kernel) }
	for _, crew := range q.last.Crews {
		if q.worldStopped || !q.stalled[crew] || !isPool(crew) ||
			slices.ContainsFunc(crew.Workers, func(t thread) bool { return peerOf(t) == "" || q.explained[t] }) {
			continue
		}
		q.doubt(crew.Workers...)
		peers := largestFirst(groupBy(crew.Workers, peerOf))
		f := Finding{
			Kind: IOWait, Severity: Warning, Threads: crew.Workers, Evidence: []string{q.load(crew)},
			Summary: fmt.Sprintf("every worker of %s waits for %s", crew.Name, peerOf(peers[0][0])),
			Next:    []string{stackCommand("--locals --thread-locals", peers[0][0]), "pools TARGET"},
		}
		if len(peers) > 1 {
			f.Summary += " or " + count(len(peers)-1, "other peer")
		}
		for _, threads := range peers[:min(len(peers), maxNamed)] {
			t := threads[0]
			f.Evidence = append(f.Evidence,
				fmt.Sprintf("%s: %s, such as %s, which %s", peerOf(t), count(len(threads), "worker"), t.Quoted(), q.doing(t)),
				"  "+place(t.Frames))
		}
		f.Evidence = append(f.Evidence, q.duration(crew.Workers))
		q.addWithBystanders(f)
	}
}
