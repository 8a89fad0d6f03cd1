package amd64

import "example.com/jvmsa/sa/internal/arch"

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

func blockedCall(r *arch.Registers, _ func(arch.Address, int) []byte) (number int64, args [6]arch.Address) {
	// A stop ends a blocked call with EINTR, or with a code that has it restarted (include/linux/errno.h).
	// But a write that is part done returns what it wrote.
	const firstRestart, lastRestart, write = -512, -516, 1
	number, result := int64(r.Get(origRAX)), int64(r.Get(rax))
	partDone := number == write && result > 0 && result < int64(r.Get(rdx))
	if result != arch.Interrupted && (result > firstRestart || result < lastRestart) && !partDone {
		return -1, args
	}
	for i, register := range []int{rdi, rsi, rdx, r10, r8, r9} {
		args[i] = r.Get(register)
	}
	return number, args
}

func lastCall(r *arch.Registers, _ func(arch.Address, int) []byte) int64 {
	return int64(r.Get(origRAX))
}
