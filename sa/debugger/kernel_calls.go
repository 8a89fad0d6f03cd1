package debugger

import (
	"cmp"
	"fmt"
	"time"

	"example.com/jvmsa/sa/internal/arch"
)

// callArguments are those of a system call.
type callArguments [6]Address

// onDescriptor are the families whose first argument is one.
var onDescriptor = map[string]bool{
	"read": true, "write": true, "close": true, "ioctl": true, "fsync": true, "getdents": true,
	"connect": true, "accept": true, "fcntl": true, "flock": true,
}

// Call returns the system call that the thread was blocked in when it was stopped, or nil.
func (t *Thread) Call(memory *Memory) *Call {
	cpu := t.CPU()
	switch {
	case t != nil && t.callLine != "":
		return parseCall(fileText(t.callLine), memory)
	case cpu == nil:
		return nil
	}
	a, code := cpu.registers().Arch(), func(uint64, int) []byte { return nil }
	if memory != nil {
		code = codeReader(memory.source)
	}
	number, words := a.BlockedCall(cpu.registers(), code)
	var args callArguments
	for i, word := range words {
		args[i] = Address(word)
	}
	return decodeCall(a, number, args, memory)
}

func codeReader(from source) func(addr uint64, n int) []byte {
	return func(addr uint64, n int) []byte {
		data, _ := from.view(Address(addr), n) // then it is in no call
		return data
	}
}

// decodeCall does without what the arguments point at, if memory is nil or that cannot be read.
func decodeCall(a *arch.Arch, number int64, args callArguments, memory *Memory) *Call {
	if number < 0 {
		return nil
	}
	call := &Call{Name: cmp.Or(a.CallFamilies[number], fmt.Sprint("system call ", number)), FD: -1}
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
