package vthread

import (
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/thread"
)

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
	blocked map[int64]obj.Ref // by thread id
	waiters map[int64]*thread.Waiter
	ready   []int64
	signal  thread.Event
}

var unblocked = unblockedThreads{
	handles: thread.Storage{Blocks: &layout.Shared.VMHandles},
	blocked: map[int64]obj.Ref{},
	waiters: map[int64]*thread.Waiter{},
}

func (u *unblockedThreads) add(id int64, object obj.Ref, waiter *thread.Waiter) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.blocked[id] == obj.Null {
		u.blocked[id] = obj.Ref(u.handles.New(object.Oop()))
	}
	if waiter != nil {
		u.waiters[id] = waiter
	}
}

func (u *unblockedThreads) remove(id int64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if handle := u.blocked[id]; handle != obj.Null {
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
	if object == obj.Null {
		return
	}
	if notified {
		meta.SetField(object, "notified", obj.Bool(true))
		_ = atomic.CompareAndSwapInt32(virtualState(object), virtualWait, virtualBlocked) ||
			atomic.CompareAndSwapInt32(virtualState(object), virtualTimedWait, virtualBlocked)
	}
	u.ready = append(u.ready, id)
	u.signal.Signal()
}

func virtualState(object obj.Ref) *int32 {
	return meta.LibraryField(object, "state").Address(object).I32()
}

// NextUnblocked waits for a virtual thread that should try its monitor again.
func NextUnblocked(t *rt.Thread) (object obj.Ref) {
	u := &unblocked
	for {
		u.mu.Lock()
		for object == obj.Null && len(u.ready) > 0 {
			object, u.ready = t.Local(u.blocked[u.ready[0]].Oop()), u.ready[1:]
		}
		u.mu.Unlock()
		if object != obj.Null {
			return object
		}
		t.Block(func() { u.signal.Wait(thread.Forever) })
	}
}

// prepareUnmount returns nil unless a virtual thread is running and can leave its carrier.
func prepareUnmount(t *rt.Thread) *frozenStack {
	if t.Java.Current == t.Java.Carrier || *virtualState(t.Current()) != virtualRunning {
		return nil
	}
	entry, pin := continuationEntry(t)
	if pin != NotPinned || !(stack.Activation{SP: entry}.StartsVirtualThread()) {
		return nil
	}
	var stack *frozenStack
	t.Try(func() { stack = prepareFreeze(t, entry) }) // without memory, it keeps its carrier
	return stack
}

// LockOrUnmount enters a monitor. If it returns false the top frame is now an
// enterSpecial, and the frame that was on top must try again when it is thawed.
func LockOrUnmount(t *rt.Thread, object obj.Ref) (locked bool) {
	if t.TryLock(object.Oop()) == nil {
		if t.Java.Current != t.Java.Carrier {
			leaveQueue(t, object)
		}
		return true
	}
	defer t.Release(t.Mark())
	stack := prepareUnmount(t)
	if stack == nil {
		t.Lock(object)
		return true
	}
	if locked = enterOrUnmount(t, t.Inflate(object.Oop()), stack); locked {
		unblocked.remove(t.Java.OwnerID)
	}
	return locked
}

// leaveQueue forgets that the thread was blocked, once it has the monitor.
func leaveQueue(t *rt.Thread, object obj.Ref) {
	if m := thread.MonitorOf(object.Oop()); m != nil {
		m.Dequeue(t.Java.OwnerID)
		unblocked.remove(t.Java.OwnerID)
	}
}

func enterOrUnmount(t *rt.Thread, m *thread.Monitor, stack *frozenStack) bool {
	u, id := &unblocked, t.Java.OwnerID
	u.add(id, t.Current(), nil)
	if m.EnterOrQueue(id, func() { u.wake(id, false) }) {
		return true
	}
	atomic.StoreInt32(virtualState(t.Current()), virtualBlocking)
	freeze(t, stack)
	return false
}

// WaitOrUnmount is Object.wait, with the result of LockOrUnmount.
func WaitOrUnmount(t *rt.Thread, object obj.Ref, milliseconds int64) (done bool) {
	defer t.Release(t.Mark())
	u, id := &unblocked, t.Java.OwnerID
	if t.Java.Current != t.Java.Carrier {
		if waiter := u.waiter(id); waiter != nil {
			return finishVirtualWait(t, waiter)
		}
	}
	stack := prepareUnmount(t)
	if stack == nil {
		t.Wait(object, milliseconds)
		return true
	}
	m, current, state := t.MonitorForWait(object), t.Current(), int32(virtualWaiting)
	if milliseconds > 0 {
		state = virtualTimedWaiting
	}
	meta.SetField(current, "notified", obj.Bool(false))
	meta.SetField(current, "timeout", obj.Long(milliseconds))
	u.add(id, current, nil)
	atomic.StoreInt32(virtualState(current), state)
	u.add(id, current, m.BeginWait(func() {}, func() { u.wake(id, true) }))
	freeze(t, stack)
	return false
}

func finishVirtualWait(t *rt.Thread, waiter *thread.Waiter) (done bool) {
	if m := waiter.Monitor; m.TryEnter(t.Java.OwnerID) {
		m.Dequeue(t.Java.OwnerID)
	} else if stack := prepareUnmount(t); stack == nil {
		m.Dequeue(t.Java.OwnerID)
		t.EnterMonitor(m)
	} else if !enterOrUnmount(t, m, stack) {
		return false
	}
	waiter.Monitor.EndWait(waiter)
	unblocked.remove(t.Java.OwnerID)
	if !waiter.Notified.Load() {
		t.ThrowIfInterrupted("")
	}
	return true
}
