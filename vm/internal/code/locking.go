package code

import (
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// These are the uncontended cases of package thread's TryLock and Unlock.

const (
	object  = x86.R11
	scratch = x86.RCX
	top     = x86.RDX
)

// monitorField is a field of the monitor whose tagged address is in scratch.
func monitorField(offset uintptr) x86.Operand { return x86.At(scratch, int(offset)-layout.HasMonitor) }

var (
	owner       = monitorField(unsafe.Offsetof(anyLock.Owner))
	recursions  = monitorField(unsafe.Offsetof(anyLock.Recursions))
	contentions = monitorField(unsafe.Offsetof(anyLock.Contentions))
	waiters     = monitorField(unsafe.Offsetof(anyLock.Waiters))
)

func lockSlot(index int) x86.Operand { return x86.At(Thread, index*layout.WordSize).Indexed(top, 0) }

func beginLocking(a *x86.Assembler) {
	a.Push(scratch)
	a.Push(top)
	a.Op(x86.Dword, x86.Load, top, lockTop)
	a.Move(x86.R(scratch), x86.At(object, 0))
}

func endLocking(a *x86.Assembler, l *x86.Label, succeeded bool) {
	a.Bind(l)
	if succeeded {
		a.Arith(x86.Xor, x86.Dword, x86.RAX, x86.R(x86.RAX))
	} else {
		a.ArithImm(x86.Or, x86.Dword, x86.R(x86.RAX), 1)
	}
	a.Pop(x86.R(top))
	a.Pop(x86.R(scratch))
	a.Return()
}

// takeMonitor sets the zero flag if it does, and otherwise leaves the owner in RAX.
func takeMonitor(a *x86.Assembler) {
	a.LoadImm(x86.RAX, layout.NoOwner)
	a.Move(x86.R(top), ownerID)
	a.Op(x86.Qword, x86.LockedCompareExchange, top, owner)
}

func generateLock(a *x86.Assembler) {
	var push, inflated, done, failed x86.Label
	beginLocking(a)
	a.TestImm(x86.R(scratch), layout.HasMonitor)
	a.JumpIf(x86.NotEqual, &inflated)
	a.ArithImm(x86.Cmp, x86.Dword, x86.R(top), int32(layout.LockStackFull))
	a.JumpIf(x86.Equal, &failed)
	a.Arith(x86.Cmp, x86.Qword, object, lockSlot(-1))
	a.JumpIf(x86.Equal, &push)
	a.ArithImm(x86.And, x86.Qword, x86.R(scratch), ^layout.LockMask)
	a.Op(x86.Qword, x86.Lea, x86.RAX, x86.At(scratch, layout.Unlocked))
	a.Op(x86.Qword, x86.LockedCompareExchange, scratch, x86.At(object, 0))
	a.JumpIf(x86.NotEqual, &failed)
	a.Bind(&push)
	a.Move(lockSlot(0), x86.R(object))
	a.ArithImm(x86.Add, x86.Dword, lockTop, layout.WordSize)
	endLocking(a, &done, true)

	a.Bind(&inflated)
	takeMonitor(a)
	a.JumpIf(x86.Equal, &done)
	a.Arith(x86.Cmp, x86.Qword, x86.RAX, ownerID)
	a.JumpIf(x86.NotEqual, &failed)
	a.ArithImm(x86.Add, x86.Qword, recursions, 1)
	a.Jump(&done)
	endLocking(a, &failed, false)
}

func generateUnlock(a *x86.Assembler) {
	var pop, inflated, outermost, done, failed x86.Label
	beginLocking(a)
	a.TestImm(x86.R(scratch), layout.HasMonitor)
	a.JumpIf(x86.NotEqual, &inflated)
	a.Arith(x86.Cmp, x86.Qword, object, lockSlot(-1))
	a.JumpIf(x86.NotEqual, &failed)
	a.Arith(x86.Cmp, x86.Qword, object, lockSlot(-2))
	a.JumpIf(x86.Equal, &pop)
	a.Move(x86.R(x86.RAX), x86.R(scratch))
	a.ArithImm(x86.Or, x86.Qword, x86.R(scratch), layout.Unlocked)
	a.Op(x86.Qword, x86.LockedCompareExchange, scratch, x86.At(object, 0))
	a.JumpIf(x86.NotEqual, &failed)
	a.Bind(&pop)
	a.ArithImm(x86.Sub, x86.Dword, lockTop, layout.WordSize)
	endLocking(a, &done, true)

	a.Bind(&inflated)
	a.Move(x86.R(x86.RAX), owner)
	a.Arith(x86.Cmp, x86.Qword, x86.RAX, ownerID)
	a.JumpIf(x86.NotEqual, &failed)
	a.ArithImm(x86.Cmp, x86.Qword, recursions, 0)
	a.JumpIf(x86.Equal, &outermost)
	a.ArithImm(x86.Sub, x86.Qword, recursions, 1)
	a.Jump(&done)

	a.Bind(&outermost)
	a.ArithImm(x86.Cmp, x86.Dword, waiters, 0)
	a.JumpIf(x86.NotEqual, &failed)
	a.LoadImm(x86.RAX, layout.NoOwner)
	a.Op(x86.Qword, x86.Exchange, x86.RAX, owner)
	a.ArithImm(x86.Cmp, x86.Dword, contentions, 0)
	a.JumpIf(x86.Equal, &done)
	takeMonitor(a) // to wake a contender in Go, unless a new owner will
	a.JumpIf(x86.NotEqual, &done)
	endLocking(a, &failed, false)
}
