package ir

import "slices"

// This file has what passes need to change the flow of control.

// findDominator goes by the predecessors that come before the block.
func (b *Block) findDominator() {
	b.Dominator, b.Depth = nil, 0
	for _, pred := range b.Preds {
		if pred.Index >= b.Index {
			continue
		}
		if b.Dominator == nil {
			b.Dominator = pred
		}
		for other := pred; b.Dominator != other; {
			if b.Dominator.Depth > other.Depth {
				b.Dominator = b.Dominator.Dominator
			} else {
				other = other.Dominator
			}
		}
		b.Depth = b.Dominator.Depth + 1
	}
}

// renumber drops the blocks that have been emptied, and brings the rest up to date.
func (g *Graph) renumber() {
	g.Blocks = slices.DeleteFunc(g.Blocks, func(b *Block) bool { return len(b.Nodes) == 0 })
	for i, b := range g.Blocks {
		b.Index = i
	}
	for _, b := range g.Blocks {
		b.findDominator()
	}
}

// absorb takes over the block that b jumps to, unless another leads there too.
func (g *Graph) absorb(b *Block) bool {
	next := b.Succs[0]
	if b.Last().Op != Goto || len(next.Preds) != 1 {
		return false
	}
	for _, phi := range next.Phis {
		phi.replacement = phi.Args[0]
	}
	b.Nodes = b.Nodes[:len(b.Nodes)-1]
	for _, n := range next.Nodes {
		g.Append(b, n)
	}
	for _, succ := range next.Successors() {
		succ.Preds[slices.Index(succ.Preds, next)] = b
	}
	b.Succs, next.Nodes = next.Succs, nil
	return true
}

// An arrival is a way out of a block, with a value for each phi of the block that it will lead to.
type arrival struct {
	from   *Block
	succ   int
	values []*Node
}

func (b *Block) receive(a arrival) {
	a.from.Succs[a.succ], b.Preds = b, append(b.Preds, a.from)
	for i, phi := range b.Phis {
		phi.Args = append(phi.Args, a.values[i])
	}
}

// takeArrivals leaves a block without predecessors.
func (b *Block) takeArrivals() []arrival {
	arrivals := make([]arrival, len(b.Preds))
	for i, pred := range b.Preds {
		arrivals[i] = arrival{from: pred, succ: slices.Index(pred.Succs[:], b)}
		for _, phi := range b.Phis {
			arrivals[i].values = append(arrivals[i].values, phi.Args[i])
		}
	}
	for _, phi := range b.Phis {
		phi.Args = nil
	}
	b.Preds = nil
	return arrivals
}

// copyHeader starts an empty block as a loop's header does, with phis and a poll, and lets some edges arrive at it.
func (g *Graph) copyHeader(to, header *Block, arrivals []arrival) {
	for _, phi := range header.Phis {
		g.addPhi(to, phi.Kind)
	}
	for _, a := range arrivals {
		to.receive(a)
	}
	to.LoopState = g.substitution(func(v *Node) *Node {
		if i := slices.Index(header.Phis, v); i >= 0 {
			return to.Phis[i]
		}
		return v
	}).state(header.LoopState)
	g.add(to, Poll, Void).State = to.LoopState
}

// addPhi gives a block a phi that has no arguments yet.
func (g *Graph) addPhi(b *Block, kind Kind) *Node {
	phi := g.NewNode(Phi, kind)
	phi.Block, b.Phis = b, append(b.Phis, phi)
	return phi
}

// add appends a new node to a block.
func (g *Graph) add(b *Block, op Op, kind Kind, args ...*Node) *Node {
	n := g.NewNode(op, kind, args...)
	g.Append(b, n)
	return n
}

func (g *Graph) constant(kind Kind, bits int64) *Node {
	n := g.NewNode(Const, kind)
	n.Aux = bits
	return n
}
