package frontend

import (
	"cmp"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
)

// A condition is a test that may be in a Test, a Guard or an If.
type condition struct {
	cond  ir.Cond
	x, y  *ir.Node
	class *meta.Class
	aux   int64
}

func (c condition) not() condition {
	c.cond = c.cond.Not()
	return c
}

// comparison looks through the bytecode's ways of comparing in two steps.
func comparison(cond ir.Cond, x, y *ir.Node) condition {
	if x.IsConstant() && !y.IsConstant() && cond <= ir.LessEqual {
		cond, x, y = cond.Mirrored(), y, x
	}
	if y.Op == ir.Const && y.Aux == 0 && cond <= ir.LessEqual {
		if x.Op == ir.Compare {
			return condition{cond: cond, x: x.Args[0], y: x.Args[1], aux: x.Aux}
		}
		if x.Op == ir.Test && cond <= ir.NotEqual {
			inner := condition{cond: x.Cond, x: x.Args[0], class: x.Class, aux: x.Aux}
			if len(x.Args) > 1 {
				inner.y = x.Args[1]
			}
			if cond == ir.Equal {
				return inner.not()
			}
			return inner
		}
	}
	return condition{cond: cond, x: x, y: y}
}

// decide returns a condition's outcome, if it is known.
func (b *builder) decide(c condition) (holds, known bool) {
	if c.cond&1 != 0 {
		holds, known = b.decide(c.not())
		return !holds, known
	}
	x, y := c.x, c.y
	switch {
	case c.cond >= ir.InstanceOf:
		if holds, known = b.decideType(c); known {
			return holds, true
		}
	case x.Kind.IsFloating():
	case c.cond == ir.Below && x.Op == ir.Const && y.Op == ir.Const:
		return uint64(x.Aux) < uint64(y.Aux), true
	case c.cond == ir.Below:
	case x == y:
		return c.cond.Holds(0), true
	case x.Op == ir.Object && y.Op == ir.Object:
		return handleOf(x).Same(handleOf(y)), true
	case x.Op == ir.Const && y.Op == ir.Const:
		return c.cond.Holds(cmp.Compare(x.Aux, y.Aux)), true
	case isNull(y) && b.typeOf(x).NonNull, isNull(x) && b.typeOf(y).NonNull:
		return false, true
	}
	if outcome := b.lookUp(c.key()); outcome != nil {
		return outcome.Aux != 0, true
	}
	return false, false
}

func (b *builder) decideType(c condition) (holds, known bool) {
	if c.cond == ir.Storable {
		array, value := b.typeOf(c.x), b.typeOf(c.y)
		return true, isNull(c.y) ||
			array.Exact && (array.Class.Component == b.known.Object ||
				value.Class != nil && value.Class.IsSubtypeOf(array.Class.Component))
	}
	if isNull(c.x) {
		return c.cond == ir.Castable, true
	}
	t := b.typeOf(c.x)
	nullIsMoot := t.NonNull || c.cond == ir.Castable
	switch {
	case c.class == b.known.Object || t.Class != nil && t.Class.IsSubtypeOf(c.class),
		b.knows(c.x, func(f ir.Fact) bool { return f.Interface == c.class }):
		return true, nullIsMoot
	case t.Exact, t.Class != nil && !c.class.Element().IsInterface() && !c.class.IsSubtypeOf(t.Class):
		return false, t.NonNull || c.cond == ir.InstanceOf
	}
	return false, false
}

func (c condition) key() key {
	k := key{op: ir.If, cond: c.cond &^ 1, first: c.x.ID, second: -1, class: c.class}
	if c.y != nil {
		k.second, k.aux = c.y.ID, c.aux
	}
	return k
}

// assume records that a condition holds from here on.
func (b *builder) assume(c condition) {
	b.remember(c.key(), b.boolean(c.cond&1 == 0))
	switch {
	case c.cond == ir.NotEqual && isNull(c.y):
		b.learn(c.x, ir.Fact{Type: ir.Type{NonNull: true}})
	case c.cond == ir.Less && c.x.Kind == ir.Int:
		b.learn(c.x, ir.Fact{LessThan: c.y})
	case c.cond == ir.Greater && c.x.Kind == ir.Int:
		b.learn(c.y, ir.Fact{LessThan: c.x})
	case c.cond == ir.InstanceOf || c.cond == ir.Castable:
		fact := ir.Fact{Type: declaredType(c.class), Interface: c.class}
		fact.NonNull = c.cond == ir.InstanceOf
		b.learn(c.x, fact)
	case c.cond == ir.Equal && c.class != nil: // of an object's class word
		b.learn(c.x.Args[0], ir.Fact{Type: ir.Type{Class: c.class, Exact: true, NonNull: true}})
	}
}

func (b *builder) testNode(op ir.Op, kind ir.Kind, c condition) *ir.Node {
	n := b.graph.NewNode(op, kind, c.x, c.y)
	if c.y == nil {
		n.Args = n.Args[:1]
	}
	n.Cond, n.Aux = c.cond, c.aux
	if c.cond >= ir.InstanceOf {
		n.Class = c.class
		if b.typeOf(n.Args[len(n.Args)-1]).NonNull {
			n.Proofs = ir.NotNull
		}
	}
	return n
}

// test returns 1 if a condition holds, else 0.
func (b *builder) test(c condition) *ir.Node {
	if holds, known := b.decide(c); known {
		return b.boolean(holds)
	}
	return b.unique(b.testNode(ir.Test, ir.Int, c), 0)
}
