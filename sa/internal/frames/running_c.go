package frames

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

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
				if isLinked != firstPass || !w.followsCallToC(word) {
					continue
				}
				// rbp may be the caller's still, or the callee may have pushed it first.
				for _, fp := range []Address{cmp.Or(fp, r.RBP), words[max(i-1, 0)]} {
					caller := &debugger.Registers{RIP: word, RSP: r.RSP.Word(i + 1), RBP: fp}
					if w.inAdapter(word) {
						caller.R13 = w.savedR13(caller.RSP, words[i+1:])
					}
					if !yield(caller) {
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

func (w *walk) inAdapter(addr Address) bool {
	blob, err := w.code.Find(addr)
	return err == nil && isAdapter(blob.Name)
}

// savedR13 finds r13 among the registers that an adapter saved before it called C, or returns 0.
// It points at the adapter's return address, which lies just above them, and which rax had too.
func (w *walk) savedR13(sp Address, words []Address) Address {
	const maxRegisters, maxFloatingPointWords = 36, 512
	for i, word := range words[:min(len(words), maxFloatingPointWords+maxRegisters)] {
		at := int(word-sp) / debugger.WordSize
		if at > i && at < min(i+maxRegisters, len(words)) && slices.Contains(words[i:at], words[at]) && w.followsCall(words[at]) {
			return word
		}
	}
	return 0
}

// callBefore decodes the call that returns to an address in the code cache, if there is one. Its target is 0 where only a register had it.
func (w *walk) callBefore(addr Address) (target Address, found bool) {
	const relativeCall, indirect, callRegister = 0xe8, 0xff, 0xd0
	if !w.code.Contains(addr) {
		return 0, false
	}
	switch before, err := w.u.Memory.Bytes(addr.Plus(-5), 5); {
	case err != nil:
		return 0, false
	case before[3] == indirect && before[4]&^7 == callRegister:
		return 0, true
	default:
		return addr.Plus(int(int32(binary.LittleEndian.Uint32(before[1:])))), before[0] == relativeCall
	}
}

func (w *walk) followsCall(addr Address) bool {
	_, found := w.callBefore(addr)
	return found
}

// followsCallToC rules out the return addresses that calls of Java methods have left behind, where C frames now lie.
func (w *walk) followsCallToC(addr Address) bool {
	target, found := w.callBefore(addr)
	return found && !w.code.Contains(target) && addr != w.CallStubReturn
}
