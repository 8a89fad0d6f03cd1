package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa/runtime"
)

// A Dump is one thread dump.
type Dump struct {
	// Time, PID and VM are empty where the text does not say.
	Time time.Time
	PID  int
	VM   string
	// Source is who wrote it, where each line of a log says.
	Source  string
	Threads []*Thread
	JNI     *runtime.HandleCounts
	// HasLocks is false for a format that has no monitors. HasOwned is true if it lists the other locks that threads own.
	HasLocks, HasOwned bool
	Gaps               []string

	// moment is as fine a time as can be had, to tell how far apart two dumps are.
	moment time.Time
	// cycleEdges are those of its own section on deadlocks.
	cycleEdges []cycleEdge
	// endless is set while a line that ends it is still to come.
	endless, headless bool
	strange           int
	firstStrange      string
}

type cycleEdge struct {
	waiter, owner   string
	object, monitor Address
}

// A Thread is one in a dump.
type Thread struct {
	Name string
	// ID is the OS thread's where the dump has no other, and 0 for a thread that cannot run Java.
	ID                    int64
	NID                   int
	Address, LastSP       Address
	Java, Daemon, Virtual bool
	Priority, Nice        int
	CPU, Age              time.Duration
	// State is empty where the dump does not say and the frames do not show.
	State            runtime.State
	Reason, Activity string
	Frames           []runtime.Frame
	// Owned are the java.util.concurrent locks that it has.
	Owned             []runtime.Object
	Carrying, Carrier *Thread
	// Owner has what this thread waits for, and Monitor is the VM's structure for that.
	Owner   *Thread
	Monitor Address
	Gap     string

	// awaited and ownerID are from a heading that has them.
	awaited runtime.Object
	ownerID int64
}

// Awaited returns what a thread waits for, which has no State if it is nothing.
func (t *Thread) Awaited() runtime.Lock {
	if len(t.Frames) > 0 {
		for _, lock := range t.Frames[0].Locks {
			if lock.State != runtime.Locked && lock.State != runtime.Eliminated {
				return lock
			}
		}
	}
	return runtime.Lock{}
}

// settled drops the dumps that have no thread, and completes the others.
func settled(dumps []*Dump) []*Dump {
	dumps = slices.DeleteFunc(dumps, func(d *Dump) bool { return len(d.Threads) == 0 })
	for _, d := range dumps {
		d.joinMounted()
		for _, t := range d.Threads {
			t.settle()
			d.mendAgentsOrder(t)
			d.HasLocks = d.HasLocks || slices.ContainsFunc(t.Frames, func(f runtime.Frame) bool { return len(f.Locks) > 0 })
		}
		d.findOwners()
		d.noteGaps()
	}
	return dumps
}

// joinMounted makes one of the virtual thread that a carrier names, and of the same one where it is listed by itself.
func (d *Dump) joinMounted() {
	listed := map[int64]*Thread{}
	for _, t := range d.Threads {
		if t.Virtual {
			listed[t.ID] = t
		}
	}
	for _, t := range d.Threads {
		if t.Carrying == nil {
			continue
		}
		if listed[t.Carrying.ID] == nil {
			d.Threads = append(d.Threads, t.Carrying)
		}
		t.Carrying = cmp.Or(listed[t.Carrying.ID], t.Carrying)
		t.Carrying.Carrier = t
	}
}

// settle undoes the ways in which the releases and the tools differ.
func (t *Thread) settle() {
	if t.Java = t.Java || len(t.Frames) > 0 || t.State != ""; t.Java && t.ID == 0 {
		t.ID = int64(t.NID)
	}
	t.inferState()
	if len(t.Frames) == 0 {
		return
	}
	var held *runtime.Lock
	for depth, f := range t.Frames {
		for i := range f.Locks {
			lock := &f.Locks[i]
			// From 9 to 11, the frame that took a monitor says this of it while the thread waits.
			if depth > 0 && lock.State == runtime.Reentering {
				lock.State = runtime.Locked
			}
			if held == nil && lock.State == runtime.Locked {
				held = lock
			}
		}
	}
	top := &t.Frames[0]
	inWait := top.Class == "java.lang.Object" && strings.HasPrefix(top.Method, "wait")
	if t.Awaited().State == "" {
		switch {
		case t.awaited.Address != 0:
			top.Locks = slices.Insert(top.Locks, 0, runtime.Lock{State: runtime.Entering, Object: t.awaited})
		case inWait && held != nil:
			// A compiled frame may have no reference to what it waits on, which is most often what it locked last.
			top.Locks = slices.Insert(top.Locks, 0, runtime.Lock{State: runtime.WaitingOn, Object: held.Object})
		}
	}
	for i := range top.Locks {
		switch lock := &top.Locks[i]; {
		case lock.State == runtime.Locked || lock.State == runtime.Eliminated || lock.State == runtime.AwaitingInit:
		case t.Reason == parking:
			lock.State = runtime.ParkedFor
		case inWait && t.State == runtime.StateBlocked:
			lock.State = runtime.Reentering
		case inWait:
			lock.State = runtime.WaitingOn
		}
	}
}

// mendAgentsOrder is for jhsdb, the one source that marks interpreted frames. It lists the monitors of those from the
// oldest, and so says that a blocked thread waits for one that it has. Its own section on deadlocks has the right one.
func (d *Dump) mendAgentsOrder(t *Thread) {
	if t.Awaited().State != runtime.Entering || t.Frames[0].Kind != runtime.Interpreted || d.edgeOf(t, t.Name) != nil {
		return
	}
	locks := t.Frames[0].Locks
	for i, j := 0, len(locks)-1; i < j; i, j = i+1, j-1 {
		locks[i].Object, locks[j].Object = locks[j].Object, locks[i].Object
	}
}

// The reasons for which a thread does not run, in HotSpot's words.
const (
	parking   = "parking"
	sleeping  = "sleeping"
	onMonitor = "on object monitor"
)

// inferState adds what the top frames show, and the dump does not say.
func (t *Thread) inferState() {
	var top, caller runtime.Frame
	if len(t.Frames) > 1 {
		top, caller = t.Frames[0], t.Frames[1]
	}
	state, reason := runtime.State(""), ""
	switch {
	case strings.HasSuffix(top.Class, "Unsafe") && top.Method == "park",
		top.Class == "java.lang.VirtualThread" && strings.HasPrefix(top.Method, "park"):
		if state, reason = runtime.StateWaiting, parking; top.Method == "parkNanos" || caller.Method == "parkNanos" ||
			caller.Method == "parkUntil" {
			state = runtime.StateTimedWaiting
		}
	case top.Class == "java.lang.Thread" && strings.HasPrefix(top.Method, "sleep"):
		state, reason = runtime.StateTimedWaiting, sleeping
	case top.Class == "java.lang.Object" && strings.HasPrefix(top.Method, "wait"):
		state, reason = runtime.StateWaiting, onMonitor
	case strings.Contains(t.Activity, "monitor entry") || t.State == runtime.StateBlocked ||
		t.Awaited().State == runtime.Entering:
		state, reason = runtime.StateBlocked, onMonitor
	case t.Activity == "runnable" || top.Kind == runtime.Native || t.Carrying != nil || !t.Java:
		state = runtime.StateRunnable
	}
	if t.State = cmp.Or(t.State, state); t.State != runtime.StateRunnable {
		t.Reason = cmp.Or(t.Reason, reason)
	}
}

// findOwners goes by the lock lines, and then by what the dump says elsewhere.
func (d *Dump) findOwners() {
	owners, initialisers := map[runtime.Object]*Thread{}, map[string]*Thread{}
	// An identity hash may be shared, but hardly within a class.
	key := func(o runtime.Object) runtime.Object { return runtime.Object{Address: o.Address, Class: o.Class} }
	byID, byName := map[int64]*Thread{}, map[string]*Thread{}
	for _, t := range d.Threads {
		awaited := t.Awaited()
		for _, f := range t.Frames {
			for _, lock := range f.Locks {
				// A thread has let go of the monitor that it waits on, and some releases list one that it
				// is entering as locked.
				if lock.State == runtime.Locked && (lock.Address != awaited.Address || awaited.State == runtime.ParkedFor) {
					owners[key(lock.Object)] = t
				}
			}
			if f.Method == "<clinit>" {
				initialisers[f.Class] = t
			}
		}
		// Of several threads with one name, only one that waits can be in a cycle.
		name := cmp.Or(t.Name, fmt.Sprint("#", t.ID))
		if byID[t.ID] = t; byName[name] == nil || d.edgeOf(t, name) != nil {
			byName[name] = t
		}
	}
	synchronizers := map[Address]*Thread{}
	for _, t := range d.Threads {
		for _, lock := range t.Owned {
			synchronizers[lock.Address] = t
		}
	}
	for _, t := range d.Threads {
		switch awaited := t.Awaited(); awaited.State {
		case runtime.Entering, runtime.Reentering:
			t.Owner = owners[key(awaited.Object)]
		case runtime.ParkedFor:
			// A pool's worker is a synchronizer that nobody waits for, and a condition has no owner.
			t.Owner = synchronizers[awaited.Address]
		case runtime.AwaitingInit:
			t.Owner = initialisers[awaited.Mirrors]
			continue
		default:
			continue
		}
		if t.Owner == nil && t.ownerID != 0 {
			t.Owner = byID[t.ownerID]
		}
		if i := slices.IndexFunc(d.cycleEdges, func(e cycleEdge) bool { return e.object == t.Awaited().Address }); i >= 0 {
			t.Owner, t.Monitor = cmp.Or(t.Owner, byName[d.cycleEdges[i].owner]), d.cycleEdges[i].monitor
		}
	}
}

func (d *Dump) edgeOf(t *Thread, name string) *cycleEdge {
	for i, e := range d.cycleEdges {
		if e.waiter == name && e.object == t.Awaited().Address {
			return &d.cycleEdges[i]
		}
	}
	return nil
}

func (d *Dump) noteGaps() {
	if d.headless {
		d.Gaps = append(d.Gaps, "the dump's start is missing, and some threads may be too")
	}
	// The VM's own threads come last.
	if last := d.Threads[len(d.Threads)-1]; d.endless && (last.Java && !last.Virtual || len(d.Threads) == 1) {
		d.Gaps = append(d.Gaps, "the dump is cut short, so some threads may be missing")
		if len(last.Frames) > 0 {
			last.Gap = cmp.Or(last.Gap, "the dump ends here")
		}
	}
	if len(d.cycleEdges) > 0 && len(d.Cycles()) == 0 {
		e := d.cycleEdges[0]
		d.Gaps = append(d.Gaps,
			fmt.Sprintf("the dump says that %q and %q are deadlocked, but has no locks to show for it", e.waiter, e.owner))
	}
	if d.strange > 0 {
		d.Gaps = append(d.Gaps, fmt.Sprintf("lines that look like a dump's and are not understood: %d, the first being %.120q",
			d.strange, d.firstStrange))
	}
}

// Cycles returns the threads that wait for each other's locks, each before the one that it waits for.
func (d *Dump) Cycles() (cycles [][]*Thread) {
	// met has the thread from which each was first reached.
	met := map[*Thread]*Thread{}
	for _, start := range d.Threads {
		var trail []*Thread
		t := start
		for ; t != nil && met[t] == nil && t.Awaited().State != runtime.AwaitingInit; t = t.Owner {
			met[t], trail = start, append(trail, t)
		}
		if t != nil && met[t] == start && len(trail) > 0 {
			cycles = append(cycles, trail[slices.Index(trail, t):])
		}
	}
	return cycles
}
