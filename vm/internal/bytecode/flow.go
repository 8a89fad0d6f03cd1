package bytecode

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
)

// A lattice is what one analysis tracks of each slot.
type lattice[Slot comparable] interface {
	// produced is the state of a value that the instruction at bci pushes.
	// operand is the deepest slot that it took, or the local that it loads.
	produced(bci int, kind Kind, operand Slot) Slot
	// stored is the state of a local after a store.
	stored(value Slot) Slot
	caught(handler int) Slot
	merge(a, b Slot) Slot
}

// flow returns the locals and operands before each reachable instruction.
func flow[Slot comparable](pool *cf.Pool, code *cf.Code, entry []Slot, l lattice[Slot]) [][]Slot {
	frames := make([][]Slot, len(code.Bytes))
	var pending []int
	reach := func(bci int, frame []Slot) {
		known := frames[bci]
		changed := known == nil
		if changed {
			frames[bci] = append(make([]Slot, 0, len(frame)), frame...)
		}
		for i, slot := range known[:min(len(known), len(frame))] {
			if merged := l.merge(slot, frame[i]); merged != slot {
				known[i], changed = merged, true
			}
		}
		if changed {
			pending = append(pending, bci)
		}
	}
	reach(0, entry)
	var frame []Slot
	for len(pending) > 0 {
		bci := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, h := range code.Handlers {
			if h.Covers(bci) {
				frame = append(append(frame[:0], frames[bci][:code.MaxLocals]...), l.caught(int(h.Target)))
				reach(int(h.Target), frame)
			}
		}
		frame = step(pool, code.Bytes, bci, append(frame[:0], frames[bci]...), l)
		for target := range cf.Successors(code.Bytes, bci) {
			reach(target, frame)
		}
	}
	return frames
}

func step[Slot comparable](pool *cf.Pool, code []byte, bci int, frame []Slot, l lattice[Slot]) []Slot {
	if shuffle, ok := ShuffleOf(cf.Opcode(code[bci])); ok {
		return Apply(shuffle, frame)
	}
	var operand Slot
	access, kind, local := LocalAccess(code, bci)
	switch access {
	case Store:
		base := len(frame) - kind.Slots()
		for i, value := range frame[base:] {
			frame[local+i] = l.stored(value)
		}
		return frame[:base]
	case Increment:
		return frame
	case Load:
		operand = frame[local]
	default:
		var pops int
		if pops, kind = StackEffect(pool, code, bci); pops > 0 {
			frame, operand = frame[:len(frame)-pops], frame[len(frame)-pops]
		}
	}
	frame = slices.Grow(frame, 2)
	for range kind.Slots() {
		frame = append(frame, l.produced(bci, kind, operand))
	}
	return frame
}
