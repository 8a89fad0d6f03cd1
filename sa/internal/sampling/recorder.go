package sampling

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// Options say what a Recorder samples.
type Options struct {
	Interval time.Duration
	// Wall counts the time that threads wait too. Mixed adds C frames, and the VM's own threads.
	Wall, Mixed bool
	// ByThread starts each stack with its thread's name.
	ByThread bool
}

// A Recording is what a Recorder has seen.
type Recording struct {
	Stacks []Stack
	// Threads are those that were there at the end and had run, the busiest first.
	Threads []Thread
	// Samples counts them all, and Broken those whose stack could not be followed to its end.
	Samples, Broken int
	// CPU is the process's, and VMCPU that of the VM's own threads.
	CPU, VMCPU time.Duration
	Cost       Cost
	// Refusal is why some running threads could not be stopped, and Refused counts the rounds in which that was so.
	Refusal error
	Refused int
	Gaps    []string
}

// A Thread is one that ran during a profile.
type Thread struct {
	Name string `json:"name"`
	// NID is the OS thread's id as the JVM knows it.
	NID     int           `json:"nid"`
	CPU     time.Duration `json:"cpuNanos"`
	Samples int           `json:"samples"`
	// Frames are its commonest stack, innermost first.
	Frames []Frame `json:"frames"`
}

// The labels of stacks that have no bottom frame of their own.
const (
	brokenLabel    = "not unwound"
	framelessLabel = "no Java frames"
)

// mappingsLife is how long a library that has just been loaded may go unnoticed.
const mappingsLife = 2 * time.Second

// A Recorder takes a profile, one round at a time. It is for one goroutine at a time.
type Recorder struct {
	Options
	*Tracker
	ctx    context.Context
	target debugger.Target
	tables *types.Database
	// unwinder is nil unless the profile is mixed.
	unwinder *debugger.Unwinder
	mapped   time.Time

	root     node
	result   Recording
	startCPU time.Duration
	lengths  stopLengths
	survey   survey
}

// NewRecorder counts from the time that it returns.
func NewRecorder(ctx context.Context, target debugger.Target, tables *types.Database, options Options) (*Recorder, error) {
	tracker, err := NewTracker(ctx, target, tables)
	if err != nil {
		return nil, err
	}
	r := &Recorder{Options: options, Tracker: tracker, ctx: ctx, target: target, tables: tables, lengths: stopLengths{}}
	if err := r.prepare(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Recorder) prepare() (err error) {
	if err := r.follower.Advance(); err != nil {
		return err
	}
	if r.Mixed {
		if r.unwinder, err = debugger.NewUnwinder(r.target, r.sampler.Memory(r.ctx)); err != nil {
			return err
		}
		r.unwinder.NoSource = true
		r.unwinder.Prepare()
	}
	if r.Wall {
		r.survey.variables = analysis.ReadVariables(r.target, r.tables)
	}
	threads, err := r.poll()
	for _, t := range threads {
		t.open(t.CPU, t.Queued)
	}
	r.startCPU = r.sampler.CPU()
	return err
}

// Close frees the files that it keeps open.
func (r *Recorder) Close() {
	r.Tracker.Close()
	if r.unwinder != nil {
		r.unwinder.Close()
	}
}

// Round samples once. In a profile of waits, that stands for so many intervals.
// It holds the lock on what it has seen, except while it waits for threads to stop.
func (r *Recorder) Round(intervals int, unlocked func(wait func())) error {
	threads, err := r.poll()
	if err != nil {
		return err
	}
	r.result.CPU = max(r.result.CPU, r.sampler.CPU()-r.startCPU)
	due := r.choose(threads)
	var samples []*debugger.Sample
	unlocked(func() { samples, err = r.catch(due) })
	if err != nil {
		r.result.Refusal = err
		r.result.Refused++
	}
	if !r.Wall {
		intervals = 1
	}
	for _, sample := range samples {
		r.lengths.add(&r.result.Cost, sample.Held)
		if t := r.threads[sample.ID]; r.Wall || !sample.Waking {
			t.pay(r.Interval)
			t.last = sighting{}
			r.count(t, r.unwind(t, sample), intervals)
		}
	}
	if r.Wall {
		r.countSleepers(threads, intervals)
	}
	return nil
}

// choose keeps the accounts of all threads, and returns those that are to be stopped.
func (r *Recorder) choose(threads []*thread) (due []*thread) {
	matched := false
	for _, t := range threads {
		ran := t.enter(t.CPU, t.Queued)
		if ran == 0 && !t.Running && !r.Wall {
			continue
		}
		if !matched {
			r.matchThreads()
			matched = r.follower.Advance() == nil
		}
		ofVM := matched && r.isOfVM(t)
		if t.ofVM = ofVM; ofVM {
			r.result.VMCPU += ran
		}
		if t.Running && (r.Mixed || !ofVM) && (r.Wall || t.due()) {
			due = append(due, t)
		}
	}
	return due
}

// isOfVM also learns the thread's name.
func (r *Recorder) isOfVM(t *thread) bool {
	addr := r.java[t.InnerID]
	if addr == 0 {
		return true
	}
	summary, known := r.follower.Summary(addr)
	if known {
		t.name = summary.Name
		return summary.Hidden
	}
	return t.ofVM && t.name != ""
}

// A sighting is a sample that has been unwound.
type sighting struct {
	*node
	broken bool
	// turns is the thread's count when it was seen asleep, and topic what it was found to wait for.
	turns int64
	topic string
}

func (r *Recorder) unwind(t *thread, sample *debugger.Sample) sighting {
	frames, virtual, err := r.framesOf(t, sample)
	at := r.rootFor(t.title(), virtual, t.ofVM)
	switch {
	case err != nil:
		at = at.labelled(brokenLabel)
	case len(frames) == 0:
		at = at.labelled(framelessLabel)
	}
	return sighting{node: at.descend(frames), broken: err != nil}
}

// rootFor gathers the virtual threads under one name, since there may be millions.
func (r *Recorder) rootFor(name string, virtual, ofVM bool) *node {
	switch {
	case r.ByThread && virtual:
		return r.root.labelled("virtual threads")
	case r.ByThread:
		return r.root.labelled(name)
	case ofVM:
		return r.root.labelled(withoutNumber(name))
	}
	return &r.root
}

func (r *Recorder) framesOf(t *thread, sample *debugger.Sample) (frames []runtime.Frame, virtual bool, err error) {
	r.sampler.Show(sample)
	unwinder := r.unwinder
	if sample.CPU() == nil {
		unwinder = nil
	} else if unwinder != nil && time.Since(r.mapped) > mappingsLife {
		if err := unwinder.MoveTo(r.sampler.Memory(r.ctx)); err != nil {
			return nil, false, err
		}
		r.mapped = time.Now()
	}
	addr := r.java[t.InnerID]
	if addr == 0 && unwinder != nil {
		frames, err = runtime.NativeFrames(unwinder, &sample.Thread)
		return frames, false, err
	}
	// A thread that has just left the JVM has no frames, and its memory is another's.
	if addr == 0 || r.follower.ThreadID(addr) != t.InnerID {
		return nil, false, nil
	}
	if err := r.follower.Advance(); err != nil {
		return nil, false, err
	}
	return r.follower.Calls(addr, &sample.Thread, unwinder)
}

func (r *Recorder) count(t *thread, seen sighting, weight int) {
	seen.count += weight
	r.tally(seen, weight)
	if t.stacks == nil {
		t.stacks = map[*node]int{}
	}
	t.stacks[seen.node] += weight
	t.samples += weight
}

func (r *Recorder) tally(seen sighting, weight int) {
	if r.result.Samples += weight; seen.broken {
		r.result.Broken += weight
	}
}

// Recording ends the profile.
func (r *Recorder) Recording() Recording {
	r.root.each((*node).settleWaits)
	result := r.result
	result.Stacks, result.Cost.P99 = r.root.stacks(), r.lengths.p99(result.Cost)
	for _, t := range r.threads {
		if t.ran > 0 {
			result.Threads = append(result.Threads, Thread{t.title(), int(t.InnerID), t.ran, t.samples, t.commonest()})
		}
	}
	slices.SortFunc(result.Threads, func(a, b Thread) int { return cmp.Or(cmp.Compare(b.CPU, a.CPU), a.NID-b.NID) })
	return result
}

func (t *thread) commonest() []Frame {
	if len(t.stacks) == 0 {
		return nil
	}
	byCount := func(a, b *node) int { return t.stacks[a] - t.stacks[b] }
	return slices.MaxFunc(slices.Collect(maps.Keys(t.stacks)), byCount).frames()
}
