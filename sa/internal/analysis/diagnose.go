package analysis

import (
	"fmt"
	"slices"
)

// A Kind is a sort of trouble.
type Kind string

// The kinds of finding.
const (
	Crash             Kind = "crash"
	Deadlock          Kind = "deadlock"
	ClassInitDeadlock Kind = "class-init-deadlock"
	AbandonedLock     Kind = "abandoned-lock"
	PoolStarvation    Kind = "pool-starvation"
	SafepointStall    Kind = "safepoint-stall"
	OutOfMemory       Kind = "out-of-memory"
	GCThrash          Kind = "gc-thrash"
	IOWait            Kind = "io-wait"
	Contention        Kind = "contention"
	Spin              Kind = "spin"
	Stopped           Kind = "stopped"
)

// A Severity says whether trouble may pass by itself.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
)

// A Finding is one thing that is wrong.
type Finding struct {
	Kind     Kind
	Severity Severity
	Summary  string
	Evidence []string
	// Threads have the culprit first.
	Threads []thread
	// Next are commands, with TARGET for the target.
	Next []string
}

// Diagnose returns the critical findings first. Within a severity, what can cause another comes before it.
func (s *Subject) Diagnose() []Finding {
	var findings []Finding
	// Each rule is told what is known, so as not to report a symptom of it.
	for _, rule := range []func(known []Finding) []Finding{
		s.crash, s.deadlocks, s.abandonedLocks, s.stuckInitialisers, s.starvedPools, s.pinnedCarriers, s.safepointStall,
		s.outOfMemory, s.gcThrash, s.poolsInIO, s.contention, s.spins, s.stopped,
	} {
		findings = append(findings, rule(findings)...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return s.rank(a) - s.rank(b) })
	return findings
}

// Rehearse reads the objects that a diagnosis needs, short of a scan of the heap.
func (s *Subject) Rehearse() {
	s.scanner = noScanner{}
	s.Diagnose()
}

// stopped comes last, since people also stop a JVM to keep its trouble as it is.
func (s *Subject) stopped([]Finding) []Finding {
	if !s.Stopped {
		return nil
	}
	return []Finding{{
		Kind: Stopped, Severity: Warning, Summary: "the process has been stopped by a signal, such as SIGSTOP or Ctrl-Z",
		Evidence: []string{fmt.Sprintf("The kernel has it in state T. `kill -CONT %d` lets it run on.", s.target.PID())},
		Next:     []string{"stack TARGET --group"},
	}}
}

func (s *Subject) rank(f Finding) int {
	switch {
	case f.Kind == OutOfMemory && s.Death().ofFullHeap():
		return 0
	case f.Severity == Critical:
		return 1
	}
	return 2
}

// explains reports whether a thread is part of any finding.
func explains(findings []Finding, t thread) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return slices.Contains(f.Threads, t) })
}

func has(findings []Finding, kind Kind) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Kind == kind })
}

func criticalIf(lasting bool) Severity {
	if lasting {
		return Critical
	}
	return Warning
}
