//go:build linux

package debugger

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/sa/internal/arch/known"
)

// stragglerWait is how long to go on waiting once no more threads stop. One
// in uninterruptible sleep may never do so.
const stragglerWait = 500 * time.Millisecond

// turnWait is how long to wait for another tracer to go.
const turnWait = 500 * time.Millisecond

type traceeState int

const (
	seized traceeState = iota
	asked
	stopped
	refused
	gone
)

type tracee struct {
	state traceeState
	cpu   *CPU
	// signal was on its way to the thread when it stopped, and must still arrive.
	signal unix.Signal
}

// A tracer stops and releases a process. All its methods run on one OS thread.
type tracer struct {
	process *process
	tracees map[ThreadID]*tracee
	// first is seized before the others, and let go after them.
	first ThreadID
	// waited is the time spent on threads that another tracer had.
	waited time.Duration
}

// claim seizes the first thread, which does not stop it. That thread serves as a lock: two
// copies of this program take turns, where otherwise each would get some of the threads.
func (t *tracer) claim(ctx context.Context) error {
	// The other tracer may go between a refusal and the look at who it is, so one refusal is not the kernel's own.
	const mostUnexplained = 3
	for deadline, unexplained := time.Now().Add(turnWait), 0; ; {
		ids, err := t.process.threadIDs()
		if err != nil {
			return err
		}
		first := slices.IndexFunc(ids, func(id ThreadID) bool { return t.seize(id) != gone })
		if first < 0 {
			return t.process.exited()
		}
		t.first = ids[first]
		if t.tracees[t.first].state == seized {
			return nil
		}
		if unexplained++; t.process.tracerOf(t.first) != "" {
			unexplained = 0
		}
		if unexplained == mostUnexplained || unexplained == 0 && time.Now().After(deadline) {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Millisecond):
		}
	}
}

// stopAll repeats until no new thread has appeared, since only a running thread can start one.
func (t *tracer) stopAll(ctx context.Context) error {
	if t.tracees[t.first].state == refused {
		return t.giveWay()
	}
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
			if t.interrupt(id) {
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

// giveWay leaves every thread alone if the first was refused, since to stop only some would harm and not help.
func (t *tracer) giveWay() error {
	ids, err := t.process.threadIDs()
	for _, id := range ids {
		t.tracees[id] = &tracee{state: refused}
	}
	return err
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

// interrupt reports whether it has asked a thread to stop, which it does once.
func (t *tracer) interrupt(id ThreadID) bool {
	if t.tracees[id] == nil {
		t.seizeInTurn(id)
	}
	thread := t.tracees[id]
	if thread.state != seized {
		return false
	}
	thread.state = asked
	if unix.PtraceInterrupt(int(id)) != nil {
		thread.state = gone
	}
	return thread.state == asked
}

// seizeInTurn waits for a sampler, which has a thread for microseconds, or until that thread gets a processor.
func (t *tracer) seizeInTurn(id ThreadID) {
	const samplerWait = 100 * time.Millisecond
	for start := time.Now(); t.seize(id) == refused && t.waited < samplerWait; start = time.Now() {
		nap()
		t.waited += time.Since(start)
	}
}

func (t *tracer) seize(id ThreadID) traceeState {
	thread := &tracee{state: seized}
	t.tracees[id] = thread
	err := unix.PtraceSeize(int(id))
	if err == nil {
		return seized
	}
	thread.state = gone
	// A thread that is exiting is refused too.
	if errors.Is(err, unix.EPERM) {
		if stat, err := readStat(t.process.threadPath(id, "stat")); err == nil && stat.State != "Z" && stat.State != "X" {
			thread.state = refused
		}
	}
	return thread.state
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
		nap()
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

// signal is the one that was on its way to a thread when it stopped, or 0.
func (info childInfo) signal() unix.Signal {
	if event := info.status >> 8; event != 0 {
		return 0
	}
	return unix.Signal(info.status)
}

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
	if err == nil && info.code == cldTrapped {
		thread.cpu = readCPU(id)
	}
	if thread.state = stopped; thread.cpu == nil {
		thread.state = gone
		return true
	}
	thread.signal = info.signal()
	return true
}

// readCPU returns nil for a thread that has been killed.
func readCPU(id ThreadID) *CPU {
	read := func(set elf.NType, words int) []byte {
		data := make([]byte, words*WordSize)
		vector := &unix.Iovec{Base: &data[0], Len: uint64(len(data))}
		_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETREGSET,
			uintptr(id), uintptr(set), uintptr(unsafe.Pointer(vector)), 0, 0)
		if errno != 0 {
			return nil
		}
		return data
	}
	host := known.Host()
	status := read(elf.NT_PRSTATUS, host.StatusWords)
	if status == nil {
		return nil
	}
	registers := host.FromStatus(status)
	for _, note := range host.Notes {
		registers.SetNote(note, read(note.Type, note.Words)) // a processor may lack it
	}
	return (*CPU)(registers)
}

// detachAll lets the stopped threads go. The others are freed when the tracer's own thread ends.
func (t *tracer) detachAll() {
	for id := range t.tracees {
		if id != t.first {
			t.detach(id)
		}
	}
	if t.count(seized)+t.count(asked) == 0 {
		t.detach(t.first)
	}
}

func (t *tracer) detach(id ThreadID) {
	if thread := t.tracees[id]; thread != nil && thread.state == stopped {
		detach(id, thread.signal)
	}
}

// detach fails only for a thread that was killed meanwhile.
func detach(id ThreadID, signal unix.Signal) {
	_, _, _ = unix.RawSyscall6(unix.SYS_PTRACE, unix.PTRACE_DETACH, uintptr(id), 0, uintptr(signal), 0, 0)
}

func (t *tracer) count(state traceeState) int {
	n := 0
	for _, thread := range t.tracees {
		if thread.state == state {
			n++
		}
	}
	return n
}

func (t *tracer) threads() []Thread {
	var threads []Thread
	for _, id := range slices.Sorted(maps.Keys(t.tracees)) {
		if thread := t.tracees[id]; thread.state != gone {
			threads = append(threads, Thread{ID: id})
			threads[len(threads)-1].setCPU(thread.cpu)
		}
	}
	return threads
}

func (t *tracer) caveats() []string {
	var caveats []string
	var turnedAway ThreadID
	for _, thread := range t.threads() {
		switch t.tracees[thread.ID].state {
		case asked:
			stat, _ := readStat(t.process.threadPath(thread.ID, "stat"))
			caveats = append(caveats,
				fmt.Sprintf("thread %d did not stop (its state is %s), so its registers are unknown", thread.ID, stat.State))
		case refused:
			turnedAway = cmp.Or(turnedAway, thread.ID)
		}
	}
	if turnedAway == 0 {
		return caveats
	}
	who, why := "the target", "the kernel refused ptrace"
	if t.count(stopped) > 0 {
		who = fmt.Sprintf("%d of the target's threads", t.count(refused))
	}
	if other := t.process.tracerOf(turnedAway); other != "" {
		why = "process " + other + " is tracing it already"
	}
	return append(caveats, "not consistent: "+who+" could not be stopped, because "+why)
}
