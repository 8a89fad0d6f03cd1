package ir

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
)

// A loop is a header and the blocks that can get back to it.
type loop struct {
	*Graph
	header, before *Block
	inside         map[*Block]bool
	// always are the blocks that run each time round, in order.
	always []*Block
	writes uint32
	entry  *State
}

// hoist moves what a loop does not change to just before it. That includes checks,
// in the hope that they pass; if not, the code is compiled again without this.
func (g *Graph) hoist() {
	if g.Cautious {
		return
	}
	for _, header := range slices.Backward(g.Blocks) { // inner loops first
		if l := g.loopAt(header); l != nil && l.writes != AllMemory {
			l.hoist()
		}
	}
}

func (g *Graph) loopAt(header *Block) *loop {
	if len(header.Preds) < 2 || header.Preds[1].Index < header.Index {
		return nil
	}
	l := &loop{Graph: g, header: header, before: header.Preds[0], inside: map[*Block]bool{header: true}}
	for work := slices.Clone(header.Preds[1:]); len(work) > 0; {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !l.inside[b] {
			l.inside[b], work = true, append(work, b.Preds...)
		}
	}
	for b := range l.inside {
		for _, n := range b.Nodes {
			if n.Op.Is(Effect) {
				l.writes |= n.Alias
			}
		}
	}
	for b := header.Preds[1]; b != l.before; b = b.Dominator {
		if !slices.ContainsFunc(header.Preds[2:], func(latch *Block) bool { return !b.Dominates(latch) }) {
			l.always = append(l.always, b)
		}
	}
	slices.Reverse(l.always)
	return l
}

func (l *loop) invariant(values ...*Node) bool {
	return !slices.ContainsFunc(values, func(v *Node) bool { return l.inside[v.resolved().Block] })
}

func (l *loop) hoist() {
	for _, b := range l.always {
		b.Nodes = slices.DeleteFunc(b.Nodes, l.move)
		// What follows may rely on this test's outcome, which is unknown before the loop.
		if last := b.Last(); last.Op == If && l.invariant(last.Args...) {
			return
		}
	}
}

// move reports whether it has done a node's work before the loop.
func (l *loop) move(n *Node) bool {
	switch {
	case n.Op == Guard && n.Bound != nil && !l.invariant(n.Args[0]) && l.invariant(n.Bound, n.Args[1]) &&
		neverNegative(n.Args[0], nil):
		n.Cond, n.Args[0] = LessEqual, n.Bound // the index is less than the bound
	case n.Op.Is(Effect) && n.Op != Guard, n.Op == Load && n.Alias&l.writes != 0, !l.invariant(n.Args...):
		return false
	}
	if n.Op == Guard {
		n.State, n.Request, n.Bound = l.entryState(), code.Hoisted, nil
	}
	n.Block, l.before.Nodes = l.before, slices.Insert(l.before.Nodes, len(l.before.Nodes)-1, n)
	return true
}

// entryState is that of the header's safepoint poll, before the first time round.
func (l *loop) entryState() *State {
	if l.entry == nil {
		l.entry = l.substitution(func(v *Node) *Node {
			if v.Block == l.header {
				return v.Args[0]
			}
			return v
		}).state(l.header.LoopState)
	}
	return l.entry
}
