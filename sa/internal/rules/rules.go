// Package rules says what is wrong with a JVM, from one or more looks at it. It reads nothing itself.
//
// Its first question is who has stopped making progress, what they wait for, and who could end that wait.
// The named kinds of finding refine the answer.
package rules

import (
	"slices"
	"time"

	"example.com/jvmsa/sa/internal/look"
)

type thread = *look.Thread

// A Kind is a sort of trouble.
type Kind string

// The kinds of finding.
const (
	Crash             Kind = "crash"
	Deadlock          Kind = "deadlock"
	ClassInitDeadlock Kind = "class-init-deadlock"
	AbandonedLock     Kind = "abandoned-lock"
	PoolStarvation    Kind = "pool-starvation"
	ExitBlocked       Kind = "exit-blocked"
	CriticalRegion    Kind = "critical-region"
	SafepointStall    Kind = "safepoint-stall"
	FinalizerBacklog  Kind = "finalizer-backlog"
	Limit             Kind = "limit"
	OutOfMemory       Kind = "out-of-memory"
	GCThrash          Kind = "gc-thrash"
	HeapFull          Kind = "heap-full"
	OrphanedWait      Kind = "orphaned-wait"
	Spin              Kind = "spin"
	Stall             Kind = "stall"
	IOWait            Kind = "io-wait"
	Contention        Kind = "contention"
	Stopped           Kind = "stopped"
	// Unmoved is only ever a note.
	Unmoved Kind = "unmoved"
)

// causeFirst has each kind before those that it can cause.
var causeFirst = []Kind{
	Crash, Deadlock, ClassInitDeadlock, AbandonedLock, PoolStarvation, ExitBlocked, CriticalRegion, SafepointStall,
	FinalizerBacklog,
	Limit, OutOfMemory, GCThrash, HeapFull, OrphanedWait, Spin, Stall, IOWait, Contention, Stopped, Unmoved,
}

// A Severity says whether trouble may pass by itself.
type Severity string

// The severities. A note may be no trouble at all.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Note     Severity = "note"
)

// A Finding is one thing that is wrong, or for a note one that may be.
type Finding struct {
	Kind     Kind
	Severity Severity
	Summary  string
	Evidence []string
	// Threads have the culprit first.
	Threads []*look.Thread
	// Chain leads from the end of the waits to the threads that are furthest behind.
	Chain []Link
	// Next are commands, with TARGET for the target.
	Next []string
}

// A Link is some threads that wait for one thing.
type Link struct {
	Threads []*look.Thread
	Doing   string
	// Behind is the index of the link that they wait for, or -1.
	Behind int
}

// A Verdict is what some looks support, and what would make it surer.
type Verdict struct {
	// Findings have the critical ones first. Within a severity, what can cause another comes before it.
	Findings, Notes []Finding
	// Checked says what the looks were enough to check.
	Checked []string
	// Again is how soon another look could settle a doubt, or 0 if there is none.
	Again time.Duration
	// Anew means that the JVM has begun to exit since the first look, so that it is better judged from the last one on.
	Anew bool
	// Depth and Heap are what the last look should have, for the findings to name their causes.
	Depth look.Depth
	Heap  look.HeapQuestions
}

// Judge takes looks at one JVM, oldest first. It must have one at least.
func Judge(looks []*look.Look) Verdict {
	q := newInquiry(looks)
	// Each rule knows what those before it have explained, so as not to report a symptom of that.
	for _, rule := range []func(){
		q.crash, q.deadlocks, q.abandonedLocks, q.stuckInitialisers, q.starvedPools, q.pinnedCarriers,
		q.nativeExit, q.criticalRegion, q.safepointStall, q.uninterruptible, q.heldByVM,
		q.limits, q.dumpedHeap, q.outOfMemory, q.gcThrash, q.shutdownHooks, q.lingering, q.finalizers, q.heapFull,
		q.spins, q.doubtLoops, q.poolsInIO, q.stalls, q.convoys, q.longTasks, q.unaccepted, q.stopped, q.loneOrphans,
		q.unmovedThreads,
	} {
		rule()
	}
	q.Notes = slices.DeleteFunc(q.Notes, func(note Finding) bool {
		return len(note.Threads) > 0 && !slices.ContainsFunc(note.Threads, func(t thread) bool { return !q.explained[t] })
	})
	for _, list := range [][]Finding{q.Findings, q.Notes} {
		slices.SortStableFunc(list, func(a, b Finding) int { return q.rank(a) - q.rank(b) })
	}
	for i := range q.Findings {
		q.addRequests(&q.Findings[i])
	}
	q.Checked = q.checked()
	return q.Verdict
}

func (q *inquiry) rank(f Finding) int {
	place := slices.Index(causeFirst, f.Kind)
	switch {
	case f.Kind == OutOfMemory && q.last.Death.OutOfMemory() != "":
		return -1
	case f.Kind == ExitBlocked && f.Severity == Note:
		// Most servers get this one.
		return 2 * len(causeFirst)
	case f.Severity == Critical:
		return place
	}
	return len(causeFirst) + place
}

func (q *inquiry) add(f Finding) {
	list, marks := &q.Findings, q.explained
	if f.Severity == Note {
		list, marks = &q.Notes, q.noted
	}
	*list = append(*list, f)
	for _, t := range f.Threads {
		marks[t] = true
	}
}

func (q *inquiry) has(kinds ...Kind) bool {
	return slices.ContainsFunc(q.Findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

func criticalIf(lasting bool) Severity {
	if lasting {
		return Critical
	}
	return Warning
}
