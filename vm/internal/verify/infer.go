package verify

import cf "example.com/jvmsa/vm/internal/classfile"

// inferTypes merges frames at each jump target until none changes.
func (v *verifier) inferTypes() {
	joins := map[int]bool{}
	for bci := 0; bci < len(v.code); bci += cf.InstructionLength(v.code, bci) {
		v.bci = bci
		v.checkOperands()
		for target := range cf.Targets(v.code, bci) {
			joins[target] = true
		}
	}
	for _, h := range v.method.Code.Handlers {
		joins[int(h.Target)] = true
	}
	frames, pending := map[int]*frame{0: v.entryFrame()}, []int{0}
	flowsTo := func(target int, f *frame) {
		if known := frames[target]; known == nil {
			frames[target] = f.clone()
		} else if !v.merge(known, f) {
			return
		}
		pending = append(pending, target)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		v.bci = pending[0]
		v.copyFrom(frames[v.bci])
		for v.step(flowsTo); cf.Opcode(v.code[v.bci]).FallsThrough(); v.step(flowsTo) {
			next := v.bci + cf.InstructionLength(v.code, v.bci)
			if next == len(v.code) {
				v.fail("Falling off the end of the code")
			}
			if joins[next] {
				flowsTo(next, &v.frame)
				break
			}
			v.bci = next
		}
	}
}

func (v *verifier) merge(into, f *frame) (changed bool) {
	if len(into.stack) != len(f.stack) {
		v.fail("Inconsistent stack height %d != %d", len(f.stack), len(into.stack))
	}
	update := func(slot *value, other value) {
		if joined := v.join(*slot, other); joined != *slot {
			*slot, changed = joined, true
		}
	}
	for i := range into.stack {
		if update(&into.stack[i], f.stack[i]); into.stack[i] == top {
			v.fail("Mismatched stack types")
		}
	}
	for i := range into.locals {
		update(&into.locals[i], f.local(i))
	}
	if f.constructing && !into.constructing {
		into.constructing, changed = true, true
	}
	return changed
}
