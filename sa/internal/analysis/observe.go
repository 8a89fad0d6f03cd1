package analysis

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// An observer turns a subject's threads into plain values.
type observer struct {
	*Subject
	depth look.Depth
	seen  map[thread]*look.Thread
	// listed are in the order that they were met.
	listed []thread
	byNID  map[debugger.ThreadID]thread
	// idle has the pool of each worker that waits for a task.
	idle    map[thread]*Pool
	locks   *readWriteLocks
	names   *namer
	awaited map[*look.Wait]awaited
	futures map[callSite]bytecode.Future
	vmState vmState
}

func (s *Subject) newObserver(depth look.Depth) *observer {
	o := &observer{
		Subject: s, depth: depth, seen: map[thread]*look.Thread{},
		byNID: map[debugger.ThreadID]thread{}, idle: map[thread]*Pool{},
		locks: s.newReadWriteLocks(), names: s.newNamer(depth.Links), awaited: map[*look.Wait]awaited{},
		futures: map[callSite]bytecode.Future{}, vmState: s.readVMState(),
	}
	for _, t := range s.platformThreads() {
		o.byNID[t.NID] = t
	}
	for _, pool := range s.Pools() {
		busy := map[thread]bool{}
		for _, t := range pool.busy {
			busy[t] = true
		}
		for _, t := range pool.Workers {
			if !busy[t] {
				o.idle[t] = pool
			}
		}
	}
	return o
}

// Look reads all of a look but its Memory, which needs no stopped target. The unwinder is for a native depth.
func (s *Subject) Look(depth look.Depth, unwinder *debugger.Unwinder) *look.Look {
	o := s.newObserver(depth)
	l := &look.Look{Time: s.target.Time(), PID: s.target.PID(), OSThreads: len(s.stop.Threads), Kernel: s.Kernel, Depth: depth}
	for _, t := range s.threads() {
		// A thread that is attaching has no id yet.
		if t.Object != 0 {
			o.thread(t)
		}
	}
	l.Crews = o.crews()
	withBacklog := map[*look.Thread]bool{}
	for _, crew := range l.Crews {
		for _, t := range crew.Busy {
			withBacklog[t] = crew.Queued > 0 && crew.Turnover == nil || crew.Kind == look.EventLoop
		}
	}
	// A wait may bring in an owner that was not listed.
	for i := 0; i < len(o.listed); i++ {
		t := o.listed[i]
		seen := o.seen[t]
		seen.Frames, seen.Wait = plain(s.frames(t)), o.waitOf(t)
		seen.Mark = o.mark(t, withBacklog[seen])
		if depth.Requests {
			seen.Request = s.httpRequestOf(t)
		}
		l.Threads = append(l.Threads, seen)
	}
	l.Unlisted = s.unlisted
	l.VM, l.Death = o.describeVM(l.Threads), s.Death()
	if depth.Links {
		o.linkQueuedTasks(l.Crews)
		o.linkEnders()
	}
	if depth.Native && unwinder != nil {
		o.addNativeFrames(l, unwinder)
	}
	return l
}

// Waits returns a function that says what a thread waits for, or nil. Past the first virtual threads, it describes
// only one that is parked on what one of those is, so that a million cost no more stacks.
func (s *Subject) Waits() func(*runtime.JavaThread) *look.Thread {
	o := s.newObserver(look.Depth{})
	virtual, byBlocker := 0, map[Address]*look.Thread{}
	return func(t thread) *look.Thread {
		var blocker Address
		if t.Virtual && t.Carrier == nil {
			blocker, _ = t.ParkBlocker() // then its wait has the gap
			if virtual++; virtual > maxVirtual {
				return byBlocker[blocker]
			}
		}
		seen := o.thread(t)
		if seen.Wait = o.waitOf(t); blocker != 0 && seen.Owner() != seen {
			byBlocker[blocker] = seen
		}
		return seen
	}
}

// Rehearse reads the objects that a diagnosis needs, short of a pass over the heap.
func (s *Subject) Rehearse() {
	// What is due is looked for only where the time is known.
	s.Kernel = &debugger.Kernel{Clock: 1}
	s.Look(look.Depth{}, nil)
	s.Look(look.Depth{Links: true, Requests: true}, nil)
	s.Memory()
}

// thread lists one, if it is not listed yet.
func (o *observer) thread(t thread) *look.Thread {
	if known := o.seen[t]; known != nil {
		return known
	}
	seen := summary(t)
	o.seen[t], o.listed = seen, append(o.listed, t)
	if t.Mounted != nil {
		seen.Carrying = o.thread(t.Mounted)
	}
	if !t.Virtual {
		seen.Gone = t.OS == nil && t.NID != 0 && t.Mode == string(look.InNative) && len(o.stop.Threads) > 0
		seen.Critical = o.inCriticalRegion(t)
	}
	return seen
}

func (o *observer) all(threads []thread) []*look.Thread {
	seen := make([]*look.Thread, len(threads))
	for i, t := range threads {
		seen[i] = o.thread(t)
	}
	return seen
}

func summary(t thread) *look.Thread {
	runner := cmp.Or(t.Carrier, t)
	seen := &look.Thread{
		ID: t.ID, NID: runner.NID, Name: t.Name, Daemon: t.Daemon, Virtual: t.Virtual,
		Hidden: !t.Virtual && t.Type != "JavaThread", State: t.Status.State(), Mode: look.Mode(runner.Mode),
	}
	if runner.OS != nil {
		seen.OS = runner.OS.ID
	}
	return seen
}

func osThread(t thread) *debugger.Thread { return cmp.Or(t.Carrier, t).OS }

// plain copies frames without their ties to the target's memory.
func plain(frames []runtime.Frame) []look.Frame {
	copies := make([]look.Frame, len(frames))
	for i, f := range frames {
		copies[i] = look.Frame{
			Kind: f.Kind, Class: f.Class, Method: f.Method, Descriptor: f.Descriptor, Module: f.Module,
			File: f.File, Line: f.Line, BCI: f.BCI, Locks: f.Locks,
		}
	}
	return copies
}

// mark digests a thread's variables, with the top of its allocation buffer. That is only worth its time
// for a thread that may be trying again and again, in a task or for something that it needs. Such a one may be caught awake.
func (o *observer) mark(t thread, inTask bool) uint64 {
	const maxFrames = 16
	frames := o.frames(t)
	own := slices.IndexFunc(frames, look.IsOwn)
	state := t.Status.State()
	if own < 0 || t.Virtual || state != runtime.StateTimedWaiting &&
		(state != runtime.StateRunnable || t.Mode == string(look.InNative)) {
		return 0
	}
	if need, _ := look.JavaNeed(frames); !inTask && need != look.Room && !need.IsLock() && !look.Borrows(frames) &&
		!look.Stops(frames) {
		return 0
	}
	buffer, err := heap.ReadTLAB(o.model.Universe, t.Address)
	if err != nil {
		return 0
	}
	digest := fnv.New64a()
	fmt.Fprint(digest, buffer.Top)
	for _, f := range frames[own:min(len(frames), own+maxFrames)] {
		fmt.Fprint(digest, f.Slots())
	}
	return digest.Sum64() | 1
}

// clock is the target's System.nanoTime, or 0 if that is unknown.
func (s *Subject) clock() time.Duration {
	if s.Kernel == nil {
		return 0
	}
	return s.Kernel.Clock
}
