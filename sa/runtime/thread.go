package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A Thread is one of the VM's threads. Its Go type follows its C++ type.
type Thread interface {
	// Common returns what every thread has.
	Common() *ThreadBase
	// Java returns nil for a thread that cannot run Java code.
	Java() *JavaThread
	// HiddenFromExternalView reports whether Thread.getAllStackTraces leaves the thread out.
	HiddenFromExternalView() bool
}

// ThreadBase is what every thread has.
type ThreadBase struct {
	types.Instance
	Name string
	// NID is the OS thread's id as the JVM knows it, in its own pid namespace.
	NID debugger.ThreadID
	// OS is nil if the thread has not started, or has ended.
	OS *debugger.Thread
	// Activity is the VM's own word for what the OS thread does, such as "waiting on condition".
	Activity string
	// Unreadable says why some of the thread's fields are missing.
	Unreadable error
}

// Common returns the receiver.
func (t *ThreadBase) Common() *ThreadBase { return t }

// A NonJavaThread belongs to the VM alone: the VM thread, a collector's, the periodic task thread.
type NonJavaThread struct{ ThreadBase }

// Java returns nil.
func (*NonJavaThread) Java() *JavaThread { return nil }

// HiddenFromExternalView is always true.
func (*NonJavaThread) HiddenFromExternalView() bool { return true }

type osThread struct {
	_       types.Struct      `vm:"OSThread"`
	ID      debugger.ThreadID `vm:"_thread_id"`
	Pthread Address           `vm:"_pthread_id,optional"`
	State   int32             `vm:"_state,optional"`
}

// activities are by the values of OSThread::_state.
var activities = []string{
	"allocated", "initialized", "runnable", "waiting for monitor entry", "waiting on condition",
	"in Object.wait()", "at breakpoint", "sleeping", "zombie",
}

// unexportedStateOffset is where an OSThread's state follows its two start words. Its range is checked.
const unexportedStateOffset = 16

func osThreadOf(db *types.Database, addr Address) (Address, error) {
	// Older VMs export this field of Thread as one of JavaThread.
	thread, err := types.Read[struct {
		OS Address `vm:"JavaThread::_osthread"`
	}](db, addr)
	return thread.OS, err
}

// readOS fills in what the thread's OSThread says.
func (vm *VM) readOS(t *ThreadBase, index osIndex) error {
	os, err := osThreadOf(vm.db, t.Address)
	if err != nil || os == 0 {
		return err
	}
	raw, err := types.Read[osThread](vm.db, os)
	state := int(raw.State)
	if err == nil && !vm.db.Has("OSThread::_state") {
		state, err = vm.model.Memory.Int(os.Plus(unexportedStateOffset), 4)
	}
	if err != nil {
		return err
	}
	if state >= 0 && state < len(activities) {
		t.Activity = activities[state]
	}
	t.NID, t.OS = raw.ID, index.find(raw)
	return nil
}

// An osIndex finds the OS thread of a VM thread.
type osIndex struct {
	byID map[debugger.ThreadID]*debugger.Thread
	// byPointer has the threads whose thread pointer is known, in its order.
	byPointer []pointedThread
	reach     int
}

type pointedThread struct {
	pointer Address
	*debugger.Thread
}

func threadPointer(t *debugger.Thread) Address {
	if cpu := t.CPU(); cpu != nil {
		return cpu.ThreadPointer()
	}
	return 0
}

func (vm *VM) indexOSThreads() osIndex {
	index := osIndex{byID: map[debugger.ThreadID]*debugger.Thread{}, reach: vm.model.Arch.DescriptorReach}
	for i := range vm.osThreads {
		t := &vm.osThreads[i]
		if pointer := threadPointer(t); pointer != 0 {
			index.byPointer = append(index.byPointer, pointedThread{pointer, t})
		}
		index.byID[cmp.Or(t.InnerID, t.ID)] = t
	}
	slices.SortFunc(index.byPointer, func(a, b pointedThread) int { return cmp.Compare(a.pointer, b.pointer) })
	return index
}

// find prefers the thread pointer, because ids differ between pid namespaces.
func (index osIndex) find(raw osThread) *debugger.Thread {
	i, _ := slices.BinarySearchFunc(index.byPointer, raw.Pthread, func(t pointedThread, a Address) int {
		return cmp.Compare(t.pointer, a)
	})
	if i < len(index.byPointer) && index.byPointer[i].pointer <= raw.Pthread.Plus(index.reach) {
		return index.byPointer[i].Thread
	}
	t := index.byID[raw.ID]
	if raw.Pthread != 0 && threadPointer(t) != 0 {
		return nil
	}
	return t
}
