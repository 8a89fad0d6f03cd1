package runtime

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A JavaThread can run Java code. All of an application's platform threads are plain ones.
type JavaThread struct {
	ThreadBase
	// Object is the java.lang.Thread. It is 0 while a native thread is attaching.
	Object   Address
	ID       int64
	Daemon   bool
	Priority int
	Status   Status
	// Mode is where the thread is running: in Java, in native, in vm, or blocked.
	Mode string
	// Stack spans the OS thread's stack.
	Stack debugger.Range
	// Mounted is the virtual thread that this one carries, and Carrier the reverse.
	Mounted, Carrier *JavaThread
	Virtual          bool

	vm     *VM
	raw    javaThread
	object oops.Object
	walked *frames.Stack
	// recorded is set for a thread of a heap dump.
	recorded *model.RecordedThread
	// passing marks a virtual thread that is forgotten after its visit.
	passing bool
}

type javaThread struct {
	_          types.Struct `vm:"JavaThread"`
	Object     Address      `vm:"_threadObj"`
	Mounted    Address      `vm:"_vthread,optional"`
	State      int          `vm:"_thread_state"`
	StackBase  Address      `vm:"_stack_base"`
	StackSize  int          `vm:"_stack_size"`
	Pending    Address      `vm:"_current_pending_monitor"`
	Waiting    Address      `vm:"_current_waiting_monitor"`
	Awaited    Address      `vm:"_class_to_be_initialized,optional"`
	Handles    Address      `vm:"_active_handles,optional"`
	Next       Address      `vm:"_next,optional"`
	Terminated int          `vm:"_terminated,optional"`
	Running    int          `vm:"JavaThread::_not_terminated,optional"`
}

// threadStates are the values of _thread_state. Where they are all even, the one after each is the step out of it.
type threadStates struct {
	InNative int `vm:"_thread_in_native"`
	InJava   int `vm:"_thread_in_Java"`
	Blocked  int `vm:"_thread_blocked"`
}

func (s threadStates) mode(state int) string {
	inVM := (s.InNative + s.InJava) / 2
	if inVM-s.InNative == 2 {
		state &^= 1
	}
	switch {
	case state == s.InNative:
		return "in native"
	case state == inVM:
		return "in vm"
	case state == s.InJava:
		return "in Java"
	case state == s.Blocked:
		return "blocked"
	case state >= 0 && state < s.InNative:
		return "new"
	}
	return ""
}

// Java returns the receiver.
func (t *JavaThread) Java() *JavaThread { return t }

// HiddenFromExternalView is true of a plain thread only before it is alive and once it is exiting.
func (t *JavaThread) HiddenFromExternalView() bool {
	return t.Unreadable == nil && (t.Object == 0 || t.raw.Terminated != t.raw.Running || t.Status.State() == StateTerminated)
}

// readJavaThread returns a thread even if parts of it cannot be read.
func (vm *VM) readJavaThread(addr Address, index osIndex) (*JavaThread, error) {
	raw, err := types.Read[javaThread](vm.db, addr)
	if err != nil {
		return nil, err
	}
	t := &JavaThread{vm: vm, raw: raw, Stack: debugger.Range{Start: raw.StackBase.Plus(-raw.StackSize), End: raw.StackBase}}
	states, statesErr := types.Globals[threadStates](vm.db)
	if t.Address = addr; statesErr == nil {
		t.Mode = states.mode(raw.State)
	}
	object, err := vm.model.ThreadObject(raw.Object)
	t.Unreadable = cmp.Or(vm.readOS(&t.ThreadBase, index), err, t.readObject(object), t.readMounted(), statesErr)
	return t, nil
}

const threadClass = "java.lang.Thread"

func (t *JavaThread) readObject(o oops.Object) error {
	if t.object, t.Object = o, o.Address; o.IsNull() {
		return nil
	}
	t.vm.byObject[o.Address] = t
	field := func(name string) oops.Value { return o.GetFrom(threadClass, name) }
	// Newer threads keep apart the fields that a virtual one has no use for.
	platform := field
	if holder := field("holder"); debugger.KindOf(holder.Err()) != debugger.NotFound {
		platform = holder.Get
	}
	name, err1 := field("name").Text()
	id, err2 := field("tid").Int()
	daemon, err3 := platform("daemon").Bool()
	priority, err4 := platform("priority").Int()
	status, err5 := platform("threadStatus").Int()
	t.Name, t.ID, t.Daemon, t.Priority, t.Status = name, int64(id), daemon, priority, Status(status)
	return cmp.Or(err1, err2, err3, err4, err5)
}

func (t *JavaThread) readMounted() error {
	current, err := t.vm.model.InHandle(t.raw.Mounted)
	if !current.Is(virtualThreadClass) {
		return err
	}
	t.Mounted = t.vm.virtualThread(current, t)
	return nil
}

// ParkBlocker returns the object that the thread is parked for, or 0.
func (t *JavaThread) ParkBlocker() (Address, error) {
	blocker, err := t.parkBlocker()
	return blocker.Address, err
}

func (t *JavaThread) parkBlocker() (oops.Object, error) {
	// A heap dump may be from JDK 5.
	if t.recorded != nil && !t.object.Has("parkBlocker") {
		return oops.Object{}, nil
	}
	return t.object.GetFrom(threadClass, "parkBlocker").Object()
}
