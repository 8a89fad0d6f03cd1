package frontend

import (
	"slices"

	"example.com/jvmsa/vm/internal/jit/ir"
)

// An edge is a way out of a block whose target is not yet made.
type edge struct {
	from *ir.Block
	succ int
	frame
	memory    memory
	frequency float64
	holds     condition // on the way out of an If
}

func (b *builder) clone(f frame) frame {
	return frame{append(b.graph.Values(cap(f.slots)), f.slots...), slices.Clip(f.locks)}
}

// leave ends the current block with a jump.
func (b *builder) leave(f frame) edge {
	fresh := b.fresh
	b.append(b.graph.NewNode(ir.Goto, ir.Void))
	e := edge{from: b.block, frame: f, memory: b.memory, frequency: b.block.Frequency}
	b.block, b.fresh = nil, fresh
	return e
}

// fork ends the current block with an If. The edges have no frames yet.
func (b *builder) fork(c condition, probability float64) (yes, no edge) {
	b.append(b.testNode(ir.If, ir.Void, c))
	yes = edge{from: b.block, memory: b.memory, frequency: b.block.Frequency * probability, holds: c}
	no = edge{from: b.block, succ: 1, memory: b.memory, frequency: b.block.Frequency * (1 - probability), holds: c.not()}
	b.block = nil
	return yes, no
}

// join starts the block that some edges lead to, and merges their frames. live says which locals matter.
func (b *builder) join(edges []edge, live []ir.Kind) frame {
	first := edges[0]
	b.memory = first.memory
	if last := len(first.from.Nodes) - 1; len(edges) == 1 && first.from.Index == len(b.graph.Blocks)-1 &&
		first.from.Nodes[last].Op == ir.Goto {
		b.block, first.from.Nodes = first.from, first.from.Nodes[:last]
		return first.frame
	}
	preds := make([]*ir.Block, len(edges))
	for i, e := range edges {
		if slices.Contains(preds, e.from) { // both ways out of an If
			edges[i] = b.leave(b.join(edges[i:i+1], nil))
		}
		preds[i] = edges[i].from
	}
	b.memory = first.memory
	b.block, b.fresh = b.graph.NewBlock(preds...), nil
	merged := b.newVersion()
	for _, e := range edges {
		e.from.Succs[e.succ] = b.block
		b.block.Frequency += e.frequency
		for i := range b.memory {
			if e.memory[i] != first.memory[i] {
				b.memory[i] = merged
			}
		}
		if len(e.locks) != len(first.locks) {
			refuse("monitors are not balanced")
		}
	}
	if len(edges) == 1 {
		if first.holds.x != nil {
			b.assume(first.holds)
		}
		return first.frame
	}
	b.lastMerge = merge{b.block, edges}
	f := frame{first.slots, slices.Clone(first.locks)}
	for i := range f.slots {
		if i < len(live) && live[i] == 0 {
			f.slots[i] = nil
		} else {
			f.slots[i] = b.mergeValue(edges, func(e edge) *ir.Node { return e.slots[i] })
		}
	}
	for i := range f.locks {
		f.locks[i] = b.mergeValue(edges, func(e edge) *ir.Node { return e.locks[i] })
	}
	return f
}

func (b *builder) mergeValue(edges []edge, valueOn func(edge) *ir.Node) *ir.Node {
	first := valueOn(edges[0])
	if !slices.ContainsFunc(edges[1:], func(e edge) bool { return valueOn(e) != first }) {
		return first
	}
	args := make([]*ir.Node, len(edges))
	for i, e := range edges {
		if args[i] = valueOn(e); args[i] == nil || args[i].Kind != first.Kind {
			return nil
		}
	}
	phi := b.newPhi(args...)
	if phi.Kind == ir.Reference {
		phi.Type = b.commonType(edges, args)
	}
	return phi
}

func (b *builder) newPhi(args ...*ir.Node) *ir.Node {
	phi := b.graph.NewNode(ir.Phi, args[0].Kind, args...)
	phi.Block, b.block.Phis = b.block, append(b.block.Phis, phi)
	return phi
}

func (b *builder) commonType(edges []edge, values []*ir.Node) ir.Type {
	here := b.block
	defer func() { b.block = here }()
	common, started := ir.Type{NonNull: true}, false
	for i, v := range values {
		b.block = edges[i].from
		t := b.typeOf(v)
		holds := edges[i].holds
		common.NonNull = common.NonNull && (t.NonNull || holds.cond == ir.NotEqual && holds.x == v && isNull(holds.y))
		switch {
		case isNull(v):
		case !started:
			common.Class, common.Exact, started = t.Class, t.Exact, true
		case t.Class == common.Class:
			common.Exact = common.Exact && t.Exact
		default:
			for common.Exact = false; common.Class != nil && (t.Class == nil || !t.Class.IsSubtypeOf(common.Class)); {
				common.Class = common.Class.Super
			}
		}
	}
	return common
}

// send gives an edge, with a copy of the frame, to the block at a bci.
func (p *parser) send(e edge, bci int) {
	target := p.shape.blockAt(bci)
	head := p.loops[target]
	if head == nil {
		e.frame = p.clone(p.frame)
		p.arriving[target.index] = p.edges.Append(p.arriving[target.index], e)
		return
	}
	if len(p.locks) != head.locks {
		refuse("monitors are not balanced")
	}
	e.from.Succs[e.succ], head.block.Preds = head.block, append(head.block.Preds, e.from)
	for i, phi := range head.phis {
		if phi != nil {
			if p.slots[i] == nil || p.slots[i].Kind != phi.Kind {
				refuse("a local changes its type in a loop")
			}
			phi.Args = append(phi.Args, p.slots[i])
		}
	}
}

func (p *parser) goTo(bci int) {
	if !p.atEmptyMerge() || p.loops[p.shape.blockAt(bci)] != nil {
		p.send(p.leave(frame{}), bci)
		return
	}
	for _, e := range p.leaveAll(p.frame) {
		p.frame = e.frame
		p.send(e, bci)
	}
}
