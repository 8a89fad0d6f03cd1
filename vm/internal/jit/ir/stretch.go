package ir

import (
	"math/bits"
	"slices"
)

// A stretch builds the blocks that go before a counted loop's header.
type stretch struct {
	*countedLoop
	added []*Block
	block *Block
	// entering has the values of the header's phis at the top.
	entering []*Node
}

func (l *countedLoop) addStretch() {
	s := &stretch{countedLoop: l}
	kernel := l.vectorise()
	together, longest := l.unrolling(), int64(longestScalarStretch)
	if kernel != nil {
		together, longest = kernel.Lanes, longestVectorStretch
	}
	s.addTop()
	rounds := s.sureRounds(longest)
	if kernel != nil {
		rounds = s.unlessOverlapping(kernel, rounds)
	}
	s.add(s.block, If, Void, rounds, s.constant(Long, int64(together))).Cond = GreaterEqual
	l.header.receive(arrival{s.block, 1, s.entering})
	s.follow(arrival{from: s.block}, l.before.Frequency)
	rounds = s.compute(And, s.add(s.block, Convert, Int, rounds), int64(-together))
	if kernel != nil {
		s.runKernel(kernel, rounds)
	} else {
		s.runUnrolled(together, rounds)
	}
	for _, b := range s.added {
		for grew := len(b.Nodes) > 0; grew; {
			grew = b.Succs[0] != l.header && s.absorb(b)
		}
	}
	// The loop itself is now seldom gone round, which the allocator should know.
	for _, b := range l.blocks {
		b.Frequency /= fewestRounds
	}
	l.Blocks = slices.Insert(l.Blocks, l.header.Index, s.added...)
	l.renumber()
}

func (s *stretch) newBlock(frequency float64) *Block {
	s.block = &Block{Frequency: frequency}
	s.added = append(s.added, s.block)
	return s.block
}

func (s *stretch) follow(a arrival, frequency float64) { s.newBlock(frequency).receive(a) }

// addTop makes the loop's new header, which takes over the predecessors and the poll of the old one.
func (s *stretch) addTop() {
	header := s.header
	s.copyHeader(s.newBlock(header.Frequency/fewestRounds), header, header.takeArrivals())
	s.entering, header.LoopState, header.Nodes = s.block.Phis, nil, header.Nodes[1:]
}

func (s *stretch) atTop(v *Node) *Node {
	if i := slices.Index(s.header.Phis, v); i >= 0 {
		return s.entering[i]
	}
	return v
}

// compute appends an operation with a constant, unless that is an addition or a shift of 0.
func (s *stretch) compute(op Op, x *Node, constant int64) *Node {
	switch {
	case constant == 0 && op != And && op != Mul:
		return x
	case op.Is(Shifts):
		return s.add(s.block, op, x.Kind, x, s.constant(Int, constant))
	}
	return s.add(s.block, op, x.Kind, x, s.constant(x.Kind, constant))
}

// evaluate appends a linear value, given its counter's.
func (s *stretch) evaluate(value linear, counter *Node) *Node {
	if value.fixed != nil {
		counter = s.add(s.block, Add, Int, counter, value.fixed)
	}
	return s.compute(Add, counter, value.offset)
}

// allLimits adds one for each index whose constant goes into its address, since the rest must then not be negative.
func (s *stretch) allLimits() (all []limit) {
	var bare []limit
	for _, b := range s.blocks {
		for _, n := range b.Nodes {
			if found, ok := s.limits[n]; ok && !slices.Contains(all, found) {
				all = append(all, found)
			} else if index, ok := s.indexOf(n); ok {
				index.offset = 0
				bare = append(bare, limit{value: index, isIndex: true})
			}
		}
	}
	for _, needed := range bare {
		if !slices.ContainsFunc(all, func(other limit) bool { return other.isIndex && other.value == needed.value }) {
			all = append(all, needed)
		}
	}
	return all
}

// sureRounds appends how many rounds reach no limit. It works in 64 bits, where nothing overflows.
func (s *stretch) sureRounds(longest int64) *Node {
	rounds := s.constant(Long, longest)
	long := func(v *Node) *Node { return s.add(s.block, Convert, Long, v) }
	for _, limit := range s.allLimits() {
		step := s.steps[limit.value.counter]
		now := s.evaluate(limit.value, s.atTop(limit.value.counter))
		var distance *Node
		switch {
		case step < 0 && limit.isIndex:
			distance = s.compute(Add, long(now), 1)
		case step < 0:
			distance = s.add(s.block, Sub, Long, long(now), long(limit.end))
		case limit.end != nil:
			distance = s.add(s.block, Sub, Long, long(limit.end), long(now))
		}
		if distance != nil {
			rounds = s.add(s.block, Min, Long, s.compute(Shr, distance, int64(bits.TrailingZeros64(uint64(step)))), rounds)
		}
		switch {
		case limit.isIndex && step > 0:
			rounds = s.noRoundsIf(Less, now, s.constant(Int, 0), rounds)
		case limit.isIndex && limit.end != nil:
			rounds = s.noRoundsIf(AboveEqual, now, limit.end, rounds)
		}
	}
	return rounds
}

func (s *stretch) noRoundsIf(cond Cond, x, y, rounds *Node) *Node {
	n := s.add(s.block, Select, Long, x, y, s.constant(Long, 0), rounds)
	n.Cond = cond
	return n
}

// after appends the value of a counter after some rounds from the top.
func (s *stretch) after(rounds, counter *Node) *Node {
	if step := s.steps[counter]; step != 1 {
		rounds = s.compute(Mul, rounds, step)
	}
	return s.add(s.block, Add, Int, s.atTop(counter), rounds)
}
