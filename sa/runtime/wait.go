package runtime

import (
	"cmp"

	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/oops"
)

const ownableSynchronizer = "java.util.concurrent.locks.AbstractOwnableSynchronizer"

// A Wait is what keeps a thread from running.
type Wait struct {
	Lock
	// Monitor is the VM's ObjectMonitor, for a wait that has one.
	Monitor Address
	// Owner holds the lock, or is initialising the class. It is nil if nobody does, or the owner has ended.
	Owner *JavaThread
	// EndedOwner is the java.lang.Thread that ended without releasing a java.util.concurrent lock.
	EndedOwner Address
}

// Wait returns what the thread waits for, or nil if that is no object.
// A carrier's wait is that of its virtual thread.
func (t *JavaThread) Wait() (*Wait, error) {
	if t.Mounted != nil || t.Status&(onMonitor|inObjectWait|parked) == 0 && t.raw.Pending == 0 && t.raw.Waiting == 0 &&
		t.raw.Awaited == 0 && t.Carrier == nil {
		return nil, nil
	}
	// The frames of an unmounted thread are the only record of its monitor. For others they are spared.
	var top *frames.Frame
	if t.Status&parked == 0 {
		if own, _ := t.ownFrames(); len(own) > 0 { // Frames reports what is missing
			top = &own[0]
		}
	}
	wait, err := t.waitAt(top)
	if wait == nil || err != nil {
		return wait, err
	}
	switch wait.State {
	case Entering, Reentering:
		wait.Owner, err = t.vm.monitorOwner(wait.Monitor)
	case ParkedFor:
		err = t.vm.findSynchronizerOwner(wait)
	}
	return wait, err
}

// waitAt is Wait without the search for a lock's owner. top is the thread's innermost frame, if known.
func (t *JavaThread) waitAt(top *frames.Frame) (*Wait, error) {
	raw := cmp.Or(t.Carrier, t).raw
	pending, waiting := raw.Pending, raw.Waiting
	inWait := top != nil && top.Method.Holder.Name == "java.lang.Object" &&
		(top.Method.Name == "wait" || top.Method.Name == "wait0")
	switch {
	case t.Virtual && t.Carrier == nil && t.Status&(onMonitor|inObjectWait) != 0 && top != nil:
		return t.unmountedWait(top, inWait)
	case raw.Awaited != 0:
		return t.vm.classWait(raw.Awaited)
	case waiting != 0 && top != nil && !inWait:
		return t.initWait(waiting)
	case waiting != 0:
		return t.vm.monitorWait(t.waitState(), waiting)
	case pending != 0:
		return t.vm.monitorWait(Entering, pending)
	}
	blocker, err := t.parkBlocker()
	if blocker.IsNull() {
		return nil, err
	}
	return &Wait{Lock: Lock{ParkedFor, describeObject(blocker)}}, nil
}

// waitState tells a thread in Object.wait from one that has been woken and needs the lock back.
func (t *JavaThread) waitState() LockState {
	if t.Status&onMonitor != 0 {
		return Reentering
	}
	return WaitingOn
}

func (vm *VM) monitorWait(state LockState, monitor Address) (*Wait, error) {
	object, err := vm.monitorObject(monitor)
	if object.IsNull() {
		return nil, err
	}
	return &Wait{Lock: Lock{state, describeObject(object)}, Monitor: monitor}, nil
}

func (t *JavaThread) unmountedWait(top *frames.Frame, inWait bool) (*Wait, error) {
	var object oops.Object
	var err error
	state := Entering
	if inWait {
		state = t.waitState()
		object, err = t.waitedOn()
	} else if monitors, monitorsErr := top.Monitors(); len(monitors) > 0 {
		object, err = monitors[0].Object, monitorsErr
	}
	if object.IsNull() {
		return nil, err
	}
	monitor, monitorErr := t.vm.monitorOf(object.Address)
	return &Wait{Lock: Lock{state, describeObject(object)}, Monitor: monitor}, cmp.Or(err, monitorErr)
}

// waitedOn finds the object of an unmounted thread's wait, as the receiver in one of Object's frames.
func (t *JavaThread) waitedOn() (oops.Object, error) {
	own, _ := t.ownFrames()
	for _, f := range own {
		if f.Method.Holder.Name != "java.lang.Object" {
			break
		}
		if receiver, ok := f.Local(0, oops.Reference); ok {
			return receiver.Object()
		}
	}
	return oops.Object{}, nil
}

// initWait is for a thread that the VM has made wait. It does so on a class's
// own lock while another thread initialises that class.
func (t *JavaThread) initWait(monitor Address) (*Wait, error) {
	lock, err := t.vm.monitorObject(monitor)
	if err != nil {
		return nil, err
	}
	classes, err := t.vm.model.Loaded()
	for _, class := range classes {
		state, initializer, _ := class.InitState() // a class that is listed has a state
		if state != oops.Initializing {
			continue
		}
		mirror, _ := class.Mirror() // one that is unreadable has no lock to compare
		// Some VMs keep the lock in a field that only the mirror of an array type needs.
		for _, field := range []string{"init_lock", "<init_lock>", "componentType"} {
			if held, _ := mirror.Get(field).Object(); !held.IsNull() && held == lock {
				return &Wait{
					Lock: Lock{AwaitingInit, describeObject(mirror)}, Monitor: monitor, Owner: t.vm.runningOn(initializer),
				}, nil
			}
		}
	}
	return nil, err
}

// classWait is initWait for a VM that says which class it is.
func (vm *VM) classWait(addr Address) (*Wait, error) {
	class, err := vm.model.Klass(addr)
	if err != nil {
		return nil, err
	}
	_, initializer, err := class.InitState()
	mirror, mirrorErr := class.Mirror()
	return &Wait{Lock: Lock{AwaitingInit, describeObject(mirror)}, Owner: vm.runningOn(initializer)}, cmp.Or(err, mirrorErr)
}

func (vm *VM) findSynchronizerOwner(wait *Wait) error {
	blocker, err := vm.model.Object(wait.Address)
	if !blocker.Is(ownableSynchronizer) {
		return err
	}
	owner, err := blocker.GetFrom(ownableSynchronizer, "exclusiveOwnerThread").Object()
	if owner.IsNull() {
		return err
	}
	if wait.Owner = vm.ThreadOf(owner.Address); wait.Owner == nil {
		wait.EndedOwner = owner.Address
	}
	return nil
}

// ThreadOf returns the thread of a java.lang.Thread, or nil if it is not alive.
func (vm *VM) ThreadOf(object Address) *JavaThread {
	_, _ = vm.javaThreads() // JavaThreads reports what is missing
	t := vm.byObject[object]
	if o, _ := vm.model.Object(object); t == nil && o.Is(virtualThreadClass) {
		t = vm.virtualThread(o, nil)
	}
	if t == nil || t.Virtual && t.Status&alive == 0 {
		return nil
	}
	t.passing = false
	return t
}
