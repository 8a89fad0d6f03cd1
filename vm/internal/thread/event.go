package thread

import (
	"math"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// Forever is the timeout that never comes.
const Forever time.Duration = math.MaxInt64

// Threads wait on futexes, because Go's own primitives take two context switches
// to wake a goroutine that is locked to its thread.
const (
	futexWaitPrivate = 128
	futexWakePrivate = 129
)

// futexWait sleeps while a word has a value. It may return early.
func futexWait(word *uint32, value uint32, timeout time.Duration) {
	var limit *syscall.Timespec
	if timeout != Forever {
		limit = new(syscall.NsecToTimespec(int64(timeout)))
	}
	_, _, _ = syscall.Syscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWaitPrivate,
		uintptr(value), uintptr(unsafe.Pointer(limit)), 0, 0)
}

func futexWake(word *uint32, count int) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWakePrivate, uintptr(count))
}

// An Event is a permit that one thread waits for.
type Event struct{ state uint32 }

const (
	eventClear = iota
	eventSet
	eventAwaited
)

// Signal makes the permit available.
func (e *Event) Signal() {
	if atomic.SwapUint32(&e.state, eventSet) == eventAwaited {
		futexWake(&e.state, 1)
	}
}

// Take consumes the permit, if there is one.
func (e *Event) Take() bool { return atomic.SwapUint32(&e.state, eventClear) == eventSet }

// Wait consumes the permit, or gives up after a time.
func (e *Event) Wait(timeout time.Duration) {
	start := time.Now()
	atomic.CompareAndSwapUint32(&e.state, eventClear, eventAwaited)
	for left := timeout; left > 0 && atomic.LoadUint32(&e.state) == eventAwaited; left = Remaining(start, timeout) {
		futexWait(&e.state, eventAwaited, left)
	}
	e.Take()
}

// Remaining returns what is left of a timeout.
func Remaining(start time.Time, timeout time.Duration) time.Duration {
	if timeout == Forever {
		return Forever
	}
	return timeout - time.Since(start)
}
