package debugger

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxAsked is how many threads are asked to stop at once. Each may have to wait while the others are copied.
const maxAsked = 4

// waitingCalls are the families of system calls that only wait.
var waitingCalls = []string{"futex", "sleep", "restart", "poll", "ppoll", "select", "epoll_wait", "accept", "wait"}

// An askedThread has been asked to stop.
type askedThread struct {
	*Activity
	at time.Time
}

// Catch stops each of some threads, shows its sample to keep, and lets it go. keep must only copy.
// A thread that has ended, or that another tracer has, gives no sample. One in uninterruptible sleep is waited for.
func (s *Sampler) Catch(threads []*Activity, keep func(*Sample)) (samples []*Sample, err error) {
	holds.gate.RLock()
	defer holds.gate.RUnlock()
	// Every ptrace request for a thread must come from the one that seized it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	asked := map[ThreadID]askedThread{}
	for len(threads) > 0 || len(asked) > 0 {
		if len(threads) > 0 && len(asked) < maxAsked {
			a := threads[0]
			if refusal := unix.PtraceSeize(int(a.ID)); refusal == nil {
				asked[a.ID] = askedThread{a, time.Now()}
				_ = unix.PtraceInterrupt(int(a.ID)) // then it has been killed, which the wait reports
			} else if errors.Is(refusal, unix.EPERM) {
				err = s.refusal(a.ID)
			}
			threads = threads[1:]
			continue
		}
		info, waitErr := awaitTracee()
		if waitErr != nil {
			return samples, waitErr
		}
		thread := asked[ThreadID(info.pid)]
		delete(asked, ThreadID(info.pid))
		if info.code != cldTrapped {
			// A traced thread that has ended stays until its tracer has waited for it.
			_, _ = unix.Wait4(int(info.pid), nil, unix.WALL, nil)
		} else if sample := s.copyAndRelease(thread, info, keep); sample != nil {
			samples = append(samples, sample)
		}
	}
	return samples, err
}

// refusal is nil for a thread that is exiting.
func (s *Sampler) refusal(id ThreadID) error {
	if other := s.process.tracerOf(id); other != "" {
		return Errorf(Permission, "its threads cannot be stopped, because process %s is tracing it already", other)
	}
	if stat, err := readStat(s.process.threadPath(id, "stat")); err == nil && stat.State != "Z" && stat.State != "X" {
		return s.process.explain(unix.EPERM)
	}
	return nil
}

// awaitTracee waits for the tracees of this OS thread, and for none of this program's children (see waitid(2)).
// As in a stop, WNOWAIT leaves a signal in flight with the kernel.
func awaitTracee() (info childInfo, err error) {
	const options = unix.WSTOPPED | unix.WEXITED | unix.WNOWAIT | unix.WCLONE | unix.WNOTHREAD
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Waitid(unix.P_ALL, 0, (*unix.Siginfo)(unsafe.Pointer(&info)), options, nil)
	}
	return info, err
}

func (s *Sampler) copyAndRelease(thread askedThread, info childInfo, keep func(*Sample)) *Sample {
	id, noticed := ThreadID(info.pid), time.Now()
	sample := s.newSample(id)
	queued := s.hasMoved(thread.Activity)
	defer func() {
		detach(id, info.signal())
		// A thread that was waiting for a processor lost nothing until it got one.
		if sample.Held = time.Since(thread.at); queued {
			sample.Held = time.Since(noticed)
		}
	}()
	cpu := readCPU(id)
	if cpu == nil {
		return nil
	}
	sample.setCPU(cpu)
	s.Show(sample)
	if a := cpu.registers().Arch(); queued {
		number := a.LastCall(cpu.registers(), codeReader(sample))
		sample.Waking = slices.Contains(waitingCalls, a.CallFamilies[number])
	}
	keep(sample)
	return sample
}

// processClock returns 0 for a process that has gone. The id is clock_getcpuclockid(3)'s.
func processClock(pid int) time.Duration {
	const schedulerTime = 2
	return readClock(int32(^pid<<3 | schedulerTime))
}

// rereadSmallFile returns "" if the file's thread has ended.
func rereadSmallFile(file *os.File) string {
	var buffer [128]byte
	n, _ := unix.Pread(int(file.Fd()), buffer[:], 0)
	return string(buffer[:max(n, 0)])
}
