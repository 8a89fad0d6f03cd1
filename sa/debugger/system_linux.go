package debugger

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// The system calls under the readers of /proc. system_other.go has what stands in for them elsewhere.

// errNoProcesses is nil, since this system's processes can be read.
var errNoProcesses error

// workingDir is the directory of readSmallFileAt for a whole path.
const workingDir = unix.AT_FDCWD

func readSmallFileAt(dir int, path string) (string, error) {
	fd, err := unix.Openat(dir, path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	var buffer [1024]byte
	n, err := unix.Read(fd, buffer[:])
	return string(buffer[:max(n, 0)]), err
}

func sinceBoot() time.Duration { return readClock(unix.CLOCK_BOOTTIME) }
func monotonic() time.Duration { return readClock(unix.CLOCK_MONOTONIC) }

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // it stays 0 for a clock that is no more
	return time.Duration(now.Nano())
}

// schedulerLags says how far the clocks of some processors are behind the monotonic one, by visiting each.
func schedulerLags(processors map[int][]ThreadID) map[int]time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return nil
	}
	defer unix.SchedSetaffinity(0, &allowed) //nolint:errcheck // it is the set that the thread had
	lags := map[int]time.Duration{}
	for processor := range processors {
		var only unix.CPUSet
		only.Set(processor)
		if !allowed.IsSet(processor) || unix.SchedSetaffinity(0, &only) != nil {
			continue
		}
		// The later that this is read, the shorter every sleep seems, which errs on the safe side.
		if ran := lastRan("/proc/thread-self/sched"); ran > 0 {
			lags[processor] = monotonic() - ran
		}
	}
	return lags
}
