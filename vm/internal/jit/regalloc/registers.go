package regalloc

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

var (
	// Argument registers come last, where values are least likely to be in the way.
	generalRegisters = []x86.Reg{
		x86.RBX, x86.RBP, x86.R10, x86.R12, x86.R13, x86.R14, x86.R9, x86.R8, x86.RCX, x86.RSI, x86.RDI, x86.RDX,
	}
	vectorRegisters = func() (all []x86.Reg) {
		for r := x86.XMM0; r < x86.XMM15; r++ {
			all = append(all, r)
		}
		return all
	}()
)

func registersFor(kind ir.Kind) []x86.Reg {
	if kind.IsFloating() {
		return vectorRegisters
	}
	return generalRegisters
}

type valueInfo struct {
	uses    []position // as an argument, the last first
	end     position   // after which its slot is free
	lastUse position   // in the current block
	phi     *ir.Node   // that it flows into
	home    x86.Reg    // of a phi

	reg    x86.Reg
	slot   int32 // counted from 1
	inSlot bool
}

// liveAt reports whether the value is needed at or after a position of the current block.
func (a *Allocator) liveAt(v *ir.Node, at position) bool {
	return a.values[v.ID].lastUse >= at || a.block.liveOut.has(v)
}

func (a *Allocator) slotOf(v *ir.Node) x86.Operand {
	info := &a.values[v.ID]
	if info.slot == 0 {
		i := slices.IndexFunc(a.slotEnds, func(end position) bool { return end < a.at })
		if i < 0 {
			i, a.slotEnds = len(a.slotEnds), append(a.slotEnds, 0)
		}
		a.slotEnds[i], info.slot = info.end, int32(i+1)
	}
	return x86.At(x86.RSP, (info.slot-1)*layout.WordSize)
}

// place returns where a value that is no constant is now.
func (a *Allocator) place(v *ir.Node) x86.Operand {
	if info := &a.values[v.ID]; info.reg != x86.NoReg {
		return x86.R(info.reg)
	} else if !info.inSlot {
		panic("a value is used where it is not available")
	}
	return a.slotOf(v)
}

// Assign notes that a register has a value from now on.
func (a *Allocator) Assign(v *ir.Node, r x86.Reg) {
	a.drop(r)
	a.holders[r], a.values[v.ID].reg = v, r
}

func (a *Allocator) drop(r x86.Reg) {
	if v := a.holders[r]; v != nil {
		a.holders[r], a.values[v.ID].reg = nil, x86.NoReg
	}
}

func (a *Allocator) spill(v *ir.Node) {
	if info := &a.values[v.ID]; !info.inSlot {
		a.emitter.Move(a.slotOf(v), x86.R(info.reg))
		info.inSlot, a.spilled = true, append(a.spilled, v)
	}
}

// Evict empties a register and reserves it for the current node.
func (a *Allocator) Evict(r x86.Reg) {
	if v := a.holders[r]; v != nil && a.liveAt(v, a.at) {
		a.spill(v)
	}
	a.drop(r)
	a.reserved |= 1 << r
}

func (a *Allocator) isFree(r x86.Reg) bool {
	return a.reserved>>r&1 == 0 && (a.holders[r] == nil || !a.liveAt(a.holders[r], a.at))
}

// Temporary reserves a register for the current node, taking the one whose value is wanted last.
func (a *Allocator) Temporary(kind ir.Kind) x86.Reg {
	candidates := registersFor(kind)
	i := slices.IndexFunc(candidates, a.isFree)
	if i < 0 {
		farthest := position(-1)
		for j, r := range candidates {
			if a.reserved>>r&1 == 0 {
				if next := a.nextUse(a.holders[r], a.at, a.block.loop); next > farthest {
					i, farthest = j, next
				}
			}
		}
	}
	a.Evict(candidates[i])
	return candidates[i]
}

// Use returns a register that has a value until the end of the current node.
func (a *Allocator) Use(v *ir.Node) x86.Reg {
	switch {
	case v.Op == ir.Thread:
		return code.Thread
	case v.IsConstant():
		r := a.Temporary(v.Kind)
		a.emitter.Materialize(x86.R(r), v)
		return r
	case a.values[v.ID].reg == x86.NoReg:
		from, r := a.place(v), a.Temporary(v.Kind)
		a.emitter.Move(x86.R(r), from)
		a.Assign(v, r)
	}
	a.reserved |= 1 << a.values[v.ID].reg
	return a.values[v.ID].reg
}

// Operand is Use for an instruction that can read memory.
func (a *Allocator) Operand(v *ir.Node) x86.Operand {
	if v.Op == ir.Object {
		return x86.At(x86.NoReg, int32(v.Aux))
	}
	if !v.IsConstant() && a.values[v.ID].reg == x86.NoReg && a.nextUse(v, a.at+1, a.block.loop) > a.block.end {
		return a.place(v)
	}
	return x86.R(a.Use(v))
}

// Define returns the register for a node's result. It may be that of an argument in reusable that dies here.
func (a *Allocator) Define(n *ir.Node, reusable ...*ir.Node) x86.Reg {
	r := x86.NoReg
	for _, v := range reusable {
		if !v.IsConstant() && !a.liveAt(v, a.at+1) && slices.Contains(registersFor(n.Kind), a.values[v.ID].reg) {
			r = a.values[v.ID].reg
			break
		}
	}
	if phi := a.values[n.ID].phi; phi != nil && a.values[phi.ID].home != x86.NoReg && a.isFree(a.values[phi.ID].home) {
		r = a.values[phi.ID].home
	}
	if r == x86.NoReg {
		r = a.Temporary(n.Kind)
	}
	a.Assign(n, r)
	a.reserved |= 1 << r
	return r
}

// DefineFrom returns the result's register with a copy of the first argument, for a two-address instruction.
func (a *Allocator) DefineFrom(n, v *ir.Node) x86.Reg {
	if v.IsConstant() {
		r := a.Define(n)
		a.emitter.Materialize(x86.R(r), v)
		return r
	}
	from := a.place(v)
	if !from.Memory {
		a.reserved |= 1 << from.Base
	}
	r := a.Define(n, v)
	a.emitter.Move(x86.R(r), from)
	return r
}

// CopyTo puts a value in a place without changing the allocation.
func (a *Allocator) CopyTo(to x86.Operand, v *ir.Node) {
	if v.IsConstant() {
		a.emitter.Materialize(to, v)
	} else {
		a.emitter.Move(to, a.place(v))
	}
}
