package rt

import (
	"time"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/thread"
)

// A Status is the threadStatus of a java.lang.Thread.
type Status int32

// The statuses, in the bits of JVMTI.
const (
	Terminated       Status = 0x002
	Runnable         Status = 0x005
	Sleeping         Status = 0x0e1
	InWait           Status = 0x191
	InTimedWait      Status = 0x1a1
	Parked           Status = 0x291
	TimedParked      Status = 0x2a1
	BlockedOnMonitor Status = 0x401
)

func (s Status) activity() layout.Activity {
	switch s {
	case BlockedOnMonitor:
		return layout.EnteringMonitor
	case InWait, InTimedWait:
		return layout.InObjectWait
	case Sleeping, Parked, TimedParked:
		return layout.AwaitingCondition
	}
	return layout.Running
}

func (t *Thread) setStatus(status Status) {
	t.Contention.change(t.Java.OS.Activity, status.activity(), t.VM)
	t.Java.OS.Activity = status.activity()
	known := &t.VM.Known
	if holder := t.Java.Carrier.Ref(known.ThreadHolder.Offset); holder != 0 {
		*holder.Field(known.ThreadStatus.Offset).I32() = int32(status)
	}
}

// blockAs is Block with a status for Thread.getState.
func (t *Thread) blockAs(status Status, wait func()) {
	t.setStatus(status)
	t.Block(wait)
	t.setStatus(Runnable)
}

// Idle waits for an event, as one of the VM's own threads does between jobs.
func (t *Thread) Idle(until *thread.Event) { t.blockAs(Parked, func() { until.Wait(thread.Forever) }) }

// Interrupt wakes the thread from whatever it waits for. Any thread may call it.
func (t *Thread) Interrupt() {
	t.Permit.Signal()
	t.Wakeup.Signal()
}

func (t *Thread) interruptFlag(object obj.Ref) *uint8 {
	return t.VM.Known.ThreadInterrupted.Address(object).U8()
}

func (t *Thread) ThrowIfInterrupted(message string) {
	if flag := t.interruptFlag(t.Object()); *flag != 0 {
		*flag = 0
		t.Throw(InterruptedException, "%s", message)
	}
}

// Sleep is Thread.sleep.
func (t *Thread) Sleep(duration time.Duration) {
	for start := time.Now(); ; {
		t.ThrowIfInterrupted("sleep interrupted")
		left := thread.Remaining(start, duration)
		if left <= 0 {
			return
		}
		t.blockAs(Sleeping, func() { t.Wakeup.Wait(left) })
	}
}

// Park is Unsafe.park.
func (t *Thread) Park(timeout time.Duration) {
	if t.Permit.Take() || *t.interruptFlag(t.Object()) != 0 || timeout <= 0 {
		return
	}
	status := TimedParked
	if timeout == thread.Forever {
		status = Parked
	}
	t.blockAs(status, func() { t.Permit.Wait(timeout) })
}
