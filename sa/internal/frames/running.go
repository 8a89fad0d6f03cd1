package frames

import (
	"cmp"
	"iter"

	"example.com/jvmsa/sa/debugger"
)

// A thread that is running Java code has recorded nothing about its top frame,
// which may be half built or half gone. So each place that the frame could be
// is tried, likeliest first, and one is believed only if it leads through
// recorded call sites to the bottom of the stack.

func (w walk) fromRegisters(registers *debugger.Registers) Stack {
	if registers == nil {
		return Stack{Err: debugger.Errorf(debugger.Unreadable, "it is running Java code, and its registers are unknown")}
	}
	var first error
	for top := range w.candidates(registers) {
		if top.registers == nil && !w.isCallSite(top.pc) {
			continue
		}
		stack := w.run(top, nil)
		if stack.Err == nil {
			return stack
		}
		first = cmp.Or(first, stack.Err)
	}
	return Stack{Err: cmp.Or(w.u.Memory.Err(), first, corrupt("it is running at %v, where no frame can be found", registers.RIP))}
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

func (w *walk) candidates(registers *debugger.Registers) iter.Seq[cursor] {
	return func(yield func(cursor) bool) {
		for r := range w.javaRegisters(registers) {
			here := cursor{pc: r.RIP, sp: r.RSP, base: r.RSP, fp: r.RBP, registers: r}
			var guesses []cursor
			if w.code.Interpreter.Contains(r.RIP) {
				guesses = w.guessInterpreted(here)
			} else {
				guesses = append(w.trace(here), w.guessTransition(here)...)
			}
			for _, guess := range append(guesses, w.guessLinked(r)...) {
				if !yield(guess) {
					return
				}
			}
		}
	}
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
