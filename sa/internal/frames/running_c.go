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
		if !w.bounds.Contains(r.RSP) {
			return
		}
		words, _ := w.u.Memory.Pointers(r.RSP, min(int(w.bounds.End-r.RSP), maxCFrames)/debugger.WordSize) // none, if unreadable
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
				if isLinked != firstPass || !w.followsCall(word) {
					continue
				}
				// rbp may be the caller's still, or the callee may have pushed it first.
				for _, fp := range []Address{cmp.Or(fp, r.RBP), words[max(i-1, 0)]} {
					if !yield(&debugger.Registers{RIP: word, RSP: r.RSP.Word(i + 1), RBP: fp}) {
						return
					}
				}
			}
		}
	}
}

// returnSlots follows the frame pointers through a stack. It maps the index of each return address to the caller's rbp.
func returnSlots(r *debugger.Registers, words []Address) map[int]Address {
	// The innermost function may not have made its link yet.
	slots := map[int]Address{0: r.RBP, 1: r.RBP}
	index := func(fp Address) int { return int(fp-r.RSP) / debugger.WordSize }
	for i, last := index(r.RBP), -1; i > last && i+1 < len(words); i, last = index(words[i]), i {
		slots[i+1] = words[i]
	}
	return slots
}

// followsCall reports whether the instruction before an address in the code cache is a call.
func (w *walk) followsCall(addr Address) bool {
	const relativeCall, indirect, callRegister = 0xe8, 0xff, 0xd0
	if !w.code.Contains(addr) {
		return false
	}
	before, err := w.u.Memory.Bytes(addr.Plus(-5), 5)
	return err == nil && (before[0] == relativeCall || before[3] == indirect && before[4]&^7 == callRegister)
}
