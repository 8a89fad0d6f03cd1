package amd64

import (
	"cmp"
	"iter"
	"slices"

	"example.com/jvmsa/sa/internal/arch"
)

const word = arch.WordSize

func transitions(r *arch.Registers, m arch.Memory) []arch.Frame {
	sp, fp := r.SP(), r.FP()
	return []arch.Frame{
		// On the way in, r13 has the caller's stack pointer, and rax or the stack the return address.
		arch.FrameAt(m.Word(sp), r.Get(r13), fp),
		arch.FrameAt(r.Get(rax), r.Get(r13), fp),
		arch.FrameAt(m.Word(sp+word), r.Get(r13), fp),
		arch.FrameAt(m.Word(sp), sp+word, fp),
		arch.FrameAt(r.Get(rax), sp, fp),
		// On the way out, rbx has the stack pointer, and the stack or r13 the return address.
		arch.FrameAt(m.Word(sp), r.Get(rbx), fp),
		arch.FrameAt(r.Get(r13), r.Get(rbx), fp),
	}
}

func linked(r *arch.Registers, m arch.Memory) []arch.Frame {
	fp := r.FP()
	if fp < r.SP() {
		return nil
	}
	caller := arch.FrameAt(m.Word(fp+word), fp+2*word, m.Word(fp))
	moved := caller
	if moved.Base = m.Word(fp - arch.SenderSPBelow); fp == r.SP() {
		moved.Base = r.Get(r13)
	}
	return []arch.Frame{moved, caller}
}

// patching is for an adapter that has saved every register. r13 points at the return
// address. Once the VM's code has taken r13, only the saved copy does.
func patching(r *arch.Registers, s arch.Stack) []arch.Frame {
	slot := cmp.Or(r.Get(r13), savedR13(r.SP(), s))
	return []arch.Frame{arch.FrameAt(s.Word(slot), slot+word, r.FP())}
}

// savedR13 returns the word that points just above the saved registers, at what rax had too, or 0.
func savedR13(sp arch.Address, s arch.Stack) arch.Address {
	const maxRegisters, maxFloatingPointWords = 36, 512
	words := s.Above(sp, maxFloatingPointWords+2*maxRegisters)
	for i, value := range words {
		at := int(value-sp) / word
		if at > i && at < min(i+maxRegisters, len(words)) && slices.Contains(words[i:at], words[at]) &&
			s.FollowsCall(words[at]) {
			return value
		}
	}
	return 0
}

// maxCWords bounds the search for Java frames above C ones.
const maxCWords = 32 << 10

func leftJava(r *arch.Registers, s arch.Stack) iter.Seq[*arch.Registers] {
	return func(yield func(*arch.Registers) bool) {
		words := s.Above(r.SP(), maxCWords)
		linked := returnSlots(r, words)
		// Words on the chain of frame pointers come first, since others may be left from earlier calls.
		for _, firstPass := range []bool{true, false} {
			for i, pc := range words {
				if firstPass {
					interrupted := signalContext(words[i:])
					if interrupted != nil && s.IsOnStack(interrupted.SP()) && s.IsGenerated(interrupted.PC()) &&
						!yield(interrupted) {
						return
					}
				}
				fp, isLinked := linked[i]
				if isLinked != firstPass || !s.FollowsCallToC(pc) {
					continue
				}
				// rbp may be the caller's still, or the callee may have pushed it first.
				for _, fp := range []arch.Address{cmp.Or(fp, r.FP()), words[max(i-1, 0)]} {
					if !yield(Arch.At(pc, r.SP()+arch.Address(i+1)*word, fp)) {
						return
					}
				}
				if isLinked && i >= unlinkedSlots {
					return // the chain has left C here, so any other word is stale
				}
			}
		}
	}
}

// unlinkedSlots is how many words may have the return address of a function that has not made its link yet.
const unlinkedSlots = 2

// returnSlots follows the frame pointers through a stack. It maps the index of each return address to the caller's rbp.
func returnSlots(r *arch.Registers, words []arch.Address) map[int]arch.Address {
	slots := map[int]arch.Address{}
	for i := range unlinkedSlots {
		slots[i] = r.FP()
	}
	index := func(fp arch.Address) int { return int(fp-r.SP()) / word }
	for i, last := index(r.FP()), -1; i > last && i+1 < len(words); i, last = index(words[i]), i {
		slots[i+1] = words[i]
	}
	return slots
}
