package backend

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// Registers are allocated in one pass, as the code is emitted. A value is in a
// register, in its slot of the frame, or in both. It is stored only when it loses
// its register, so a call on a rare path costs the other paths nothing.

var (
	// Argument registers come last, where values are least likely to be in the way.
	generalRegisters = []x86.Reg{x86.RBX, x86.RBP, x86.R10, x86.R12, x86.R13, x86.R14, x86.R9, x86.R8, x86.RCX, x86.RSI, x86.RDI, x86.RDX}
	vectorRegisters  = func() (all []x86.Reg) {
		for r := x86.XMM0; r < x86.XMM15; r++ {
			all = append(all, r)
		}
		return all
	}()
)

func registersFor(kind ir.Kind) []x86.Reg {
	if kind == ir.Float || kind == ir.Double {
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
func (g *generator) liveAt(v *ir.Node, at position) bool {
	return g.values[v.ID].lastUse >= at || g.block.liveOut.has(v)
}

func (g *generator) slotOf(v *ir.Node) x86.Operand {
	info := &g.values[v.ID]
	if info.slot == 0 {
		i := slices.IndexFunc(g.slotEnds, func(end position) bool { return end < g.at })
		if i < 0 {
			i, g.slotEnds = len(g.slotEnds), append(g.slotEnds, 0)
		}
		g.slotEnds[i], info.slot = info.end, int32(i+1)
	}
	return x86.At(x86.RSP, (info.slot-1)*layout.WordSize)
}

// place returns where a value that is no constant is now.
func (g *generator) place(v *ir.Node) x86.Operand {
	if info := &g.values[v.ID]; info.reg != x86.NoReg {
		return x86.R(info.reg)
	} else if !info.inSlot {
		panic("a value is used where it is not available")
	}
	return g.slotOf(v)
}

func (g *generator) assign(v *ir.Node, r x86.Reg) {
	g.drop(r)
	g.holders[r], g.values[v.ID].reg = v, r
}

func (g *generator) drop(r x86.Reg) {
	if v := g.holders[r]; v != nil {
		g.holders[r], g.values[v.ID].reg = nil, x86.NoReg
	}
}

func (g *generator) spill(v *ir.Node) {
	if info := &g.values[v.ID]; !info.inSlot {
		g.Move(g.slotOf(v), x86.R(info.reg))
		info.inSlot, g.spilled = true, append(g.spilled, v)
	}
}

// evict empties a register and reserves it for the current node.
func (g *generator) evict(r x86.Reg) {
	if v := g.holders[r]; v != nil && g.liveAt(v, g.at) {
		g.spill(v)
	}
	g.drop(r)
	g.reserved |= 1 << r
}

func (g *generator) isFree(r x86.Reg) bool {
	return g.reserved>>r&1 == 0 && (g.holders[r] == nil || !g.liveAt(g.holders[r], g.at))
}

// temporary reserves a register for the current node, taking the one whose value is wanted last.
func (g *generator) temporary(kind ir.Kind) x86.Reg {
	candidates := registersFor(kind)
	i := slices.IndexFunc(candidates, g.isFree)
	if i < 0 {
		farthest := position(-1)
		for j, r := range candidates {
			if g.reserved>>r&1 == 0 {
				if next := g.nextUse(g.holders[r], g.at, g.block.loop); next > farthest {
					i, farthest = j, next
				}
			}
		}
	}
	g.evict(candidates[i])
	return candidates[i]
}

// use returns a register that has a value until the end of the current node.
func (g *generator) use(v *ir.Node) x86.Reg {
	switch {
	case v.Op == ir.Thread:
		return code.Thread
	case v.IsConstant():
		r := g.temporary(v.Kind)
		g.materialize(x86.R(r), v)
		return r
	case g.values[v.ID].reg == x86.NoReg:
		from, r := g.place(v), g.temporary(v.Kind)
		g.Move(x86.R(r), from)
		g.assign(v, r)
	}
	g.reserved |= 1 << g.values[v.ID].reg
	return g.values[v.ID].reg
}

// operand is use for an instruction that can read memory.
func (g *generator) operand(v *ir.Node) x86.Operand {
	if v.Op == ir.Object {
		return x86.At(x86.NoReg, int32(v.Aux))
	}
	if !v.IsConstant() && g.values[v.ID].reg == x86.NoReg && g.nextUse(v, g.at+1, g.block.loop) > g.block.end {
		return g.place(v)
	}
	return x86.R(g.use(v))
}

// define returns the register for a node's result. It may be that of an argument in reusable that dies here.
func (g *generator) define(n *ir.Node, reusable ...*ir.Node) x86.Reg {
	r := x86.NoReg
	for _, v := range reusable {
		if !v.IsConstant() && !g.liveAt(v, g.at+1) && slices.Contains(registersFor(n.Kind), g.values[v.ID].reg) {
			r = g.values[v.ID].reg
			break
		}
	}
	if phi := g.values[n.ID].phi; phi != nil && g.values[phi.ID].home != x86.NoReg && g.isFree(g.values[phi.ID].home) {
		r = g.values[phi.ID].home
	}
	if r == x86.NoReg {
		r = g.temporary(n.Kind)
	}
	g.assign(n, r)
	g.reserved |= 1 << r
	return r
}

// defineFrom returns the result's register with a copy of the first argument, for a two-address instruction.
func (g *generator) defineFrom(n, v *ir.Node) x86.Reg {
	if v.IsConstant() {
		r := g.define(n)
		g.materialize(x86.R(r), v)
		return r
	}
	from := g.place(v)
	if !from.Memory {
		g.reserved |= 1 << from.Base
	}
	r := g.define(n, v)
	g.Move(x86.R(r), from)
	return r
}

// immediate returns a constant that an instruction can hold.
func immediate(v *ir.Node) (int32, bool) {
	return int32(v.Aux), v.Op == ir.Const && v.Aux == int64(int32(v.Aux)) && v.Kind != ir.Float && v.Kind != ir.Double
}

// materialize makes a constant, and leaves the flags alone. An int has a zero upper half, as everywhere.
func (g *generator) materialize(to x86.Operand, v *ir.Node) {
	bits := v.Aux
	if v.Kind == ir.Int {
		bits = int64(uint32(bits))
	}
	switch {
	case v.Op == ir.Object:
		g.Move(to, x86.At(x86.NoReg, int32(bits)))
	case !to.Memory && !to.Base.IsVector():
		g.LoadImm(to.Base, bits)
	case !to.Memory && bits == 0:
		g.Op(x86.Dword, x86.XorVector, to.Base, to)
	case to.Memory && bits == int64(int32(bits)):
		g.StoreImm(x86.Qword, to, int32(bits))
	default:
		g.LoadImm(x86.R11, bits)
		g.Move(to, x86.R(x86.R11))
	}
}

// copyTo puts a value in a place without changing the allocation.
func (g *generator) copyTo(to x86.Operand, v *ir.Node) {
	if v.IsConstant() {
		g.materialize(to, v)
	} else {
		g.Move(to, g.place(v))
	}
}
