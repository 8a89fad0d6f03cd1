package frames

import (
	"cmp"
	"iter"

	"example.com/jvmsa/sa/debugger"
)

// maxCFrames bounds the search for Java frames above C ones, in bytes.
const maxCFrames = 256 << 10

// javaRegisters yields what the registers may have been when the thread last
// ran Java code. It may have left for a leaf call to C or a signal handler, which set no anchor.
func (w *walk) javaRegisters(r *debugger.Registers) iter.Seq[*debugger.Registers] {
	return func(yield func(*debugger.Registers) bool) {
		if w.code.Contains(r.RIP) {
			yield(r)
			return
		}
		words := w.stackWords(r.RSP, maxCFrames/debugger.WordSize)
		linked := returnSlots(r, words)
		// Words on the chain of frame pointers come first, since others may be left from earlier calls.
		for _, firstPass := range []bool{true, false} {
			for i, word := range words {
				if firstPass {
					interrupted := signalContext(words[i:], w.bounds)
					if interrupted != nil && w.code.Contains(interrupted.RIP) && !yield(interrupted) {
						return
					}
				}
				fp, isLinked := linked[i]
				if isLinked != firstPass || !w.followsCallToC(word) {
					continue
				}
				// rbp may be the caller's still, or the callee may have pushed it first.
				for _, fp := range []Address{cmp.Or(fp, r.RBP), words[max(i-1, 0)]} {
					if !yield(&debugger.Registers{RIP: word, RSP: r.RSP.Word(i + 1), RBP: fp}) {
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

// stackWords reads up from sp, to the stack's end at most.
func (w *walk) stackWords(sp Address, limit int) []Address {
	if !w.bounds.Contains(sp) {
		return nil
	}
	words, _ := w.u.Memory.Pointers(sp, min(int(w.bounds.End-sp)/debugger.WordSize, limit)) // none, if unreadable
	return words
}

// unlinkedSlots is how many words may have the return address of a function that has not made its link yet.
const unlinkedSlots = 2

// returnSlots follows the frame pointers through a stack. It maps the index of each return address to the caller's rbp.
func returnSlots(r *debugger.Registers, words []Address) map[int]Address {
	slots := map[int]Address{}
	for i := range unlinkedSlots {
		slots[i] = r.RBP
	}
	index := func(fp Address) int { return int(fp-r.RSP) / debugger.WordSize }
	for i, last := index(r.RBP), -1; i > last && i+1 < len(words); i, last = index(words[i]), i {
		slots[i+1] = words[i]
	}
	return slots
}
