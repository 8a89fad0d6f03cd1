package frames

import (
	"cmp"
	"errors"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// hotSpot walks the frames of HotSpot.
type hotSpot struct {
	u     *oops.Universe
	code  *code.Cache
	arch  *arch.Arch
	slots arch.InterpreterSlots
	entryFrames
}

func newHotSpot(u *oops.Universe, cache *code.Cache) (Walker, error) {
	entry, err := types.Globals[entryFrames](u.DB)
	entry.WrapperSlot = cmp.Or(entry.WrapperSlot, u.Arch.WrapperSlot)
	return &hotSpot{u: u, code: cache, arch: u.Arch, slots: interpreterSlotsOf(u), entryFrames: entry}, err
}

type javaThread struct {
	_         types.Struct `vm:"JavaThread"`
	Anchor    types.Place  `vm:"_anchor"`
	State     int          `vm:"_thread_state"`
	StackBase Address      `vm:"_stack_base"`
	StackSize int          `vm:"_stack_size"`
	Mounted   Address      `vm:"_vthread,optional"`
	Handles   Address      `vm:"_active_handles,optional"`
	Polled    Address      `vm:"_saved_exception_pc,optional"`
	InJava    int          `vm:"_thread_in_Java"`
}

// An anchor records the last Java frame of a thread that has left Java code.
type anchor struct {
	_  types.Struct `vm:"JavaFrameAnchor"`
	SP Address      `vm:"_last_Java_sp"`
	PC Address      `vm:"_last_Java_pc"`
	FP Address      `vm:"_last_Java_fp"`
}

// A cursor is a machine frame.
type cursor struct {
	pc, sp, fp Address
	// base is the stack pointer as the frame itself had it. A callee may have moved sp to make room for its locals.
	base Address
	// saved has the addresses at which callees keep this frame's registers, by register number. The frame pointer is in fp.
	saved map[int]Address
	// registers is set for a frame that was stopped while it ran, and so may be at any instruction.
	registers *arch.Registers
	// arguments counts the slots on the frame's expression stack that now belong to its callee.
	arguments int
}

// A walk is one attempt at one stack.
type walk struct {
	*hotSpot
	Stack
	address Address
	thread  javaThread
	bounds  debugger.Range
	// chunk is set while the frames are in the heap.
	chunk *chunk
}

// usualDepth spares most stacks the cost of growing.
const usualDepth = 24

// errBottom ends a walk that is complete.
var errBottom = errors.New("the bottom of the stack")

func (h *hotSpot) Walk(addr Address, cpu *debugger.CPU) Stack {
	thread, err := types.Read[javaThread](h.u.DB, addr)
	if err != nil {
		return Stack{Err: err}
	}
	w := walk{
		hotSpot: h, address: addr, thread: thread,
		bounds: debugger.Range{Start: thread.StackBase.Plus(-thread.StackSize), End: thread.StackBase},
	}
	top, err := w.fromAnchor(Address(thread.Anchor))
	stack := w.run(top, err)
	// On its way into or out of the VM, a thread has an anchor that may not be whole.
	if thread.State == thread.InJava && (err != nil || stack.Err != nil) {
		return w.fromRegisters(cpu)
	}
	if errors.Is(err, errBottom) {
		if setAside, found := w.fromWrapper(cpu); found {
			return setAside
		}
	}
	return stack
}

// run walks from a frame to the bottom. It leaves w as it was, for another attempt.
func (w walk) run(at cursor, err error) Stack {
	w.LastSP, w.Frames = at.sp, make([]Frame, 0, usualDepth)
	for err == nil {
		var caller cursor
		if caller, err = w.step(at); err == nil && (caller.sp <= at.sp || len(w.Frames) > maxDepth) {
			err = corrupt("the frame at %v has no caller above it", at.sp)
		}
		at = caller
	}
	if !errors.Is(err, errBottom) {
		w.Err = err
	}
	return w.Stack
}

func (w *walk) fromAnchor(addr Address) (cursor, error) {
	a, err := types.Read[anchor](w.u.DB, addr)
	switch {
	case err != nil:
		return cursor{}, err
	case a.SP == 0:
		return cursor{}, errBottom
	case a.PC == 0:
		a.PC, err = w.u.Memory.Pointer(a.SP.Word(-1))
	}
	return cursor{pc: w.unsigned(a.PC), sp: a.SP, base: a.SP, fp: a.FP}, err
}

// step records the Java frames in one machine frame, and returns its caller.
func (w *walk) step(at cursor) (cursor, error) {
	switch {
	case !w.bounds.Contains(at.sp):
		return cursor{}, corrupt("the frame at %v is outside the thread's stack", at.sp)
	case at.pc == w.CallStubReturn:
		return w.stepOverEntry(at)
	case w.code.Interpreter.Contains(at.pc):
		return w.stepInterpreted(at)
	}
	blob, err := w.code.Find(at.pc)
	switch {
	case err != nil:
		return cursor{}, err
	case blob.Compiled != nil:
		return w.stepCompiled(at, blob)
	case blob.IsUpcall():
		offset, err := blob.UpcallAnchorOffset()
		if err != nil {
			return cursor{}, err
		}
		w.CCallers = append(w.CCallers, CCaller{len(w.Frames), at.fp})
		return w.fromAnchor(at.base.Plus(offset))
	case blob.FrameSize > 0:
		return w.stepOverStub(at, blob)
	case w.chunk == nil && w.isReturnBarrier(blob):
		return w.stepIntoContinuation(at)
	case len(w.Frames) == 0 && w.bounds.Contains(at.fp):
		// A stub of no fixed size that called the VM, and so has a frame pointer.
		return w.callerAt(at.fp.Word(2))
	}
	return cursor{}, corrupt("the frame at %v is in %s, which cannot be walked", at.sp, blob.Name)
}

// callerAt returns the frame whose stack pointer is sp. Below it are the return address and its frame pointer.
func (w *walk) callerAt(sp Address) (cursor, error) {
	link, err := w.u.Memory.Pointers(sp.Word(-2), 2)
	if err != nil {
		return cursor{}, err
	}
	return cursor{sp: sp, base: sp, fp: link[0], pc: w.unsigned(link[1])}, nil
}

func (w *walk) stepOverStub(at cursor, blob *code.Blob) (cursor, error) {
	caller, err := w.callerAt(at.base.Plus(blob.FrameSize))
	if err != nil {
		return caller, err
	}
	oopMap, _, err := blob.OopMapAt(at.pc)
	for register, location := range oopMap.Saved {
		if caller.saved == nil {
			caller.saved = map[int]Address{}
		}
		caller.saved[register] = at.base.Plus(location.Offset)
	}
	return caller, err
}

func (h *hotSpot) unsigned(pc Address) Address { return Address(h.arch.Unsigned(uint64(pc))) }
