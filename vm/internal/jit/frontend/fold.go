package frontend

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/obj"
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
	if op.Is(ir.Commutes) && x.Op == ir.Const && isIntegral(kind) {
		x, y = y, x
	}
	if rotation := b.rotation(op, x, y); rotation != nil {
		return rotation
	}
	if y.Op != ir.Const || !isIntegral(kind) {
		return b.pure(op, kind, 0, x, y)
	}
	c := y.Aux
	if op.Is(ir.Shifts) {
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
		n.Proofs = ir.NoOverflow
	}
	return n
}

// rotation recognises two shifts of one value whose bits make up a whole, or returns nil.
func (b *builder) rotation(op ir.Op, left, right *ir.Node) *ir.Node {
	if left.Op == ir.Ushr {
		left, right = right, left
	}
	if op != ir.Or && op != ir.Xor && op != ir.Add || left.Op != ir.Shl || right.Op != ir.Ushr ||
		left.Args[0] != right.Args[0] {
		return nil
	}
	if up, down := left.Args[1], right.Args[1]; up.Op != ir.Const || down.Op != ir.Const ||
		up.Aux+down.Aux != widthOf(left.Kind) {
		return nil
	}
	return b.pure(ir.Rotate, left.Kind, 0, left.Args...)
}

// negate leaves floating point to the processor.
func (b *builder) negate(x *ir.Node) *ir.Node {
	if x.Op == ir.Const && isIntegral(x.Kind) {
		return b.constant(x.Kind, -x.Aux)
	}
	return b.pure(ir.Neg, x.Kind, 0, x)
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
	case to != 'Z' && to != 'B' && to != 'C' && to != 'S', x.Memory == to && !x.Op.Is(ir.Effect), isTruthValue(x):
		return x
	case to == 'Z':
		return b.binary(ir.And, x, b.int(1))
	case x.Op == ir.Const:
		return b.constant(ir.Int, int64(obj.Value(x.Aux).Bits(to)))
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
