package look

import (
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
)

// A Need is what a thread waits for. The words are part of the JSON.
type Need string

// The needs that one thread can meet, which is the wait's owner.
const (
	Monitor    Need = "monitor"
	Lock       Need = "lock"
	WriteLock  Need = "write-lock"
	ReadLock   Need = "read-lock"
	NativeLock Need = "native-lock"
	Class      Need = "class"
	End        Need = "thread"
	Dispatch   Need = "event-thread"
)

// The other needs of Java code.
const (
	Result      Need = "result"
	Permit      Need = "permit"
	Room        Need = "room"
	Item        Need = "item"
	Count       Need = "latch"
	Parties     Need = "parties"
	Termination Need = "termination"
	Signal      Need = "signal"
	Notify      Need = "notify"
	Unpark      Need = "unpark"
	Sleep       Need = "sleep"
)

// The needs that the kernel meets.
const (
	Input    Need = "input"
	Output   Need = "output"
	Connect  Need = "connect"
	Accept   Need = "accept"
	Events   Need = "events"
	Child    Need = "child"
	Lookup   Need = "lookup"
	FileLock Need = "file-lock"
	Open     Need = "open"
	System   Need = "system-call"
)

// The needs that the VM meets.
const (
	Collection  Need = "collection"
	AtSafepoint Need = "safepoint"
	Exit        Need = "exit"
	InsideVM    Need = "vm"
)

// IsLock reports whether the need is to lock something.
func (n Need) IsLock() bool {
	return n == Monitor || n == Lock || n == WriteLock || n == ReadLock || n == NativeLock
}

// IsOfKernel reports whether something outside the JVM may meet the need.
func (n Need) IsOfKernel() bool {
	return slices.Contains([]Need{Input, Output, Connect, Accept, Events, Child, Lookup, FileLock, Open, System}, n)
}

// IsOfVM reports whether the VM itself holds the thread, which Java code takes for runnable.
func (n Need) IsOfVM() bool { return n == Collection || n == AtSafepoint || n == Exit || n == InsideVM }

// A Wait is what keeps a thread from running.
type Wait struct {
	For Need
	// On is empty for a wait that has no Java object.
	On Object
	// Timed means that it has a timeout. Left is what remains of that, or 0 if it is unknown.
	Timed bool
	Left  time.Duration

	// Owners must each go on before the thread can.
	Owners []*Thread
	// Abandoned means that an owner has ended. EndedOwner is its name, where that is known.
	Abandoned  bool
	EndedOwner string
	// OneOff means that a thread other than main waits for one thing to happen, in no loop that would look for more work.
	OneOff bool
	// TakesOne means that an item is wanted in no loop and by no task that comes again, so not as a consumer wants one.
	TakesOne bool
	// Routine means that a wait in the kernel is what the thread is for: it asks in a loop, or does nothing but watch a child.
	Routine bool
	// Throttles means that a permit is wanted in order to start some work, and not as a sign that there is some.
	Throttles bool
	// Nested means that an outer call of the same thread would end the wait, as by releasing a lock.
	Nested bool
	// Enders seem able to end the wait: each has the object at hand, and a call ahead of it that would do so.
	Enders []*Thread
	// QueuedIn has in its queue the Task that would end the wait.
	QueuedIn *Crew
	Task     string

	// Call is the system call, where it tells more than the Java frames do.
	Call *debugger.Call
	// FD is the descriptor, or -1. Peer is the other end of a socket as Java has it, or the name being looked up.
	FD   int
	Peer string
	// Child is the pid of a child process as the JVM knows it.
	Child int
}

// An Object is the one that a programmer would say a thread waits on: a Semaphore, and not its Sync.
type Object struct {
	Address Address
	// Class is as Class.getName gives it, and Mirrors the class that a java.lang.Class stands for.
	Class, Mirrors string
	// Name is as in "Shop.pool.permits", or empty.
	Name string
	// State is as in "0 free", or empty.
	State string
	// Static means that a static field leads to it. Private means that the waiter made it for this wait, and told nobody.
	Static, Private bool
	// Unstarted is set for a task that is due, and that no thread has begun.
	Unstarted bool
	// ShutDown is set for an executor that takes no more tasks.
	ShutDown bool
}

// Owner returns the first of a thread's owners, or nil.
func (t *Thread) Owner() *Thread {
	if t.Wait == nil || len(t.Wait.Owners) == 0 {
		return nil
	}
	return t.Wait.Owners[0]
}

// Need is empty for a thread that does not wait.
func (t *Thread) Need() Need {
	if t.Wait == nil {
		return ""
	}
	return t.Wait.For
}
