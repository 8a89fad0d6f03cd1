package rules

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// cycles finds cycles of owners that share no thread. A writer waits for several readers, so this is a search in depth.
func cycles(threads []thread) [][]thread {
	var found [][]thread
	var trail []thread
	visited, onTrail, taken := map[thread]bool{}, map[thread]int{}, map[thread]bool{}
	var visit func(t thread)
	visit = func(t thread) {
		if start, closes := onTrail[t]; closes && !slices.ContainsFunc(trail[start:], func(t thread) bool { return taken[t] }) {
			found = append(found, slices.Clone(trail[start:]))
			for _, member := range trail[start:] {
				taken[member] = true
			}
		}
		if visited[t] || t.Owner() == nil {
			return
		}
		visited[t], onTrail[t], trail = true, len(trail), append(trail, t)
		for _, owner := range t.Wait.Owners {
			visit(owner)
		}
		trail = trail[:len(trail)-1]
		delete(onTrail, t)
	}
	for _, t := range threads {
		visit(t)
	}
	return found
}

func isTimed(t thread) bool { return t.Wait != nil && t.Wait.Timed }

func runsHooks(t thread) bool {
	return look.In(t.Frames, "java.lang.ApplicationShutdownHooks", "runHooks")
}

// cannotExit ends the summary of a finding that has the thread that runs the hooks.
func cannotExit(exiting thread) string {
	return ", so the JVM cannot exit: " + exiting.Quoted() + " is running the shutdown hooks"
}

func (q *inquiry) deadlocks() {
	for _, cycle := range cycles(q.last.Threads) {
		timed := slices.ContainsFunc(cycle, isTimed)
		// Threads that back off after a timeout may meet like this all day.
		if timed && !q.always(cycle[0], func(then thread) bool { return then.Owner() != nil }) {
			continue
		}
		f := Finding{
			Kind: Deadlock, Severity: criticalIf(!timed), Threads: cycle,
			Summary: names(cycle) + " wait for each other", Next: []string{stackCommand("--locals", cycle...)},
		}
		if len(cycle) == 1 {
			f.Summary = cycle[0].Quoted() + " waits for itself"
			if cycle[0].Need() == look.Termination {
				f.Summary += ": it waits for its own pool to terminate"
			}
		}
		for i, t := range cycle {
			f.Evidence = append(f.Evidence, t.Quoted()+" "+t.DoingBehind(cycle[(i+1)%len(cycle)], q.last.Kernel),
				"  "+place(t.Frames))
			if t.Need() == look.Class && f.Kind == Deadlock {
				f.Kind, f.Summary = ClassInitDeadlock, f.Summary+" while "+t.Wait.On.Mirrors+" is being initialised"
			}
			if runsHooks(t) {
				f.Summary += cannotExit(t)
			}
		}
		if timed {
			f.Evidence = append(f.Evidence, "One of these waits has a timeout, which will break the cycle.")
		}
		q.addWithBystanders(f)
	}
}

func (q *inquiry) abandonedLocks() {
	for _, threads := range waitersOf(q.last.Threads, func(w *look.Wait) bool { return w.Abandoned }) {
		w, owner := threads[0].Wait, ""
		if w.EndedOwner != "" {
			owner = `"` + w.EndedOwner + `"`
		}
		what := w.On.String()
		if w.For == look.WriteLock {
			what = "the read lock of " + what
		}
		q.addWithBystanders(Finding{
			Kind: AbandonedLock, Severity: Critical, Threads: threads,
			Summary: fmt.Sprintf("%s ended without unlocking %s", cmp.Or(owner, "a thread"), what),
			Evidence: []string{
				"Waiting for it: " + names(threads), "  " + place(threads[0].Frames),
				"Look for a lock() with no unlock() in a finally block. An exception may have ended the owner.",
			},
			Next: []string{"exceptions TARGET", stackCommand("--locals", threads...)},
		})
	}
}

// stuckInitialisers is for a static initialiser that waits on a latch or a
// pool. Nothing records who would end that wait, so there is no cycle to find.
func (q *inquiry) stuckInitialisers() {
	for _, threads := range waitersOf(q.last.Threads, func(w *look.Wait) bool { return w.For == look.Class }) {
		first := threads[0]
		owner := q.keptBehind(first)
		if owner == nil || owner.Owner() != nil || owner.State != runtime.StateWaiting || q.explained[owner] {
			continue
		}
		q.addWithBystanders(Finding{
			Kind: ClassInitDeadlock, Severity: Critical, Threads: append([]thread{owner}, threads...),
			Summary: fmt.Sprintf("the static initialiser of %s waits for other threads, and %s cannot go on until it ends",
				first.Wait.On.Mirrors, names(threads)),
			Evidence: []string{
				owner.Quoted() + " runs the initialiser, and " + q.doing(owner) + ", with no timeout",
				"  " + place(owner.Frames),
				first.Quoted() + " " + q.doing(first), "  " + place(first.Frames),
			},
			Next: []string{stackCommand("--locals", owner, first)},
		})
	}
}
