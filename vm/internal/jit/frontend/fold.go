package frontend

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/rt"
)

func isIntegral(kind ir.Kind) bool { return kind == ir.Int || kind == ir.Long }

func widthOf(kind ir.Kind) int64 { return 32 * int64(kind.Slots()) }

func (b *builder) pure(op ir.Op, kind ir.Kind, aux int64, args ...*ir.Node) *ir.Node {
	n := b.graph.NewNode(op, kind, args...)
	n.Aux = aux
	return b.unique(n, 0)
}

// binary simplifies an operation on integers. A divisor is not 0.
func (b *builder) binary(op ir.Op, x, y *ir.Node) *ir.Node {
	kind := x.Kind
	commutes := op == ir.Add || op == ir.Mul || op == ir.And || op == ir.Or || op == ir.Xor
	if commutes && x.Op == ir.Const && isIntegral(kind) {
		x, y = y, x
	}
	if y.Op != ir.Const || !isIntegral(kind) {
		return b.pure(op, kind, 0, x, y)
	}
	c := y.Aux
	if op >= ir.Shl && op <= ir.Ushr {
		c &= widthOf(kind) - 1
		y = b.int(int32(c))
	}
	powerOfTwo := c > 0 && c&(c-1) == 0
	switch {
	case x.Op == ir.Const:
		return b.constant(kind, evaluate(op, kind, x.Aux, c))
	case op == ir.Sub:
		return b.binary(ir.Add, x, b.constant(kind, -c))
	case c == 0 && (op == ir.Mul || op == ir.And):
		return y
	case c == 0 && op != ir.Min && op != ir.Max, c == 1 && (op == ir.Mul || op == ir.Div), c == -1 && op == ir.And:
		return x
	case op == ir.Mul && powerOfTwo:
		return b.binary(ir.Shl, x, b.int(int32(bits.TrailingZeros64(uint64(c)))))
	case op == ir.Div && c > 1:
		return b.divide(x, c)
	case op == ir.Rem && c > 1:
		return b.binary(ir.Sub, x, b.binary(ir.Mul, b.divide(x, c), y))
	}
	newest := b.graph.Nodes
	n := b.pure(op, kind, 0, x, y)
	if op == ir.Add && c == 1 && n.ID == newest && b.knows(x, func(f ir.Fact) bool { return f.LessThan != nil }) {
		n.Proven = true
	}
	return n
}

func evaluate(op ir.Op, kind ir.Kind, x, y int64) int64 {
	switch op {
	case ir.Add:
		return x + y
	case ir.Sub:
		return x - y
	case ir.Mul:
		return x * y
	case ir.Div:
		return x / y
	case ir.Rem:
		return x % y
	case ir.And:
		return x & y
	case ir.Or:
		return x | y
	case ir.Xor:
		return x ^ y
	case ir.Shl:
		return x << y
	case ir.Shr:
		return x >> y
	case ir.Min:
		return min(x, y)
	case ir.Max:
		return max(x, y)
	}
	if kind == ir.Int {
		return int64(uint32(x) >> y)
	}
	return int64(uint64(x) >> y)
}

// divide multiplies by a reciprocal that is rounded up, as Granlund and Montgomery describe.
func (b *builder) divide(x *ir.Node, divisor int64) *ir.Node {
	log := int32(bits.Len64(uint64(divisor - 1)))
	sign := b.binary(ir.Shr, x, b.int(-1))
	if divisor&(divisor-1) == 0 {
		return b.binary(ir.Shr, b.binary(ir.Add, x, b.binary(ir.Ushr, sign, b.int(-log))), b.int(log))
	}
	if x.Kind == ir.Int {
		product := b.binary(ir.Mul, b.convert(x, ir.Long), b.constant(ir.Long, 1<<(31+log)/divisor+1))
		return b.binary(ir.Sub, b.convert(b.binary(ir.Shr, product, b.int(31+log)), ir.Int), sign)
	}
	reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(divisor))
	high := b.binary(ir.Add, b.pure(ir.MulHigh, ir.Long, 0, x, b.constant(ir.Long, int64(reciprocal+1))), x)
	return b.binary(ir.Sub, b.binary(ir.Shr, high, b.int(log-1)), sign)
}

func (b *builder) convert(x *ir.Node, to ir.Kind) *ir.Node {
	switch {
	case x.Op == ir.Const && isIntegral(x.Kind) && isIntegral(to):
		return b.constant(to, x.Aux)
	case x.Op == ir.Const && isIntegral(x.Kind) && to == ir.Double:
		return b.constant(to, int64(math.Float64bits(float64(x.Aux))))
	case x.Op == ir.Convert && x.Kind == ir.Long && x.Args[0].Kind == ir.Int && to == ir.Int:
		return x.Args[0]
	}
	return b.pure(ir.Convert, to, 0, x)
}

// narrow fits an int into a smaller type, given as a descriptor letter. It leaves other types alone.
func (b *builder) narrow(x *ir.Node, to byte) *ir.Node {
	switch {
	case to != 'Z' && to != 'B' && to != 'C' && to != 'S', x.Memory == to && x.Op <= ir.Load, isTruthValue(x):
		return x
	case to == 'Z':
		return b.binary(ir.And, x, b.int(1))
	case x.Op == ir.Const:
		return b.constant(ir.Int, int64(rt.Value(x.Aux).Bits(to)))
	}
	n := b.graph.NewNode(ir.Convert, ir.Int, x)
	n.Memory = to
	return b.unique(n, 0)
}

func isTruthValue(x *ir.Node) bool {
	if x.Op != ir.Phi || x.Block.LoopState != nil {
		return x.Op == ir.Test || x.Op == ir.Const && x.Aux&^1 == 0
	}
	return !slices.ContainsFunc(x.Args, func(v *ir.Node) bool { return v.Op == ir.Phi || !isTruthValue(v) })
}

func (b *builder) compare(x, y *ir.Node, unordered int64) *ir.Node {
	if x.Kind == ir.Long && x.Op == ir.Const && y.Op == ir.Const {
		return b.int(int32(cmp.Compare(x.Aux, y.Aux)))
	}
	return b.pure(ir.Compare, ir.Int, unordered, x, y)
}

// A condition is a test that may be in a Test, a Guard or an If.
type condition struct {
	cond  ir.Cond
	x, y  *ir.Node
	class *rt.Class
	aux   int64
}

func (c condition) not() condition {
	c.cond = c.cond.Not()
	return c
}

var mirrored = [...]ir.Cond{ir.Equal, ir.NotEqual, ir.Greater, ir.LessEqual, ir.Less, ir.GreaterEqual}

// comparison looks through the bytecode's ways of comparing in two steps.
func comparison(cond ir.Cond, x, y *ir.Node) condition {
	if x.IsConstant() && !y.IsConstant() && cond <= ir.LessEqual {
		cond, x, y = mirrored[cond], y, x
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
	case x.Kind == ir.Float || x.Kind == ir.Double:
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
		return true, isNull(c.y) || array.Exact && (array.Class.Component == b.known.Object || value.Class != nil && value.Class.IsSubtypeOf(array.Class.Component))
	}
	if isNull(c.x) {
		return c.cond == ir.Castable, true
	}
	t := b.typeOf(c.x)
	nullIsMoot := t.NonNull || c.cond == ir.Castable
	switch {
	case c.class == b.known.Object || t.Class != nil && t.Class.IsSubtypeOf(c.class), b.knows(c.x, func(f ir.Fact) bool { return f.Interface == c.class }):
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
		n.Class, n.Proven = c.class, b.typeOf(n.Args[len(n.Args)-1]).NonNull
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
