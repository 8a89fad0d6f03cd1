package rules

import (
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// isStandstill reports whether every thread of the program waits for another, with no timeout. Go's runtime makes the
// same check, and says that all goroutines are asleep.
func (q *inquiry) isStandstill() bool {
	return q.last.Unlisted == 0 && !slices.ContainsFunc(q.last.Threads, q.mayWake)
}

// mayWake reports whether a thread may run the program's code again, with no help from another.
func (q *inquiry) mayWake(t thread) bool {
	if t.Hidden || len(t.Frames) == 0 || isHousekeeper(t) {
		return false
	}
	if t.Wait == nil || t.Need().IsOfKernel() || t.Need().IsOfVM() {
		return true
	}
	// An idle worker's timeout only ends it, unless it is waiting for a scheduled task to be due.
	if q.idle[t] && !look.In(t.Frames, "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", "take") &&
		!look.In(t.Frames, "java.util.TimerThread", "mainLoop") {
		return t.Need() != look.Item
	}
	return t.Wait.Timed || !q.standing[t] || !q.knowsDuration(t)
}

// isHousekeeper knows the JDK's own threads that serve the collector, while they run nothing of the program's.
func isHousekeeper(t thread) bool {
	return !slices.ContainsFunc(t.Frames, look.IsOwn) && slices.ContainsFunc(t.Frames, func(f look.Frame) bool {
		return look.HasAnyPrefix(f.Class, "java.lang.ref.", "jdk.internal.ref.") || f.Method == "unblockVirtualThreads"
	})
}

// isLastHope reports whether a thread is in the middle of work, in a program that has come to a standstill.
func (q *inquiry) isLastHope(t thread) bool {
	if !q.standstill || q.idles(t) || t.Wait.On.Private || t.Need() == look.End || !slices.ContainsFunc(t.Frames, look.IsOwn) {
		return false
	}
	if inTheEnd(t) {
		return false
	}
	// A latch or a monitor may only be there to keep a thread alive.
	return t.Need() == look.Result || len(t.Wait.Enders) > 0 || len(q.behind[t]) > 0 || look.Expects(t.Frames)
}
