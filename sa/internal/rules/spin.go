package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

const (
	// maxHelperDepth is how deep a loop may call into the program's own methods.
	maxHelperDepth = 1
	// minSpinCPU must be used without a rest. On a loaded machine, one round of a loop that does rest may
	// outlast several looks.
	minSpinCPU = 400 * time.Millisecond
	// restsPerSafepoint is how often the VM may put a running thread to sleep for one.
	restsPerSafepoint = 4
)

// spins finds the threads that never rested while they were watched, and never left one method.
func (q *inquiry) spins() {
	if !q.watched() || q.worldStopped {
		return
	}
	for _, threads := range groupBy(q.last.Threads, q.spinsIn) {
		first := threads[0]
		cpu := q.run(first).CPU
		// Dumps are far apart, and no more can be had.
		if len(q.looks) < manyLooks && !q.last.OfText {
			q.lookAgain(glanceGap)
			continue
		}
		f := Finding{
			Kind: Spin, Severity: Warning, Threads: threads,
			Summary: fmt.Sprintf("%s %s in %s%s",
				names(threads), agree(threads, "spins"), q.spinsIn(first), q.hotCallee(first)),
			Evidence: append([]string{fmt.Sprintf(
				"%s was in that method at all %d looks over %s, never rested, and got %s of a processor:",
				first.Quoted(), len(q.looks), seconds(q.window()), percent(min(cpu, q.window()), q.window()))},
				trace(first.Frames)...),
			Next: []string{stackCommand("--locals --count 3", threads...), "threads TARGET --sort cpu"},
		}
		if cpu >= minSpinCPU || q.window() >= Patience {
			q.addWithBystanders(f)
			continue
		}
		q.lookAgain(lookGap / 2)
		f.Severity, f.Evidence = Note, append(f.Evidence, "That is too little time to be sure; --for watches longer.")
		q.add(f)
	}
}

func (q *inquiry) neverRested(t thread) bool {
	run, first := q.run(t), q.looks[0]
	runs := func(then thread) bool {
		return then.State == runtime.StateRunnable && then.OS == t.OS && (then.Wait == nil || then.Need().IsOfVM())
	}
	if t.Carrying != nil || run.CPU < idleCPU || !q.always(t, runs) {
		return false
	}
	if !run.Counted {
		return run.CPU > q.window()*2/3
	}
	pauses := max(q.last.VM.Safepoints-first.VM.Safepoints, int64(q.last.Memory.Collections-first.Memory.Collections))
	return run.Rests <= restsPerSafepoint*pauses
}

func (q *inquiry) stacksOf(t thread) (stacks [][]look.Frame) {
	for _, threads := range q.byID {
		stacks = append(stacks, threads[t.ID].Frames)
	}
	return stacks
}

// spinsIn returns the program's innermost method that a restless thread never left, or "".
func (q *inquiry) spinsIn(t thread) string {
	if !q.neverRested(t) {
		return ""
	}
	stacks := q.stacksOf(t)
	shared := sharedCalls(stacks)
	busyAbove := func(stack []look.Frame) bool {
		own := slices.DeleteFunc(slices.Clone(stack[:len(stack)-len(shared)]),
			func(f look.Frame) bool { return !look.IsOwn(f) })
		return len(slices.CompactFunc(own, sameMethod)) > maxHelperDepth
	}
	if !slices.ContainsFunc(shared, look.IsOwn) || slices.ContainsFunc(stacks, busyAbove) {
		return ""
	}
	own := shared[look.OwnDepth(shared)]
	return own.Class + "." + own.Method
}

func sameMethod(a, b look.Frame) bool { return a.Class == b.Class && a.Method == b.Method }

// sharedCalls returns the outermost frames that some stacks of a thread have alike.
func sharedCalls(stacks [][]look.Frame) []look.Frame {
	shared := stacks[0]
	for _, stack := range stacks[1:] {
		depth := 0
		for depth < min(len(shared), len(stack)) && sameMethod(shared[len(shared)-1-depth], stack[len(stack)-1-depth]) {
			depth++
		}
		shared = shared[len(shared)-depth:]
	}
	return shared
}

func isGlue(f look.Frame) bool {
	return strings.HasPrefix(f.Class, "java.lang.invoke.") || strings.Contains(f.Class, "$$Lambda")
}

// hotCallee names the innermost method, above the program's loop, that a thread was in at most looks.
func (q *inquiry) hotCallee(t thread) string {
	stacks := q.stacksOf(t)
	shared := sharedCalls(stacks)
	below := len(shared) - look.OwnDepth(shared)
	hot, deepest := "", 0
	for _, stack := range stacks {
		for i, f := range stack[:len(stack)-below] {
			seen := 0
			for _, other := range stacks {
				if look.In(other[:len(other)-below], f.Class, f.Method) {
					seen++
				}
			}
			if depth := len(stack) - i; 3*seen >= 2*len(stacks) && depth > deepest && !isGlue(f) {
				hot, deepest = ", mostly in "+f.Class+"."+f.Method, depth
				break
			}
		}
	}
	// If the call into the JDK never returned, the loop is in there.
	if own := look.OwnDepth(shared); own > 0 && !isGlue(shared[own-1]) {
		if entry := shared[own-1].Class + "." + shared[own-1].Method; !strings.HasSuffix(hot, " "+entry) {
			hot = ", within " + entry + hot
		}
	}
	return hot
}

// longTasks finds the crews that are at work, and finish nothing while tasks wait. For a pool that is a note, but
// an event loop's tasks must be short.
func (q *inquiry) longTasks() {
	for _, crew := range q.last.Crews {
		running := slices.DeleteFunc(slices.Clone(crew.Workers),
			func(t thread) bool { return q.run(t).CPU < q.window()/10 || q.explained[t] })
		if !q.watched() || q.worldStopped || len(running) == 0 || crew.Queued <= 0 || crew.Turnover == nil ||
			!q.getsNothingDone(crew) {
			continue
		}
		f := Finding{
			Kind: Stall, Severity: Note, Threads: running, Next: []string{stackCommand("--count 3", running...)},
			Summary:  fmt.Sprintf("%s is at work, but has finished no task in %s", crew.Name, seconds(q.window())),
			Evidence: slices.Concat([]string{q.load(crew), running[0].Quoted() + " is:"}, trace(running[0].Frames)),
		}
		if crew.Kind == look.EventLoop {
			f.Severity = Warning
			q.doubt(running...)
		}
		q.add(f)
	}
}
