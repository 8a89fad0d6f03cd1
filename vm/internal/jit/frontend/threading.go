package frontend

import (
	"cmp"
	"slices"

	"example.com/jvmsa/vm/internal/jit/ir"
)

// Bytecode computes a condition as 0 or 1, merges the paths and tests the result
// again. While the merge has nothing in it, it can be undone, and each path sent
// straight to where its value leads.

// A merge is the block that was joined last, with its edges.
type merge struct {
	block *ir.Block
	edges []edge
}

func (b *builder) atEmptyMerge() bool {
	return b.lastMerge.block == b.block && len(b.block.Nodes) == 0 && b.block.Index == len(b.graph.Blocks)-1
}

// unmerge removes the current block, and returns its edges with a frame as each would have it.
func (b *builder) unmerge(f frame) []edge {
	edges, block := b.lastMerge.edges, b.block
	b.graph.Blocks, b.block, b.lastMerge = b.graph.Blocks[:block.Index], nil, merge{}
	for i := range edges {
		own := frame{b.clone(f).slots, slices.Clone(f.locks)}
		for _, values := range [][]*ir.Node{own.slots, own.locks} {
			for j, v := range values {
				if v != nil && v.Op == ir.Phi && v.Block == block {
					values[j] = v.Args[i]
				}
			}
		}
		edges[i].frame, edges[i].from.Succs[edges[i].succ] = own, nil
	}
	return edges
}

// leaveAll is leave, but passes on the edges of an empty merge.
func (b *builder) leaveAll(f frame) []edge {
	const mostEdges = 8
	if b.atEmptyMerge() && len(b.lastMerge.edges) <= mostEdges {
		return b.unmerge(f)
	}
	return b.edges.Append(nil, b.leave(f))
}

// threadBranch sends on each edge that decides a test of a phi against a constant,
// and merges the rest. It returns the test of those, and whether there are any.
func (p *parser) threadBranch(c condition, wanted func(holds bool) (bci int, ok bool)) (rest condition, remains bool) {
	phi := c.x
	if !p.atEmptyMerge() || phi.Op != ir.Phi || phi.Block != p.block || c.cond > ir.LessEqual || c.y.Op != ir.Const ||
		c.y.Kind != ir.Int && !isNull(c.y) {
		return c, true
	}
	outcome := func(v *ir.Node) (bci int, ok bool) {
		switch {
		case v.Op == ir.Const:
			return wanted(c.cond.Holds(cmp.Compare(v.Aux, c.y.Aux)))
		case v.Type.NonNull:
			return wanted(c.cond == ir.NotEqual)
		}
		return 0, false
	}
	if !slices.ContainsFunc(phi.Args, func(v *ir.Node) bool { _, ok := outcome(v); return ok }) {
		return c, true
	}
	// The operands are still in their slots, where the instruction's state will want them.
	depth := len(p.slots)
	var undecided []edge
	for i, e := range p.unmerge(frame{append(p.slots[:p.before:p.before], phi), p.locks}) {
		if bci, ok := outcome(phi.Args[i]); ok {
			p.frame = frame{e.slots[:depth], e.locks}
			p.send(e, bci)
		} else {
			undecided = append(undecided, e)
		}
	}
	if len(undecided) == 0 {
		return c, false
	}
	p.frame = p.join(undecided, nil)
	tested := p.slots[p.before]
	p.slots = append(p.graph.Values(p.shape.slots), p.slots[:p.before]...)[:depth]
	return comparison(c.cond, tested, c.y), true
}
