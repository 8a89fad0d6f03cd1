package frontend

import (
	"math"
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/rt"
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
	if last := len(first.from.Nodes) - 1; len(edges) == 1 && first.from.Index == len(b.graph.Blocks)-1 && first.from.Nodes[last].Op == ir.Goto {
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

// A loopHead waits for the edges that come back to it.
type loopHead struct {
	block *ir.Block
	phis  []*ir.Node // by slot
	locks int
}

func (p *parser) beginLoop(block *codeBlock) {
	entry := p.leave(p.frame)
	head := &loopHead{p.graph.NewBlock(entry.from), make([]*ir.Node, len(p.slots)), len(p.locks)}
	p.block, entry.from.Succs[0], head.block.Frequency = head.block, head.block, entry.frequency*p.iterations(block)
	live := p.shape.liveAt(block.start)
	for i, value := range p.slots {
		if value != nil && (i >= len(live) || live[i] != 0 && block.assigned[i]) {
			head.phis[i] = p.newPhi(value)
			p.slots[i] = head.phis[i]
		}
	}
	if p.loops == nil {
		p.loops = map[*codeBlock]*loopHead{}
	}
	p.loops[block] = head
	p.clobber()
	p.begin(block.start)
	head.block.LoopState = p.effect(ir.Poll, ir.Void).State
}

// iterations estimates how often a loop goes round each time that it is entered.
func (p *parser) iterations(head *codeBlock) float64 {
	const guess, most = 8, 1000
	var rounds, exits uint64
	for block := range head.body {
		site := p.profile.At(block.last)
		if site.Taken|site.NotTaken == 0 {
			continue
		}
		for _, succ := range block.succs {
			count := uint64(site.NotTaken)
			if succ.start == cf.BranchTarget(p.shape.code, block.last) {
				count = uint64(site.Taken)
			}
			if succ == head {
				rounds += count
			} else if !head.body[succ] {
				exits += count
			}
		}
	}
	if rounds+exits == 0 {
		return guess
	}
	return min(1+float64(rounds)/float64(max(exits, 1)), most)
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

// enoughSamples is how often a branch must have gone one way before the other is left out.
const enoughSamples = 200

func (p *parser) branch(c condition) {
	target, next := cf.BranchTarget(p.shape.code, p.bci), p.bci+cf.InstructionLength(p.shape.code, p.bci)
	site := p.profile.At(p.bci)
	oneSided := p.mayPrune() && min(site.Taken, site.NotTaken) == 0 && site.Taken+site.NotTaken >= enoughSamples && !p.leavesLoop(site.Taken == 0, target, next)
	c, remains := p.threadBranch(c, func(holds bool) (bci int, ok bool) {
		if bci = next; holds {
			bci = target
		}
		return bci, p.loops[p.shape.blockAt(bci)] == nil && (!oneSided || holds == (site.Taken != 0))
	})
	if !remains {
		return
	}
	holds, known := p.decide(c)
	if !known && oneSided {
		if holds, known = site.Taken != 0, true; !holds {
			c = c.not()
		}
		p.guard(c, code.Unreached)
	}
	switch {
	case known && holds || target == next:
		p.goTo(target)
	case known:
		p.goTo(next)
	default:
		yes, no := p.fork(c, (float64(site.Taken)+0.5)/(float64(site.Taken)+float64(site.NotTaken)+1))
		p.send(yes, target)
		p.send(no, next)
	}
}

// mayPrune is false in the glue of method handles, whose profiles belong to all who share it.
func (p *parser) mayPrune() bool { return !p.Cautious && !p.method.LambdaForm }

// leavesLoop reports whether the side of a branch that was never taken is the only way out of a loop, which will surely end.
func (p *parser) leavesLoop(unseenIsTarget bool, target, next int) bool {
	if !unseenIsTarget {
		target, next = next, target
	}
	for head := range p.loops {
		if head.last == p.bci && head.body[p.shape.blockAt(next)] && !head.body[p.shape.blockAt(target)] {
			return true
		}
	}
	return false
}

// A caseRange is the keys from low to just before the next range.
type caseRange struct {
	low    int64
	target int // or unreached
	weight float64
}

const unreached = -1

func (p *parser) tableSwitch(key *ir.Node) {
	bytes, counts := p.shape.code, p.profile.At(p.bci).Cases
	var total uint64
	for _, count := range counts {
		total += uint64(count)
	}
	var ranges []caseRange
	add := func(low int64, target, index int) {
		weight := 0.1
		if total > 0 {
			weight += float64(counts[index])
			if counts[index] == 0 && total >= enoughSamples*uint64(len(counts)) && p.mayPrune() && key.Op != ir.Const {
				target = unreached
			}
		}
		if last := len(ranges) - 1; last >= 0 && ranges[last].target == target {
			ranges[last].weight += weight
		} else {
			ranges = append(ranges, caseRange{low, target, weight})
		}
	}
	next, index, fallback := int64(math.MinInt32), 0, cf.SwitchDefault(bytes, p.bci)
	for match, target := range cf.SwitchCases(bytes, p.bci) {
		if int64(match) > next {
			add(next, fallback, len(counts)-1)
		}
		add(int64(match), target, index)
		next, index = int64(match)+1, index+1
	}
	if next <= math.MaxInt32 {
		add(next, fallback, len(counts)-1)
	}
	p.search(key, ranges)
}

// search is a binary search in which frequent cases are near the root.
func (p *parser) search(key *ir.Node, ranges []caseRange) {
	if len(ranges) == 1 {
		if ranges[0].target == unreached {
			p.alive(func() { p.exit(code.Unreached, nil) })
		} else {
			p.goTo(ranges[0].target)
		}
		return
	}
	total := 0.0
	for _, r := range ranges {
		total += r.weight
	}
	split, below := 1, ranges[0].weight
	for ; split < len(ranges)-1 && below+ranges[split].weight/2 < total/2; split++ {
		below += ranges[split].weight
	}
	c := comparison(ir.Less, key, p.int(int32(ranges[split].low)))
	halves := [][]caseRange{ranges[:split], ranges[split:]}
	if holds, known := p.decide(c); known {
		p.search(key, halves[1-rt.Bool(holds)])
		return
	}
	yes, no := p.fork(c, below/total)
	for i, e := range []edge{yes, no} {
		if half := halves[i]; len(half) == 1 && half[0].target != unreached {
			p.send(e, half[0].target)
		} else {
			p.join([]edge{e}, nil)
			p.search(key, half)
		}
	}
}
