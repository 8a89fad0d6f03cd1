// Package look has what is seen of a JVM at one moment, as plain values. It reads nothing: a source fills in what it
// can, and leaves the rest empty. Threads are matched between looks by their ids, since objects move.
package look

import (
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Frame is one call on a stack.
type Frame = runtime.Frame

// A Look is a JVM at one moment.
type Look struct {
	Time time.Time
	PID  int
	// Threads has the platform threads, and then the virtual ones but for the Unlisted, which hold nothing that is waited for.
	Threads  []*Thread
	Unlisted int
	// OSThreads counts the VM's own too.
	OSThreads int
	Crews     []*Crew
	VM        VM
	Memory    Memory
	// Death is nil unless a signal ended the process, or the VM is reporting a fatal error.
	Death *Death
	// Kernel is nil where only the process's memory is known.
	Kernel *debugger.Kernel
	// Since is what the process did between the look before and this one.
	Since Interval
	// Depth says what more than the usual was read.
	Depth Depth
	// OfHeapDump means that there is nothing of the VM, the kernel or monitors.
	OfHeapDump bool
	// OfText means that there are only frames and locks, and that Time may be unknown.
	OfText bool
	// Heap has the answers that took a pass over the heap, if there was one.
	Heap *HeapAnswers
}

// A Depth is what a look reads only when asked, since that makes the pause longer.
type Depth struct {
	// Links are the Enders and the QueuedIn of each wait.
	Links bool
	// Native are the C frames of threads.
	Native bool
	// Requests are the HTTP requests that threads are serving.
	Requests bool
}

// With returns the depth that has what either has.
func (d Depth) With(other Depth) Depth {
	return Depth{Links: d.Links || other.Links, Native: d.Native || other.Native, Requests: d.Requests || other.Requests}
}

// A Thread is one that can run Java code.
type Thread struct {
	ID int64
	// NID is the OS thread's id as the JVM knows it, and OS as the kernel's tasks have it. A virtual thread has its carrier's.
	NID, OS debugger.ThreadID
	Name    string
	Daemon  bool
	Virtual bool
	// Hidden is for the VM's own, such as its compilers.
	Hidden bool
	State  runtime.State
	Mode   Mode
	// Frames are innermost first, and Native are the C frames above them.
	Frames, Native []Frame
	// Carrying is the virtual thread that is mounted on this one.
	Carrying *Thread
	// Wait is nil for a thread that runs, or is ready to.
	Wait *Wait
	// Gone means that its OS thread has ended without telling the VM.
	Gone bool
	// Critical means that it is within a JNI critical region.
	Critical bool
	Run      Run
	// Request is the method and the path that it is serving, at that depth.
	Request string
	// Mark is a digest of the values in the program's frames, and of how much the thread has allocated. It is 0 if unknown.
	// A thread that wakes and waits again with the same mark has done nothing meanwhile.
	Mark uint64
}

// A Mode is where a platform thread runs.
type Mode string

// The modes.
const (
	InJava   Mode = "in Java"
	InNative Mode = "in native"
	InVM     Mode = "in vm"
	Blocked  Mode = "blocked"
)

// A Run is what a thread did between the look before and this one.
type Run struct {
	CPU time.Duration
	// Counted says that the rest is known.
	Counted bool
	// Rests counts the times that it went to sleep, and Woke is true if it ran at all.
	Rests int64
	Woke  bool
}

// An Interval is what the whole process did between two looks.
type Interval struct {
	// Polls counts the glances at it, and Pauses those that found it stopped to collect.
	Polls, Pauses int
	// JavaCPU is that of the Java threads, and OwnCPU that of the others. OwnWanted adds the time that those waited
	// for a processor.
	JavaCPU, OwnCPU, OwnWanted time.Duration
}

// A CrewKind says what it means for a crew to be held up.
type CrewKind int

// The kinds of crew.
const (
	// An Executor holds up only what is in its queue.
	Executor CrewKind = iota
	// A Server's busy workers each have a client waiting.
	Server
	// An EventLoop serves its channels only while it runs no task.
	EventLoop
	// Carriers run virtual threads.
	Carriers
	// A Finalizer's queue has dead objects, which stay on the heap meanwhile.
	Finalizer
	// Consumers are threads that the program has itself set to take from a queue. One may rest for long between batches.
	Consumers
)

// A Crew is the threads that serve one queue.
type Crew struct {
	Kind CrewKind
	// Name is as in "the pool orders-*".
	Name string
	// Workers leave out the threads that a server keeps for accepting and selecting. Busy are those that run a task.
	Workers, Busy []*Thread
	Maximum       int
	// Queued counts the tasks that are due. It is -1 where they cannot be counted.
	Queued int
	// Overruns means that a periodic task is still running when it is due again.
	Overruns bool
	// Refuses means that it has all the threads that it may, and no queue for more tasks.
	Refuses bool
	// Turnover changes whenever a task ends or is taken. It is nil where the library counts neither.
	Turnover *int64
}

// VM is the state of the virtual machine itself.
type VM struct {
	Safepoint Safepoint
	// Safepoints counts those so far, or is 0.
	Safepoints int64
	// Blocked are the VM's own threads that are blocked on a descriptor, while it holds the Java threads.
	Blocked []*Thread
	// CollectionWaits means that a collection is due, and that a JNI critical region holds it back.
	CollectionWaits bool
	// Exited means that the VM has stopped for good. Exiting are then the C frames of the OS thread that is in exit(3).
	Exited  bool
	Exiting []Frame
	// ExitJoins is the OS thread, as the JVM numbers them, that that one waits for.
	ExitJoins debugger.ThreadID
}

// A Safepoint is the VM's attempt to stop every thread that runs Java.
type Safepoint struct {
	// Pending means that the VM has asked, and that some thread has not stopped.
	Pending bool
	// Reached means that all have.
	Reached bool
	// Number tells one attempt from the next.
	Number int64
	// Age is for how long it has been pending, or 0 if the VM's clocks do not say.
	Age time.Duration
}

// Count fills in what the kernel counted between two readings: one after the look before, and one just before this.
func (l *Look) Count(from, to map[debugger.ThreadID]debugger.Task) {
	isJava := map[debugger.ThreadID]bool{}
	for _, t := range l.Threads {
		isJava[t.OS] = true
		before, known := from[t.OS]
		if after, stays := to[t.OS]; known && stays {
			t.Run = runBetween(before, after)
		}
	}
	for id, after := range to {
		ran := after.CPU - from[id].CPU
		if isJava[id] {
			l.Since.JavaCPU += ran
		} else {
			l.Since.OwnCPU += ran
			l.Since.OwnWanted += ran + after.Queued - from[id].Queued
		}
	}
}

func runBetween(before, after debugger.Task) Run {
	run := Run{CPU: after.CPU - before.CPU, Counted: true, Rests: after.Rests - before.Rests}
	// A stop wakes every thread, and on a busy machine one may not have got back to its wait by the first reading.
	settling := int64(0)
	if before.State == "R" {
		settling = 1
	}
	run.Woke = run.Rests > settling || after.State == "R" && before.State != "R"
	return run
}

// Task returns the kernel's account of a thread, which is empty where there is none.
func (l *Look) Task(t *Thread) debugger.Task {
	if l.Kernel == nil {
		return debugger.Task{}
	}
	return l.Kernel.Tasks[t.OS]
}
