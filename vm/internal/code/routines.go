package code

import (
	"unsafe"

	"example.com/jvmsa/vm/internal/x86"
)

// FaultedOffset is that of the thread's field which a faulting access in compiled code sets.
const FaultedOffset = unsafe.Offsetof(anyThread.Faulted)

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
