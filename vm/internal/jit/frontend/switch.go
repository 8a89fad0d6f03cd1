package frontend

import (
	"math"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/obj"
)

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
		p.search(key, halves[1-obj.Bool(holds)])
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
