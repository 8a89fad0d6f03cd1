package sa

import (
	"context"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/rules"
)

const (
	// firstGap is the time between the two looks that every running target gets.
	firstGap = 600 * time.Millisecond
	// No doubt keeps a target watched for longer than this, unless a time is given. That is shared among spreadLooks.
	maxWatch    = 2 * rules.Patience
	spreadLooks = 6
	// settleTime lets the threads get back to their waits after a stop.
	settleTime = 10 * time.Millisecond
	// pollInterval is how often a target is asked, without a stop, whether it is collecting.
	pollInterval = 10 * time.Millisecond
	// The most bytes in use at which the heap of a running target is examined for a finding, and at which any is for a note.
	maxLiveScan     = 1 << 30
	maxOptionalScan = 256 << 20
)

// A watcher takes the looks that the rules ask for. All judging is done while the target runs.
type watcher struct {
	*JVM
	ctx     context.Context
	options DiagnoseOptions
	// Partial has the gaps of the last look, which is the one that is reported.
	Partial
	looks     []*look.Look
	variables analysis.Variables
	unwinder  *debugger.Unwinder
}

func (j *JVM) newWatcher(ctx context.Context, options DiagnoseOptions) *watcher {
	return &watcher{JVM: j, ctx: ctx, options: options, variables: analysis.ReadVariables(j.target, j.tables)}
}

func (w *watcher) close() {
	if w.unwinder != nil {
		w.unwinder.Close()
	}
}

func (w *watcher) last() *look.Look { return w.looks[len(w.looks)-1] }

func (w *watcher) window() time.Duration { return w.last().Time.Sub(w.looks[0].Time) }

func (w *watcher) judge() (rules.Verdict, error) {
	kernel := debugger.ReadKernel(w.target)
	kernel.ReadSleeps(w.target)
	moves := w.moving() && !rules.Halted(kernel, w.target.PID())
	err := w.look(kernel, look.Depth{})
	for err == nil {
		verdict := rules.Judge(w.looks)
		had := w.last().Depth
		depth := had.With(verdict.Depth)
		switch gap := w.nextGap(verdict); {
		case moves && verdict.Anew && w.options.For == 0:
			w.looks = w.looks[len(w.looks)-1:]
		case moves && (gap > 0 || depth != had):
			err = w.lookAfter(gap, depth)
		case depth != had:
			w.looks = nil
			err = w.look(kernel, depth)
		case !w.glancing() && w.shouldAnswer(verdict.Heap):
			err = w.answer(verdict.Heap)
		default:
			return verdict, nil
		}
	}
	return rules.Verdict{}, err
}

// judgeCores takes the deepest look at each. A stop wakes every thread, so only the time that one used shows that it has run.
func (w *watcher) judgeCores() (rules.Verdict, error) {
	var before map[debugger.ThreadID]debugger.ThreadStat
	for _, core := range append(slices.Clone(w.before), w.JVM) {
		one := core.newWatcher(w.ctx, w.options)
		err := one.look(debugger.ReadKernel(core.target), look.Depth{Links: true, Native: true, Requests: true})
		if one.close(); err != nil {
			return rules.Verdict{}, err
		}
		stats := core.target.ThreadStats()
		for _, t := range one.last().Threads {
			if then, known := before[t.OS]; known {
				t.Run.CPU = stats[t.OS].CPU - then.CPU
			}
		}
		w.looks, w.Partial, before = append(w.looks, one.last()), one.Partial, stats
	}
	if asked := rules.Judge(w.looks).Heap; w.shouldAnswer(asked) {
		if err := w.answer(asked); err != nil {
			return rules.Verdict{}, err
		}
	}
	return rules.Judge(w.looks), nil
}

// nextGap is the time until the next look, or 0 if there have been enough.
func (w *watcher) nextGap(verdict rules.Verdict) time.Duration {
	switch {
	case w.last().Heap != nil:
		return 0
	case w.options.For > 0 && len(w.looks) < spreadLooks:
		return max(1, (w.options.For-w.window())/time.Duration(spreadLooks-len(w.looks)))
	case len(w.looks) == 1:
		return firstGap
	case w.options.For > 0 || w.window() >= maxWatch && len(w.looks) >= spreadLooks:
		return 0
	}
	return verdict.Again
}

func (w *watcher) lookAfter(gap time.Duration, depth look.Depth) error {
	end := time.Now().Add(gap)
	if err := sleep(w.ctx, settleTime); err != nil {
		return err
	}
	before, answers := debugger.ReadTasks(w.target), w.last().Heap
	var polls, pauses int
	for time.Now().Before(end) {
		if err := sleep(w.ctx, max(pollInterval, gap/200)); err != nil {
			return err
		}
		if h, err := heap.Open(w.running(w.ctx)); err == nil {
			if polls++; h.Collecting {
				pauses++
			}
		}
	}
	kernel := debugger.ReadKernel(w.target)
	if err := w.look(kernel, depth); err != nil {
		return err
	}
	l := w.last()
	l.Count(before, kernel.Tasks)
	l.Since.Polls, l.Since.Pauses, l.Heap = polls, pauses, answers
	return nil
}

// look is given what the kernel said just before, since a stop wakes every thread.
func (w *watcher) look(kernel *debugger.Kernel, depth look.Depth) (err error) {
	if depth.Native && w.unwinder == nil {
		if w.unwinder, err = debugger.NewUnwinder(w.target, w.target.Memory(w.ctx)); err != nil {
			return err
		}
		if w.unwinder.NoSource = true; w.moving() {
			w.unwinder.Prepare()
		}
	}
	var l *look.Look
	w.Partial = Partial{}
	err = w.examineThreads(w.ctx, &w.Partial, func(m *moment) error {
		if threads, err := m.vm.JavaThreads(); len(threads) == 0 && err != nil {
			return err
		}
		subject := w.informed(w.subject(m), kernel)
		if l = subject.Look(depth, w.unwinder); !w.moving() {
			l.Memory = subject.Memory()
		}
		return nil
	})
	if err != nil {
		return err
	}
	if w.moving() {
		l.Memory = w.runningMemory(kernel)
	}
	w.looks = append(w.looks, l)
	w.addNeighbours()
	return nil
}

// addNeighbours goes through all processes, which is not worth it for a thread that only waits for a line on stdin.
func (w *watcher) addNeighbours() {
	l := w.last()
	if l.Kernel != nil && slices.ContainsFunc(slices.Concat(l.Threads, l.VM.Blocked), func(t *look.Thread) bool {
		return t.Wait.NeedsNeighbours(l.Kernel) && (t.Wait.For != look.Input || t.Wait.FD != 0)
	}) {
		l.Kernel.ReadNeighbours(w.target)
	}
}

func (w *watcher) informed(s *analysis.Subject, kernel *debugger.Kernel) *analysis.Subject {
	s.Kernel, s.Variables = kernel, w.variables
	return s
}

// runningMemory spares the target the pause. What it catches changing is left out, as the VM's logs often are.
func (w *watcher) runningMemory(kernel *debugger.Kernel) look.Memory {
	objects, err := model.Of(w.running(w.ctx))
	if w.gap("the heap", err); err != nil {
		return look.Memory{}
	}
	return w.informed(analysis.NewSubject(w.target, nil, nil, objects, nil, func(string, error) {}), kernel).Memory()
}

func (w *watcher) shouldAnswer(asked look.HeapQuestions) bool {
	if answered := w.last().Heap; answered != nil {
		asked = asked.Without(answered.Asked)
	}
	used := w.last().Memory.HeapUsed
	if !asked.Errors && !asked.Retainer && asked.Optional {
		return asked.Orphans && used <= maxOptionalScan
	}
	return asked.Any() && (!w.moving() || used <= maxLiveScan)
}

func (w *watcher) answer(asked look.HeapQuestions) error {
	l := w.last()
	if l.Heap != nil {
		asked = asked.With(l.Heap.Asked)
	}
	err := w.examineHeap(w.ctx, &w.Partial, func(m *moment) error {
		l.Heap = w.informed(w.subject(m), l.Kernel).Answer(asked)
		return nil
	})
	if err != nil {
		return err
	}
	w.Gaps = withoutRepeats(w.Gaps)
	for _, t := range l.Heap.Throwables {
		for ; w.options.NoMessages && t != nil && t.Class != "java.lang.OutOfMemoryError"; t = t.Cause {
			t.Message = ""
		}
	}
	return nil
}

func withoutRepeats(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
