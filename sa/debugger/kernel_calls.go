package debugger

import (
	"cmp"
	"fmt"
	"time"
)

// callArguments are those of a system call.
type callArguments [6]Address

// callFamilies are by the numbers of Linux on x86-64 (arch/x86/entry/syscalls/syscall_64.tbl).
var callFamilies = map[int64]string{
	0: "read", 17: "read", 19: "read", 45: "read", 47: "read", 295: "read", 299: "read",
	1: "write", 18: "write", 20: "write", 40: "write", 44: "write", 46: "write", 296: "write", 307: "write",
	2: "open", 257: "openat", 3: "close", 16: "ioctl", 74: "fsync", 75: "fsync", 26: "msync", 217: "getdents",
	4: "stat", 5: "stat", 6: "stat", 262: "stat", 332: "stat", 137: "statfs",
	7: "poll", 271: "ppoll", 23: "select", 270: "select", 232: "epoll_wait", 281: "epoll_wait", 441: "epoll_wait",
	42: "connect", 43: "accept", 288: "accept", 61: "wait", 247: "wait", 72: "fcntl", 73: "flock",
	34: "pause", 35: "sleep", 230: "sleep", 128: "sigwait", 130: "sigwait", 65: "semop", 220: "semop",
	56: "clone", 435: "clone", 58: "vfork", 202: "futex", 219: "restart", 318: "getrandom",
}

// onDescriptor are the families whose first argument is one.
var onDescriptor = map[string]bool{
	"read": true, "write": true, "close": true, "ioctl": true, "fsync": true, "getdents": true,
	"connect": true, "accept": true, "fcntl": true, "flock": true,
}

// Call returns the system call that the thread was blocked in when it was stopped, or nil.
func (t *Thread) Call(memory *Memory) *Call {
	r := t.Registers
	if r == nil || r.Syscall < 0 {
		return nil
	}
	// A stop ends a blocked call with EINTR, or with a code that has it restarted (include/linux/errno.h).
	// But a write that is part done returns what it wrote.
	const interrupted, firstRestart, lastRestart, write = -4, -512, -516, 1
	result := int64(r.RAX)
	partDone := r.Syscall == write && result > 0 && result < int64(r.RDX)
	if result != interrupted && (result > firstRestart || result < lastRestart) && !partDone {
		return nil
	}
	return decodeCall(r.Syscall, callArguments{r.RDI, r.RSI, r.RDX, r.R10, r.R8, r.R9}, memory)
}

// decodeCall does without what the arguments point at, if memory is nil or that cannot be read.
func decodeCall(number int64, args callArguments, memory *Memory) *Call {
	if number < 0 {
		return nil
	}
	call := &Call{Name: cmp.Or(callFamilies[number], fmt.Sprint("system call ", number)), FD: -1}
	if call.Name == "restart" {
		call.Name = restarted(args)
	}
	if onDescriptor[call.Name] {
		call.FD = int(int32(args[0]))
	}
	path := args[0]
	switch call.Name {
	case "openat":
		call.Name, path = "open", args[1]
	case "poll":
		call.Timed = int32(args[2]) >= 0
	case "ppoll":
		call.Name, call.Timed = "poll", args[2] != 0
	}
	switch {
	case memory == nil:
	case call.Name == "open":
		call.Path, _ = memory.CString(path)
	case call.Name == "poll" && args[1] == 1:
		call.readPolled(args[0], memory)
	case call.Name == "futex":
		call.readFutex(args, memory)
	}
	return call
}

// The operations and flags of futex(2).
const (
	futexWait       = 0
	futexWaitBitset = 9
	futexPrivate    = 128
	futexRealTime   = 256
)

// restarted tells by its arguments, which are still in place, which call an earlier stop interrupted.
// Only those with a timeout go on in restart_syscall(2).
func restarted(args callArguments) string {
	const manyDescriptors = 1 << 16
	switch operation := uint32(args[1]); {
	case args[0] < pageSize:
		return "sleep"
	case operation > futexWaitBitset && operation&^(futexPrivate|futexRealTime|futexWaitBitset) == 0:
		return "futex"
	case args[1] > 0 && args[1] < manyDescriptors:
		return "poll"
	}
	return "sleep"
}

func (c *Call) readPolled(pollfd Address, memory *Memory) {
	const eventsAt, pollOut = 4, 4
	fd, err := memory.Int(pollfd, 4)
	if events, _ := memory.Int(pollfd.Plus(eventsAt), 2); err == nil {
		c.FD, c.Writes = fd, events&pollOut != 0
	}
}

func (c *Call) readFutex(args callArguments, memory *Memory) {
	word, operation, expected, timeout := args[0], uint32(args[1])&^futexPrivate, int(int32(args[2])), args[3]
	if c.Timed = timeout != 0; c.Timed && operation == futexWaitBitset {
		if spec, err := memory.Pointers(timeout, 2); err == nil {
			c.Deadline = time.Duration(spec[0])*time.Second + time.Duration(spec[1])
		}
	}
	// In glibc, a contended mutex is 2, with its owner two words on. pthread_join waits for the kernel to clear a thread's id.
	const contended, ownerAt = 2, 8
	switch private := args[1]&futexPrivate != 0; {
	case operation == futexWait && expected == contended:
		owner, _ := memory.Int(word.Plus(ownerAt), 4) // then it is unknown
		c.Holder = ThreadID(owner)
	case !private && expected > contended:
		c.Holder, c.Joins = ThreadID(expected), true
	}
}
