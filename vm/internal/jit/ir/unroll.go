package ir

import "slices"

// unrolling returns how many rounds of the loop make one of its stretch.
func (l *countedLoop) unrolling() int {
	const small, medium = 14, 36
	switch {
	case l.size <= small:
		return 4
	case l.size <= medium:
		return 2
	}
	return 1
}

// runUnrolled appends a loop of several copies of the body, which goes on to the header.
func (s *stretch) runUnrolled(copies int, rounds *Node) {
	phis := s.header.Phis
	first := slices.IndexFunc(phis, func(phi *Node) bool { return s.steps[phi] != 0 })
	end := s.after(rounds, phis[first])
	s.add(s.block, Goto, Void)
	head := s.merge([]arrival{{s.block, 0, s.entering}}, s.header.Frequency/float64(copies))
	bases := map[linear]*Node{}
	values := s.advance(head.Phis, head.Phis, 0)
	for i := range copies {
		r := round{stretch: s, number: int64(i), head: head, bases: bases, starting: values}
		s.merge(r.copyBody(), head.Frequency)
		values = s.advance(s.block.Phis, head.Phis, int64(i+1))
	}
	s.add(s.block, If, Void, values[first], end).Cond = NotEqual
	head.receive(arrival{s.block, 0, values})
	s.header.receive(arrival{s.block, 1, values})
}

// merge starts a block with a phi for each of the header's.
func (s *stretch) merge(arrivals []arrival, frequency float64) *Block {
	b := s.newBlock(frequency)
	for _, phi := range s.header.Phis {
		s.addPhi(b, phi.Kind)
	}
	for _, a := range arrivals {
		b.receive(a)
	}
	return b
}

// advance works each counter out from its first value, so that no copy waits for the one before.
func (s *stretch) advance(values, first []*Node, rounds int64) []*Node {
	values = slices.Clone(values)
	for i, phi := range s.header.Phis {
		if step := s.steps[phi]; step != 0 {
			values[i] = s.compute(Add, first[i], rounds*step)
		}
	}
	return values
}

// A round makes one copy of the body.
type round struct {
	*stretch
	number int64
	head   *Block
	// bases has the indexes of the first copy, without their constants.
	bases    map[linear]*Node
	starting []*Node // the values of the header's phis
}

// copyBody goes on from the current block, and returns the ways to the next round.
func (r round) copyBody() (again []arrival) {
	copies := map[*Node]*Node{}
	for i, phi := range r.header.Phis {
		copies[phi] = r.starting[i]
	}
	copied := r.substitution(func(v *Node) *Node {
		if r.inside[v.Block] {
			return copies[v]
		}
		return v
	})
	arrivals := map[*Block][]arrival{}
	for _, b := range r.blocks {
		if b != r.header {
			r.newBlock(b.Frequency * r.head.Frequency / r.header.Frequency)
			for _, phi := range b.Phis {
				copies[phi] = r.addPhi(r.block, phi.Kind)
			}
			for _, a := range arrivals[b] {
				r.block.receive(a)
			}
		}
		for _, n := range b.Nodes {
			if _, isLimit := r.limits[n]; !isLimit {
				copies[n] = r.copyNode(n, copied)
			} else if n.Op == If {
				r.add(r.block, Goto, Void)
			}
		}
		r.copyEdges(b, copied, arrivals)
	}
	return arrivals[r.added[0]]
}

func (r round) copyNode(n *Node, copied *substitution) *Node {
	args, _ := copied.values(n.Args)
	twin := r.copyOf(n, args)
	twin.State = copied.state(n.State)
	if index, ok := r.indexOf(n); ok {
		twin.Aux += (index.offset + r.number*r.steps[index.counter]) << n.Shift
		twin.Args[1] = r.base(index)
	}
	r.Append(r.block, twin)
	return twin
}

func (r round) base(index linear) *Node {
	index.offset = 0
	if r.bases[index] == nil {
		base := r.head.Phis[slices.Index(r.header.Phis, index.counter)]
		if index.fixed != nil {
			base = r.NewNode(Add, Int, base, index.fixed)
			base.Block, r.head.Nodes = r.head, slices.Insert(r.head.Nodes, 0, base)
		}
		r.bases[index] = base
	}
	return r.bases[index]
}

// copyEdges notes where the copy of a block leads. For a way out, the loop itself does the round again.
func (r round) copyEdges(b *Block, copied *substitution, arrivals map[*Block][]arrival) {
	_, isLimit := r.limits[b.Last()]
	for i, succ := range b.Successors() {
		a := arrival{from: r.block, succ: i}
		if isLimit {
			a.succ = 0
		}
		if !r.inside[succ] && succ != r.added[0] {
			if a.values = r.starting; !isLimit {
				r.header.receive(a)
			}
			continue
		}
		for _, phi := range succ.Phis {
			a.values = append(a.values, copied.value(phi.Args[slices.Index(succ.Preds, b)]))
		}
		arrivals[succ] = append(arrivals[succ], a)
	}
}
