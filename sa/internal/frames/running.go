package frames

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/bytecode"
)

// A thread that is running Java code has recorded nothing about its top frame,
// which may be half built or half gone. So each place that the frame could be
// is tried, likeliest first. One is believed only if its caller calls a method
// of its name, and recorded call sites lead on to the bottom of the stack.

// maxLeafDepth is how many stubs may call each other without recording a frame.
const maxLeafDepth = 3

func (w walk) fromRegisters(registers *debugger.Registers) Stack {
	if registers == nil {
		return Stack{Err: debugger.Errorf(debugger.Unreadable, "it is running Java code, and its registers are unknown")}
	}
	for r := range w.javaRegisters(registers) {
		if stack, found := w.search(r, maxLeafDepth); found {
			return stack
		}
	}
	place := "C code"
	if blob, err := w.code.Find(registers.RIP); err == nil {
		place = blob.Name
	}
	return Stack{Err: cmp.Or(w.u.Memory.Err(), corrupt("it is running at %v in %s, where no frame can be found", registers.RIP, place))}
}

func (w *walk) search(r *debugger.Registers, leafDepth int) (Stack, bool) {
	here := cursor{pc: r.RIP, sp: r.RSP, base: r.RSP, fp: r.RBP, registers: r}
	blob, err := w.code.Find(r.RIP)
	var guesses []cursor
	switch {
	case err != nil:
	case w.code.Interpreter.Contains(r.RIP):
		guesses, leafDepth = slices.Concat(w.guessInterpreted(here), w.guessLinked(r)), 0
	case blob.Compiled != nil:
		guesses, leafDepth = w.trace(here, blob), 0
	case strings.Contains(blob.Name, "adapters"):
		guesses, leafDepth = slices.Concat(w.guessTransition(here), w.trace(here, blob), w.guessPatching(r)), 0
	case blob.Name == "SafepointBlob":
		guesses, leafDepth = slices.Concat(w.trace(here, blob), w.guessLinked(r)), 0
		guesses = append(guesses, w.guessPolling(r, guesses)...)
	default:
		guesses = slices.Concat(w.trace(here, blob), w.guessLinked(r))
	}
	for _, top := range guesses {
		if top.registers != nil || w.isCallSite(top.pc) {
			if stack := w.run(top, nil); stack.Err == nil && callerAgrees(stack) {
				return stack, true
			}
		}
		// The caller of a stub has recorded nothing either, so it is as good as running.
		if top.registers == nil && leafDepth > 0 && top.sp > r.RSP && w.followsCall(top.pc) {
			if stack, found := w.search(&debugger.Registers{RIP: top.pc, RSP: top.sp, RBP: top.fp}, leafDepth-1); found {
				return stack, true
			}
		}
	}
	return Stack{}, false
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
	r := here.registers
	if word, err := w.u.Memory.Pointer(r.RBP.Word(methodSlot)); err == nil {
		// While a frame runs its bytecodes, r13 points at them.
		if method, err := w.u.Method(word); err == nil && method.Code.Contains(r.R13) {
			return append([]cursor{here}, w.guessTransition(here)...)
		}
	}
	return append(w.guessTransition(here), here)
}

// guessTransition lists where the caller is while the interpreter or an adapter enters or leaves a method.
func (w *walk) guessTransition(here cursor) []cursor {
	r := here.registers
	word := func(addr Address) Address { value, _ := w.u.Memory.Pointer(addr); return value } // a guess of 0 fails
	caller := func(pc, sp, fp Address) cursor { return cursor{pc: pc, sp: sp, base: sp, fp: fp} }
	return []cursor{
		// On the way in, r13 has the caller's stack pointer, and rax or the stack the return address.
		caller(word(r.RSP), r.R13, r.RBP),
		caller(r.RAX, r.R13, r.RBP),
		caller(word(r.RSP.Word(1)), r.R13, r.RBP),
		caller(word(r.RSP), r.RSP.Word(1), r.RBP),
		caller(r.RAX, r.RSP, r.RBP),
		// On the way out, rbx has the stack pointer, and the stack or r13 the return address.
		caller(word(r.RSP), r.RBX, r.RBP),
		caller(r.R13, r.RBX, r.RBP),
	}
}

// guessPatching is for an adapter that has saved every register, to have the VM redirect its caller.
// r13 points at the return address. Once the VM's code has taken r13, only the saved copy does.
func (w *walk) guessPatching(r *debugger.Registers) []cursor {
	slot := cmp.Or(r.R13, w.savedR13(r.RSP))
	pc, _ := w.u.Memory.Pointer(slot) // a guess of 0 fails
	return []cursor{{pc: pc, sp: slot.Word(1), base: slot.Word(1), fp: r.RBP}}
}

// savedR13 returns the word that points just above the saved registers, at what rax had too, or 0.
func (w *walk) savedR13(sp Address) Address {
	const maxRegisters, maxFloatingPointWords = 36, 512
	words := w.stackWords(sp, maxFloatingPointWords+2*maxRegisters)
	for i, word := range words {
		at := int(word-sp) / debugger.WordSize
		if at > i && at < min(i+maxRegisters, len(words)) && slices.Contains(words[i:at], words[at]) && w.followsCall(words[at]) {
			return word
		}
	}
	return 0
}

// guessPolling is for code that a signal has sent from a safepoint poll to a stub. Until the stub
// has saved the registers, its callers have no return address, and only the thread has the poll's.
func (w *walk) guessPolling(r *debugger.Registers, callers []cursor) []cursor {
	var guesses []cursor
	for _, at := range callers {
		polling := *r
		polling.RIP, polling.RSP, polling.RBP = w.thread.Polled, at.sp, at.fp
		if at.registers == nil && w.isCallSite(polling.RIP) {
			guesses = append(guesses, cursor{pc: polling.RIP, sp: at.sp, base: at.sp, fp: at.fp, registers: &polling})
		}
	}
	return guesses
}

// guessLinked is for a frame that has its link to the caller, and perhaps nothing else.
func (w *walk) guessLinked(r *debugger.Registers) []cursor {
	linked, err := w.callerAt(r.RBP.Word(2))
	if err != nil || r.RBP < r.RSP {
		return nil
	}
	fromFrame, fromRegister := linked, linked
	fromFrame.base, _ = w.u.Memory.Pointer(r.RBP.Word(senderSPSlot)) // a guess of 0 fails
	fromRegister.base = r.R13
	if r.RBP == r.RSP {
		return []cursor{fromRegister, linked}
	}
	return []cursor{fromFrame, linked}
}
