package debugger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// stragglerWait is how long to go on waiting once no more threads stop. One
// in uninterruptible sleep may never do so.
const stragglerWait = 500 * time.Millisecond

type traceeState int

const (
	asked traceeState = iota
	stopped
	refused
	gone
)

type tracee struct {
	state     traceeState
	registers *Registers
	// signal was on its way to the thread when it stopped, and must still arrive.
	signal unix.Signal
}

// A tracer stops and releases a process. All its methods run on one OS thread.
type tracer struct {
	process *process
	tracees map[ThreadID]*tracee
}

// stopAll repeats until no new thread has appeared, since only a running thread can start one.
func (t *tracer) stopAll(ctx context.Context) error {
	for {
		ids, err := t.process.threadIDs()
		if err != nil {
			return err
		}
		var waiting []ThreadID
		for _, id := range ids {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if t.tracees[id] == nil && t.interrupt(id) {
				waiting = append(waiting, id)
			}
		}
		if len(waiting) == 0 {
			return nil
		}
		if err := t.await(ctx, waiting); err != nil || t.haveAll() {
			return err
		}
	}
}

// haveAll spares a second listing of thousands of threads.
func (t *tracer) haveAll() bool {
	for _, thread := range t.tracees {
		if thread.state != stopped {
			return false
		}
	}
	stat, err := readStat(t.process.path("stat"))
	return err == nil && stat.threads == len(t.tracees)
}

func (t *tracer) interrupt(id ThreadID) bool {
	thread := &tracee{}
	t.tracees[id] = thread
	err := unix.PtraceSeize(int(id))
	if err == nil {
		err = unix.PtraceInterrupt(int(id))
	}
	if err == nil {
		return true
	}
	thread.state = gone
	// A thread that is exiting is refused too.
	if errors.Is(err, unix.EPERM) {
		if stat, err := readStat(t.process.threadPath(id, "stat")); err == nil && stat.State != "Z" && stat.State != "X" {
			thread.state = refused
		}
	}
	return false
}

func (t *tracer) await(ctx context.Context, waiting []ThreadID) error {
	for progress := time.Now(); time.Since(progress) < stragglerWait; {
		before := len(waiting)
		if waiting = slices.DeleteFunc(waiting, t.poll); len(waiting) == 0 {
			break
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if len(waiting) < before {
			progress = time.Now()
		}
		// Go's timers are too coarse for this.
		_ = unix.Nanosleep(&unix.Timespec{Nsec: 20_000}, nil) // waking early does no harm
	}
	return nil
}

// childInfo is siginfo_t as waitid fills it.
type childInfo struct {
	_, _, code, _  int32
	pid, _, status int32
	_              [100]byte
}

const cldTrapped = 4

// poll reports whether a thread has stopped or ended. WNOWAIT leaves a pending
// signal with the kernel, which delivers it even if this program is killed.
func (t *tracer) poll(id ThreadID) bool {
	thread := t.tracees[id]
	var info childInfo
	err := unix.Waitid(unix.P_PID, int(id), (*unix.Siginfo)(unsafe.Pointer(&info)),
		unix.WSTOPPED|unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil)
	if err == nil && info.pid == 0 {
		return false
	}
	var registers unix.PtraceRegs
	if err != nil || info.code != cldTrapped || unix.PtraceGetRegs(int(id), &registers) != nil {
		thread.state = gone
		return true
	}
	thread.state, thread.registers = stopped, (*Registers)(unsafe.Pointer(&registers))
	if event := info.status >> 8; event == 0 {
		thread.signal = unix.Signal(info.status)
	}
	return true
}

func (t *tracer) detachAll() {
	for id, thread := range t.tracees {
		if thread.state == stopped {
			// This fails only for a thread that was killed meanwhile.
			_, _, _ = unix.RawSyscall6(unix.SYS_PTRACE, unix.PTRACE_DETACH, uintptr(id), 0, uintptr(thread.signal), 0, 0)
		}
	}
}

func (t *tracer) threads() []Thread {
	var threads []Thread
	for _, id := range slices.Sorted(maps.Keys(t.tracees)) {
		if thread := t.tracees[id]; thread.state != gone {
			threads = append(threads, Thread{ID: id, Registers: thread.registers})
		}
	}
	return threads
}

func (t *tracer) caveats() []string {
	var caveats []string
	counts := map[traceeState]int{}
	for _, thread := range t.threads() {
		state := t.tracees[thread.ID].state
		if counts[state]++; state == asked {
			stat, _ := readStat(t.process.threadPath(thread.ID, "stat"))
			caveats = append(caveats, fmt.Sprintf("thread %d did not stop (its state is %s), so its registers are unknown", thread.ID, stat.State))
		}
	}
	if counts[refused] == 0 {
		return caveats
	}
	why := "the kernel refused ptrace"
	if other := t.process.status("TracerPid"); other != "0" && other != "" && counts[stopped] == 0 {
		why = "process " + other + " is tracing it already"
	}
	return append(caveats, "not consistent: the target could not be stopped, because "+why)
}
