package frames

import (
	"maps"

	"golang.org/x/arch/x86/x86asm"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/x86"
)

const maxTracedInstructions = 600

// A path is one way that the code could run on, reduced to what it does to rsp and rbp.
type path struct {
	pc, sp, fp Address
	// pushed has the values of rbp that the path has stored.
	pushed map[Address]Address
}

// trace finds the frame of running code by reading ahead. Generated code has no
// unwind tables, but every path through it comes to a return, where the
// stack pointer is the caller's, or to a recorded call, where the frame is whole.
func (w *walk) trace(here cursor, blob *code.Blob) []cursor {
	pending := []path{{pc: here.pc, sp: here.sp, fp: here.fp, pushed: map[Address]Address{}}}
	seen := map[Address]bool{}
	var leaving []cursor
	for len(pending) > 0 && len(seen) < maxTracedInstructions {
		p := &pending[len(pending)-1]
		// Code that jumps to a stub has given up its frame, as a rule.
		if !blob.Code.Contains(p.pc) && leaving == nil {
			leaving = w.returningTo(here, blob, p, p.sp)
		}
		inst, ok := w.decode(p.pc)
		if !ok || seen[p.pc] || !blob.Code.Contains(p.pc) {
			pending = pending[:len(pending)-1]
			continue
		}
		seen[p.pc] = true
		p.pc = p.pc.Plus(inst.Len)
		offset, direct := inst.Args[0].(x86asm.Rel)
		switch {
		case inst.Op == x86asm.RET, inst.Op == x86asm.JMP && !direct && blob.Compiled == nil:
			return w.returningTo(here, blob, p, p.sp)
		case inst.Op == x86asm.CALL:
			if isRecorded(blob, p.pc) {
				return w.returningTo(here, blob, p, p.sp.Plus(blob.FrameSize).Word(-1))
			}
		case inst.Op == x86asm.JMP && direct:
			p.pc = p.pc.Plus(int(offset))
		case direct:
			taken := *p
			taken.pc, taken.pushed = p.pc.Plus(int(offset)), maps.Clone(p.pushed)
			pending = append(pending[:len(pending)-1], taken, *p)
		case inst.Op == x86asm.JMP, inst.Op == x86asm.HLT, inst.Op == x86asm.UD2, !w.apply(inst, p):
			pending = pending[:len(pending)-1]
		}
	}
	if blob.FrameSize > 0 {
		return append(leaving, here)
	}
	return leaving
}

// isRecorded is false for every call in the wrapper of a native method, which makes some with more on its stack than its frame.
func isRecorded(blob *code.Blob, pc Address) bool {
	if blob.Compiled == nil {
		return false
	}
	point, _, _ := blob.Compiled.PointAt(pc) // the walk reports what cannot be read
	return point.Exact
}

func (w *walk) decode(pc Address) (x86asm.Inst, bool) {
	text, err := w.u.Memory.Bytes(pc, x86.MaxLength)
	if err != nil {
		return x86asm.Inst{}, false
	}
	return x86.Operation(text)
}

// returningTo makes the candidate for code whose return address is at slot.
func (w *walk) returningTo(here cursor, blob *code.Blob, p *path, slot Address) []cursor {
	pc, err := w.u.Memory.Pointer(slot)
	if err != nil {
		return nil
	}
	caller := cursor{pc: pc, sp: slot.Word(1), base: slot.Word(1), fp: p.fp}
	if slot != p.sp {
		caller.fp = w.load(p, slot.Word(-1))
	}
	here.base = caller.sp.Plus(-blob.FrameSize)
	if saved, _ := w.u.Memory.Pointer(slot.Word(-1)); blob.Compiled != nil && here.sp <= here.base && saved == caller.fp {
		return []cursor{here}
	}
	// A method whose frame is not whole has not begun, or is over.
	return []cursor{caller}
}

func (w *walk) load(p *path, addr Address) Address {
	if value, ok := p.pushed[addr]; ok {
		return value
	}
	value, _ := w.u.Memory.Pointer(addr) // a wrong rbp fails the walk
	return value
}

// apply runs an instruction. It returns false if rsp changes in a way that cannot be followed.
func (w *walk) apply(inst x86asm.Inst, p *path) bool {
	to, from := inst.Args[0], inst.Args[1]
	amount, immediate := from.(x86asm.Imm)
	onStack := func(arg x86asm.Arg) (Address, bool) {
		m, ok := arg.(x86asm.Mem)
		base := map[x86asm.Reg]Address{x86asm.RSP: p.sp, x86asm.RBP: p.fp}[m.Base]
		return base.Plus(int(int32(m.Disp))), ok && base != 0 && m.Index == 0
	}
	switch op := inst.Op; {
	case op == x86asm.PUSH || op == x86asm.PUSHFQ:
		if p.sp = p.sp.Word(-1); to == x86asm.RBP {
			p.pushed[p.sp] = p.fp
		}
	case op == x86asm.LEAVE:
		p.sp, p.fp = p.fp.Word(1), w.load(p, p.fp)
	case to == x86asm.RSP:
		addr, known := onStack(from)
		switch {
		case op == x86asm.ADD && immediate:
			p.sp = p.sp.Plus(int(amount))
		case op == x86asm.SUB && immediate:
			p.sp = p.sp.Plus(-int(amount))
		case op == x86asm.AND && immediate:
			p.sp &= Address(amount)
		case op == x86asm.MOV && from == x86asm.RBP:
			p.sp = p.fp
		case op == x86asm.LEA && known:
			p.sp = addr
		default:
			return op == x86asm.CMP || op == x86asm.TEST
		}
	case op == x86asm.POP || op == x86asm.POPFQ:
		if to == x86asm.RBP {
			p.fp = w.load(p, p.sp)
		}
		p.sp = p.sp.Plus(debugger.WordSize)
	case op == x86asm.MOV && to == x86asm.RBP && from == x86asm.RSP:
		p.fp = p.sp
	case op == x86asm.MOV && from == x86asm.RBP:
		if addr, known := onStack(to); known {
			p.pushed[addr] = p.fp
		}
	}
	return true
}
