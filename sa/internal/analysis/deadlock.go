package analysis

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/runtime"
)

// cycles finds cycles that share no thread. A writer waits for several readers, so this is a search in depth.
func (g *waitGraph) cycles() [][]thread {
	var cycles [][]thread
	var trail []thread
	visited, onTrail, taken := map[thread]bool{}, map[thread]int{}, map[thread]bool{}
	var visit func(t thread)
	visit = func(t thread) {
		if start, closes := onTrail[t]; closes && !slices.ContainsFunc(trail[start:], func(t thread) bool { return taken[t] }) {
			cycles = append(cycles, slices.Clone(trail[start:]))
			for _, member := range trail[start:] {
				taken[member] = true
			}
		}
		if visited[t] || g.of[t] == nil {
			return
		}
		visited[t], onTrail[t], trail = true, len(trail), append(trail, t)
		for _, owner := range g.of[t].owners {
			visit(owner)
		}
		trail = trail[:len(trail)-1]
		delete(onTrail, t)
	}
	for _, w := range g.list {
		visit(w.thread)
	}
	return cycles
}

func (s *Subject) deadlocks([]Finding) []Finding {
	var findings []Finding
	g := s.waits()
	for _, cycle := range g.cycles() {
		timed := slices.ContainsFunc(cycle, isTimed)
		// Threads that back off after a timeout may meet like this all day.
		if timed && !s.always(func(sample *Sample) bool { return sample.owners[cycle[0].ID] != 0 }) {
			continue
		}
		f := Finding{
			Kind: Deadlock, Severity: criticalIf(!timed), Threads: cycle,
			Summary: names(cycle) + " wait for each other", Next: []string{stackCommand("--locals", cycle...)},
		}
		if len(cycle) == 1 {
			f.Summary = name(cycle[0]) + " waits for itself"
		}
		for i, t := range cycle {
			w := g.of[t]
			f.Evidence = append(f.Evidence, name(t)+" "+w.phrase(cycle[(i+1)%len(cycle)]), "  "+place(s.frames(t)))
			if w.need == needsClass && f.Kind == Deadlock {
				f.Kind, f.Summary = ClassInitDeadlock, f.Summary+" while "+w.object.Mirrors+" is being initialised"
			}
			if in(s.frames(t), "java.lang.ApplicationShutdownHooks", "runHooks") {
				f.Summary += ", so the JVM cannot exit: " + name(t) + " is running the shutdown hooks"
			}
		}
		if timed {
			f.Evidence = append(f.Evidence, "One of these waits has a timeout, which will break the cycle.")
		}
		findings = append(findings, s.withBystanders(f))
	}
	return findings
}

func (s *Subject) withBystanders(f Finding) Finding {
	if behind := s.waits().heldUpBy(f.Threads...); len(behind) > 0 {
		f.Evidence = append(f.Evidence, fmt.Sprintf("It holds up %s: %s.", count(len(behind), "other thread"), names(behind)))
	}
	return f
}

// groupWaits gathers the waits that pass a test by their object, in the order of the threads.
func (g *waitGraph) groupWaits(keep func(*wait) bool) (first []*wait, waiters map[Address][]thread) {
	waiters = map[Address][]thread{}
	for _, w := range g.list {
		if !keep(w) {
			continue
		}
		if waiters[w.object.Address] == nil {
			first = append(first, w)
		}
		waiters[w.object.Address] = append(waiters[w.object.Address], w.thread)
	}
	return first, waiters
}

func (s *Subject) abandonedLocks([]Finding) []Finding {
	var findings []Finding
	locks, waiters := s.waits().groupWaits(func(w *wait) bool { return w.abandoned })
	for _, w := range locks {
		threads, owner, what := waiters[w.object.Address], "a thread", describe(w.object)
		if !w.ended.IsNull() {
			owner = `"` + s.text(w.ended.GetFrom("java.lang.Thread", "name")) + `"`
		}
		if w.need == needsWriteLock {
			what = "the read lock of " + what
		}
		findings = append(findings, s.withBystanders(Finding{
			Kind: AbandonedLock, Severity: Critical, Threads: threads,
			Summary: fmt.Sprintf("%s ended without unlocking %s", owner, what),
			Evidence: []string{
				fmt.Sprintf("Waiting for it: %s", names(threads)), "  " + place(s.frames(threads[0])),
				"Look for a lock() with no unlock() in a finally block. An exception may have ended the owner.",
			},
			Next: []string{"exceptions TARGET", stackCommand("--locals", threads...)},
		}))
	}
	return findings
}

// stuckInitialisers is for a static initialiser that waits on a latch or a
// pool. Nothing records who would end that wait, so there is no cycle to find.
func (s *Subject) stuckInitialisers(known []Finding) []Finding {
	var findings []Finding
	g := s.waits()
	classes, waiters := g.groupWaits(func(w *wait) bool { return w.need == needsClass })
	for _, w := range classes {
		owner, threads := w.owners[0], waiters[w.object.Address]
		if g.of[owner] != nil || owner.Status.State() != runtime.StateWaiting || explains(known, owner) || !s.stillBehind(threads[0]) {
			continue
		}
		findings = append(findings, Finding{
			Kind: ClassInitDeadlock, Severity: Critical, Threads: append([]thread{owner}, threads...),
			Summary: fmt.Sprintf("the static initialiser of %s waits for other threads, and %s cannot go on until it ends", w.object.Mirrors, names(threads)),
			Evidence: []string{
				name(owner) + " runs the initialiser, and waits with no timeout", "  " + place(s.frames(owner)),
				name(threads[0]) + " " + w.phrase(owner), "  " + place(s.frames(threads[0])),
			},
			Next: []string{stackCommand("--locals", owner, threads[0])},
		})
	}
	return findings
}
