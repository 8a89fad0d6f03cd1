package sa

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/internal/sampling"
)

// ProfileOptions are all optional.
type ProfileOptions struct {
	// For is how long to sample. The default is 30 s.
	For time.Duration
	// Rate is the samples a second of each thread that runs, from 1 to 1000. The default is 100.
	Rate int
	// Wall counts the time that threads wait too. Mixed adds C frames, and the VM's own threads.
	Wall, Mixed bool
	// ByThread starts each stack with its thread's name.
	ByThread bool
}

// The parts of a profile.
type (
	ProfileFrame  = sampling.Frame
	ProfileStack  = sampling.Stack
	ProfileThread = sampling.Thread
	ProfileCost   = sampling.Cost
)

// The kinds of a ProfileFrame.
const (
	JavaFrame  = sampling.Java
	CFrame     = sampling.C
	LabelFrame = sampling.Label
)

// A Profile is the result of the method of that name.
type Profile struct {
	Wall     bool          `json:"wall"`
	Mixed    bool          `json:"mixed"`
	Start    time.Time     `json:"start"`
	Duration time.Duration `json:"durationNanos"`
	// Interval is the time that one sample stands for.
	Interval time.Duration `json:"intervalNanos"`
	// Ended is "time", "interrupted" or "exit".
	Ended ProfileEnd `json:"ended"`
	// Samples counts them all, and Broken those whose stack could not be followed to its end. Those start with "[not unwound]".
	Samples int `json:"samples"`
	Broken  int `json:"broken"`
	// CPU is the time that the process ran. VMCPU is the part of that of the VM's own threads,
	// which only a mixed profile samples.
	CPU   time.Duration `json:"cpuNanos"`
	VMCPU time.Duration `json:"vmCpuNanos"`
	// Methods have the hottest first, and Stacks the commonest.
	Methods []HotMethod    `json:"methods"`
	Stacks  []ProfileStack `json:"stacks"`
	// Threads are those that ran and were still there at the end, the busiest first.
	Threads []ProfileThread `json:"threads"`
	Cost    ProfileCost     `json:"cost"`
	Partial
}

// A ProfileEnd says why sampling ended.
type ProfileEnd string

// The ends of a profile.
const (
	EndedByTime      ProfileEnd = "time"
	EndedByInterrupt ProfileEnd = "interrupted"
	EndedByExit      ProfileEnd = "exit"
)

// A HotMethod is a method, a C function, or a label such as what is waited for.
type HotMethod struct {
	Name string `json:"name"`
	// Self counts the samples that were in it, and Total those that were in it or in anything that it called.
	Self  int `json:"self"`
	Total int `json:"total"`
}

const (
	defaultProfileTime   = 30 * time.Second
	defaultRate, maxRate = 100, 1000
	// stragglerWait is how long the end of a profile waits for a thread that was asked to stop and has not.
	stragglerWait = time.Second
)

// Profile samples a running JVM. It stops only a thread that is running, and only to copy its stack.
// If ctx is cancelled or the JVM exits, it returns what it has.
func (j *JVM) Profile(ctx context.Context, options ProfileOptions) (_ *Profile, err error) {
	defer contain(&err)()
	switch options.Rate = cmp.Or(options.Rate, defaultRate); {
	case j.file != nil:
		return nil, debugger.Errorf(debugger.Unsupported, "this target is %s, which does not run; a process does",
			j.fileKind.noun)
	case !j.moving():
		return nil, errNotRunning
	case options.Rate < 1 || options.Rate > maxRate:
		return nil, debugger.Errorf(debugger.Usage, "the rate must be from 1 to %d samples a second", maxRate)
	case options.For < 0:
		return nil, debugger.Errorf(debugger.Usage, "a profile cannot last for a negative time")
	}
	// An interrupt must not break the sample that is being read.
	recorder, err := sampling.NewRecorder(context.WithoutCancel(ctx), j.target, j.tables, sampling.Options{
		Interval: time.Second / time.Duration(options.Rate), Wall: options.Wall,
		Mixed: options.Mixed, ByThread: options.ByThread,
	})
	if err != nil {
		return nil, err
	}
	p := &profiler{Recorder: recorder, onProgress: j.Options.OnProgress, length: cmp.Or(options.For, defaultProfileTime)}
	return p.profile(ctx)
}

var errNotRunning = debugger.Errorf(debugger.Unsupported, "this needs a JVM that is running; give its pid, which `sa ps` shows")

// A profiler runs a recorder's rounds on a goroutine of their own, since a thread in uninterruptible sleep can hold one up.
type profiler struct {
	// mu guards the recorder and over.
	mu sync.Mutex
	*sampling.Recorder
	over bool

	start      time.Time
	length     time.Duration
	onProgress func(task string, done, total int64)
}

func (p *profiler) profile(ctx context.Context) (*Profile, error) {
	ownCPU := host.OwnCPU()
	p.start = time.Now()
	timed, cancel := context.WithTimeout(ctx, p.length)
	defer cancel()
	ended := make(chan error, 1)
	go func() { ended <- p.rounds(timed) }()
	var err error
	select {
	case err = <-ended:
	case <-timed.Done():
		select {
		case err = <-ended:
		case <-time.After(stragglerWait):
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.over = true
	end := EndedByTime
	switch {
	case debugger.KindOf(err) == debugger.NotFound:
		end = EndedByExit
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		end = EndedByInterrupt
	}
	return p.result(end, host.OwnCPU()-ownCPU)
}

func (p *profiler) rounds(ctx context.Context) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.Close()
	defer contain(&err)()
	unlocked := func(wait func()) {
		p.mu.Unlock()
		defer p.mu.Lock()
		wait()
	}
	for done, rest := 0, time.Duration(0); err == nil; {
		// Each round is at a random time in its interval, so that none keeps step with the program's own timers.
		next := p.start.Add(time.Duration(done)*p.Interval + rand.N(p.Interval))
		unlocked(func() { _ = sleep(ctx, max(time.Until(next), rest)) })
		if ctx.Err() != nil || p.over {
			return nil
		}
		began := time.Now()
		intervals := max(1, int(began.Sub(p.start)/p.Interval)+1-done)
		err = p.Round(intervals, unlocked)
		// Sleepers may wake by the thousand. Then the rounds are fewer, and each counts for more.
		if done += intervals; p.Wall {
			rest = 3 * time.Since(began)
		}
		if p.onProgress != nil && !p.over {
			p.onProgress("sampling", int64(began.Sub(p.start)), int64(p.length))
		}
	}
	return err
}

func (p *profiler) result(end ProfileEnd, ownCPU time.Duration) (*Profile, error) {
	r := p.Recording()
	if r.Refusal != nil && r.Cost.Stops == 0 {
		return nil, r.Refusal
	}
	profile := &Profile{
		Wall: p.Wall, Mixed: p.Mixed, Start: p.start, Duration: time.Since(p.start), Interval: p.Interval, Ended: end,
		Samples: r.Samples, Broken: r.Broken, CPU: r.CPU, VMCPU: r.VMCPU,
		Methods: hotMethods(r.Stacks), Stacks: r.Stacks, Threads: r.Threads, Cost: r.Cost, Partial: Partial{r.Gaps},
	}
	profile.Cost.CPU = ownCPU
	// Another sa may stop the JVM for a moment.
	if rounds := int(profile.Duration / p.Interval); r.Refused*100 > rounds {
		profile.gap(fmt.Sprintf("%d of %d rounds", r.Refused, rounds), r.Refusal)
	}
	return profile, nil
}

func hotMethods(stacks []ProfileStack) (methods []HotMethod) {
	// A method that calls itself counts once for each stack, so lastStack has the last that it was in.
	index, lastStack := map[string]int{}, map[string]int{}
	for n, stack := range stacks {
		for depth, frame := range stack.Frames {
			i, known := index[frame.Name]
			if !known {
				i = len(methods)
				index[frame.Name], methods = i, append(methods, HotMethod{Name: frame.Name})
			}
			if depth == 0 {
				methods[i].Self += stack.Count
			}
			if !known || lastStack[frame.Name] != n {
				methods[i].Total += stack.Count
			}
			lastStack[frame.Name] = n
		}
	}
	slices.SortFunc(methods, func(a, b HotMethod) int {
		return cmp.Or(b.Self-a.Self, b.Total-a.Total, cmp.Compare(a.Name, b.Name))
	})
	return methods
}
