package frontend

import (
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jit/ir"
)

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
