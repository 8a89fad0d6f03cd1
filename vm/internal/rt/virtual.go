package rt

import (
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
)

// A virtual thread blocks on a monitor by freezing its frames at an instruction
// that it will run again. The class library reschedules it once the VM has handed
// it to the unblocker thread.

// States of java.lang.VirtualThread.
const (
	virtualRunning      = 2
	virtualBlocking     = 12
	virtualBlocked      = 13
	virtualWaiting      = 15
	virtualWait         = 16
	virtualTimedWaiting = 17
	virtualTimedWait    = 18
)

// unblockedThreads tracks virtual threads that left their carriers because of a monitor.
type unblockedThreads struct {
	mu      sync.Mutex
	handles thread.Storage
	blocked map[int64]Ref // by thread id
	waiters map[int64]*thread.Waiter
	ready   []int64
	signal  thread.Event
}

var unblocked = unblockedThreads{
	handles: thread.Storage{Blocks: &layout.Shared.VMHandles},
	blocked: map[int64]Ref{},
	waiters: map[int64]*thread.Waiter{},
}

func (u *unblockedThreads) add(id int64, object Ref, waiter *thread.Waiter) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.blocked[id] == Null {
		u.blocked[id] = Ref(u.handles.New(object.Oop()))
	}
	if waiter != nil {
		u.waiters[id] = waiter
	}
}

func (u *unblockedThreads) remove(id int64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if handle := u.blocked[id]; handle != Null {
		u.handles.Delete(handle.Slot())
	}
	delete(u.blocked, id)
	delete(u.waiters, id)
}

func (u *unblockedThreads) waiter(id int64) *thread.Waiter {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.waiters[id]
}

func (u *unblockedThreads) wake(id int64, notified bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	object := u.blocked[id]
	if object == Null {
		return
	}
	if notified {
		Set(object, "notified", Bool(true))
		_ = atomic.CompareAndSwapInt32(virtualState(object), virtualWait, virtualBlocked) ||
			atomic.CompareAndSwapInt32(virtualState(object), virtualTimedWait, virtualBlocked)
	}
	u.ready = append(u.ready, id)
	u.signal.Signal()
}

func virtualState(object Ref) *int32 { return libraryField(object, "state").Address(object).I32() }

// NextUnblocked waits for a virtual thread that should try its monitor again.
func (t *Thread) NextUnblocked() (object Ref) {
	u := &unblocked
	for {
		u.mu.Lock()
		for object == Null && len(u.ready) > 0 {
			object, u.ready = t.Local(u.blocked[u.ready[0]].Oop()), u.ready[1:]
		}
		u.mu.Unlock()
		if object != Null {
			return object
		}
		t.Block(func() { u.signal.Wait(thread.Forever) })
	}
}

// prepareUnmount returns nil unless a virtual thread is running and can leave its carrier.
func (t *Thread) prepareUnmount() *frozenStack {
	if t.Java.Current == t.Java.Carrier || *virtualState(t.Current()) != virtualRunning {
		return nil
	}
	entry, pin := t.continuationEntry()
	if pin != NotPinned || !(activation{SP: entry}.startsVirtualThread()) {
		return nil
	}
	var stack *frozenStack
	t.Try(func() { stack = t.prepareFreeze(entry) }) // without memory, it keeps its carrier
	return stack
}

// LockOrUnmount enters a monitor. If it returns false the top frame is now an
// enterSpecial, and the frame that was on top must try again when it is thawed.
func (t *Thread) LockOrUnmount(object Ref) (locked bool) {
	if t.TryLock(object.Oop()) == nil {
		if t.Java.Current != t.Java.Carrier {
			t.leaveQueue(object)
		}
		return true
	}
	defer t.Release(t.Mark())
	stack := t.prepareUnmount()
	if stack == nil {
		t.Lock(object)
		return true
	}
	if locked = t.enterOrUnmount(t.Inflate(object.Oop()), stack); locked {
		unblocked.remove(t.Java.OwnerID)
	}
	return locked
}

// leaveQueue forgets that the thread was blocked, once it has the monitor.
func (t *Thread) leaveQueue(object Ref) {
	if m := thread.MonitorOf(object.Oop()); m != nil {
		m.Dequeue(t.Java.OwnerID)
		unblocked.remove(t.Java.OwnerID)
	}
}

func (t *Thread) enterOrUnmount(m *thread.Monitor, stack *frozenStack) bool {
	u, id := &unblocked, t.Java.OwnerID
	u.add(id, t.Current(), nil)
	if m.EnterOrQueue(id, func() { u.wake(id, false) }) {
		return true
	}
	atomic.StoreInt32(virtualState(t.Current()), virtualBlocking)
	t.freeze(stack)
	return false
}

// WaitOrUnmount is Object.wait, with the result of LockOrUnmount.
func (t *Thread) WaitOrUnmount(object Ref, milliseconds int64) (done bool) {
	defer t.Release(t.Mark())
	u, id := &unblocked, t.Java.OwnerID
	if t.Java.Current != t.Java.Carrier {
		if waiter := u.waiter(id); waiter != nil {
			return t.finishVirtualWait(waiter)
		}
	}
	stack := t.prepareUnmount()
	if stack == nil {
		t.Wait(object, milliseconds)
		return true
	}
	m, current, state := t.monitorForWait(object), t.Current(), int32(virtualWaiting)
	if milliseconds > 0 {
		state = virtualTimedWaiting
	}
	Set(current, "notified", Bool(false))
	Set(current, "timeout", Long(milliseconds))
	u.add(id, current, nil)
	atomic.StoreInt32(virtualState(current), state)
	u.add(id, current, m.BeginWait(func() {}, func() { u.wake(id, true) }))
	t.freeze(stack)
	return false
}

func (t *Thread) finishVirtualWait(waiter *thread.Waiter) (done bool) {
	if m := waiter.Monitor; m.TryEnter(t.Java.OwnerID) {
		m.Dequeue(t.Java.OwnerID)
	} else if stack := t.prepareUnmount(); stack == nil {
		m.Dequeue(t.Java.OwnerID)
		t.enter(m)
	} else if !t.enterOrUnmount(m, stack) {
		return false
	}
	waiter.Monitor.EndWait(waiter)
	unblocked.remove(t.Java.OwnerID)
	if !waiter.Notified.Load() {
		t.throwIfInterrupted("")
	}
	return true
}
