package sa

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// A Selection chooses threads. The zero value is the platform threads that the application can see.
type Selection struct {
	// All adds hidden and non-Java threads, and Virtual adds virtual ones.
	All, Virtual bool
	// Each of the others, if set, keeps only the threads that match.
	Name   *regexp.Regexp
	IDs    []int64
	NIDs   []int
	States []runtime.State
}

func (s Selection) looksAtVirtual() bool { return s.Virtual || len(s.IDs) > 0 }

func (s Selection) keeps(t Thread) bool {
	// A thread that is asked for by its number is wanted, hidden or not.
	return (!t.Hidden || s.All || len(s.IDs)+len(s.NIDs) > 0) &&
		(s.Name == nil || s.Name.MatchString(t.Name)) &&
		(len(s.IDs) == 0 || slices.Contains(s.IDs, t.ID)) &&
		(len(s.NIDs) == 0 || slices.Contains(s.NIDs, t.NID)) &&
		(len(s.States) == 0 || slices.Contains(s.States, t.State))
}

// A Ref names a thread. A virtual one often has only its id.
type Ref struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

func refTo(t *runtime.JavaThread) *Ref {
	if t == nil {
		return nil
	}
	return &Ref{t.ID, t.Name}
}

func refsTo(threads []*runtime.JavaThread) []Ref {
	refs := make([]Ref, len(threads))
	for i, t := range threads {
		refs[i] = *refTo(t)
	}
	return refs
}

// A Thread is a summary of one thread.
type Thread struct {
	Name string `json:"name"`
	// Type is the VM's own name for its class: JavaThread, CompilerThread, TrainingReplayThread and so on.
	Type    string `json:"type"`
	Hidden  bool   `json:"hidden"`
	Virtual bool   `json:"virtual"`
	// Java is false for a thread that cannot run Java code. Its ID is 0.
	Java bool  `json:"java"`
	ID   int64 `json:"id"`
	// NID is the OS thread's id as the JVM knows it, and 0 for a virtual thread.
	NID    int           `json:"nid"`
	Daemon bool          `json:"daemon"`
	State  runtime.State `json:"state"`
	// Reason says why it is not running: "sleeping", "parking" or "on object monitor".
	Reason string `json:"reason,omitempty"`
	// WaitsFor is set by threads, and by stack with --group or --json.
	WaitsFor *WaitsFor `json:"waitsFor,omitempty"`
	// Activity is the VM's word for what the OS thread does.
	Activity string `json:"activity,omitempty"`
	Priority int    `json:"priority"`
	Nice     int    `json:"nice"`
	// Address is that of the VM's C++ object, and Object that of the java.lang.Thread.
	Address Address `json:"address,omitempty"`
	Object  Address `json:"object,omitempty"`
	// CPU and Age are 0 where a core does not say.
	CPU time.Duration `json:"cpuNanos,omitempty"`
	Age time.Duration `json:"ageNanos,omitempty"`
	// RecentCPU is the share of one processor that it used just now, where MeasureCPU has set it.
	RecentCPU *float64 `json:"recentCpu,omitempty"`
	// Carrier and Carrying link a mounted virtual thread and its platform thread.
	Carrier  *Ref `json:"carrier,omitempty"`
	Carrying *Ref `json:"carrying,omitempty"`
	// Task is what a compiler thread is compiling.
	Task *runtime.CompileTask `json:"task,omitempty"`
	// Backlog is what a training replay thread has yet to queue.
	Backlog *runtime.TrainingBacklog `json:"backlog,omitempty"`
	// Gap says what could not be read of this thread.
	Gap string `json:"gap,omitempty"`

	osID debugger.ThreadID
}

// A ThreadList is the result of Threads.
type ThreadList struct {
	Threads []Thread `json:"threads"`
	Partial
}

// Threads lists threads in the order that they were started.
func (j *JVM) Threads(ctx context.Context, selection Selection) (*ThreadList, error) {
	if j.file != nil {
		return fromFile(j, "threads", func(s threadSource) (*ThreadList, error) { return s.threads(ctx, selection) })
	}
	list, waits := &ThreadList{}, j.newWaitReader()
	examine := j.examine
	if selection.looksAtVirtual() {
		examine = j.examineThreads
	}
	err := examine(ctx, &list.Partial, func(m *moment) error {
		return m.eachThread(selection, func(summary Thread, thread runtime.Thread) {
			summary.WaitsFor = waits.of(m, thread)
			list.Threads = append(list.Threads, summary)
		})
	})
	if err != nil {
		return nil, err
	}
	waits.finish()
	stats := j.target.ThreadStats()
	for i := range list.Threads {
		list.Threads[i].addStats(stats)
	}
	return list, nil
}

// MeasureCPU watches a running JVM for some time, without stopping it, and sets the RecentCPU of a list's threads.
// For any other target it does nothing.
func (j *JVM) MeasureCPU(ctx context.Context, list *ThreadList, during time.Duration) error {
	if !j.moving() {
		return nil
	}
	before, start := j.target.ThreadStats(), time.Now()
	if err := sleep(ctx, during); err != nil {
		return err
	}
	after, elapsed := j.target.ThreadStats(), time.Since(start)
	for i := range list.Threads {
		t := &list.Threads[i]
		t.RecentCPU = new(max(0, after[t.osID].CPU-before[t.osID].CPU).Seconds() / elapsed.Seconds())
	}
	return nil
}

func (t *Thread) addStats(stats map[debugger.ThreadID]debugger.ThreadStat) {
	stat := stats[t.osID]
	t.CPU, t.Age, t.Nice = stat.CPU, stat.Age, stat.Nice
}

// eachThread leaves out a thread that the end of the stop has kept it from reading, since even its id would be made up.
func (m *moment) eachThread(s Selection, visit func(Thread, runtime.Thread)) error {
	threads, err := m.vm.JavaThreads()
	if len(threads) == 0 && err != nil {
		return err
	}
	m.gap("some threads", err)
	var unread int
	var why error
	consider := func(thread runtime.Thread) {
		switch summary, err := summarize(thread); {
		case debugger.KindOf(err) == debugger.Interrupted:
			unread, why = unread+1, err
		case s.keeps(summary):
			m.threadGap(&summary, err)
			visit(summary, thread)
		}
	}
	for _, thread := range threads {
		consider(thread)
	}
	if s.looksAtVirtual() {
		m.gap("some virtual threads", m.vm.EachVirtualThread(func(t *runtime.JavaThread) { consider(t) }))
	}
	if s.All || len(s.NIDs) > 0 {
		others, err := m.vm.NonJavaThreads()
		m.gap("the VM's own threads", err)
		for _, thread := range others {
			consider(thread)
		}
	}
	m.gap(fmt.Sprintf("threads that were not read, %d or more", unread), why)
	return nil
}

// threadGap marks a thread's first gap in place, and names it in the result.
func (m *moment) threadGap(t *Thread, err error) {
	if err != nil && t.Gap == "" {
		t.Gap = err.Error()
		m.gap(fmt.Sprintf("thread %q #%d", t.Name, t.ID), err)
	}
}

func summarize(thread runtime.Thread) (Thread, error) {
	base := thread.Common()
	t := Thread{
		Name: base.Name, Type: base.Type, Hidden: thread.HiddenFromExternalView(), NID: int(base.NID),
		Address: base.Address, Activity: base.Activity, State: runtime.StateRunnable, Daemon: true,
	}
	if base.OS != nil {
		t.osID = base.OS.ID
	}
	if java := thread.Java(); java != nil {
		t.Java, t.Virtual, t.ID, t.Object = true, java.Virtual, java.ID, java.Object
		t.Daemon, t.Priority, t.State, t.Reason = java.Daemon, java.Priority, java.Status.State(), java.Status.Reason()
		t.Carrier, t.Carrying = refTo(java.Carrier), refTo(java.Mounted)
	}
	var err error
	switch thread := thread.(type) {
	case runtime.CompilerThread:
		t.Task, err = thread.Task()
	case runtime.TrainingReplayThread:
		t.Backlog, err = thread.Backlog()
	}
	return t, cmp.Or(base.Unreadable, err)
}
