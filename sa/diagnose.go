package sa

import (
	"context"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/internal/heap"
)

// A Finding is one thing that is wrong with a JVM.
type Finding struct {
	// Kind is "deadlock", "crash", "out-of-memory" and so on.
	Kind string `json:"kind"`
	// Severity is "critical" for what will not pass by itself, and otherwise "warning".
	Severity string   `json:"severity"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence"`
	// Threads are those at the heart of it, the culprit first.
	Threads []Ref `json:"threads"`
	// Next are the commands that show more, without "sa", and with TARGET for the target.
	Next []string `json:"next"`
}

// A Diagnosis is the result of Diagnose.
type Diagnosis struct {
	// Findings have the likeliest cause first. A healthy JVM has none.
	Findings []Finding `json:"findings"`
	// Samples counts the looks that were taken at the target. With one, nothing is known of what uses the CPU.
	Samples int `json:"samples"`
	// Death is as in Info.
	Death *Death `json:"death,omitempty"`
	Partial
}

// A running target is watched for this many intervals, and meanwhile polled for whether it is collecting.
const (
	sampleIntervals = 5
	sampleInterval  = 120 * time.Millisecond
	pollInterval    = 5 * time.Millisecond
)

// Diagnose says why the JVM hangs or died. It stops a running target twice, and between those again while any thread is busy.
func (j *JVM) Diagnose(ctx context.Context) (_ *Diagnosis, err error) {
	defer contain(&err)()
	var history []*analysis.Sample
	stopped := j.target.ThreadStats()[debugger.ThreadID(j.target.PID())].State == "T"
	if j.moving() && !stopped {
		if history, err = j.watch(ctx); err != nil {
			return nil, err
		}
	}
	diagnosis, resources := &Diagnosis{Samples: len(history) + 1}, j.target.Resources()
	return whole(diagnosis, j.examineThreads(ctx, &diagnosis.Partial, func(m *moment) error {
		if threads, err := m.vm.JavaThreads(); len(threads) == 0 && err != nil {
			return err
		}
		subject := j.subject(m)
		subject.History, subject.Stopped, subject.Resources = history, stopped, resources
		for _, f := range subject.Diagnose() {
			diagnosis.Findings = append(diagnosis.Findings, Finding{string(f.Kind), string(f.Severity), f.Summary, f.Evidence, refsTo(f.Threads), f.Next})
		}
		diagnosis.Death = deathOf(subject.Death())
		return nil
	}))
}

func (j *JVM) watch(ctx context.Context) ([]*analysis.Sample, error) {
	var history []*analysis.Sample
	var sample *analysis.Sample
	for i := range sampleIntervals {
		if sample == nil || sample.AnyBusy() {
			// What cannot be read now will be a gap of the last look, if it matters.
			if err := j.examineThreads(ctx, &Partial{}, func(m *moment) error { sample = j.subject(m).Sample(); return nil }); err != nil {
				return nil, err
			}
			history = append(history, sample)
		}
		// With thousands of threads, their counts are too dear to read for nothing.
		stats := j.target.ThreadStats
		if i > 0 && !sample.AnyBusy() {
			stats = func() map[debugger.ThreadID]debugger.ThreadStat { return nil }
		}
		before, start := stats(), time.Now()
		for time.Since(start) < sampleInterval {
			if err := sleep(ctx, pollInterval); err != nil {
				return nil, err
			}
			if h, err := heap.Open(j.running(ctx)); err == nil {
				history[0].Polled(h.Collecting)
			}
		}
		sample.Ran(before, stats(), time.Since(start))
	}
	return history, nil
}

func (j *JVM) subject(m *moment) *analysis.Subject {
	return analysis.NewSubject(j.target, m.stop, m.vm, m.model, scanner{j, m}, m.gap)
}
