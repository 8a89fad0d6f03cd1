package arm64

import (
	"bytes"

	"example.com/jvmsa/sa/internal/arch"
)

// callFamilies are by the numbers of the kernel's include/uapi/asm-generic/unistd.h.
var callFamilies = map[int64]string{
	63: "read", 65: "read", 67: "read", 69: "read", 207: "read", 212: "read", 243: "read",
	64: "write", 66: "write", 68: "write", 70: "write", 71: "write", 206: "write", 211: "write", 269: "write",
	56: "openat", 57: "close", 29: "ioctl", 82: "fsync", 83: "fsync", 227: "msync", 61: "getdents",
	79: "stat", 80: "stat", 291: "stat", 43: "statfs",
	73: "ppoll", 72: "select", 22: "epoll_wait", 441: "epoll_wait",
	203: "connect", 202: "accept", 242: "accept", 260: "wait", 95: "wait", 25: "fcntl", 32: "flock",
	101: "sleep", 115: "sleep", 137: "sigwait", 133: "sigwait", 192: "semop", 193: "semop",
	220: "clone", 435: "clone", 98: "futex", 128: "restart", 278: "getrandom",
}

var svc = []byte{0x01, 0x00, 0x00, 0xd4}

// numberIn is the register that has the number of a call.
const numberIn = 8

// blockedCall relies on do_signal in arch/arm64/kernel/signal.c: before a thread stops, a call that will be
// restarted is put back to its instruction. Any other has its result where its first argument was.
func blockedCall(r *arch.Registers, code func(arch.Address, int) []byte) (number int64, args [6]arch.Address) {
	const write, unknown = 64, ^arch.Address(0)
	for i := range args {
		args[i] = r.Get(i)
	}
	number, result := int64(r.Get(numberIn)), int64(args[0])
	partDone := number == write && result > 0 && result < int64(args[2])
	switch {
	case bytes.Equal(code(r.PC(), length), svc):
		return number, args
	case bytes.Equal(code(r.PC()-length, length), svc) && (result == arch.Interrupted || partDone):
		args[0] = unknown
		return number, args
	}
	return -1, args
}

func lastCall(r *arch.Registers, code func(arch.Address, int) []byte) int64 {
	if bytes.Equal(code(r.PC(), length), svc) || bytes.Equal(code(r.PC()-length, length), svc) {
		return int64(r.Get(numberIn))
	}
	return -1
}
