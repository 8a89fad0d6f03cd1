package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// fewThreads is the most that a program has of its own, if it is a batch job and not a server.
const fewThreads = 16

// mayBeOrphan reports whether the heap might show that nothing can end a thread's wait.
func (q *inquiry) mayBeOrphan(t thread) bool {
	w := t.Wait
	return t.State == runtime.StateWaiting && w != nil && w.On.Address != 0 && !w.On.Static && len(w.Owners) == 0 &&
		!w.For.IsLock() && w.For != look.End && slices.ContainsFunc(t.Frames, look.IsOwn)
}

func (q *inquiry) isOrphan(t thread) bool {
	return q.mayBeOrphan(t) && (t.Wait.On.Private || q.last.Heap != nil && q.last.Heap.Orphans[t.ID])
}

func (q *inquiry) askOrphans(threads []thread, optional bool) {
	if slices.ContainsFunc(threads, func(t thread) bool { return q.mayBeOrphan(t) && !t.Wait.On.Private }) {
		q.Heap.Optional = optional && (q.Heap.Optional || !q.Heap.Any())
		q.Heap.Orphans = true
	}
}

func endingVerb(t thread) string {
	switch t.Need() {
	case look.Result:
		return "complete"
	case look.Count:
		return "count down"
	case look.Item:
		return "add to"
	case look.Room:
		return "take from"
	case look.Permit:
		return "release"
	case look.Signal:
		return "signal"
	case look.Parties:
		return "arrive at"
	case look.Notify:
		return "notify"
	}
	return "reach"
}

// loneOrphans is for the waits that are not known to hold up any work. A server that seems well is not paused to look for them.
func (q *inquiry) loneOrphans() {
	own := slices.DeleteFunc(slices.Clone(q.last.Threads),
		func(t thread) bool { return !slices.ContainsFunc(t.Frames, look.IsOwn) })
	allStill := len(own) <= fewThreads && !slices.ContainsFunc(own, func(t thread) bool { return !q.unmoved(t) })
	for _, t := range own {
		isFuture := t.Need() == look.Result && look.IsJDKClass(t.Wait.On.Class)
		if !q.explained[t] && !q.idle[t] && (!q.watched() || q.standing[t] && (allStill || isFuture || len(q.behind[t]) > 0)) {
			q.askOrphans([]thread{t}, true)
		}
	}
	for _, threads := range groupBy(own, func(t thread) string {
		if q.explained[t] || q.idle[t] || !q.isOrphan(t) {
			return ""
		}
		return q.reason(t)
	}) {
		f := q.describe(&holdup{roots: threads})
		f.Kind, f.Severity = OrphanedWait, Note
		f.Summary += ", which nothing can " + endingVerb(threads[0])
		// An exception shows that the wait was meant to end.
		if t := threads[0]; !q.idles(t) && (q.swallowed(t) != nil || q.isMeantToEnd(t)) {
			f.Severity = Critical
		}
		q.add(f)
	}
}

// isMeantToEnd tells a wait of main or of a task from the idiom that keeps a thread alive, which needs no future or field.
func (q *inquiry) isMeantToEnd(t thread) bool {
	on := t.Wait.On
	inField := on.Name != "" && !strings.HasPrefix(on.Name, "the variable ")
	return (t.Name == "main" || q.crewOf[t] != nil) && !on.Private && (t.Need() == look.Result || inField) && !inTheEnd(t)
}

// swallowed returns an exception that may have ended what was to end a thread's wait, or nil.
// That is one thrown on another thread, in a class that this one is running.
func (q *inquiry) swallowed(t thread) *look.Throwable {
	if q.last.Heap == nil || t.Wait.On.Address == 0 || t.Wait.On.Private || len(t.Wait.Enders) > 0 || len(t.Frames) == 0 {
		return nil
	}
	outermost := func(f look.Frame) string {
		class, _, _ := strings.Cut(f.Class, "$")
		return class
	}
	classes := map[string]bool{}
	for _, f := range t.Frames {
		classes[outermost(f)] = look.IsOwn(f) || classes[outermost(f)]
	}
	// One whose thread is still in the task that it was thrown in has been handled.
	running := map[string]bool{}
	task := func(frames []look.Frame) string {
		return outermostCalls(slices.DeleteFunc(slices.Clone(frames), func(f look.Frame) bool {
			return !look.IsOwn(f) || !classes[outermost(f)]
		}))
	}
	for _, other := range q.last.Threads {
		running[task(other.Frames)] = true
	}
	for _, e := range slices.Backward(q.last.Heap.Throwables) {
		if !isRoutine(e) && !running[task(e.Frames)] &&
			!look.In(e.Frames[max(0, len(e.Frames)-1):], t.Frames[len(t.Frames)-1].Class, "main") &&
			slices.ContainsFunc(e.Frames, func(f look.Frame) bool { return classes[outermost(f)] }) {
			return e
		}
	}
	return nil
}

// outermostCalls names two, since the first may only be how all of a program's threads start.
func outermostCalls(own []look.Frame) string {
	var name string
	for _, f := range own[max(0, len(own)-2):] {
		name += f.Class + "." + f.Method + " "
	}
	return name
}

// isRoutine knows what the JDK throws and catches itself, while it loads and links classes.
// So do libraries, which probe the platform in their static initialisers.
func isRoutine(e *look.Throwable) bool {
	initialises := slices.ContainsFunc(e.Frames, func(f look.Frame) bool { return f.Method == "<clinit>" })
	if initialises && e.Class != "java.lang.ExceptionInInitializerError" {
		return true
	}
	return slices.ContainsFunc(e.Frames[:look.OwnDepth(e.Frames)], func(f look.Frame) bool {
		return f.Method == "loadClass" || f.Method == "doPrivileged" ||
			look.HasAnyPrefix(f.Class, "java.lang.invoke.", "java.lang.Class",
				"java.util.ServiceLoader", "java.util.ResourceBundle")
	})
}

func thrown(e *look.Throwable) []string {
	for e.Cause != nil {
		e = e.Cause
	}
	text := strings.TrimSuffix(fmt.Sprintf("%s: %s", e.Class, e.Message), ": ")
	return append([]string{"This was thrown in the same code, and may be why: " + text}, trace(e.Frames)...)
}
