package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// maxUnmoved is how many groups of threads are listed.
const maxUnmoved = 8

// midWork gathers the application's threads that sat in the middle of work without moving, the largest group first.
func (q *inquiry) midWork() [][]thread {
	return largestFirst(groupBy(q.last.Threads, func(t thread) string {
		if t.Wait == nil || t.Hidden || q.explained[t] || q.noted[t] || q.idle[t] ||
			!slices.ContainsFunc(t.Frames, look.IsOwn) || !q.unmoved(t) {
			return ""
		}
		inTask := q.crewOf[t] != nil
		if t.Need() == look.Sleep && !inTask {
			if inTask = look.Expects(t.Frames); !inTask {
				return ""
			}
		}
		if q.watched() && !q.standing[t] && (!inTask || !q.polls(t)) || !inTask && q.idles(t) {
			return ""
		}
		return q.reason(t)
	}))
}

// unmovedThreads keeps "nothing found" from passing for "nothing is wrong".
func (q *inquiry) unmovedThreads() {
	groups := q.midWork()
	if len(q.Findings) > 0 || len(groups) == 0 {
		return
	}
	threads := slices.Concat(groups...)
	f := Finding{
		Kind: Unmoved, Severity: Note, Threads: threads, Next: []string{stackCommand("--locals", groups[0][0])},
		Summary: fmt.Sprintf("%s %s in the middle of work, and no work is known to be held up", count(len(threads), "thread"),
			agree(threads, "waits")),
	}
	if q.watched() {
		f.Summary = fmt.Sprintf("%s sat in the middle of work without moving, but no work is known to be held up",
			count(len(threads), "thread"))
	}
	for _, group := range groups[:min(len(groups), maxUnmoved)] {
		line := q.sentence(group)
		if still := q.stillFor(group[0]); still >= Patience {
			line += ", for " + seconds(still)
		}
		f.Evidence = append(f.Evidence, line, "  "+place(group[0].Frames))
	}
	if len(groups) > maxUnmoved {
		f.Evidence = append(f.Evidence, fmt.Sprintf("Others wait at %s.", count(len(groups)-maxUnmoved, "more place")))
	}
	q.add(f)
}

func (q *inquiry) checked() []string {
	l := q.last
	span := "in one look, which cannot show progress or a spinning thread"
	if q.watched() {
		span = fmt.Sprintf("over %d looks in %s", len(q.looks), seconds(q.window()))
	}
	if l.OfText {
		if q.watched() {
			span = q.inDumps()
		}
		return []string{
			fmt.Sprintf("the waits of %s, %s", count(len(l.Threads), "thread"), span),
			"lock cycles, class initialisers and exit, but not queues, memory or limits, which a thread dump does not have",
		}
	}
	checked := []string{
		fmt.Sprintf("the waits of %s, and %s with their workers, %s", count(len(l.Threads), "thread"),
			count(len(l.Crews), "queue"), span),
		"lock cycles, abandoned locks, class initialisers, finalizers, safepoints, JNI critical regions and exit",
	}
	if l.Unlisted > 0 {
		checked = append(checked, fmt.Sprintf("%s only for the locks that they hold or want",
			count(l.Unlisted, "more virtual thread")))
	}
	if l.Memory.HeapLimit > 0 {
		checked = append(checked, fmt.Sprintf("memory errors, collections and the heap, which is %s full",
			percent(l.Memory.HeapUsed, l.Memory.HeapLimit)))
	}
	if l.Heap != nil && l.Heap.Orphans != nil {
		checked = append(checked, "waits on objects that nothing else can reach")
	}
	if l.Kernel != nil && len(l.Kernel.Limits) > 0 {
		checked = append(checked,
			"the limits on descriptors, threads, mappings and the container, and threads stuck in the kernel")
	}
	return checked
}
