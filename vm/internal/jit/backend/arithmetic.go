package backend

import (
	"math"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/x86"
)

var (
	aluOps   = map[ir.Op]x86.ALU{ir.Add: x86.Add, ir.Sub: x86.Sub, ir.And: x86.And, ir.Or: x86.Or, ir.Xor: x86.Xor}
	shiftOps = map[ir.Op]x86.Shift{ir.Shl: x86.Left, ir.Shr: x86.Right, ir.Ushr: x86.RightUnsigned}
	countOps = map[ir.Op]x86.Opcode{
		ir.PopCount: x86.PopCount, ir.LeadingZeros: x86.LeadingZeros, ir.TrailingZeros: x86.TrailingZeros,
	}
	scalarOps = map[ir.Op]x86.Opcode{
		ir.Add: x86.ScalarAdd, ir.Sub: x86.ScalarSubtract, ir.Mul: x86.ScalarMultiply, ir.Div: x86.ScalarDivide,
	}
)

// operands returns the arguments, swapped if that lets the result reuse the second's register.
func (g *generator) operands(n *ir.Node) (left, right *ir.Node) {
	left, right = n.Args[0], n.Args[1]
	if n.Op.Is(ir.Commutes) && !right.IsConstant() && (left.IsConstant() || g.regs.Outlives(left)) && !g.regs.Outlives(right) {
		return right, left
	}
	return left, right
}

func (g *generator) integer(n *ir.Node) {
	size := sizeOf(n.Args[0].Kind)
	switch n.Op {
	case ir.Neg:
		g.Unary(x86.Negate, size, x86.R(g.regs.DefineFrom(n, n.Args[0])))
	case ir.ReverseBytes:
		g.SwapBytes(size, g.regs.DefineFrom(n, n.Args[0]))
	case ir.PopCount, ir.LeadingZeros, ir.TrailingZeros:
		from := g.regs.Operand(n.Args[0])
		g.Op(size, countOps[n.Op], g.regs.Define(n, n.Args[0]), from)
	case ir.Div, ir.Rem, ir.MulHigh:
		g.wide(n)
	case ir.Rotate:
		g.ShiftImm(x86.RotateLeft, size, g.regs.DefineFrom(n, n.Args[0]), byte(n.Args[1].Aux))
	case ir.Shl, ir.Shr, ir.Ushr:
		if count, ok := immediate(n.Args[1]); ok {
			g.ShiftImm(shiftOps[n.Op], size, g.regs.DefineFrom(n, n.Args[0]), byte(count))
		} else {
			value, count := g.regs.Operand(n.Args[0]), g.regs.Use(n.Args[1])
			g.ShiftBy(shiftOps[n.Op], size, g.regs.Define(n, n.Args...), value, count)
		}
	default:
		g.binary(n, size)
	}
}

func (g *generator) binary(n *ir.Node, size x86.Size) {
	left, right := g.operands(n)
	if constant, ok := immediate(right); ok && n.Op != ir.Min && n.Op != ir.Max {
		switch n.Op {
		case ir.Add:
			from := g.regs.Use(left)
			g.Op(size, x86.Lea, g.regs.Define(n, left), x86.At(from, constant))
		case ir.Mul:
			from := g.regs.Operand(left)
			g.MultiplyImm(size, g.regs.Define(n, left), from, constant)
		default:
			g.ArithImm(aluOps[n.Op], size, x86.R(g.regs.DefineFrom(n, left)), constant)
		}
		return
	}
	other := g.regs.Operand(right)
	switch result := g.regs.DefineFrom(n, left); n.Op {
	case ir.Mul:
		g.Op(size, x86.Multiply, result, other)
	case ir.Min:
		g.Arith(x86.Cmp, size, result, other)
		g.MoveIf(x86.Greater, size, result, other)
	case ir.Max:
		g.Arith(x86.Cmp, size, result, other)
		g.MoveIf(x86.Less, size, result, other)
	default:
		g.Arith(aluOps[n.Op], size, result, other)
	}
}

// wide emits the instructions that work on RDX:RAX.
func (g *generator) wide(n *ir.Node) {
	size, right, result := sizeOf(n.Kind), x86.R(x86.R11), x86.RDX
	g.regs.CopyTo(x86.R(x86.RAX), n.Args[0])
	g.regs.CopyTo(right, n.Args[1])
	g.regs.Evict(x86.RDX)
	if n.Op == ir.MulHigh {
		g.Unary(x86.WideMul-x86.Unary(n.Aux), size, right)
	} else {
		// The processor faults on the lowest number divided by -1, which Java defines.
		done := new(x86.Label)
		g.ArithImm(x86.Cmp, size, right, -1)
		g.JumpIf(x86.Equal, g.outOfLine(func() {
			g.Unary(x86.Negate, size, x86.R(x86.RAX))
			g.LoadImm(x86.RDX, 0)
			g.Jump(done)
		}))
		g.SignIntoRDX(size)
		g.Unary(x86.Divide, size, right)
		g.Bind(done)
	}
	if n.Op == ir.Div {
		result = x86.RAX
	}
	g.regs.Assign(n, x86.RDX)
	g.Move(x86.R(x86.RDX), x86.R(result))
}

func (g *generator) floating(n *ir.Node) {
	switch n.Op {
	case ir.Neg, ir.Abs:
		result, mask, opcode := g.regs.DefineFrom(n, n.Args[0]), int64(1)<<(8*sizeOf(n.Kind)-1), x86.XorVector
		if n.Op == ir.Abs {
			mask, opcode = ^mask, x86.AndVector
		}
		g.LoadImm(x86.R11, mask)
		g.Move(x86.R(x86.XMM15), x86.R(x86.R11))
		g.Op(x86.Dword, opcode, result, x86.R(x86.XMM15))
	case ir.Sqrt:
		result := g.regs.DefineFrom(n, n.Args[0])
		g.Op(x86.Dword, scalar(n.Kind, x86.ScalarSqrt), result, x86.R(result))
	case ir.Round:
		result := g.regs.DefineFrom(n, n.Args[0])
		g.Op(x86.Dword, x86.RoundDouble, result, x86.R(result))
		g.Bytes(byte(n.Aux))
	default:
		left, right := g.operands(n)
		other := g.regs.Operand(right)
		g.Op(x86.Dword, scalar(n.Kind, scalarOps[n.Op]), g.regs.DefineFrom(n, left), other)
	}
}

func (g *generator) convert(n *ir.Node) {
	source := n.Args[0]
	from := g.regs.Use(source)
	to := g.regs.Define(n, source)
	switch {
	case n.Op == ir.Reinterpret && to.IsVector():
		g.Op(sizeOf(n.Kind), x86.ToVector, to, x86.R(from))
	case n.Op == ir.Reinterpret:
		g.Op(sizeOf(n.Kind), x86.FromVector, from, x86.R(to))
	case n.Memory == 'B':
		g.Op(x86.Byte, x86.SignExtend8, to, x86.R(from))
	case n.Memory != 0:
		g.Op(x86.Dword, extensions[n.Memory], to, x86.R(from))
	case from.IsVector() && to.IsVector():
		g.Move(x86.R(to), x86.R(from))
		g.Op(x86.Dword, scalar(source.Kind, x86.ScalarConvert), to, x86.R(to))
	case to.IsVector():
		g.Op(x86.Dword, x86.XorVector, to, x86.R(to)) // or it would wait for the register's old value
		g.Op(sizeOf(source.Kind), scalar(n.Kind, x86.ScalarFromInt), to, x86.R(from))
	case from.IsVector():
		g.truncate(n, to, from)
	case n.Kind == ir.Long:
		g.Op(x86.Qword, x86.SignExtend32, to, x86.R(from))
	default:
		g.Op(x86.Dword, x86.Load, to, x86.R(from))
	}
}

// truncate mends the processor's one answer, the lowest integer, for NaN and for what is too large.
func (g *generator) truncate(n *ir.Node, to, from x86.Reg) {
	size, kind, highest, done := sizeOf(n.Kind), n.Args[0].Kind, int64(math.MaxInt64), new(x86.Label)
	if n.Kind == ir.Int {
		highest = math.MaxInt32
	}
	g.Op(size, scalar(kind, x86.ScalarTruncate), to, x86.R(from))
	g.ArithImm(x86.Cmp, size, x86.R(to), 1)
	g.JumpIf(x86.Overflow, g.outOfLine(func() {
		g.Op(x86.Dword, x86.XorVector, x86.XMM15, x86.R(x86.XMM15))
		g.compareFloats(kind, from, x86.XMM15)
		g.LoadImm(x86.RAX, highest)
		g.MoveIf(x86.Above, size, to, x86.R(x86.RAX))
		g.LoadImm(x86.RAX, 0)
		g.MoveIf(x86.Parity, size, to, x86.R(x86.RAX))
		g.Jump(done)
	}))
	g.Bind(done)
}
