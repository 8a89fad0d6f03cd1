package rules

import (
	"fmt"
	"maps"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// starvedPools finds the crews whose workers all wait for tasks that only those workers, or those of other such
// crews, could run.
func (q *inquiry) starvedPools() {
	starved := map[*look.Crew]bool{}
	for _, crew := range q.last.Crews {
		waits := !slices.ContainsFunc(crew.Workers, func(t thread) bool { return t.Wait == nil })
		if waits && crew.Queued > 0 && crew.Kind != look.Carriers && q.getsNothingDone(crew) {
			starved[crew] = true
			// One look cannot show that such a crew stands, but its queue may prove it.
			q.Depth.Links = q.Depth.Links || !q.watched()
		}
	}
	for before := -1; before != len(starved); {
		before = len(starved)
		maps.DeleteFunc(starved, func(crew *look.Crew, _ bool) bool {
			return slices.ContainsFunc(crew.Workers, func(t thread) bool { return !starved[q.awaitedTask(t).QueuedIn] })
		})
	}
	for _, crew := range q.last.Crews {
		if starved[crew] && !q.explained[crew.Workers[0]] && slices.Contains(q.awaitedCrews(crew), crew) {
			q.addStarved(crew)
		}
	}
}

// withOwners lists a thread and the owners ahead of it.
func (q *inquiry) withOwners(t thread) []thread {
	line := []thread{t}
	for t.Owner() != nil && len(line) <= len(q.last.Threads) {
		t = t.Owner()
		line = append(line, t)
	}
	return line
}

// awaitedTask returns the wait of the last of the owners ahead of a thread.
func (q *inquiry) awaitedTask(t thread) look.Wait {
	line := q.withOwners(t)
	if t = line[len(line)-1]; t.Wait == nil {
		return look.Wait{}
	}
	return *t.Wait
}

// awaitedCrews lists those that a starved one waits for, at first hand or not.
func (q *inquiry) awaitedCrews(start *look.Crew) (crews []*look.Crew) {
	for i, from := 0, start; ; i, from = i+1, crews[i] {
		for _, t := range from.Workers {
			if next := q.awaitedTask(t).QueuedIn; !slices.Contains(crews, next) {
				crews = append(crews, next)
			}
		}
		if i == len(crews) {
			return crews
		}
	}
}

func (q *inquiry) addStarved(crew *look.Crew) {
	f := Finding{
		Kind: PoolStarvation, Next: []string{"pools TARGET", stackCommand("--locals", crew.Workers[0])},
		Summary: fmt.Sprintf("%s waits for a task that is still in its own queue", crew.Name),
	}
	ring := q.awaitedCrews(crew)
	switch others := slices.DeleteFunc(slices.Clone(ring), func(c *look.Crew) bool { return c == crew }); {
	case len(others) > 0:
		f.Summary = fmt.Sprintf("the workers of %s and %s all wait for tasks that are still in each other's queues",
			crew.Name, others[0].Name)
	case isPool(crew):
		f.Summary = fmt.Sprintf("every worker of %s waits for a task that is still in that pool's queue", crew.Name)
	}
	told := map[thread]bool{}
	for _, member := range ring {
		f.Threads = append(f.Threads, member.Workers...)
		f.Evidence = append(f.Evidence, q.load(member))
		for _, worker := range member.Workers[:min(len(member.Workers), 2)] {
			for _, t := range q.withOwners(worker) {
				if !told[t] {
					told[t], f.Evidence = true, append(f.Evidence, q.stepToTask(t), "  "+place(t.Frames))
				}
			}
		}
	}
	if i := slices.IndexFunc(f.Threads, runsHooks); i >= 0 {
		f.Summary += cannotExit(f.Threads[i])
	}
	f.Severity = criticalIf(!slices.ContainsFunc(f.Threads, isTimed))
	q.addWithBystanders(f)
}

func (q *inquiry) stepToTask(t thread) string {
	if t.Owner() != nil {
		return t.Quoted() + " " + q.doing(t)
	}
	return t.Quoted() + " waits for the queued " + t.Wait.Task
}

// pinnedCarriers is the starvation of the virtual threads' scheduler: each carrier is
// held by a thread that waits and cannot let go of it, and any that could end the wait are in the queue.
func (q *inquiry) pinnedCarriers() {
	for _, crew := range q.last.Crews {
		pinned := crew.Workers
		if crew.Kind != look.Carriers || !q.stalled[crew] || len(pinned) < crew.Maximum ||
			slices.ContainsFunc(pinned, func(t thread) bool { return q.explained[t] || q.passes(t) }) {
			continue
		}
		q.doubt(pinned...)
		q.addWithBystanders(Finding{
			Kind: PoolStarvation, Severity: criticalIf(q.watched() && !slices.ContainsFunc(pinned, isTimed)), Threads: pinned,
			Summary: "no virtual thread can run: every carrier is pinned by one that waits",
			Evidence: []string{
				fmt.Sprintf("Pinned: %s. Ready to run, with no carrier: %d.", names(pinned), crew.Queued),
				pinned[0].Quoted() + " " + q.doing(pinned[0]), "  " + place(pinned[0].Frames),
				"A virtual thread keeps its carrier in a native call or a static initialiser, " +
					"and before JDK 24 in a synchronized block.",
			},
			Next: []string{stackCommand("--locals", pinned...), "pools TARGET"},
		})
	}
}
