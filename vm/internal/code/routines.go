package code

/*
#cgo LDFLAGS: -lm
#include <time.h>
#include "routines.h"
*/
import "C"

import (
	"unsafe"

	"example.com/jvmsa/vm/internal/x86"
)

// A Routine is a C function that compiled code calls without stopping; see routines.c.
type Routine struct {
	Name  string
	Entry unsafe.Pointer
}

// The routines.
var (
	Move          = &Routine{"move", C.jvm_routine_move}
	Mismatch      = &Routine{"mismatch", C.jvm_routine_mismatch}
	Equal         = &Routine{"equal", C.jvm_routine_equal}
	FindByte      = &Routine{"find_byte", C.jvm_routine_find_byte}
	CountPositive = &Routine{"count_positive", C.jvm_routine_count_positive}
	HashLatin1    = &Routine{"hash_latin1", C.jvm_routine_hash_latin1}
	Inflate       = &Routine{"inflate", C.jvm_routine_inflate}
	Compress      = &Routine{"compress", C.jvm_routine_compress}
	Remainder     = &Routine{"remainder", C.jvm_routine_remainder}
	Time          = &Routine{"time", C.jvm_routine_time}
	FusedMultiply = &Routine{"fma", C.jvm_routine_fma}
)

// These routines may touch a mapped file. They return Faulted if it has been truncated.
var (
	GuardedMove     = &Routine{"guarded_move", C.jvm_routine_guarded_move}
	GuardedMismatch = &Routine{"guarded_mismatch", C.jvm_routine_guarded_mismatch}
)

// Faulted is no result of the routines otherwise.
const Faulted = C.FAULTED

// FaultedOffset is that of the thread's field which a faulting access in compiled code sets.
const FaultedOffset = unsafe.Offsetof(anyThread.Faulted)

func surviveBusErrors() {
	C.jvm_survive_bus_errors(C.uintptr_t(cache.Start), C.uintptr_t(cache.End), C.uintptr_t(FaultedOffset))
}

// The clocks that Time reads.
const (
	WallClock      = C.CLOCK_REALTIME
	MonotonicClock = C.CLOCK_MONOTONIC
)

// Nanoseconds reads a clock as compiled code does.
func Nanoseconds(clock int) int64 { return int64(C.jvm_routine_time(C.uint64_t(clock), 0, 0, 0, 0)) }

// SurvivesRoutine reports whether C keeps a register.
func SurvivesRoutine(r x86.Reg) bool {
	return r == x86.RBX || r == x86.RBP || r >= x86.R12 && r <= x86.R15
}

// generateRoutine calls the C function in RAX, on a stack aligned as C wants it.
func generateRoutine(a *x86.Assembler) {
	a.Push(x86.RBP)
	a.Move(x86.R(x86.RBP), x86.R(x86.RSP))
	a.ArithImm(x86.And, x86.Qword, x86.R(x86.RSP), -16)
	a.CallThrough(x86.R(x86.RAX))
	a.Move(x86.R(x86.RSP), x86.R(x86.RBP))
	a.Pop(x86.R(x86.RBP))
	a.Return()
}
