package frames

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/code"
)

// A thread that is running Java code has recorded nothing about its top frame,
// which may be half built or half gone. So each place that the frame could be
// is tried, likeliest first. One is believed only if its caller calls a method
// of its name, and recorded call sites lead on to the bottom of the stack.

const (
	// maxLeafDepth is how many stubs may call each other without recording a frame.
	maxLeafDepth          = 3
	maxTracedInstructions = 600
)

func (w walk) fromRegisters(cpu *debugger.CPU) Stack {
	if cpu == nil {
		return Stack{Err: debugger.Errorf(debugger.Unreadable, "it is running Java code, and its registers are unknown")}
	}
	for r := range w.javaRegisters((*arch.Registers)(cpu)) {
		if stack, found := w.search(r, maxLeafDepth); found {
			return stack
		}
	}
	if w.lacksEntry(cpu.SP()) {
		return Stack{}
	}
	place := "C code"
	if blob, err := w.code.Find(cpu.PC()); err == nil {
		place = blob.Name
	}
	return Stack{Err: cmp.Or(w.u.Memory.Err(),
		corrupt("it is running at %v in %s, where no frame can be found", cpu.PC(), place))}
}

// javaRegisters yields what the registers may have been when the thread last ran generated code.
func (w *walk) javaRegisters(r *arch.Registers) iter.Seq[*arch.Registers] {
	if w.code.Contains(Address(r.PC())) {
		return slices.Values([]*arch.Registers{r})
	}
	return w.arch.LeftJava(r, view{w})
}

func running(r *arch.Registers) cursor {
	here := cursorAt(arch.FrameAt(r.PC(), r.SP(), r.FP()))
	here.registers = r
	return here
}

func cursorAt(f arch.Frame) cursor {
	return cursor{pc: Address(f.PC), sp: Address(f.SP), fp: Address(f.FP), base: Address(f.Base)}
}

func cursors(frames []arch.Frame) []cursor {
	all := make([]cursor, len(frames))
	for i, f := range frames {
		all[i] = cursorAt(f)
	}
	return all
}

func (w *walk) search(r *arch.Registers, leafDepth int) (Stack, bool) {
	here := running(r)
	guesses, isLeaf := w.guesses(here)
	for _, top := range guesses {
		if top.registers != nil || w.isCallSite(top.pc) {
			if stack := w.run(top, nil); stack.Err == nil && callerAgrees(stack) {
				return stack, true
			}
		}
		// The caller of a stub has recorded nothing either, so it is as good as running.
		if top.registers == nil && isLeaf && leafDepth > 0 && top.sp >= here.sp && w.followsCall(top.pc) {
			if stack, found := w.search(w.arch.At(uint64(top.pc), uint64(top.sp), uint64(top.fp)), leafDepth-1); found {
				return stack, true
			}
		}
	}
	return Stack{}, false
}

// guesses also reports whether the code is a stub that any instruction may have called.
func (w *walk) guesses(here cursor) (guesses []cursor, isLeaf bool) {
	r, stack := here.registers, view{w}
	blob, err := w.code.Find(here.pc)
	switch {
	case err != nil:
		return nil, false
	case w.code.Interpreter.Contains(here.pc):
		return slices.Concat(w.guessInterpreted(here), cursors(w.arch.Linked(r, stack))), false
	case blob.Compiled != nil:
		return w.trace(here, blob), false
	case strings.Contains(blob.Name, "adapters"):
		return slices.Concat(cursors(w.arch.Transitions(r, stack)),
			w.trace(here, blob), cursors(w.arch.Patching(r, stack))), false
	}
	guesses = slices.Concat(w.trace(here, blob), cursors(w.arch.Linked(r, stack)))
	if blob.Name == "SafepointBlob" {
		return append(guesses, w.guessPolling(r, guesses)...), false
	}
	return guesses, true
}

// trace reads ahead to find the caller of generated code.
func (w *walk) trace(here cursor, blob *code.Blob) []cursor {
	callers, sure := here.registers.Trace(arch.Code{
		Contains: func(pc uint64) bool { return blob.Code.Contains(Address(pc)) },
		FrameAt: func(pc uint64) int {
			if isRecorded(blob, Address(pc)) {
				return blob.FrameSize
			}
			return 0
		},
		Dispatches: blob.Compiled == nil, MaxInstructions: maxTracedInstructions,
	}, view{w})
	guesses := cursors(callers)
	for i, caller := range guesses {
		// A method whose frame is not whole has not begun, or is over.
		base := caller.sp.Plus(-blob.FrameSize)
		if link, _ := w.callerAt(caller.sp); blob.Compiled != nil && here.sp <= base && link.pc == caller.pc &&
			link.fp == caller.fp {
			guesses[i] = here
			guesses[i].base = base
		}
	}
	if !sure && blob.FrameSize > 0 {
		return append(guesses, here)
	}
	return guesses
}

// isRecorded is false for every call in the wrapper of a native method, which makes some with more on its stack than its frame.
func isRecorded(blob *code.Blob, pc Address) bool {
	if blob.Compiled == nil {
		return false
	}
	point, _, _ := blob.Compiled.PointAt(pc) // the walk reports what cannot be read
	return point.Exact
}

// callerAgrees rules out a top frame that was made of a stale or copied return
// address, which happens to lie one frame below a real one.
func callerAgrees(stack Stack) bool {
	depth := 1 + slices.IndexFunc(stack.Frames, func(f Frame) bool { return f.Kind != Inlined })
	calledByVM := depth == stack.Mounted || len(stack.CCallers) > 0 && stack.CCallers[0].Depth == depth
	if depth == 0 || depth == len(stack.Frames) || calledByVM {
		return true
	}
	caller := stack.Frames[depth]
	name, _ := bytecode.CalleeName(caller.Method, caller.BCI) // what cannot be read rules nothing out
	return name == "" || name == stack.Frames[depth-1].Method.Name
}

// isCallSite rules out a guess at a caller whose address no call returns to.
func (w *walk) isCallSite(pc Address) bool {
	blob, err := w.code.Find(pc)
	if err != nil || blob.Compiled == nil || blob.Compiled.IsDeoptimized(pc) {
		return err == nil
	}
	point, found, _ := blob.Compiled.PointAt(pc) // the walk reports what cannot be read
	return point.Exact || !found
}

func (w *walk) guessInterpreted(here cursor) []cursor {
	transitions := cursors(w.arch.Transitions(here.registers, view{w}))
	if word, err := w.u.Memory.Pointer(here.fp.Word(methodSlot)); err == nil {
		if method, err := w.u.Method(word); err == nil && method.Code.Contains(here.bytecode()) {
			return append([]cursor{here}, transitions...)
		}
	}
	return append(transitions, here)
}

// bytecode is what the interpreter is running, in a frame that was stopped while it ran its bytecodes.
func (c cursor) bytecode() Address {
	if c.registers == nil {
		return 0
	}
	return Address(c.registers.Get(c.registers.Arch().Bytecode))
}

// guessPolling is for code that a signal has sent from a safepoint poll to a stub. Until the stub
// has saved the registers, its callers have no return address, and only the thread has the poll's.
func (w *walk) guessPolling(r *arch.Registers, callers []cursor) []cursor {
	var guesses []cursor
	for _, at := range callers {
		polling := *r
		polling.MoveTo(uint64(w.thread.Polled), uint64(at.sp), uint64(at.fp))
		if at.registers == nil && w.isCallSite(w.thread.Polled) {
			guesses = append(guesses, running(&polling))
		}
	}
	return guesses
}
