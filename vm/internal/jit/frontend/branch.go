package frontend

import (
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
)

// enoughSamples is how often a branch must have gone one way before the other is left out.
const enoughSamples = 200

func (p *parser) branch(c condition) {
	target, next := cf.BranchTarget(p.shape.code, p.bci), p.bci+cf.InstructionLength(p.shape.code, p.bci)
	site := p.profile.At(p.bci)
	oneSided := p.mayPrune() && min(site.Taken, site.NotTaken) == 0 && site.Taken+site.NotTaken >= enoughSamples &&
		!p.leavesLoop(site.Taken == 0, target, next)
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
