package frames

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/types"
)

const (
	opReturn = 0xc3
	// maxLeafFrames bounds what a C function or a signal handler puts on a stack, in bytes.
	maxLeafFrames = 32 << 10
)

// firstAnchor steps over the top frame of a thread in compiled code, which only its registers describe.
func (w *anchoredWalk) firstAnchor(r *debugger.CPU) (frameAnchor, error) {
	if r == nil {
		return frameAnchor{}, debugger.Errorf(debugger.Unsupported,
			"the thread is in compiled code, and its registers are not known")
	}
	at := frameAnchor{PC: r.PC(), SP: r.SP()}
	if !w.bounds.Contains(at.SP) {
		at = w.interrupted(r.SP())
	}
	if !w.bounds.Contains(at.SP) {
		return frameAnchor{}, corrupt("the thread is in compiled code, and its stack pointer %v is elsewhere", r.SP())
	}
	if at.PC < w.Low || at.PC >= w.High {
		return w.callerOfLeaf(at.SP)
	}
	code, err := w.codeAt(at.PC)
	op, opErr := w.u.Memory.Uint(at.PC, 1)
	switch {
	case err != nil || opErr != nil:
		return frameAnchor{}, cmp.Or(err, opErr)
	case at.PC == w.ReturnStub:
		return w.stepLink(at.SP)
	case op == opReturn, code != nil && at.PC < code.Start.Plus(code.Ready):
		return w.returnAt(at.SP)
	case code != nil:
		return w.stepCompiled(at, true)
	}
	return w.callerOfStub(at, Address((*arch.Registers)(r).FP()))
}

// wordsFrom reads up from a stack pointer as far as it can.
func (w *anchoredWalk) wordsFrom(sp Address) (words []Address) {
	for len(words) < maxLeafFrames/debugger.WordSize {
		word, err := w.u.Memory.Pointer(sp.Word(len(words)))
		if err != nil {
			break
		}
		words = append(words, word)
	}
	return words
}

// interrupted finds where a thread was before the signal that it is handling on another stack.
func (w *anchoredWalk) interrupted(sp Address) frameAnchor {
	var words []uint64
	for _, word := range w.wordsFrom(sp) {
		words = append(words, uint64(word))
	}
	for ; len(words) > 0; words = words[1:] {
		if r := w.u.Arch.Context(words); r != nil && w.bounds.Contains(Address(r.SP())) {
			return frameAnchor{PC: Address(r.PC()), SP: Address(r.SP())}
		}
	}
	return frameAnchor{}
}

// firstReturnAmong steps to the caller by the first slot that points into a method.
func (w *anchoredWalk) firstReturnAmong(slots ...Address) (frameAnchor, error) {
	for _, slot := range slots {
		pc, _ := w.u.Memory.Pointer(slot) // what cannot be read is no address
		if pc == w.ReturnStub {
			return w.returnAt(slot)
		}
		if code, _ := w.codeAt(pc); code != nil {
			// Some stubs are called from between sites.
			site, _ := w.siteFrom(code, pc)
			return w.stepCompiled(frameAnchor{PC: pc, SP: slot.Word(1)}, code.Start.Plus(site.Offset) != pc)
		}
	}
	return frameAnchor{}, corrupt("the thread is between two frames at %v", slots[0])
}

func (w *anchoredWalk) callerOfStub(at frameAnchor, fp Address) (frameAnchor, error) {
	saving, err := types.Globals[struct {
		Start Address `vm:"StubRoutines::_saving_begin"`
		End   Address `vm:"StubRoutines::_saving_end"`
		Size  int     `vm:"StubRoutines::_saved_bytes"`
	}](w.u.DB)
	if err != nil {
		return frameAnchor{}, err
	}
	if at.PC > saving.Start && at.PC < saving.End {
		return w.firstReturnAmong(at.SP.Plus(saving.Size))
	}
	// A stub pushes a register or two, or aligns the stack and keeps the old pointer in the frame pointer.
	slots := []Address{at.SP, at.SP.Word(1), at.SP.Word(2)}
	if fp == at.SP.Word(1) {
		slots = slots[1:]
	}
	return w.firstReturnAmong(slots...)
}

// callerOfLeaf looks for the stub that called C. Above it, past a saved frame pointer or padding, is the caller.
func (w *anchoredWalk) callerOfLeaf(sp Address) (frameAnchor, error) {
	for i, word := range w.wordsFrom(sp) {
		if code, _ := w.codeAt(word); code == nil && word >= w.Low && word < w.High && word != w.ReturnStub {
			if caller, err := w.firstReturnAmong(sp.Word(i+1), sp.Word(i+2), sp.Word(i+3)); err == nil {
				return caller, nil
			}
		}
	}
	return frameAnchor{}, corrupt("the thread is in C, and nothing above %v leads back to Java", sp)
}
