package ir

import "slices"

// A branch that goes either way is often mispredicted. If its sides only compute a few values,
// it is cheaper to compute both and select.

const (
	mostSelects     = 3
	mostSpeculated  = 3    // nodes on each side
	leastLikelySide = 0.15 // below which the processor predicts well enough
)

// A side is one way from a branch to a merge. If it has no block of its own, from is the branch's.
type side struct {
	from, to *Block
	work     []*Node
}

func sideOf(b, succ *Block) side {
	if len(succ.Preds) == 1 && len(succ.Phis) == 0 && succ.Last().Op == Goto {
		return side{from: succ, to: succ.Succs[0], work: succ.Nodes[:len(succ.Nodes)-1]}
	}
	return side{from: b, to: succ}
}

func (s side) edge() int { return slices.Index(s.to.Preds, s.from) }

func (s side) isCheap() bool {
	return len(s.work) <= mostSpeculated && !slices.ContainsFunc(s.work, func(n *Node) bool {
		return !n.Op.Is(Cheap) || n.Args[0].Kind.IsFloating() || n.Kind.IsFloating() || n.Cond >= InstanceOf
	})
}

func (g *Graph) selectInsteadOfBranching() {
	for _, b := range slices.Backward(g.Blocks) { // inner branches first
		if len(b.Nodes) == 0 || b.Last().Op != If {
			continue
		}
		if yes, no := sideOf(b, b.Succs[0]), sideOf(b, b.Succs[1]); yes.to == no.to && isWorthSelecting(b, yes, no) {
			g.flatten(b, yes, no)
			g.absorb(b)
		}
	}
	g.renumber()
}

func isWorthSelecting(b *Block, yes, no side) bool {
	selects := 0
	for _, phi := range yes.to.Phis {
		if phi.Args[yes.edge()].resolved() != phi.Args[no.edge()].resolved() {
			if selects++; phi.Kind.IsFloating() {
				return false
			}
		}
	}
	if !yes.isCheap() || !no.isCheap() || selects > mostSelects {
		return false
	}
	own := yes.from
	if own == b {
		own = no.from
	}
	test, rarer := b.Last(), min(own.Frequency, b.Frequency-own.Frequency)
	return selects == 0 || test.Cond < InstanceOf && !test.Args[0].Kind.IsFloating() && rarer >= leastLikelySide*b.Frequency
}

// flatten does the work of both sides in the branch's block, which then jumps to the merge.
func (g *Graph) flatten(b *Block, yes, no side) {
	test, merge := b.Last(), yes.to
	kept, dropped := min(yes.edge(), no.edge()), max(yes.edge(), no.edge())
	b.Nodes = b.Nodes[:len(b.Nodes)-1]
	for _, s := range []side{yes, no} {
		for _, n := range s.work {
			g.Append(b, n)
		}
		if s.from != b {
			s.from.Nodes = nil
		}
	}
	for _, phi := range merge.Phis {
		phi.Args[kept] = g.choose(b, test, phi.Args[yes.edge()].resolved(), phi.Args[no.edge()].resolved())
		phi.Args = slices.Delete(phi.Args, dropped, dropped+1)
	}
	g.add(b, Goto, Void)
	b.Succs, merge.Preds[kept] = [2]*Block{merge}, b
	merge.Preds = slices.Delete(merge.Preds, dropped, dropped+1)
}

// choose appends what gives one value if a test holds, and else another.
func (g *Graph) choose(b *Block, test, yes, no *Node) *Node {
	x, y, cond := test.Args[0].resolved(), test.Args[len(test.Args)-1].resolved(), test.Cond
	extreme, isOrder := map[Cond]Op{Less: Min, LessEqual: Min, Greater: Max, GreaterEqual: Max}[cond]
	switch {
	case yes == no:
		return yes
	case isOrder && yes == x && no == y:
		return g.add(b, extreme, x.Kind, x, y)
	case isOrder && yes == y && no == x:
		return g.add(b, Min+Max-extreme, x.Kind, x, y)
	// A sum that is only added to can be vectorised.
	case yes.Op == Add && yes.Args[0].resolved() == no:
		return g.add(b, Add, no.Kind, no, g.choose(b, test, yes.Args[1].resolved(), g.constant(no.Kind, 0)))
	case no.Op == Add && no.Args[0].resolved() == yes:
		return g.add(b, Add, no.Kind, yes, g.choose(b, test, g.constant(no.Kind, 0), no.Args[1].resolved()))
	}
	n := g.add(b, Select, yes.Kind, x, y, yes, no)
	if n.Cond = cond; n.Kind == Int && yes.Op == Const && no.Op == Const && yes.Aux|no.Aux == 1 && yes.Aux != no.Aux {
		if n.Op, n.Args = Test, n.Args[:2]; yes.Aux == 0 {
			n.Cond = cond.Not()
		}
	}
	return n
}
