package regalloc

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

// A Move copies a place or, if constant is set, makes that.
type Move struct {
	to, from x86.Operand
	constant *ir.Node
}

func (a *Allocator) moveOf(to x86.Operand, v *ir.Node) Move {
	if v.IsConstant() {
		return Move{to: to, constant: v}
	}
	return Move{to: to, from: a.place(v)}
}

// Parallel does moves as if all at once. It breaks cycles through RAX.
func (a *Allocator) Parallel(moves []Move) {
	moves = slices.DeleteFunc(moves, Move.isIdle)
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m Move) bool {
			return !slices.ContainsFunc(moves, func(other Move) bool { return other.constant == nil && other.from == m.to })
		})
		if i < 0 {
			saved := moves[0].to
			a.emitter.Move(x86.R(x86.RAX), saved)
			for j := range moves {
				if moves[j].constant == nil && moves[j].from == saved {
					moves[j].from = x86.R(x86.RAX)
				}
			}
			continue
		}
		if m := moves[i]; m.constant != nil {
			a.emitter.Materialize(m.to, m.constant)
		} else {
			a.emitter.Move(m.to, m.from)
		}
		moves = slices.Delete(moves, i, i+1)
	}
}

func (m Move) isIdle() bool { return m.constant == nil && m.to == m.from }

// MovesFor returns what an edge must do to meet its target's expectations. The list lasts until the next one is made.
func (a *Allocator) MovesFor(from, to *ir.Block) []Move {
	moves := a.moves[:0]
	target, edge := &a.blocks[to.Index], slices.Index(to.Preds, from)
	if !target.planned {
		target.planned, target.entry = true, a.planEntry(to, edge)
	}
	for _, h := range target.entry {
		source := h.value
		if source.Op == ir.Phi && source.Block == to {
			source = source.Args[edge]
		}
		if h.reg != x86.NoReg {
			moves = append(moves, a.moveOf(x86.R(h.reg), source))
		}
		if h.inSlot && (source != h.value || !a.values[source.ID].inSlot) {
			moves = append(moves, a.moveOf(a.slotOf(h.value), source))
		}
	}
	a.moves = slices.DeleteFunc(moves, Move.isIdle)
	return a.moves
}

func (a *Allocator) planEntry(to *ir.Block, edge int) []holding {
	target := &a.blocks[to.Index]
	entry := a.holdings.Take(len(a.spilled) + len(to.Phis) + 8)[:0]
	for r, v := range a.holders {
		if v != nil && target.liveIn.has(v) {
			entry = append(entry, holding{v, x86.Reg(r), a.values[v.ID].inSlot})
		}
	}
	for _, v := range a.spilled {
		if target.liveIn.has(v) && a.values[v.ID].reg == x86.NoReg {
			entry = append(entry, holding{v, x86.NoReg, true})
		}
	}
	for _, phi := range to.Phis {
		entry = append(entry, holding{phi, x86.NoReg, true})
	}
	wanted := entry[len(entry)-len(to.Phis):]
	if target.isHeader {
		wanted = a.planLoop(entry, target)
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
					candidates = []x86.Reg{a.values[h.value.Args[edge].ID].reg}
				}
			}
			if j := slices.IndexFunc(candidates, func(r x86.Reg) bool {
				return r != x86.NoReg &&
					taken>>r&1 == 0
			}); h.reg == x86.NoReg && j >= 0 {
				h.reg, h.inSlot, taken = candidates[j], h.inSlot && !isPhi, taken|1<<candidates[j]
				a.values[h.value.ID].home = h.reg
			}
		}
	}
	return entry
}

// planLoop keeps in registers only what the loop will soon use, and returns those holdings.
func (a *Allocator) planLoop(entry []holding, header *blockInfo) []holding {
	const registersToFill = 9 // which leaves a few for the body's own values
	l := header.loop
	urgency := func(h holding) position {
		next := a.nextUse(h.value, l.start, nil)
		switch {
		case header.defined.has(h.value):
			return min(next, l.end) - (l.end - l.start)
		case l.calls || next >= l.end:
			return never
		}
		return next
	}
	slices.SortStableFunc(entry, func(x, y holding) int { return cmp.Compare(urgency(x), urgency(y)) })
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

// Enter sets the allocation to what a block expects.
func (a *Allocator) Enter(b *ir.Block) {
	for r := range a.holders {
		a.drop(x86.Reg(r))
	}
	for _, v := range a.spilled {
		a.values[v.ID].inSlot = false
	}
	a.block, a.spilled = &a.blocks[b.Index], a.spilled[:0]
	for _, h := range a.block.entry {
		info := &a.values[h.value.ID]
		if info.lastUse = -1; h.reg != x86.NoReg {
			a.Assign(h.value, h.reg)
		}
		if h.inSlot {
			info.inSlot, a.spilled = true, append(a.spilled, h.value)
		}
	}
	a.eachUse(b, func(v *ir.Node, at position, _ bool) { a.values[v.ID].lastUse = max(a.values[v.ID].lastUse, at) })
}
