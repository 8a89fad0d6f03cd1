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
		s.Optimize(func(pass string) {
			if err := s.Verify(); err != nil {
				t.Fatalf("%s, after %s: %v", c.name, pass, err)
			}
		})
		text := s.String()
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
