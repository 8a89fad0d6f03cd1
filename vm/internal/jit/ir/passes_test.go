package ir

import (
	"strings"
	"testing"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

func TestAPhiOfOneValueIsThatValue(t *testing.T) {
	s := newSketch()
	x := s.param(Int)
	same := func() *Node { return x }
	s.add(Return, Void, s.diamond(x, s.int(0), same, same))
	s.expect(t, `
b0:
  v0:I = param position=0
  if < v0, 0 -> b2, b1
b1: from b0
  goto -> b2
b2: from b0, b1
  return v0
`, (*Graph).simplifyPhis, (*Graph).removeDeadCode, (*Graph).removeEmptyBlocks)
}

func TestDeadCodeGoesUnlessAStateNeedsIt(t *testing.T) {
	s := newSketch()
	x := s.param(Int)
	s.add(Neg, Int, s.add(Mul, Int, x, x))
	s.guard(Less, x, s.int(9), s.add(Add, Int, x, x))
	s.add(Return, Void)
	s.expect(t, `
b0:
  v0:I = param position=0
  v4:I = add v0, v0
  guard < v0, 9 (exceptional) m@0[v4]
  return
`, (*Graph).removeDeadCode)
}

// arrayLoop counts from first up to a bound or, without one, to the length. It checks each index.
func arrayLoop(first int64, bounded bool) *sketch {
	s := newSketch()
	array, bound := s.param(Reference), s.param(Int)
	length := s.length(array)
	if !bounded {
		bound = length
	}
	s.count(s.int(first), bound, func(i *Node) { s.guard(Below, i, length, i).Bound = bound })
	s.add(Return, Void)
	return s
}

func TestRangeChecks(t *testing.T) {
	for _, c := range []struct {
		name          string
		first         int64
		bounded       bool
		cautious      bool
		before, again bool
	}{
		{name: "up to the length"},
		{name: "from below 0", first: -1, again: true},
		{name: "up to another bound", bounded: true, before: true},
		{name: "in cautious code", bounded: true, cautious: true, again: true},
	} {
		s := arrayLoop(c.first, c.bounded)
		s.Cautious = c.cautious
		text := s.optimized(t)
		if strings.Contains(text, "guard <= v1, v2 (hoisted)") != c.before || strings.Contains(text, "guard below") != c.again {
			t.Errorf("%s:\n%s", c.name, text)
		}
	}
}

func TestHoistingLeavesWhatTheLoopWrites(t *testing.T) {
	s := newSketch()
	object, bound := s.param(Reference), s.param(Int)
	s.count(s.int(0), bound, func(i *Node) {
		fixed := s.add(Mul, Int, s.access(Load, Int, 16, 1, object), bound)
		s.access(Store, Void, 20, 2, object, s.add(Add, Int, s.access(Load, Int, 20, 2, object), fixed))
		s.guard(NotEqual, fixed, bound, i)
	})
	s.add(Return, Void)
	s.expect(t, `
b0:
  v0:L = param position=0
  v1:I = param position=1
  v7:I = load I v0 offset=16
  v8:I = mul v7, v1
  guard != v8, v1 (hoisted) m@0[0]
  goto -> b1
b1: from b0, b2
  v4:I = phi 0, v14
  poll m@0[v4]
  if < v4, v1 -> b2, b3
b2: from b1
  v9:I = load I v0 offset=20
  v10:I = add v9, v8
  store I v0, v10 offset=20
  v14:I = add v4, 1 nooverflow
  goto -> b1
b3: from b1
  return
`, (*Graph).hoist)
}

func (s *sketch) newPoint() *Node {
	n := s.add(New, Reference)
	n.Class, n.State = &meta.Class{Name: "Point", Klass: &layout.Klass{Kind: layout.InstanceKind}}, state()
	return n
}

func TestAnObjectBecomesItsFields(t *testing.T) {
	s := newSketch()
	x := s.param(Int)
	point := s.newPoint()
	s.diamond(x, s.int(0), func() *Node { s.access(Store, Void, 12, 1, point, x); return x }, func() *Node { return x })
	s.guard(Less, x, s.int(9), point)
	s.add(Return, Void, s.access(Load, Int, 12, 1, point))
	s.expect(t, `
b0:
  v0:I = param position=0
  if < v0, 0 -> b1, b2
b1: from b0
  goto -> b3
b2: from b0
  goto -> b3
b3: from b1, b2
  v13:I = phi v0, 0
  guard < v0, 9 (exceptional) m@0[virtual1{v13}]
  return v13
`, (*Graph).replaceObjects, (*Graph).removeDeadCode)
}

func TestAnObjectThatEscapesStays(t *testing.T) {
	s := newSketch()
	x := s.param(Int)
	point := s.newPoint()
	s.access(Store, Void, 12, 1, point, x)
	s.add(Return, Void, point)
	s.expect(t, s.String(), (*Graph).replaceObjects)
}

func TestALockOfAnObjectThatDoesNotEscapeGoes(t *testing.T) {
	s := newSketch()
	x := s.param(Int)
	outer, inner := s.newPoint(), s.newPoint()
	s.access(Store, Void, 12, 1, inner, x)
	s.access(Store, Void, 16, 2, outer, inner).Memory = 'L'
	s.add(Lock, Void, outer).State = state(outer)
	s.guard(Less, x, s.int(9), outer)
	s.add(Unlock, Void, outer).State = state(outer)
	s.add(Return, Void)
	s.expect(t, `
b0:
  v0:I = param position=0
  guard < v0, 9 (exceptional) m@0[virtual1{virtual2{v0}}]
  return
`, (*Graph).replaceObjects)
}

func TestABoxThatIsOnlyUnboxedGoes(t *testing.T) {
	s := newSketch()
	x := s.param(Int)
	cache := s.NewNode(Object, Reference)
	cache.Type.Class = &meta.Class{Name: "Cache"}
	box := s.access(Box, Reference, 12, 0, x, cache, s.int(256))
	box.State = state()
	s.guard(Less, x, s.int(9), box)
	s.add(Return, Void, s.access(Load, Int, 12, 1, box))
	s.expect(t, `
b0:
  v0:I = param position=0
  guard < v0, 9 (exceptional) m@0[virtual3{v0, (a Cache)}]
  return v0
`, (*Graph).replaceObjects)
}

func TestSelecting(t *testing.T) {
	for _, c := range []struct {
		name, want string
		likelihood float64
		yes        func(s *sketch, x, y *Node) *Node
	}{
		{"a value", "select < v0, v1, 7, v1", 0.5, func(s *sketch, _, _ *Node) *Node { return s.int(7) }},
		{"the lesser", "min v0, v1", 0.5, func(_ *sketch, x, _ *Node) *Node { return x }},
		{"a step", "test < v0, v1", 0.5, func(s *sketch, _, y *Node) *Node { return s.add(Add, Int, y, s.int(1)) }},
		{"a rare value", "if < v0, v1", 0.01, func(s *sketch, _, _ *Node) *Node { return s.int(7) }},
		{"what may fail", "if < v0, v1", 0.5, func(s *sketch, x, y *Node) *Node { return s.add(Div, Int, x, y) }},
	} {
		s := newSketch()
		x, y := s.param(Int), s.param(Int)
		s.add(Return, Void, s.diamond(x, y, func() *Node { return c.yes(s, x, y) }, func() *Node { return y }))
		s.Blocks[0].Frequency, s.Blocks[1].Frequency = 1, c.likelihood
		if text := s.optimized(t); !strings.Contains(text, c.want) {
			t.Errorf("%s:\n%s", c.name, text)
		}
	}
}

func (s *sketch) optimized(t *testing.T) string {
	t.Helper()
	s.Optimize(func(pass string) {
		if err := s.Verify(); err != nil {
			t.Fatalf("after %s: %v\n%v", pass, err, s)
		}
	})
	return s.String()
}

// copyLoop builds to[i+shift] = from[i], where both may be one array.
func copyLoop(rounds float64, shift int64, oneArray bool) *sketch {
	s := newSketch()
	from, to, bound := s.param(Reference), s.param(Reference), s.param(Int)
	if oneArray {
		to = from
	}
	length := s.length(to)
	s.count(s.int(0), bound, func(i *Node) {
		index := s.add(Add, Int, i, s.int(shift))
		s.guard(Below, index, length, i)
		element := s.access(Load, Int, layout.ElementsOffset, 1, from, i)
		element.Shift = 2
		s.access(Store, Void, layout.ElementsOffset, 1, to, index, element).Shift = 2
	})
	s.add(Return, Void)
	s.Blocks[0].Frequency, s.Blocks[1].Frequency = 1, rounds
	return s
}

func TestCountedLoops(t *testing.T) {
	for _, c := range []struct {
		name            string
		loop            *sketch
		vectors         bool
		stores, kernels int
		comparesArrays  bool
	}{
		{name: "short", loop: copyLoop(3, 0, false), vectors: true, stores: 1},
		{name: "without vectors", loop: copyLoop(100, 0, false), stores: 5},
		{name: "in step", loop: copyLoop(100, 0, false), vectors: true, stores: 1, kernels: 1},
		{name: "storing behind", loop: copyLoop(100, -1, true), vectors: true, stores: 1, kernels: 1},
		{name: "storing ahead", loop: copyLoop(100, 1, true), vectors: true, stores: 5},
		{name: "maybe storing ahead", loop: copyLoop(100, 1, false), vectors: true, stores: 1, kernels: 1, comparesArrays: true},
	} {
		c.loop.Vectors = c.vectors
		text := c.loop.optimized(t)
		if strings.Count(text, "store I") != c.stores || strings.Count(text, "8 lanes") != c.kernels ||
			strings.Contains(text, "select == v0, v1") != c.comparesArrays ||
			strings.Count(text, "guard below") != 1 || strings.Count(text, "poll") != 1 {
			t.Errorf("%s:\n%s", c.name, text)
		}
	}
}

func TestAnInnerLoopGetsItsOwnHeader(t *testing.T) {
	s := newSketch()
	bound := s.param(Int)
	s.count(s.int(0), bound, func(i *Node) {
		header := i.Block
		row := s.addPhi(header, Int)
		row.Args = []*Node{bound, row}
		s.guard(NotEqual, s.add(Mul, Int, row, row), bound, i)
		header.Frequency, s.block.Frequency = 100, 99
	})
	header := s.Blocks[1]
	next := s.add(Add, Int, header.Phis[1], s.int(1))
	s.add(Goto, Void)
	header.receive(arrival{s.block, 0, []*Node{s.int(0), next}})
	if text := s.optimized(t); strings.Count(text, "(hoisted)") != 1 || strings.Count(text, "= mul") != 1 {
		t.Errorf("the row's work is not hoisted:\n%s", text)
	}
}
