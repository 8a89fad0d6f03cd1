package ir

import "slices"

// separateNests finds an inner loop that shares its header with an outer one, and gives the outer its own. Code that is
// entered at an inner loop has that shape. Until then nothing that the outer loop changes could be hoisted from the inner.
func (g *Graph) separateNests() {
	changed := false
	for _, header := range slices.Clone(g.Blocks) {
		if header.LoopState != nil && isShared(header) {
			g.separate(header)
			changed = true
		}
	}
	if changed {
		g.simplifyPhis()
		g.removeDeadCode()
	}
}

func isInnerLatch(header, pred *Block) bool {
	return pred != header.Preds[0] && pred.Frequency*fewestRounds >= header.Frequency
}

// isShared reports whether some value changes only on the rare ways back to a header.
func isShared(header *Block) bool {
	isInner := func(pred *Block) bool { return isInnerLatch(header, pred) }
	return slices.ContainsFunc(header.Preds, isInner) && slices.ContainsFunc(header.Phis, func(phi *Node) bool {
		for i, pred := range header.Preds {
			if isInner(pred) && phi.Args[i] != phi {
				return false
			}
		}
		return true
	})
}

func (g *Graph) separate(header *Block) {
	latches := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *Block) bool { return !isInnerLatch(header, pred) })
	outer := &Block{}
	var inner, others []arrival
	for _, a := range header.takeArrivals() {
		if slices.Contains(latches, a.from) {
			inner = append(inner, a)
		} else {
			others, outer.Frequency = append(others, a), outer.Frequency+a.from.Frequency
		}
	}
	g.copyHeader(outer, header, others)
	g.add(outer, Goto, Void)
	for _, a := range slices.Insert(inner, 0, arrival{outer, 0, outer.Phis}) {
		header.receive(a)
	}
	g.Blocks = slices.Insert(g.Blocks, header.Index, outer)
	g.renumber()
}
