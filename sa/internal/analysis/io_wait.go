package analysis

import (
	"fmt"
	"maps"
	"slices"
)

// minFullPool is the smallest pool that is in trouble for being full with nothing queued. A smaller one may be a few listeners.
const minFullPool = 8

// peersOf returns what each worker of a pool waits for, or nil unless they all wait for I/O.
func (s *Subject) peersOf(pool *Pool) map[thread]*peer {
	if pool.Active < len(pool.Workers) || pool.Queued <= 0 && (len(pool.Workers) < pool.Maximum || pool.Maximum < minFullPool) {
		return nil
	}
	peers := map[thread]*peer{}
	for _, t := range pool.Workers {
		if peers[t] = s.peerOf(t); peers[t] == nil {
			return nil
		}
	}
	return peers
}

func (s *Subject) poolsInIO([]Finding) []Finding {
	var findings []Finding
	for _, pool := range s.Pools() {
		peers := s.peersOf(pool)
		if peers == nil || !s.always(func(sample *Sample) bool {
			before, waited := sample.backlogs[pool.Workers[0].ID]
			return waited && before <= pool.Queued
		}) {
			continue
		}
		byPeer := map[string][]thread{}
		for _, t := range pool.Workers {
			byPeer[peers[t].name] = append(byPeer[peers[t].name], t)
		}
		order := slices.Sorted(maps.Keys(byPeer))
		slices.SortStableFunc(order, func(a, b string) int { return len(byPeer[b]) - len(byPeer[a]) })
		f := Finding{
			Kind: IOWait, Severity: Warning, Threads: pool.Workers, Evidence: []string{pool.load()},
			Summary: fmt.Sprintf("every worker of the pool %s waits for %s", pool.Name, order[0]),
			Next:    []string{stackCommand("--locals --thread-locals", byPeer[order[0]][0]), "pools TARGET"},
		}
		if len(order) > 1 {
			f.Summary += " or " + count(len(order)-1, "other peer")
		}
		if s.watched() {
			if growth := pool.Queued - s.History[0].backlogs[pool.Workers[0].ID]; growth > 0 {
				f.Evidence = append(f.Evidence, fmt.Sprintf("The queue grew by %d in %.1f s.", growth, s.window().Seconds()))
			}
		}
		for _, peerName := range order[:min(len(order), maxNamed)] {
			threads := byPeer[peerName]
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s: %s, such as %s", peerName, count(len(threads), "worker"), name(threads[0])), "  "+place(s.frames(threads[0])))
			if detail := peers[threads[0]].detail; detail != "" {
				f.Evidence = append(f.Evidence, "  "+detail)
			}
		}
		findings = append(findings, f)
	}
	return findings
}
