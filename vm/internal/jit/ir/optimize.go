package ir

import "slices"

// The passes do what the parser could not, because it needs whole loops or all uses.
var passes = []struct {
	name string
	run  func(*Graph)
}{
	{"simplifying phis", (*Graph).simplifyPhis},
	{"removing dead code", (*Graph).removeDeadCode},
	{"replacing objects", (*Graph).replaceObjects},
	{"removing range checks", (*Graph).removeRangeChecks},
	{"separating nested loops", (*Graph).separateNests},
	{"hoisting", (*Graph).hoist},
	{"selecting", (*Graph).selectInsteadOfBranching},
	{"removing dead code again", (*Graph).removeDeadCode},
	{"speeding up counted loops", (*Graph).speedUpCountedLoops},
	{"removing empty blocks", (*Graph).removeEmptyBlocks},
}

// Optimize runs the passes. It reports the graph that it was given, and the end of each pass.
func (g *Graph) Optimize(after func(pass string)) {
	after("parsing")
	for _, pass := range passes {
		pass.run(g)
		after(pass.name)
	}
}

func (n *Node) resolved() *Node {
	for n.replacement != nil {
		n = n.replacement
	}
	return n
}

// simplifyPhis replaces each phi that merges only one value.
func (g *Graph) simplifyPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range g.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Node) bool {
				var only *Node
				for _, arg := range phi.Args {
					if arg = arg.resolved(); arg != phi && arg != only {
						if only != nil {
							return false
						}
						only = arg
					}
				}
				phi.replacement, changed = only, true
				return true
			})
		}
	}
}

func (g *Graph) removeRangeChecks() {
	for _, b := range g.Blocks {
		b.Nodes = slices.DeleteFunc(b.Nodes, func(n *Node) bool {
			if n.Bound != nil && n.Bound.resolved().live != g.passes && !n.Bound.resolved().IsConstant() {
				n.Bound = nil
			}
			if n.Bound == nil {
				return false
			}
			bound, length := n.Bound.resolved(), n.Args[1].resolved()
			return (bound == length || bound.Op == Const && length.Op == Const && bound.Aux <= length.Aux) &&
				neverNegative(n.Args[0], nil)
		})
	}
}

// neverNegative proves it by induction: it assumes so of the phis on its way.
func neverNegative(n *Node, assumed []*Node) bool {
	const deepest = 4
	switch n = n.resolved(); n.Op {
	case Const:
		return n.Aux >= 0
	case Add:
		return n.Proofs.Has(NoOverflow) && neverNegative(n.Args[0], assumed)
	case And:
		return neverNegative(n.Args[0], assumed) || neverNegative(n.Args[1], assumed)
	case Load:
		return n.Proofs.Has(ArrayLength) || n.Memory == 'C'
	case Phi:
		if slices.Contains(assumed, n) {
			return true
		}
		return len(assumed) < deepest &&
			!slices.ContainsFunc(n.Args, func(arg *Node) bool { return !neverNegative(arg, append(assumed, n)) })
	}
	return false
}

// removeDeadCode also points every use at the replacement of what it used.
func (g *Graph) removeDeadCode() {
	g.passes--
	var work []*Node
	use := func(values []*Node) {
		for i, value := range values {
			if value == nil {
				continue
			}
			if values[i] = value.resolved(); values[i].live != g.passes {
				values[i].live, work = g.passes, append(work, values[i])
			}
		}
	}
	for _, b := range g.Blocks {
		for _, n := range b.Nodes {
			if n.Op.Is(Effect) {
				n.live, work = g.passes, append(work, n)
			}
		}
	}
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		use(n.Args)
		for state := n.State; state != nil && state.Visit != g.passes; state = state.Caller {
			state.Visit = g.passes
			use(state.Values)
		}
	}
	dead := func(n *Node) bool { return n.live != g.passes }
	for _, b := range g.Blocks {
		b.Phis, b.Nodes = slices.DeleteFunc(b.Phis, dead), slices.DeleteFunc(b.Nodes, dead)
	}
}

// removeEmptyBlocks lets a branch go straight to where a block would only jump. It spoils the dominator tree.
func (g *Graph) removeEmptyBlocks() {
	g.Blocks = slices.DeleteFunc(g.Blocks, func(b *Block) bool {
		if len(b.Preds) != 1 || b.Nodes[0].Op != Goto {
			return false
		}
		pred, succ := b.Preds[0], b.Succs[0]
		// The moves for phis are better here than out of line, unless nothing falls through to here.
		if slices.Contains(succ.Preds, pred) || len(succ.Phis) > 0 && pred.Succs[1] != nil && pred.Index == b.Index-1 {
			return false
		}
		pred.Succs[slices.Index(pred.Succs[:], b)], succ.Preds[slices.Index(succ.Preds, b)] = succ, pred
		return true
	})
	for i, b := range g.Blocks {
		b.Index = i
	}
}
