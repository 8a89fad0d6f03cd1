package analysis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// The search from a queued task to what a worker waits on is this deep and this wide, for this many tasks.
const (
	maxTaskDepth   = 6
	maxTaskObjects = 200
	maxTasks       = 20_000
)

// starvedPools finds the pools whose workers all wait for tasks that only those workers could run.
func (s *Subject) starvedPools([]Finding) []Finding {
	var findings []Finding
	for _, pool := range s.Pools() {
		tasks := s.awaitedTasks(pool)
		if tasks == nil {
			continue
		}
		f := Finding{
			Kind: PoolStarvation, Severity: criticalIf(!slices.ContainsFunc(pool.Workers, isTimed)), Threads: pool.Workers,
			Summary:  fmt.Sprintf("every worker of the pool %s waits for a task that is still in that pool's queue", pool.Name),
			Evidence: []string{pool.load()}, Next: []string{"pools TARGET", stackCommand("--locals", pool.Workers[0])},
		}
		for _, t := range pool.Workers[:min(len(pool.Workers), 2)] {
			if task := tasks[t]; !task.IsNull() {
				f.Evidence = append(f.Evidence, name(t)+" waits for the queued "+task.Identity(), "  "+place(s.frames(t)))
			}
		}
		findings = append(findings, s.withBystanders(f))
	}
	return findings
}

// pinnedCarriers is the starvation of the virtual threads' scheduler: each carrier is
// held by a thread that waits and cannot let go of it, and any that could end the wait are in the queue.
func (s *Subject) pinnedCarriers(known []Finding) []Finding {
	isFree := func(carrier thread) bool {
		t := carrier.Mounted
		return t == nil || t.Status.State() == runtime.StateRunnable || isTimed(t) || explains(known, t) || s.cpuUsed(t) >= idleCPU
	}
	var findings []Finding
	for _, pool := range s.Pools() {
		if pool.Queued <= 0 || len(pool.Workers) < pool.Maximum || slices.ContainsFunc(pool.Workers, isFree) {
			continue
		}
		var pinned []thread
		for _, carrier := range pool.Workers {
			pinned = append(pinned, carrier.Mounted)
		}
		findings = append(findings, Finding{
			Kind: PoolStarvation, Severity: criticalIf(s.watched()), Threads: pinned,
			Summary: "no virtual thread can run: every carrier is pinned by one that waits",
			Evidence: []string{
				fmt.Sprintf("Pinned: %s. Ready to run, with no carrier: %d.", names(pinned), pool.Queued), "  " + place(s.frames(pinned[0])),
				"A virtual thread keeps its carrier in a native call or a static initialiser, and before JDK 24 in a synchronized block.",
			},
			Next: []string{stackCommand("--locals", pinned...), "pools TARGET"},
		})
	}
	return findings
}

func (p *Pool) load() string {
	return fmt.Sprintf("It has %s busy, of at most %d, and %s queued.", count(p.Active, "worker"), p.Maximum, count(p.Queued, "task"))
}

// awaitedTasks returns the queued task that each worker waits for, or nil
// unless every worker waits for one, or behind a worker that does.
func (s *Subject) awaitedTasks(pool *Pool) map[thread]oops.Object {
	if pool.queue.IsNull() || pool.Queued <= 0 || pool.Active < len(pool.Workers) {
		return nil
	}
	waiters := map[Address][]thread{}
	for _, t := range pool.Workers {
		blocker, err := t.ParkBlocker()
		if s.fieldGap(err); t.Status.State() == runtime.StateRunnable {
			return nil
		}
		waiters[blocker] = append(waiters[blocker], t)
	}
	tasks, searched := map[thread]oops.Object{}, 0
	s.each(pool.queue, func(task oops.Object) bool {
		s.reach(pool, task, func(o oops.Object, through []string) {
			for _, t := range waiters[o.Address] {
				// More of what a worker is running would only wait on the same latch.
				if !slices.ContainsFunc(s.frames(t), func(f runtime.Frame) bool { return slices.Contains(through, f.Class) }) {
					tasks[t] = task
				}
			}
		})
		searched++
		return len(tasks) < len(pool.Workers) && searched < maxTasks
	})
	for _, t := range pool.Workers {
		for steps := 0; tasks[t].IsNull(); steps++ {
			if t = s.waits().owner(t); t == nil || steps == len(pool.Workers) {
				return nil
			}
		}
	}
	return tasks
}

// reach visits a task and the objects near it, each with the program's own classes on the way there.
func (s *Subject) reach(pool *Pool, task oops.Object, visit func(o oops.Object, through []string)) {
	type step struct {
		oops.Object
		depth   int
		through []string
	}
	queue, seen := []step{{Object: task}}, map[oops.Object]bool{task: true, pool.Object: true, pool.queue: true}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		visit(at.Object, at.through)
		isConcurrent := strings.HasPrefix(at.Klass.Name, "java.util.concurrent.")
		if at.depth == maxTaskDepth || at.Is("java.lang.Thread") || !isConcurrent && isJDKClass(at.Klass.Name) {
			continue
		}
		if !isConcurrent {
			at.through = append(slices.Clone(at.through), at.Klass.Name)
		}
		for field, value := range at.InstanceFields {
			if field.Type != oops.Reference || len(queue) == maxTaskObjects {
				continue
			}
			if o := s.object(value); !o.IsNull() && !seen[o] {
				seen[o], queue = true, append(queue, step{o, at.depth + 1, at.through})
			}
		}
	}
}
