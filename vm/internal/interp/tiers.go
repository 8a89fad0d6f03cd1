package interp

import (
	"math"
	"slices"
	"sync/atomic"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/stack"
)

// firstCountdown is the number of calls and iterations before a method counts as hot.
var firstCountdown int32 = math.MaxInt32

// SetThreshold sets that number, before any method has run.
func SetThreshold(count int32) { firstCountdown = count }

// UseCode sends a method's calls to compiled code or, with nil, back to the interpreter.
func UseCode(m *meta.Method, compiled *code.Method) {
	instructions, arena := Instructions(m), m.Arena
	m.Code.Store(compiled)
	if compiled == nil {
		arena.CompiledEntry, arena.Entry = code.Routines().Interpreter, fastEntry(m)
		return
	}
	arena.CompiledEntry = compiled.Start
	if firstCountdown > 0 && cheaperToInterpret(instructions) {
		arena.Countdown = math.MaxInt32
	} else {
		arena.Entry = 0
	}
}

// cheaperToInterpret reports whether a method does less than a trip into compiled code costs.
func cheaperToInterpret(instructions []instruction) bool {
	const few = 16
	for _, in := range instructions {
		op := cf.Opcode(in.Op)
		if op >= opCallStatic && op <= opNewArray || op < cf.OpcodeCount && op.IsBranch() && in.A <= 0 {
			return false
		}
	}
	return len(instructions) <= few
}

// countCall is given a frame that has not started, and moves it to compiled code if that turns up.
func (e *engine) countCall(m *meta.Method, top address) {
	// A call from compiled code costs far more than one from the interpreter.
	const crossingWeight = 8
	if m.Arena.Countdown--; e.frame().SenderPC > layout.RunningPC {
		m.Arena.Countdown -= crossingWeight
	}
	if m.Arena.Countdown > 0 {
		return
	}
	if m.Arena.Countdown = math.MaxInt32; e.VM.Compiler == nil || m.IsNative() || m.IsObsolete() {
		return
	}
	e.VM.Compiler.Hot(e.Thread, m)
	frame := e.Java.Anchor
	if e.Java.Anchor = stack.Sender(frame); !e.enterCompiled(m, top) {
		e.Java.Anchor = frame
	}
}

func (e *engine) fits(compiled *code.Method, top address) bool {
	return compiled != nil &&
		top.Plus(-layout.SizeOf[layout.Link]()-layout.WordSize-int(compiled.StackNeeded)) >= e.Java.StackLimit
}

// enterCompiled is invoke for a method that has code, and room on the stack.
func (e *engine) enterCompiled(m *meta.Method, top address) bool {
	compiled := m.Code.Load()
	if !e.fits(compiled, top) {
		return false
	}
	for i, slot := range m.Slots {
		e.Java.Arguments[i] = *top.Plus(-int(slot+1) * layout.WordSize).U64()
	}
	e.link(compiled, m, top)
	return true
}

// link makes the engine's next step a call of compiled code from the top frame.
func (e *engine) link(compiled *code.Method, m *meta.Method, top address) {
	link, sender := top.Plus(-layout.SizeOf[layout.Link]()), e.Java.Anchor
	*layout.At[layout.Link](link) = layout.Link{
		SenderPC: sender.PC, SenderOffset: int32(sender.SP - link), ResultSlots: int32(obj.SlotsOf(m.Result)),
	}
	*(link - layout.WordSize).Pointer() = layout.Shared.ReturnStub
	e.Java.Anchor = layout.Anchor{PC: compiled.Start, SP: link - layout.WordSize}
	e.Java.Result = uint64(layout.AddressOf(m.Arena))
}

// atLoopHead may replace the top frame by a compiled one.
func (e *engine) atLoopHead() {
	e.poll()
	m, fp := e.method(), e.Java.Anchor.SP
	if m.Arena.Countdown >= 0 {
		return
	}
	if m.Arena.Countdown = math.MaxInt32; e.VM.Compiler == nil || m.IsObsolete() {
		return
	}
	slots := stack.LockSlots(fp)
	for len(slots) > 0 && slots[0] == 0 {
		slots = slots[1:]
	}
	compiled, top := e.VM.Compiler.HotLoop(e.Thread, e.location(), len(slots)), stack.LocalAddress(fp, -1)
	if !e.fits(compiled, top) {
		return
	}
	arguments := e.Java.Arguments[:0]
	for _, local := range compiled.EntryLocals {
		arguments = append(arguments, *stack.LocalAddress(fp, local).U64())
	}
	for _, o := range slices.Backward(slots) {
		arguments = append(arguments, uint64(o))
	}
	e.Java.Anchor = stack.Sender(e.Java.Anchor)
	e.link(compiled, m, top)
}

// exited deals with what compiled code has come back for.
func (e *engine) exited(why code.Exit) {
	java := e.Java
	switch why {
	case code.Returned:
		slots := layout.At[layout.Link](java.Anchor.SP).ResultSlots
		e.leaveFrame(java.Result, int(slots))
	case code.Calls, code.Selects:
		if java.Anchor.PC == layout.Shared.ReturnStub { // from a prologue
			java.Anchor = stack.Sender(java.Anchor)
		}
		m := meta.MethodOf(address(java.Result).Method())
		if why == code.Selects || m.IsAbstract() {
			m = e.Select(meta.ClassOfKlass(layout.Oop(java.Arguments[0]).Klass()), m)
		}
		e.invoke(m, e.pushArguments(m, java.Arguments[:len(m.Kinds)]))
	case code.Invalidated:
		site := code.Find(java.Anchor.PC).SiteAt(java.Anchor.PC)
		e.deoptimize()
		e.finish(0, int(site.Operand), java.Result)
	case code.NativeReturned:
		e.LeaveNative()
		m := e.method()
		e.leaveFrame(e.VM.C.Finish(e.Thread, m, java.Result, address(java.Arguments[0])).Bits(m.Result), obj.SlotsOf(m.Result))
	case code.Requests:
		e.request()
	}
}

// request does what a site asks, with the compiled frame stopped there.
func (e *engine) request() {
	java, compiled := e.Java, code.Find(e.Java.Anchor.PC)
	site, argument := compiled.SiteAt(java.Anchor.PC), java.Result
	class := func() *meta.Class { return meta.ClassOfKlass(address(site.Operand).Klass()) }
	done := true
	java.Faulted = 0 // the interpreter will meet the same fault
	switch site.Request {
	case code.Poll:
		e.poll()
	case code.NewInstance:
		java.Result = e.allocated(e.New(class()))
	case code.NewArray:
		java.Result = e.allocated(e.NewArray(class(), int(int32(argument))))
	case code.NewMultiArray:
		lengths := make([]int32, int32(argument))
		for i := range lengths {
			lengths[i] = int32(java.Arguments[i])
		}
		java.Result = e.allocated(e.NewMultiArray(class(), lengths))
	case code.Lock:
		done = e.lockForCompiled(compiled, e.Local(layout.Oop(argument)))
	case code.Unlock:
		if e.restoring = e.Thread.Thread.Unlock(layout.Oop(argument)); e.restoring {
			return
		}
		done = false
	case code.Throw:
		java.Exception = layout.Oop(argument)
		return
	default:
		if site.Request != code.Exceptional &&
			(site.Request != code.Uninitialized || class().State() >= layout.BeingInitialized) {
			// Ordinary code could only fail again, while a loop's check is hoisted or the class is being initialised.
			e.VM.Compiler.Failed(compiled, site.Request == code.Hoisted ||
				site.Request == code.Uninitialized && !class().Initialized())
		}
		done = false
	}
	// What was done can be done again: a new object is only dropped.
	if e.restoring = done && !compiled.Invalid.Load(); !e.restoring {
		e.deoptimize()
	}
}

// allocated marks an object's card, since compiled code takes a new object to be young.
func (e *engine) allocated(object obj.Ref) uint64 {
	if o := object.Oop(); o.Klass().LayoutHelper > 0 {
		heap.MarkCards(address(o), o.Size())
	}
	return uint64(object.Oop())
}

// lockForCompiled leaves contention in a virtual thread to the interpreter, whose frames can unmount there.
func (e *engine) lockForCompiled(compiled *code.Method, object obj.Ref) (locked bool) {
	if e.Java.Current != e.Java.Carrier {
		return e.TryLock(object.Oop()) == nil
	}
	if e.Lock(object); compiled.Invalid.Load() {
		e.Unlock(object)
		return false
	}
	return true
}

var nativeCalls atomic.Int64

// stress deoptimises everything every so many native calls, if an option asks for that.
func (e *engine) stress() {
	if interval := e.VM.Options.Compiler.DeoptimizeALotInterval; interval > 0 && e.VM.Compiler != nil &&
		nativeCalls.Add(1)%int64(interval) == 0 {
		e.VM.Compiler.InvalidateAll(e.Thread)
	}
}
