package backend

import (
	"cmp"
	"slices"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/x86"
)

// A holding is where a block expects a value. The first edge to reach the block decides.
type holding struct {
	value  *ir.Node
	reg    x86.Reg
	inSlot bool
}

// A move copies a place or, if constant is set, makes that.
type move struct {
	to, from x86.Operand
	constant *ir.Node
}

func (g *generator) moveOf(to x86.Operand, v *ir.Node) move {
	if v.IsConstant() {
		return move{to: to, constant: v}
	}
	return move{to: to, from: g.place(v)}
}

// parallel does moves as if all at once. It breaks cycles through RAX.
func (g *generator) parallel(moves []move) {
	moves = slices.DeleteFunc(moves, move.isIdle)
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.constant == nil && other.from == m.to })
		})
		if i < 0 {
			saved := moves[0].to
			g.Move(x86.R(x86.RAX), saved)
			for j := range moves {
				if moves[j].constant == nil && moves[j].from == saved {
					moves[j].from = x86.R(x86.RAX)
				}
			}
			continue
		}
		if m := moves[i]; m.constant != nil {
			g.materialize(m.to, m.constant)
		} else {
			g.Move(m.to, m.from)
		}
		moves = slices.Delete(moves, i, i+1)
	}
}

func (m move) isIdle() bool { return m.constant == nil && m.to == m.from }

// movesFor returns what an edge must do to meet its target's expectations. The list lasts until the next one is made.
func (g *generator) movesFor(from, to *ir.Block) []move {
	moves := g.moves[:0]
	target, edge := &g.blocks[to.Index], slices.Index(to.Preds, from)
	if !target.planned {
		target.planned, target.entry = true, g.planEntry(to, edge)
	}
	for _, h := range target.entry {
		source := h.value
		if source.Op == ir.Phi && source.Block == to {
			source = source.Args[edge]
		}
		if h.reg != x86.NoReg {
			moves = append(moves, g.moveOf(x86.R(h.reg), source))
		}
		if h.inSlot && (source != h.value || !g.values[source.ID].inSlot) {
			moves = append(moves, g.moveOf(g.slotOf(h.value), source))
		}
	}
	g.moves = slices.DeleteFunc(moves, move.isIdle)
	return g.moves
}

func (g *generator) planEntry(to *ir.Block, edge int) []holding {
	target := &g.blocks[to.Index]
	entry := g.holdings.Take(len(g.spilled) + len(to.Phis) + 8)[:0]
	for r, v := range g.holders {
		if v != nil && target.liveIn.has(v) {
			entry = append(entry, holding{v, x86.Reg(r), g.values[v.ID].inSlot})
		}
	}
	for _, v := range g.spilled {
		if target.liveIn.has(v) && g.values[v.ID].reg == x86.NoReg {
			entry = append(entry, holding{v, x86.NoReg, true})
		}
	}
	for _, phi := range to.Phis {
		entry = append(entry, holding{phi, x86.NoReg, true})
	}
	wanted := entry[len(entry)-len(to.Phis):]
	if target.isHeader {
		wanted = g.planLoop(entry, target)
	}
	var taken uint32
	for _, h := range entry {
		if h.reg != x86.NoReg {
			taken |= 1 << h.reg
		}
	}
	// Each phi first gets a chance at the register that its value is in.
	for _, anyRegister := range []bool{false, true} {
		for i := range wanted {
			h := &wanted[i]
			candidates, isPhi := registersFor(h.value.Kind), h.value.Op == ir.Phi && h.value.Block == to
			if !anyRegister {
				if candidates = nil; isPhi && !h.value.Args[edge].IsConstant() {
					candidates = []x86.Reg{g.values[h.value.Args[edge].ID].reg}
				}
			}
			if j := slices.IndexFunc(candidates, func(r x86.Reg) bool { return r != x86.NoReg && taken>>r&1 == 0 }); h.reg == x86.NoReg && j >= 0 {
				h.reg, h.inSlot, taken = candidates[j], h.inSlot && !isPhi, taken|1<<candidates[j]
				g.values[h.value.ID].home = h.reg
			}
		}
	}
	return entry
}

// planLoop keeps in registers only what the loop will soon use, and returns those holdings.
func (g *generator) planLoop(entry []holding, header *blockInfo) []holding {
	const registersToFill = 9 // which leaves a few for the body's own values
	l := header.loop
	urgency := func(h holding) position {
		next := g.nextUse(h.value, l.start, nil)
		switch {
		case header.defined.has(h.value):
			return min(next, l.end) - (l.end - l.start)
		case l.calls || next >= l.end:
			return never
		}
		return next
	}
	slices.SortStableFunc(entry, func(a, b holding) int { return cmp.Compare(urgency(a), urgency(b)) })
	kept, general := 0, 0
	for kept < len(entry) && urgency(entry[kept]) != never && general < registersToFill {
		if !registersFor(entry[kept].value.Kind)[0].IsVector() {
			general++
		}
		kept++
	}
	for i := range entry {
		if i >= kept {
			entry[i].reg = x86.NoReg
		}
		// A crowded loop will evict, and should not have to store each time round.
		entry[i].inSlot = entry[i].inSlot || i >= kept || general > registersToFill-3
	}
	return entry[:kept]
}

// enter sets the allocation to what a block expects.
func (g *generator) enter(b *ir.Block) {
	for r := range g.holders {
		g.drop(x86.Reg(r))
	}
	for _, v := range g.spilled {
		g.values[v.ID].inSlot = false
	}
	g.block, g.spilled = &g.blocks[b.Index], g.spilled[:0]
	for _, h := range g.block.entry {
		info := &g.values[h.value.ID]
		if info.lastUse = -1; h.reg != x86.NoReg {
			g.assign(h.value, h.reg)
		}
		if h.inSlot {
			info.inSlot, g.spilled = true, append(g.spilled, h.value)
		}
	}
	g.eachUse(b, func(v *ir.Node, at position, _ bool) { g.values[v.ID].lastUse = max(g.values[v.ID].lastUse, at) })
	g.Bind(&g.block.label)
}

func (g *generator) jump(from, to *ir.Block) {
	g.parallel(g.movesFor(from, to))
	if to.Index != from.Index+1 {
		g.Jump(&g.blocks[to.Index].label)
	}
}

func (g *generator) branch(n *ir.Node) {
	from, cond := n.Block, n.Cond
	far, near := from.Succs[0], from.Succs[1]
	if far.Index == from.Index+1 {
		far, near, cond = near, far, cond.Not()
	}
	test := g.prepareTest(n)
	target := &g.blocks[far.Index].label
	if moves := g.movesFor(from, far); len(moves) > 0 {
		moves, destination := slices.Clone(moves), target
		target = g.outOfLine(func() {
			g.parallel(moves)
			g.Jump(destination)
		})
	}
	test.jumpIf(cond, target)
	g.jump(from, near)
}
