package rules

import (
	"fmt"
	"slices"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

const (
	// A JVM does little but collect at the first share of its time, or with a heap that is nearly full at the second.
	thrashShare       = 0.9
	thrashShareIfFull = 0.5
	// minCollections is how many it takes to judge by.
	minCollections = 4
)

func (q *inquiry) gcThrash() {
	measure := q.loggedCollecting
	if q.watched() {
		measure = q.watchedCollecting
	} else if q.has(OutOfMemory) {
		// The last collections before any OutOfMemoryError follow each other closely.
		return
	}
	share, measured := measure()
	m := q.last.Memory
	full := m.HeapIs(nearlyFull)
	// One long collection of a heap with room is not a habit.
	if q.worldStopped && len(q.last.VM.Blocked) > 0 || share < thrashShareIfFull ||
		!full && (share < thrashShare || m.Collections-q.looks[0].Memory.Collections < minCollections) {
		return
	}
	f := Finding{
		Kind: GCThrash, Severity: Critical, Summary: "the JVM does little but collect garbage",
		Evidence: []string{measured, q.heapLine()}, Next: []string{"heap TARGET"},
	}
	if m.LastCause != "" {
		f.Evidence = append(f.Evidence, "The cause of the last collection: "+m.LastCause+".")
	}
	if full {
		f.Summary, f.Next = f.Summary+", since its heap is nearly full", heapCommands
	}
	if full && !q.has(OutOfMemory) {
		f.Evidence = append(f.Evidence, q.topRetainer()...)
	}
	q.worldStopped = true
	q.add(f)
}

// watchedCollecting returns the share of the window that went to collecting, and a sentence on it.
func (q *inquiry) watchedCollecting() (float64, string) {
	var total look.Interval
	for _, l := range q.looks[1:] {
		total.Polls += l.Since.Polls
		total.Pauses += l.Since.Pauses
		total.JavaCPU += l.Since.JavaCPU
		total.OwnCPU += l.Since.OwnCPU
		total.OwnWanted += l.Since.OwnWanted
	}
	watched := seconds(q.window())
	if paused := float64(total.Pauses) / float64(max(total.Polls, 1)); paused >= thrashShareIfFull {
		return paused, fmt.Sprintf("It was stopped to collect for %s of the %s that it was watched.",
			percent(total.Pauses, total.Polls), watched)
	}
	// A concurrent collector hardly pauses, and shows in the VM's own threads. So does one cycle in an idle JVM.
	if q.last.Memory.Collections-q.looks[0].Memory.Collections < 2 || total.OwnCPU == 0 || total.OwnWanted < q.window()/2 {
		return 0, ""
	}
	all := total.OwnCPU + total.JavaCPU
	return total.OwnCPU.Seconds() / all.Seconds(),
		fmt.Sprintf("The collector used %s of the process's CPU time in the %s that it was watched.",
			percent(total.OwnCPU, all), watched)
}

// loggedCollecting is watchedCollecting for one moment. It goes by the last collections in the VM's log.
func (q *inquiry) loggedCollecting() (float64, string) {
	m := q.last.Memory
	// A short burst of collections is no trouble, and neither is one that is over.
	const brief, stale = 500 * time.Millisecond, 5 * time.Second
	if len(m.Pauses) < minCollections || !m.HeapIs(nearlyFull) || m.TimeCollecting > 0 && m.TimeCollecting < brief {
		return 0, ""
	}
	first, last := m.Pauses[0], m.Pauses[len(m.Pauses)-1]
	allocates := func(t thread) bool {
		return !t.Hidden && t.State == runtime.StateRunnable && t.Mode != look.InNative &&
			(t.Mode != look.Blocked || t.Wait != nil)
	}
	if !m.Collecting && (m.Uptime-last.End > stale || !slices.ContainsFunc(q.last.Threads, allocates)) {
		return 0, ""
	}
	var paused time.Duration
	for _, pause := range m.Pauses {
		paused += pause.End - pause.Start
	}
	span := last.End - first.Start
	return paused.Seconds() / span.Seconds(), fmt.Sprintf("The last %d collections took %s of %.2f s.", len(m.Pauses),
		percent(paused, span), span.Seconds())
}
