// Package regalloc decides where each value of a graph is, in one pass over it.
//
// A value is in a register, in its slot of the frame, or in both. It is stored only
// when it loses its register, so a call on a rare path costs the other paths nothing.
// The allocator knows no instruction: its user asks for what each node needs, and is told which moves to make first.
package regalloc

import (
	"iter"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// An Emitter makes the moves that an Allocator decides on.
type Emitter interface {
	Move(to, from x86.Operand)
	Materialize(to x86.Operand, constant *ir.Node)
}

// An Allocator serves one graph at a time, and keeps its memory for the next.
type Allocator struct {
	graph   *ir.Graph
	emitter Emitter
	blocks  []blockInfo
	values  []valueInfo
	visit   int32

	block    *blockInfo
	at       position
	holders  [x86.XMM15]*ir.Node
	reserved uint32 // registers that the current node uses
	spilled  []*ir.Node
	slotEnds []position
	moves    []Move // of one edge or call

	blockInfos ir.Slab[blockInfo]
	valueInfos ir.Slab[valueInfo]
	words      ir.Slab[uint64]
	positions  ir.Slab[position]
	holdings   ir.Slab[holding]
}

type blockInfo struct {
	start, end               position
	liveIn, liveOut, defined bitset
	loop                     *loop
	isHeader, planned        bool
	entry                    []holding
}

// Start takes a graph, whose blocks must then be entered in order.
func (a *Allocator) Start(graph *ir.Graph, emitter Emitter) {
	a.blockInfos.Reset()
	a.valueInfos.Reset()
	a.words.Reset()
	a.positions.Reset()
	a.holdings.Reset()
	clear(a.holders[:])
	a.graph, a.emitter = graph, emitter
	a.spilled, a.slotEnds, a.visit, a.at = a.spilled[:0], a.slotEnds[:0], 0, 0
	a.blocks = a.blockInfos.Take(len(graph.Blocks))
	a.values = a.valueInfos.Take(int(graph.Nodes))
	for i := range a.values {
		a.values[i] = valueInfo{reg: x86.NoReg, home: x86.NoReg, lastUse: -1}
	}
	a.analyze()
}

// Advance makes a node of the current block the current node.
func (a *Allocator) Advance(index int) {
	a.at = a.block.start + 2*position(index)
	a.reserved = 0
}

// FrameSize returns the bytes of all the slots so far.
func (a *Allocator) FrameSize() int32 { return int32(len(a.slotEnds)) * layout.WordSize }

// Outlives reports whether a value is needed once the current node has read its arguments.
func (a *Allocator) Outlives(v *ir.Node) bool { return a.liveAt(v, a.at+1) }

// Resting returns a value's slot if that is filled, and else its register.
func (a *Allocator) Resting(v *ir.Node) x86.Operand {
	if a.values[v.ID].inSlot {
		return a.slotOf(v)
	}
	return a.place(v)
}

// References yields every place that a collection during the current node must update.
func (a *Allocator) References(current *ir.Node) iter.Seq[x86.Operand] {
	needed := func(v *ir.Node) bool { return v != nil && v != current && v.Kind == ir.Reference && a.Outlives(v) }
	return func(yield func(x86.Operand) bool) {
		for r, v := range a.holders {
			if needed(v) && !yield(x86.R(x86.Reg(r))) {
				return
			}
		}
		for _, v := range a.spilled {
			if needed(v) && !yield(a.slotOf(v)) {
				return
			}
		}
	}
}

// Pass puts the arguments of a call in their places, and gives up the registers that do not survive it.
func (a *Allocator) Pass(args []*ir.Node, survives func(x86.Reg) bool, placeOf func(i int) x86.Operand) {
	for r, v := range a.holders {
		if v != nil && !survives(x86.Reg(r)) && a.Outlives(v) {
			a.spill(v)
		}
	}
	a.moves = a.moves[:0]
	for i, v := range args {
		a.moves = append(a.moves, a.moveOf(placeOf(i), v))
	}
	a.Parallel(a.moves)
	for r := range a.holders {
		if !survives(x86.Reg(r)) {
			a.drop(x86.Reg(r))
		}
	}
}
