package code

import (
	"slices"
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/routine"
	"example.com/jvmsa/vm/internal/x86"
)

// The calling convention of compiled code. No register survives a call. Arguments
// of every type go in ArgumentRegisters, and the rest at their positions in the
// thread's Arguments. RAX has the callee's Method, and then its result.
// RAX and R11 are never allocated, so stubs may use them.
const Thread = x86.R15

// ArgumentRegisters are those of C, so that a leaf can be called with few moves.
var ArgumentRegisters = [...]x86.Reg{x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R8, x86.R9}

var (
	anyThread layout.JavaThread
	anyKlass  layout.ObjArrayKlass
	anyMethod layout.Method
	anyLock   layout.ObjectMonitor
)

// Fields of the running thread.
var (
	TLABTop    = x86.At(Thread, unsafe.Offsetof(anyThread.TLAB)+unsafe.Offsetof(anyThread.TLAB.Top))
	TLABEnd    = x86.At(Thread, unsafe.Offsetof(anyThread.TLAB)+unsafe.Offsetof(anyThread.TLAB.End))
	ToNextTLAB = x86.At(Thread, unsafe.Offsetof(anyThread.TLAB)+unsafe.Offsetof(anyThread.TLAB.ToNext))
	StackLimit = x86.At(Thread, unsafe.Offsetof(anyThread.StackLimit))
	PollWord   = x86.At(Thread, unsafe.Offsetof(anyThread.PollWord))

	anchorPC   = x86.At(Thread, unsafe.Offsetof(anyThread.Anchor)+unsafe.Offsetof(anyThread.Anchor.PC))
	anchorSP   = x86.At(Thread, unsafe.Offsetof(anyThread.Anchor)+unsafe.Offsetof(anyThread.Anchor.SP))
	systemSP   = x86.At(Thread, unsafe.Offsetof(anyThread.SystemSP))
	result     = x86.At(Thread, unsafe.Offsetof(anyThread.Result))
	exitReason = x86.At(Thread, unsafe.Offsetof(anyThread.Exit))
	ownerID    = x86.At(Thread, unsafe.Offsetof(anyThread.OwnerID))
	lockTop    = x86.At(Thread, unsafe.Offsetof(anyThread.Locks)+unsafe.Offsetof(anyThread.Locks.Top))
)

// CaughtOffset is where the thread has an exception for the code that it returns to.
const CaughtOffset = unsafe.Offsetof(anyThread.Caught)

// Offsets in metadata.
const (
	EntryOffset        = unsafe.Offsetof(anyMethod.CompiledEntry)
	CheckOffsetOffset  = unsafe.Offsetof(anyKlass.SuperCheckOffset)
	ElementKlassOffset = unsafe.Offsetof(anyKlass.Element)
)

// Argument returns the place of an argument in the thread.
func Argument(i int) x86.Operand {
	return x86.At(Thread, int(unsafe.Offsetof(anyThread.Arguments))+i*layout.WordSize)
}

// An Exit is why compiled code came back to Go. The thread's anchor is the compiled frame, and its Result has RAX.
type Exit uint32

// The exits.
const (
	Returned    Exit = iota // the anchor is at a Link
	Calls                   // a method that has no code
	Selects                 // an interface method that is not in the receiver's itable
	Requests                // what the site says
	Invalidated             // a call has returned into invalid code
	// NativeReturned is for a Downcall that needs Go to finish it. The anchor is its frame, and the first argument
	// its outer JNI frames.
	NativeReturned
)

// Stubs are the routines that compiled code calls.
type Stubs struct {
	// Interpreter is the entry of each method without code.
	Interpreter address
	// Obsolete is the entry of each method that has a successor.
	Obsolete address
	// Interface calls the receiver's implementation of the method in RAX.
	Interface address
	// Request saves the registers and exits.
	Request address
	// Subtype sets the zero flag if the class in RAX is a subtype of that in R11.
	Subtype address
	// Lock and Unlock set the zero flag if they succeed on the object in R11.
	Lock, Unlock address

	// Routine calls the routine in RAX.
	Routine address

	enter, restore, invalidated address
}

var stubs Stubs

// Routines returns the stubs.
func Routines() *Stubs { return &stubs }

// Init opens the cache and generates the stubs.
func Init() error {
	openCache()
	routine.SurviveBusErrors(cache.Start, cache.End, FaultedOffset)
	for _, stub := range []struct {
		name     string
		entry    *address
		generate func(*x86.Assembler)
	}{
		{"enter", &stubs.enter, generateEnter},
		{"return", &layout.Shared.ReturnStub, generateReturn},
		{"interpreter", &stubs.Interpreter, func(a *x86.Assembler) { generateCall(a, Calls) }},
		{"obsolete", &stubs.Obsolete, generateObsolete},
		{"interface", &stubs.Interface, generateInterface},
		{"request", &stubs.Request, generateRequest},
		{"restore", &stubs.restore, generateRestore},
		{"invalidated", &stubs.invalidated, generateInvalidated},
		{"routine", &stubs.Routine, generateRoutine},
		{"subtype", &stubs.Subtype, generateSubtype},
		{"lock", &stubs.Lock, generateLock},
		{"unlock", &stubs.Unlock, generateUnlock},
	} {
		var err error
		if *stub.entry, err = installStub(stub.name, stub.generate); err != nil {
			return err
		}
	}
	shared := layout.Shared
	shared.SavingStubsStart, shared.SavingStubsEnd, shared.SavedRegistersSize = stubs.Request, stubs.invalidated, registersSize
	return nil
}

// A Stub is a routine in the cache that is no method.
type Stub struct {
	Name  string
	Start address
	Size  int
}

var installedStubs []Stub

// InstalledStubs lists them.
func InstalledStubs() []Stub {
	cache.Lock()
	defer cache.Unlock()
	return slices.Clone(installedStubs)
}

func installStub(name string, generate func(*x86.Assembler)) (address, error) {
	var a x86.Assembler
	generate(&a)
	memory, err := allocate(a.Len())
	if err == nil {
		a.CopyTo(memory.start.Bytes(a.Len()), uintptr(memory.start))
		cache.Lock()
		defer cache.Unlock()
		installedStubs = append(installedStubs, Stub{name + " stub", memory.start, a.Len()})
	}
	return memory.start, err
}

var calleeSaved = [...]x86.Reg{x86.RBX, x86.RBP, x86.R12, x86.R13, x86.R14, x86.R15}

// generateEnter makes a C function of a thread, a code address and a stack pointer.
func generateEnter(a *x86.Assembler) {
	for _, r := range calleeSaved {
		a.Push(r)
	}
	a.Move(x86.R(Thread), x86.R(x86.RDI))
	a.Move(systemSP, x86.R(x86.RSP))
	a.Move(x86.R(x86.R11), x86.R(x86.RSI))
	a.Move(x86.R(x86.RSP), x86.R(x86.RDX))
	for i, r := range ArgumentRegisters {
		a.Move(x86.R(r), Argument(i))
	}
	a.Move(x86.R(x86.RAX), result)
	a.StoreImm(x86.Qword, anchorPC, int32(layout.RunningPC))
	a.JumpThrough(x86.R(x86.R11))
}

// exit returns from generateEnter's function, for a frame whose return address is at an offset from the stack pointer.
func exit(a *x86.Assembler, why Exit, returnAddress int) {
	a.Move(result, x86.R(x86.RAX))
	a.Op(x86.Qword, x86.Lea, x86.RAX, x86.At(x86.RSP, returnAddress+layout.WordSize))
	a.Move(anchorSP, x86.R(x86.RAX))
	a.Move(anchorPC, x86.At(x86.RSP, returnAddress))
	leave(a, why)
}

func leave(a *x86.Assembler, why Exit) {
	a.StoreImm(x86.Dword, exitReason, int32(why))
	a.Move(x86.R(x86.RSP), systemSP)
	for i := range calleeSaved {
		a.Pop(x86.R(calleeSaved[len(calleeSaved)-1-i]))
	}
	a.Return()
}

func generateReturn(a *x86.Assembler) {
	a.ArithImm(x86.Sub, x86.Qword, x86.R(x86.RSP), layout.WordSize) // the return address is still there
	exit(a, Returned, 0)
}

func generateCall(a *x86.Assembler, why Exit) {
	for i, r := range ArgumentRegisters {
		a.Move(Argument(i), x86.R(r))
	}
	exit(a, why, 0)
}

func generateObsolete(a *x86.Assembler) {
	a.Move(x86.R(x86.RAX), x86.At(x86.RAX, unsafe.Offsetof(anyMethod.Successor)))
	a.JumpThrough(x86.At(x86.RAX, EntryOffset))
}

func generateInvalidated(a *x86.Assembler) {
	a.ArithImm(x86.Sub, x86.Qword, x86.At(x86.RSP, 0), callSize)
	exit(a, Invalidated, 0)
}

const registersSize = SavedRegistersSize - layout.WordSize

func eachSavedRegister(f func(r x86.Reg, place x86.Operand)) {
	for r := x86.RCX; r < x86.XMM15; r++ {
		if r != x86.RSP && r != x86.R11 && r != Thread {
			f(r, x86.At(x86.RSP, SavedRegistersSize+SavedRegister(r)))
		}
	}
}

func generateRequest(a *x86.Assembler) {
	a.ArithImm(x86.Sub, x86.Qword, x86.R(x86.RSP), registersSize)
	eachSavedRegister(func(r x86.Reg, place x86.Operand) { a.Move(place, x86.R(r)) })
	exit(a, Requests, registersSize)
}

func generateRestore(a *x86.Assembler) {
	eachSavedRegister(func(r x86.Reg, place x86.Operand) { a.Move(x86.R(r), place) })
	a.ArithImm(x86.Add, x86.Qword, x86.R(x86.RSP), registersSize)
	a.Return()
}

func generateInterface(a *x86.Assembler) {
	const entry, wanted = x86.R11, x86.R10
	var next, found, missing x86.Label
	a.Op(x86.Dword, x86.Load, entry, x86.At(ArgumentRegisters[0], layout.KlassOffset))
	a.Move(x86.R(entry), x86.At(entry, unsafe.Offsetof(anyKlass.Itable)))
	a.Move(x86.R(wanted), x86.At(x86.RAX, unsafe.Offsetof(anyMethod.Holder)))
	a.Bind(&next)
	a.Arith(x86.Cmp, x86.Qword, wanted, x86.At(entry, 0))
	a.JumpIf(x86.Equal, &found)
	a.ArithImm(x86.Cmp, x86.Qword, x86.At(entry, 0), 0)
	a.Op(x86.Qword, x86.Lea, entry, x86.At(entry, layout.SizeOf[layout.ItableEntry]()))
	a.JumpIf(x86.NotEqual, &next)
	a.Bind(&missing)
	generateCall(a, Selects)

	a.Bind(&found)
	a.Move(x86.R(entry), x86.At(entry, layout.WordSize))
	a.Op(x86.Dword, x86.Load, wanted, x86.At(x86.RAX, unsafe.Offsetof(anyMethod.Index)))
	a.Move(x86.R(entry), x86.At(entry, 0).Indexed(wanted, 3))
	a.Op(x86.Qword, x86.Test, entry, x86.R(entry))
	a.JumpIf(x86.Equal, &missing)
	a.Move(x86.R(x86.RAX), x86.R(entry))
	a.JumpThrough(x86.At(x86.RAX, EntryOffset))
}

// generateSubtype searches the secondary supertypes. It leaves their cache alone, which threads would fight over.
func generateSubtype(a *x86.Assembler) {
	const left = x86.RCX
	var next, done x86.Label
	a.Push(left)
	a.Move(x86.R(x86.RAX), x86.At(x86.RAX, unsafe.Offsetof(anyKlass.Secondary)))
	a.Op(x86.Dword, x86.Load, left, x86.At(x86.RAX, 0))
	a.Bind(&next)
	a.ArithImm(x86.Sub, x86.Dword, x86.R(left), 1)
	a.JumpIf(x86.Below, &done)
	a.Arith(x86.Cmp, x86.Qword, x86.R11, x86.At(x86.RAX, layout.WordSize).Indexed(left, 3))
	a.JumpIf(x86.NotEqual, &next)
	a.Bind(&done)
	a.Pop(x86.R(left))
	a.Return()
}
