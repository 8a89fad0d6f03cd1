package ir

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/obj"
)

// What the registers allow.
const (
	mostVectors = 13
	mostStreams = 8
)

// A vectoriser translates the body of a counted loop into a Kernel.
type vectoriser struct {
	*countedLoop
	Kernel
	// inputs are the arguments after the first. Those that are linear are in indexes, by position.
	inputs   []*Node
	indexes  map[int]linear
	steps    map[*Node]int
	accesses []*Node
	failed   bool
}

// vectorise returns nil unless the body is a straight run of operations on elements that follow each other.
func (l *countedLoop) vectorise() *vectoriser {
	if !l.Vectors || len(l.blocks) != len(l.always) || len(l.header.Preds) != 2 {
		return nil
	}
	v := &vectoriser{countedLoop: l, indexes: map[int]linear{}, steps: map[*Node]int{}}
	v.IntSize = v.narrowestInt()
	for _, b := range l.blocks {
		for _, n := range l.work(b) {
			if _, isLimit := l.limits[n]; !isLimit && n.Op != Goto && n.Op.Is(Effect|Accesses) {
				v.access(n)
			}
		}
	}
	for _, phi := range l.header.Phis {
		if l.steps[phi] == 0 {
			v.reduce(phi)
		}
	}
	if v.failed || len(v.accesses) == 0 || !v.fits() || l.header.Frequency < 2*float64(v.Lanes)*l.before.Frequency {
		return nil
	}
	return v
}

// narrowestInt returns the size of the elements, if all have the same and no higher bit can reach them.
func (v *vectoriser) narrowestInt() int {
	const whole = 4
	size := 0
	for _, b := range v.blocks {
		for _, n := range v.work(b) {
			_, isLimit := v.limits[n]
			switch {
			case isLimit, n.Op == Goto, n.Kind == Int && slices.Contains([]Op{Add, Sub, And, Or, Xor, Neg}, n.Op):
			case n.Memory != 0 && (size == 0 || size == obj.SizeOf(n.Memory)):
				size = obj.SizeOf(n.Memory)
			default:
				return whole
			}
		}
	}
	if len(v.header.Phis) > len(v.countedLoop.steps) {
		return whole
	}
	return min(size, whole)
}

// fits sets the number of lanes, and reports whether the processor has the registers and the instructions.
func (v *vectoriser) fits() bool {
	vectors, widest, packs := 0, v.IntSize, false
	for _, step := range v.Steps {
		switch {
		case step.Op == Counter:
			vectors += 2
		case step.Op == Store:
			packs = packs || obj.SizeOf(step.Memory) < v.IntSize
		case !step.InPlace:
			vectors++
		}
		if step.Kind != Int && step.Kind != Void {
			widest = max(widest, obj.SizeOf(byte(step.Kind)))
		}
	}
	v.Lanes = VectorSize / widest
	return vectors <= mostVectors && len(v.accesses) <= mostStreams && (!packs || widest == v.IntSize)
}

func (v *vectoriser) emit(step Step) int {
	v.Steps = append(v.Steps, step)
	return len(v.Steps) - 1
}

func (v *vectoriser) fail() int {
	v.failed = true
	return 0
}

// input adds arguments, and returns the position of the first.
func (v *vectoriser) input(values ...*Node) int {
	v.inputs = append(v.inputs, values...)
	return 1 + len(v.inputs) - len(values)
}

func (v *vectoriser) access(n *Node) {
	index, ok := v.indexOf(n)
	if !ok || v.countedLoop.steps[index.counter] != 1 || !v.invariant(n.Args[0]) || n.Memory == 'L' ||
		1<<n.Shift != obj.SizeOf(n.Memory) {
		v.fail()
		return
	}
	step := Step{Op: n.Op, Kind: n.Kind, Memory: n.Memory, Shift: n.Shift, Aux: n.Aux + index.offset<<n.Shift}
	if n.Op == Store {
		value := v.vector(n.Args[2])
		if size := obj.SizeOf(n.Memory); size < v.IntSize { // packing would saturate
			value = v.withConstant(And, Int, value, 1<<(8*size)-1)
		}
		step.Inputs = []int{value}
	}
	for _, earlier := range v.accesses {
		v.failed = v.failed || earlier.Args[0] == n.Args[0] && v.conflicts(earlier, n)
	}
	index.offset, step.Argument = 0, v.input(n.Args[0], nil)
	v.indexes[step.Argument+1] = index
	v.steps[n], v.accesses = v.emit(step), append(v.accesses, n)
}

// conflicts reports whether doing several rounds at once would reorder two accesses, if they are to one array.
func (v *vectoriser) conflicts(earlier, later *Node) bool {
	if earlier.Op == Load && later.Op == Load || earlier.Alias&later.Alias == 0 {
		return false
	}
	first, _ := v.indexOf(earlier)
	second, _ := v.indexOf(later)
	// The earlier one stays the earlier if it is ahead.
	return first.counter != second.counter || first.fixed != second.fixed || first.offset < second.offset ||
		earlier.Shift != later.Shift || earlier.Aux != later.Aux
}

// A total is a phi that the loop only combines with other values, by one operation.
type total struct {
	phi *Node
	op  Op
}

func (v *vectoriser) reduce(phi *Node) {
	last := phi.Args[1]
	if phi.Kind.IsFloating() || !slices.Contains([]Op{Add, And, Or, Xor, Min, Max}, last.Op) {
		v.fail()
		return
	}
	v.accumulate(total{phi, last.Op}, last)
}

func (v *vectoriser) accumulate(t total, n *Node) int {
	if n == t.phi {
		return v.emit(Step{Op: Phi, Kind: n.Kind, Argument: v.input(n), Reduce: t.op})
	}
	const longestChain = 4
	for i, sofar := range n.Args {
		if v.continues(t, sofar, longestChain) {
			inputs := []int{v.accumulate(t, sofar), v.vector(n.Args[1-i])}
			return v.emit(Step{Op: n.Op, Kind: n.Kind, Inputs: inputs, InPlace: true})
		}
	}
	return v.fail()
}

// continues reports whether a value is the total so far, within some operations of its phi.
func (v *vectoriser) continues(t total, n *Node, within int) bool {
	return n == t.phi || within > 0 && n.Op == t.op && !v.invariant(n) &&
		(v.continues(t, n.Args[0], within-1) || v.continues(t, n.Args[1], within-1))
}

// unlessOverlapping leaves the rounds to the loop itself if two arrays that must differ turn out to be one.
func (s *stretch) unlessOverlapping(v *vectoriser, rounds *Node) *Node {
	for i, later := range v.accesses {
		for _, earlier := range v.accesses[:i] {
			if v.conflicts(earlier, later) {
				rounds = s.noRoundsIf(Equal, earlier.Args[0], later.Args[0], rounds)
			}
		}
	}
	return rounds
}

// runKernel appends the Vector node, and goes on to the header.
func (s *stretch) runKernel(v *vectoriser, rounds *Node) {
	args := []*Node{rounds}
	for _, input := range v.inputs {
		if index, isIndex := v.indexes[len(args)]; isIndex {
			input = s.evaluate(index, s.atTop(index.counter))
		}
		args = append(args, s.atTop(input))
	}
	s.add(s.block, Vector, Void, args...).Kernel = &v.Kernel
	values, totals := make([]*Node, len(s.header.Phis)), 0
	for i, phi := range s.header.Phis {
		if s.steps[phi] != 0 {
			values[i] = s.after(rounds, phi)
			continue
		}
		values[i] = s.add(s.block, OrderedLoad, phi.Kind, s.NewNode(Thread, Long))
		values[i].Memory, values[i].Aux = byte(phi.Kind), int64(code.Argument(totals).Offset)
		totals++
	}
	s.add(s.block, Goto, Void)
	s.header.receive(arrival{s.block, 0, values})
}
