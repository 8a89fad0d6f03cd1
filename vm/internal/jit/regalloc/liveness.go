package regalloc

import (
	"iter"
	"math/bits"
	"slices"

	"example.com/jvmsa/vm/internal/jit/ir"
)

type bitset []uint64

func (s bitset) has(n *ir.Node) bool { return s[n.ID/64]>>(n.ID%64)&1 != 0 }
func (s bitset) add(n *ir.Node)      { s[n.ID/64] |= 1 << (n.ID % 64) }

func (s bitset) ids() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// A position counts two for each node: it reads its arguments at the first, and
// needs its state until the second.
type position = int32

// A loop is the stretch of code from a header to the last jump back to it.
type loop struct {
	start, end position
	calls      bool // often enough that registers are not worth filling before it
	frequency  float64
	outer      *loop
}

// eachUse passes the values that a block's nodes use, from the last use to the first.
func (a *Allocator) eachUse(b *ir.Block, use func(v *ir.Node, at position, asArgument bool)) {
	a.visit++
	var useInState func(v *ir.Node, at position)
	useInState = func(v *ir.Node, at position) {
		switch {
		case v == nil || v.IsConstant():
		case v.Op == ir.Virtual:
			for _, field := range v.Args {
				useInState(field, at)
			}
		default:
			use(v, at, false)
		}
	}
	for i, n := range slices.Backward(b.Nodes) {
		at := a.blocks[b.Index].start + 2*position(i)
		for state := n.State; state != nil && state.Visit != a.visit; state = state.Caller {
			state.Visit = a.visit
			for _, v := range state.Values {
				useInState(v, at+1)
			}
		}
		for _, v := range n.Args {
			if !v.IsConstant() {
				use(v, at, true)
			}
		}
	}
}

// analyze finds where each value is live and used.
func (a *Allocator) analyze() {
	words := int(a.graph.Nodes+63) / 64
	sets := bitset(a.words.Take(3 * words * len(a.blocks)))
	newSet := func() bitset {
		set := sets[:words]
		sets = sets[words:]
		return set
	}
	next := position(0)
	for _, b := range a.graph.Blocks {
		info := &a.blocks[b.Index]
		info.start, info.end = next, next+2*position(len(b.Nodes))
		info.liveIn, info.liveOut, info.defined, next = newSet(), newSet(), newSet(), info.end
	}
	for _, b := range slices.Backward(a.graph.Blocks) {
		a.findLocalUses(b)
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(a.graph.Blocks) {
			changed = a.propagate(b) || changed
		}
	}
	for i := range a.blocks {
		for id := range a.blocks[i].liveOut.ids() {
			a.values[id].end = max(a.values[id].end, a.blocks[i].end)
		}
	}
	a.findLoops()
}

func (a *Allocator) findLocalUses(b *ir.Block) {
	info := &a.blocks[b.Index]
	for _, succ := range b.Succs {
		if succ == nil {
			continue
		}
		edge := slices.Index(succ.Preds, b)
		for _, phi := range succ.Phis {
			a.values[phi.ID].end = max(a.values[phi.ID].end, info.end, a.blocks[succ.Index].start+1)
			if v := phi.Args[edge]; !v.IsConstant() {
				info.liveOut.add(v)
				a.values[v.ID].uses, a.values[v.ID].phi = a.positions.Append(a.values[v.ID].uses, info.end-1), phi
			}
		}
	}
	for _, n := range b.Phis {
		info.defined.add(n)
	}
	for _, n := range b.Nodes {
		info.defined.add(n)
	}
	a.eachUse(b, func(v *ir.Node, at position, asArgument bool) {
		value := &a.values[v.ID]
		if value.end = max(value.end, at); asArgument {
			value.uses = a.positions.Append(value.uses, at)
		}
		if v.Block != b {
			info.liveIn.add(v)
		}
	})
}

func (a *Allocator) propagate(b *ir.Block) (changed bool) {
	info := &a.blocks[b.Index]
	for _, succ := range b.Succs {
		if succ != nil {
			for i, word := range a.blocks[succ.Index].liveIn {
				info.liveOut[i] |= word
			}
		}
	}
	for i, word := range info.liveOut {
		if added := word &^ info.defined[i] &^ info.liveIn[i]; added != 0 {
			info.liveIn[i], changed = info.liveIn[i]|added, true
		}
	}
	return changed
}

func (a *Allocator) findLoops() {
	var current *loop
	for _, b := range a.graph.Blocks {
		info := &a.blocks[b.Index]
		for current != nil && current.end <= info.start {
			current = current.outer
		}
		for _, pred := range b.Preds {
			if pred.Index >= b.Index {
				if !info.isHeader {
					info.isHeader, current = true, &loop{start: info.start, outer: current}
					current.frequency = b.Frequency
				}
				current.end = max(current.end, a.blocks[pred.Index].end)
			}
		}
		info.loop = current
		if slices.ContainsFunc(b.Nodes, func(n *ir.Node) bool { return n.Op == ir.Call || n.Op == ir.Routine }) {
			const rare = 16
			for l := current; l != nil; l = l.outer {
				l.calls = l.calls || b.Frequency*rare >= l.frequency
			}
		}
	}
}

const never = position(1 << 30)

// nextUse estimates when a value is next wanted in a register, going round the loop if need be.
func (a *Allocator) nextUse(v *ir.Node, from position, l *loop) position {
	next, again := never, never
	for _, at := range a.values[v.ID].uses { // the last first
		if at >= from {
			next = at
			continue
		}
		if l == nil || at < l.start {
			break
		}
		if a.blocks[v.Block.Index].start < l.start {
			again = l.end + at - l.start
		}
	}
	if l != nil && next >= l.end {
		return min(again, next+l.end-l.start)
	}
	return next
}
