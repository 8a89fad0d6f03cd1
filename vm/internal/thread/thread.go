// Package thread has what Java threads need below the level of Java objects:
// states, safepoints, handles, parking and monitors.
package thread

import (
	"runtime/debug"
	"sync/atomic"
	"syscall"

	"example.com/jvmsa/vm/internal/layout"
)

const (
	// CriticalReserve is how far past the stack limit a lock's own code may go, so that an overflow leaves no lock half taken.
	CriticalReserve = 16 << 10
	// stackReserve adds room for stubs, C leaves and routines, and arguments that are pushed before the limit is checked.
	stackReserve = CriticalReserve + 32<<10
	// handleAreaSize is reserved for local handles, and committed as they need it.
	handleAreaSize = 64 << 20
)

// A Thread is an OS thread that may run Java code.
type Thread struct {
	Java *layout.JavaThread
	// Permit belongs to LockSupport. Wakeup ends a sleep or a wait.
	Permit, Wakeup Event

	memory     layout.Region // the Java stack, then the local handles
	stackLimit layout.Address
}

var hashSeed atomic.Uint32

// Init prepares a thread that is not yet in the registry.
func (t *Thread) Init(kind layout.ThreadKind, stackSize int) (err error) {
	stackSize = layout.AlignUp(stackSize+stackReserve, layout.PageSize)
	if t.memory, err = layout.Reserve(stackSize + handleAreaSize); err != nil {
		return err
	}
	base := t.memory.Start.Plus(stackSize)
	if err := t.memory.Commit(base+layout.PageSize, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.memory.Unmap()
		return err
	}
	t.stackLimit = t.memory.Start + stackReserve
	t.Java = registry.newRecord()
	*t.Java = layout.JavaThread{
		Thread:        layout.Thread{Vtable: registry.vtable(kind), OS: t.Java.OS},
		HashState:     hashSeed.Add(0x9e3779b9) | 1,
		State:         layout.ThreadNew,
		StackLimit:    t.stackLimit,
		StackBase:     base,
		StackSize:     uint64(stackSize),
		Locks:         layout.LockStack{Top: layout.LockStackEmpty},
		Handles:       layout.HandleArea{Bottom: base, Top: base, End: t.memory.Committed},
		CarrierHandle: layout.OopHandle{Slot: layout.AddressOf(&t.Java.Carrier)},
		CurrentHandle: layout.OopHandle{Slot: layout.AddressOf(&t.Java.Current)},
	}
	return nil
}

// Adopt ties the thread to the calling OS thread, which must be locked.
func (t *Thread) Adopt() {
	const getThreadPointer = 0x1003 // ARCH_GET_FS, which is glibc's pthread_t
	*t.Java.OS = layout.OSThread{ID: int32(syscall.Gettid()), Activity: layout.Running}
	_, _, _ = syscall.RawSyscall(syscall.SYS_ARCH_PRCTL, getThreadPointer, uintptr(layout.AddressOf(&t.Java.OS.Pthread)), 0)
	debug.SetPanicOnFault(true) // for a mapped file that has been truncated; see rt.Thread.Caught
	t.Resume()
}

// StackLimit returns the lowest address for a frame.
func (t *Thread) StackLimit() layout.Address { return t.stackLimit }

// EnterNative promises not to touch the heap until LeaveNative.
func (t *Thread) EnterNative() { atomic.StoreUint32(&t.Java.State, layout.InNative) }

// LeaveNative waits out any safepoint.
func (t *Thread) LeaveNative() { t.Resume() }

// Block runs a function that may wait, and that does not touch the heap.
func (t *Thread) Block(wait func()) {
	atomic.StoreUint32(&t.Java.State, layout.Blocked)
	defer t.Resume()
	wait()
}

// Resume regains access to the heap.
func (t *Thread) Resume() {
	for {
		atomic.StoreUint32(&t.Java.State, layout.InJava)
		if atomic.LoadUint32(&t.Java.PollWord) == 0 {
			return
		}
		atomic.StoreUint32(&t.Java.State, layout.Blocked)
		if count := atomic.LoadUint32(&layout.Shared.SafepointCounter); count%2 == 1 {
			futexWait(&layout.Shared.SafepointCounter, count, Forever)
		}
	}
}

// Poll stops for a safepoint, if one is wanted.
func (t *Thread) Poll() {
	if atomic.LoadUint32(&t.Java.PollWord) != 0 {
		t.Resume()
	}
}

// VisitRoots passes each reference that the thread holds outside its frames.
func (t *Thread) VisitRoots(visit func(*layout.Oop)) {
	java := t.Java
	for _, slot := range [...]*layout.Oop{
		&java.Current, &java.Carrier, &java.ScopedValueCache, &java.Exception, &java.Pending,
	} {
		if *slot != 0 {
			visit(slot)
		}
	}
	for i := range t.thinLocks() {
		visit(&java.Locks.Objects[i])
	}
	for slot := java.Handles.Bottom; slot < java.Handles.Top; slot += layout.WordSize {
		if *slot.Oop() != 0 {
			visit(slot.Oop())
		}
	}
}
