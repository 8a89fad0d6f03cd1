package analysis

import (
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/sa/debugger"
)

const (
	// A JVM does little but collect at the first share of its time, or with a heap that is nearly full at the second.
	thrashShare       = 0.9
	thrashShareIfFull = 0.5
	nearlyFull        = 0.75
	// minCollections is how many it takes to judge by.
	minCollections = 4
	maxCollectors  = 4
)

// timeCollecting counts from the start of the JVM.
func (s *Subject) timeCollecting() (total time.Duration) {
	for i := range maxCollectors {
		total += s.ticks(fmt.Sprintf("sun.gc.collector.%d.time", i))
	}
	return total
}

func (s *Subject) gcThrash(known []Finding) []Finding {
	measure := s.loggedCollecting
	if s.watched() {
		measure = s.watchedCollecting
	} else if has(known, OutOfMemory) {
		// The last collections before any OutOfMemoryError follow each other closely.
		return nil
	}
	share, measured := measure()
	full := s.heapIs(nearlyFull)
	// One long collection of a heap with room is not a habit.
	if share < thrashShareIfFull || !full && (share < thrashShare || s.model.Heap.Collections-s.History[0].collections < minCollections) {
		return nil
	}
	f := Finding{
		Kind: GCThrash, Severity: Critical, Summary: "the JVM does little but collect garbage",
		Evidence: []string{measured, s.heapLine()}, Next: []string{"heap TARGET"},
	}
	if cause := s.counters()["sun.gc.lastCause"].Text; cause != nil && *cause != "No GC" {
		f.Evidence = append(f.Evidence, "The cause of the last collection: "+*cause+".")
	}
	if full {
		f.Summary, f.Next = f.Summary+", since its heap is nearly full", []string{"retained TARGET", "histo TARGET --live"}
	}
	if full && !has(known, OutOfMemory) {
		f.Evidence = append(f.Evidence, s.topRetainer()...)
	}
	return []Finding{f}
}

// watchedCollecting returns the share of the window that went to collecting, and a sentence on it.
func (s *Subject) watchedCollecting() (float64, string) {
	before, window := s.History[0], s.window()
	collections := s.model.Heap.Collections - before.collections
	if paused := float64(before.pauses) / float64(max(before.polls, 1)); paused >= thrashShareIfFull {
		return paused, fmt.Sprintf("It was stopped to collect for %s of the %.1f s that it was watched.", percent(paused), window.Seconds())
	}
	// A concurrent collector hardly pauses, and shows in the VM's own threads. So does one cycle in an idle JVM.
	if collections < 2 {
		return 0, ""
	}
	isJava := map[debugger.ThreadID]bool{}
	var java, own, wanted time.Duration
	for _, t := range s.threads() {
		if t.OS != nil {
			isJava[t.OS.ID] = true
		}
	}
	for id, stat := range s.stats() {
		earlier := s.History[0].stats[id]
		if isJava[id] {
			java += stat.CPU - earlier.CPU
		} else {
			own, wanted = own+stat.CPU-earlier.CPU, wanted+stat.CPU+stat.Queued-earlier.CPU-earlier.Queued
		}
	}
	if own == 0 || wanted < window/2 {
		return 0, ""
	}
	share := own.Seconds() / (own + java).Seconds()
	return share, fmt.Sprintf("The collector used %s of the process's CPU time in the %.1f s that it was watched.", percent(share), window.Seconds())
}

// loggedCollecting is watchedCollecting for one moment. It goes by the last collections in the VM's log.
func (s *Subject) loggedCollecting() (float64, string) {
	events, _ := s.Events() // then nothing is known
	var first, began, last, paused time.Duration
	collections := 0
	for _, event := range events {
		switch {
		case !strings.HasPrefix(event.Log, "GC Heap"):
		case strings.Contains(strings.ToLower(event.Text), "heap before gc"):
			if began = event.Time; collections == 0 {
				first = began
			}
		case began > 0:
			collections, paused, last, began = collections+1, paused+event.Time-began, event.Time, 0
		}
	}
	// A short burst of collections is no trouble, and neither is one long ago.
	const brief, stale = 500 * time.Millisecond, 5 * time.Second
	if collections < minCollections || !s.heapIs(nearlyFull) || s.hasCounters() && (s.timeCollecting() < brief || s.uptime()-last > stale && !s.model.Heap.Collecting) {
		return 0, ""
	}
	share := paused.Seconds() / (last - first).Seconds()
	return share, fmt.Sprintf("The last %d collections took %s of %.2f s.", collections, percent(share), (last - first).Seconds())
}
