package ir

import (
	"math/bits"
	"slices"
)

// A counted loop gets a fast stretch, which runs as many rounds as are sure to pass the loop's test and its range
// checks. So it needs none of them, and no poll; and it is unrolled or vectorised. The loop itself stays as it was,
// to do the round between two stretches, the last few, and any that fails:
//
//	top:    poll; rounds = how many are sure, up to a limit; if there are too few, go to header
//	        the fast stretch
//	header: one round, and back to top

const (
	fewestRounds = 16 // in the profile, each time that the loop is entered
	largestBody  = 120
	largestStep  = 1 << 10
	// A stretch keeps a safepoint waiting for some microseconds.
	longestScalarStretch = 1 << 10
	longestVectorStretch = 1 << 13
)

type countedLoop struct {
	*loop
	blocks []*Block // in order
	// steps has the phis of the header that each round changes by a power of two.
	steps map[*Node]int64
	// limits has the guards and branches that the fast stretch does without.
	limits map[*Node]limit
	size   int // in nodes, without those
}

// A linear value is a counter, plus maybe a value that the loop does not change, plus a small constant.
type linear struct {
	counter, fixed *Node
	offset         int64
}

// A limit is what a linear value has yet to reach. An index must also be at least 0, and may have no other limit.
type limit struct {
	value   linear
	end     *Node
	isIndex bool
}

func (g *Graph) speedUpCountedLoops() {
	changed := false
	for _, header := range slices.Clone(g.Blocks) {
		if header.LoopState == nil || header.Frequency < fewestRounds*header.Preds[0].Frequency {
			continue
		}
		if l := g.countedLoopAt(header); l != nil {
			l.addStretch()
			changed = true
		}
	}
	if changed {
		g.simplifyPhis()
		g.removeDeadCode()
	}
}

func (g *Graph) countedLoopAt(header *Block) *countedLoop {
	plain := g.loopAt(header)
	if plain == nil {
		return nil
	}
	l := &countedLoop{loop: plain, steps: map[*Node]int64{}, limits: map[*Node]limit{}}
	for _, phi := range header.Phis {
		l.findStep(phi)
	}
	changesMemory := false
	for _, b := range g.Blocks[header.Index:] {
		if !l.inside[b] {
			continue
		}
		l.blocks = append(l.blocks, b)
		for _, n := range l.work(b) {
			switch found, isLimit := l.limitOf(n); {
			case isLimit:
				l.limits[n] = found
				continue
			case n.Op.Is(MayCollect | Calls), n.Op == Vector:
				return nil
			case changesMemory && l.exitOf(n) >= 0: // the stretch leaves by having the loop repeat the round
				return nil
			}
			l.size++
			changesMemory = changesMemory || n.Op.Is(Clobbers)
		}
	}
	if len(l.limits) == 0 || l.size > largestBody {
		return nil
	}
	return l
}

// work returns a block's nodes without the loop's poll.
func (l *countedLoop) work(b *Block) []*Node {
	if b == l.header {
		return b.Nodes[1:]
	}
	return b.Nodes
}

// exitOf returns which successor of a branch is outside the loop, or -1.
func (l *countedLoop) exitOf(n *Node) int {
	if n.Op != If {
		return -1
	}
	return slices.IndexFunc(n.Block.Succs[:], func(succ *Block) bool { return !l.inside[succ] })
}

func (l *countedLoop) findStep(phi *Node) {
	l.steps[phi] = 0
	first, ok := l.linearOf(phi.Args[1])
	step := max(first.offset, -first.offset)
	ok = ok && first.counter == phi && first.fixed == nil && bits.OnesCount64(uint64(step)) == 1 && step <= largestStep
	for _, next := range phi.Args[2:] {
		other, isLinear := l.linearOf(next)
		ok = ok && isLinear && other == first
	}
	if l.steps[phi] = first.offset; !ok {
		delete(l.steps, phi)
	}
}

func (l *countedLoop) linearOf(v *Node) (linear, bool) {
	const largestOffset = 1 << 20
	if _, isCounter := l.steps[v]; isCounter || v.Op != Add || v.Kind != Int {
		return linear{counter: v}, isCounter && v.Kind == Int
	}
	moving, fixed := v.Args[0], v.Args[1]
	if !l.invariant(fixed) {
		moving, fixed = fixed, moving
	}
	if !l.invariant(fixed) || l.invariant(moving) {
		return linear{}, false
	}
	sum, ok := l.linearOf(moving)
	if offset := sum.offset + fixed.Aux; fixed.Op == Const && max(offset, -offset) < largestOffset {
		sum.offset = offset
		return sum, ok
	}
	ok = ok && sum.fixed == nil
	sum.fixed = fixed
	return sum, ok
}

// limitOf recognises a guard, or a way out of the loop, that tests a linear value against where it is heading.
func (l *countedLoop) limitOf(n *Node) (limit, bool) {
	exit := l.exitOf(n)
	if n.Op != Guard && exit < 0 || n.Cond > AboveEqual {
		return limit{}, false
	}
	stays, moving, end := n.Cond, n.Args[0], n.Args[1]
	if exit == 0 {
		stays = stays.Not()
	}
	if stays <= LessEqual && l.invariant(moving) {
		stays, moving, end = stays.Mirrored(), end, moving
	}
	value, ok := l.linearOf(moving)
	if !ok || !l.invariant(end) {
		return limit{}, false
	}
	towards := stays == Less || stays == LessEqual
	if l.steps[value.counter] < 0 {
		towards = stays == Greater || stays == GreaterEqual
	}
	// A test that is not made in every round may be far from holding, and would then keep the stretch from running.
	ok = stays == Below || (towards || stays == NotEqual && exit >= 0) && slices.Contains(l.always, n.Block)
	return limit{value: value, end: end, isIndex: stays == Below}, ok
}

// indexOf recognises the access of an element at a linear index.
func (l *countedLoop) indexOf(n *Node) (linear, bool) {
	if n.Op == Load && len(n.Args) == 2 || n.Op == Store && len(n.Args) == 3 {
		return l.linearOf(n.Args[1])
	}
	return linear{}, false
}
