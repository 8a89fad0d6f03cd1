package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// addWithBystanders counts the threads and the crews behind a finding into it, and so explains them.
func (q *inquiry) addWithBystanders(f Finding) {
	behind := q.heldUpBy(f.Threads...)
	if len(behind) > 0 {
		f.Evidence = append(f.Evidence, fmt.Sprintf("It holds up %s: %s.", count(len(behind), "other thread"), names(behind)))
	}
	for _, crew := range q.crewsAmong(slices.Concat(f.Threads, behind)) {
		if line := q.load(crew); !slices.Contains(f.Evidence, line) {
			f.Evidence = append(f.Evidence, line)
		}
	}
	if len(f.Threads) > 0 {
		f.Chain = q.chain(f.Threads, behind)
	}
	q.add(f)
	for _, t := range behind {
		q.explained[t] = true
	}
}

// crewsAmong lists the crews that get nothing done, and that have a worker among some threads.
func (q *inquiry) crewsAmong(threads []thread) (crews []*look.Crew) {
	seen := map[*look.Crew]bool{nil: true}
	for _, t := range threads {
		if crew := q.crewOf[t]; !seen[crew] {
			if seen[crew] = true; q.getsNothingDone(crew) {
				crews = append(crews, crew)
			}
		}
	}
	return crews
}

// groupBy gathers the threads that have a key, in the order that the keys are met. The zero key is none.
func groupBy[K comparable](threads []thread, key func(thread) K) (groups [][]thread) {
	var none K
	index := map[K]int{}
	for _, t := range threads {
		k := key(t)
		if k == none {
			continue
		}
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], t)
	}
	return groups
}

// waitersOf gathers by their object the threads whose waits pass a test.
func waitersOf(threads []thread, keep func(*look.Wait) bool) [][]thread {
	return groupBy(threads, func(t thread) look.Address {
		if t.Wait == nil || !keep(t.Wait) {
			return 0
		}
		return t.Wait.On.Address
	})
}
