package classfile

import (
	"encoding/binary"
	"math"
	"slices"
)

// maxSubroutineCopies bounds the work on a hostile method.
const maxSubroutineCopies = 2048

// inlineSubroutines gives each jsr its own copy of the subroutine. A slot's type
// then depends on the bci alone, which the collector and the compiler rely on.
// Code that cannot be rewritten is left for the verifier to refuse.
func inlineSubroutines(c *Code) {
	starts, bad := Boundaries(c.Bytes)
	if bad >= 0 || !usesSubroutines(c, starts) {
		return
	}
	in := inliner{old: c, starts: starts, new: Code{MaxStack: c.MaxStack, MaxLocals: c.MaxLocals}}
	in.addCopy(nil, 0, 0)
	for i := 0; i < len(in.copies) && !in.failed; i++ {
		in.emit(in.copies[i])
	}
	if !in.failed && in.link() {
		*c = in.new
	}
}

func isJsr(op byte) bool { return op == OpJsr || op == OpJsrW }

func usesSubroutines(c *Code, starts []bool) bool {
	for bci, op := range c.Bytes {
		if starts[bci] && isJsr(op) {
			return true
		}
	}
	return false
}

// A subroutineCopy is the method's main code, or a subroutine for one caller.
type subroutineCopy struct {
	caller          *subroutineCopy
	entry, returnTo int
	placed          map[int]int // from the old bci of each instruction that it owns to the new one
}

// owner returns the copy that holds an instruction. One that a caller can reach
// too is the caller's: jumping there leaves the subroutine.
func (s *subroutineCopy) owner(bci int) *subroutineCopy {
	for ; s != nil; s = s.caller {
		if _, ok := s.placed[bci]; ok {
			return s
		}
	}
	return nil
}

// A jump is an offset in the new code that is filled in last.
type jump struct {
	from, at, size int
	within         *subroutineCopy
	target         int
}

type inliner struct {
	old    *Code
	new    Code
	starts []bool
	copies []*subroutineCopy
	jumps  []jump
	// catches holds, for each new handler, where it leads.
	catches []jump
	failed  bool
}

func (in *inliner) addCopy(caller *subroutineCopy, entry, returnTo int) *subroutineCopy {
	s := &subroutineCopy{caller, entry, returnTo, map[int]int{}}
	in.copies = append(in.copies, s)
	in.failed = in.failed || len(in.copies) > maxSubroutineCopies || caller.owner(entry) != nil
	code := in.old.Bytes
	for pending := []int{entry}; len(pending) > 0 && !in.failed; pending = pending[1:] {
		bci := pending[0]
		if in.failed = bci < 0 || bci >= len(code) || !in.starts[bci]; in.failed || s.owner(bci) != nil {
			continue
		}
		s.placed[bci] = 0
		for _, h := range in.old.Handlers {
			if h.Covers(bci) {
				pending = append(pending, int(h.Target))
			}
		}
		if next := bci + InstructionLength(code, bci); isJsr(code[bci]) && next < len(code) {
			pending = append(pending, next)
		} else if _, returns := retLocal(code, bci); !returns && !isJsr(code[bci]) {
			pending = slices.AppendSeq(pending, Successors(code, bci))
		}
	}
	return s
}

func retLocal(code []byte, bci int) (slot int, ok bool) {
	switch {
	case code[bci] == OpRet:
		return int(code[bci+1]), true
	case code[bci] == OpWide && code[bci+1] == OpRet:
		return int(binary.BigEndian.Uint16(code[bci+2:])), true
	}
	return 0, false
}

// savesReturnAddress reports whether the instruction at bci is astore of a slot.
func savesReturnAddress(code []byte, bci, slot int) bool {
	switch op := code[bci]; op {
	case OpAstore:
		return int(code[bci+1]) == slot
	case OpWide:
		return code[bci+1] == OpAstore && int(binary.BigEndian.Uint16(code[bci+2:])) == slot
	default:
		return slot < 4 && int(op) == OpAstore0+slot
	}
}

func (in *inliner) emit(s *subroutineCopy) {
	first := len(in.new.Bytes)
	var origins []int // the old bci of each new byte
	for bci := range in.old.Bytes {
		if _, owned := s.placed[bci]; !owned {
			continue
		}
		at := len(in.new.Bytes)
		s.placed[bci] = at
		if line := in.old.Lines.LineOf(bci); line >= 0 {
			in.new.Lines = binary.BigEndian.AppendUint32(in.new.Lines, uint32(at<<16|line))
		}
		in.emitInstruction(s, bci)
		for range len(in.new.Bytes) - at {
			origins = append(origins, bci)
		}
	}
	in.failed = in.failed || len(in.new.Bytes) > maxCodeLength
	for _, h := range in.old.Handlers {
		start, _ := slices.BinarySearch(origins, int(h.Start))
		if end, _ := slices.BinarySearch(origins, int(h.End)); start < end {
			in.new.Handlers = append(in.new.Handlers, Handler{uint16(first + start), uint16(first + end), 0, h.CatchType})
			in.catches = append(in.catches, jump{within: s, target: int(h.Target)})
		}
	}
}

func (in *inliner) emitInstruction(s *subroutineCopy, bci int) {
	code, from := in.old.Bytes, len(in.new.Bytes)
	op, next := Opcode(code[bci]), bci+InstructionLength(code, bci)
	slot, returns := retLocal(code, bci)
	switch {
	case isJsr(code[bci]):
		in.new.Bytes = append(in.new.Bytes, OpAconstNull) // in place of the return address
		entry := BranchTarget(code, bci)
		in.emitGoto(in.addCopy(s, entry, next), entry)
		return
	case returns:
		for s.caller != nil && !savesReturnAddress(code, s.entry, slot) {
			s = s.caller
		}
		in.emitGoto(s.caller, s.returnTo)
		return
	case op == OpGoto, op == OpGotoW:
		in.emitGoto(s, BranchTarget(code, bci))
	case op.IsBranch():
		in.new.Bytes = append(in.new.Bytes, byte(op))
		in.emitOffset(from, 2, s, BranchTarget(code, bci))
	case op == OpTableswitch, op == OpLookupswitch:
		in.emitSwitch(s, bci)
	default:
		in.new.Bytes = append(in.new.Bytes, code[bci:next]...)
	}
	if op.FallsThrough() && s.owner(next) != s {
		in.emitGoto(s, next)
	}
}

func (in *inliner) emitSwitch(s *subroutineCopy, bci int) {
	code, from := in.old.Bytes, len(in.new.Bytes)
	in.new.Bytes = append(append(in.new.Bytes, code[bci]), make([]byte, switchTable(from)-from-1)...)
	in.emitOffset(from, 4, s, SwitchDefault(code, bci))
	bounds := code[switchTable(bci)+4:][:4]
	if code[bci] == OpTableswitch {
		bounds = bounds[:8]
	}
	in.new.Bytes = append(in.new.Bytes, bounds...)
	for key, target := range SwitchCases(code, bci) {
		if code[bci] == OpLookupswitch {
			in.new.Bytes = binary.BigEndian.AppendUint32(in.new.Bytes, uint32(key))
		}
		in.emitOffset(from, 4, s, target)
	}
}

func (in *inliner) emitGoto(within *subroutineCopy, target int) {
	in.new.Bytes = append(in.new.Bytes, OpGotoW)
	in.emitOffset(len(in.new.Bytes)-1, 4, within, target)
}

func (in *inliner) emitOffset(from, size int, within *subroutineCopy, target int) {
	in.jumps = append(in.jumps, jump{from, len(in.new.Bytes), size, within, target})
	in.new.Bytes = append(in.new.Bytes, make([]byte, size)...)
}

func (in *inliner) link() (ok bool) {
	for _, j := range in.jumps {
		owner := j.within.owner(j.target)
		if owner == nil {
			return false
		}
		switch offset := owner.placed[j.target] - j.from; {
		case j.size == 4:
			binary.BigEndian.PutUint32(in.new.Bytes[j.at:], uint32(offset))
		case offset < math.MinInt16 || offset > math.MaxInt16:
			return false
		default:
			binary.BigEndian.PutUint16(in.new.Bytes[j.at:], uint16(offset))
		}
	}
	for i, j := range in.catches {
		in.new.Handlers[i].Target = uint16(j.within.owner(j.target).placed[j.target])
	}
	return true
}
