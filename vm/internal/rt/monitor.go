package rt

import (
	"math"
	"time"

	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/thread"
)

// Lock enters an object's monitor, blocking the platform thread if it must.
func (t *Thread) Lock(object obj.Ref) {
	if m := t.TryLock(object.Oop()); m != nil {
		t.EnterMonitor(m)
	}
}

func (t *Thread) EnterMonitor(m *thread.Monitor) {
	t.setStatus(BlockedOnMonitor)
	t.Enter(m)
	t.setStatus(Runnable)
}

// Unlock leaves an object's monitor.
func (t *Thread) Unlock(object obj.Ref) {
	if !t.Thread.Unlock(object.Oop()) {
		t.ThrowNotOwner()
	}
}

// ThrowNotOwner reports the use of a monitor that the thread does not hold.
func (t *Thread) ThrowNotOwner() {
	t.Throw(IllegalMonitorStateException, "current thread is not owner")
}

// HoldsLock is Thread.holdsLock.
func (t *Thread) HoldsLock(object obj.Ref) bool { return t.Holds(object.Oop()) }

// IdentityHash is System.identityHashCode.
func (t *Thread) IdentityHash(object obj.Ref) int32 {
	if object.Oop() == 0 {
		return 0
	}
	return t.Hash(object.Oop())
}

// Notify is Object.notify or Object.notifyAll.
func (t *Thread) Notify(object obj.Ref, all bool) {
	if !t.HoldsLock(object) {
		t.ThrowNotOwner()
	}
	if thread.MonitorOf(object.Oop()) != nil { // nobody waits on a thin lock
		t.Inflate(object.Oop()).Notify(all)
	}
}

func (t *Thread) MonitorForWait(object obj.Ref) *thread.Monitor {
	if !t.HoldsLock(object) {
		t.ThrowNotOwner()
	}
	t.ThrowIfInterrupted("")
	return t.Inflate(object.Oop())
}

// Wait is Object.wait on the platform thread.
func (t *Thread) Wait(object obj.Ref, milliseconds int64) {
	m := t.MonitorForWait(object)
	timeout, status := thread.Forever, InWait
	if milliseconds > 0 {
		timeout, status = time.Duration(min(milliseconds, math.MaxInt64/int64(time.Millisecond)))*time.Millisecond, InTimedWait
	}
	t.Java.WaitingMonitor = m.ObjectMonitor
	t.setStatus(status)
	waiter := m.BeginWait(func() { t.setStatus(BlockedOnMonitor) }, t.Wakeup.Signal)
	for start := time.Now(); !waiter.Notified.Load() && *t.interruptFlag(t.Object()) == 0; {
		left := thread.Remaining(start, timeout)
		if left <= 0 {
			break
		}
		t.Block(func() { t.Wakeup.Wait(left) })
	}
	t.Java.WaitingMonitor = nil
	t.EnterMonitor(m)
	m.EndWait(waiter)
	if !waiter.Notified.Load() {
		t.ThrowIfInterrupted("")
	}
}
