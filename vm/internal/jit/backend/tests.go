package backend

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// A test is a condition whose operands are in place, so that emitting it changes no allocation.
type test struct {
	*generator
	node  *ir.Node
	left  x86.Reg
	right x86.Operand
}

var conditions = [...]x86.Condition{
	ir.Equal: x86.Equal, ir.NotEqual: x86.NotEqual, ir.Less: x86.Less, ir.GreaterEqual: x86.GreaterEqual,
	ir.Greater: x86.Greater, ir.LessEqual: x86.LessEqual, ir.Below: x86.Below, ir.AboveEqual: x86.AboveEqual,
}

func (g *generator) prepareTest(n *ir.Node) test {
	t := test{generator: g, node: n, left: g.regs.Use(n.Args[0])}
	if len(n.Args) == 1 {
		return t
	}
	if n.Cond >= ir.Storable || t.left.IsVector() {
		t.right = x86.R(g.regs.Use(n.Args[1]))
	} else if _, ok := immediate(n.Args[1]); !ok {
		t.right = g.regs.Operand(n.Args[1])
	}
	return t
}

// jumpIf takes the node's condition or its opposite.
func (t test) jumpIf(cond ir.Cond, target *x86.Label) {
	switch {
	case cond >= ir.InstanceOf:
		t.jumpOnType(cond, target)
	case t.left.IsVector():
		t.jumpOnFloat(cond, target)
	default:
		t.compareIntegers()
		t.JumpIf(conditions[cond], target)
	}
}

func (t test) compareIntegers() {
	size := sizeOf(t.node.Args[0].Kind)
	switch constant, ok := immediate(t.node.Args[1]); {
	case !ok:
		t.Arith(x86.Cmp, size, t.left, t.right)
	case constant == 0:
		t.Op(size, x86.Test, t.left, x86.R(t.left))
	default:
		t.ArithImm(x86.Cmp, size, x86.R(t.left), constant)
	}
}

func (g *generator) compareFloats(kind ir.Kind, left, right x86.Reg) {
	opcode := x86.CompareDouble
	if kind == ir.Float {
		opcode = x86.CompareFloat
	}
	g.Op(x86.Dword, opcode, left, x86.R(right))
}

// jumpOnFloat orders the operands so that NaN, which the processor reports as "below and equal", goes the right way.
func (t test) jumpOnFloat(cond ir.Cond, target *x86.Label) {
	left, right, onNaN := t.left, t.right.Base, cond.Holds(int(t.node.Aux))
	if less := cond == ir.Less || cond == ir.LessEqual; less != onNaN {
		left, right = right, left
	}
	t.compareFloats(t.node.Args[0].Kind, left, right)
	switch strict := cond == ir.Less || cond == ir.Greater; {
	case cond == ir.NotEqual:
		t.JumpIf(x86.Parity, target)
		t.JumpIf(x86.NotEqual, target)
	case cond == ir.Equal:
		var unordered x86.Label
		t.JumpIf(x86.Parity, &unordered)
		t.JumpIf(x86.Equal, target)
		t.Bind(&unordered)
	case onNaN && strict:
		t.JumpIf(x86.Below, target)
	case onNaN:
		t.JumpIf(x86.BelowEqual, target)
	case strict:
		t.JumpIf(x86.Above, target)
	default:
		t.JumpIf(x86.AboveEqual, target)
	}
}

func (t test) jumpOnType(cond ir.Cond, target *x86.Label) {
	var next x86.Label
	passed, failed, last := target, &next, x86.Equal
	if cond&1 != 0 {
		passed, failed, last, cond = &next, target, x86.NotEqual, cond.Not()
	}
	object, ifNull := t.left, passed
	switch cond {
	case ir.Storable:
		object = t.right.Base
	case ir.InstanceOf:
		ifNull = failed
	}
	if !t.node.Proofs.Has(ir.NotNull) {
		t.Op(x86.Qword, x86.Test, object, x86.R(object))
		t.JumpIf(x86.Equal, ifNull)
	}
	if cond == ir.Storable {
		t.testElement(object, passed)
	} else {
		t.testClass(object, passed)
	}
	t.JumpIf(last, target)
	t.Bind(&next)
}

// testClass and testElement jump to passed, or leave the answer in the zero flag.
func (t test) testClass(object x86.Reg, passed *x86.Label) {
	class, header := t.node.Class, x86.At(object, layout.KlassOffset)
	wanted := int32(class.Klass.Address())
	if class.Element().Flags.Has(classfile.Final) {
		t.ArithImm(x86.Cmp, x86.Dword, header, wanted)
		return
	}
	t.Op(x86.Dword, x86.Load, x86.RAX, header)
	if offset := class.Klass.SuperCheckOffset; offset != layout.SecondaryCheck {
		t.ArithImm(x86.Cmp, x86.Dword, x86.At(x86.RAX, int32(offset)), wanted)
		return
	}
	if likely := int32(t.node.Aux); likely != 0 {
		t.ArithImm(x86.Cmp, x86.Dword, x86.R(x86.RAX), likely)
		t.JumpIf(x86.Equal, passed)
	}
	t.LoadImm(x86.R11, int64(wanted))
	t.CallTo(uintptr(t.stubs.Subtype))
}

func (t test) testElement(object x86.Reg, passed *x86.Label) {
	const wanted = x86.R11
	t.Op(x86.Dword, x86.Load, wanted, x86.At(t.left, layout.KlassOffset))
	t.Move(x86.R(wanted), x86.At(wanted, code.ElementKlassOffset))
	t.Op(x86.Dword, x86.Load, x86.RAX, x86.At(object, layout.KlassOffset))
	t.Arith(x86.Add, x86.Dword, x86.RAX, x86.At(wanted, code.CheckOffsetOffset))
	t.Arith(x86.Cmp, x86.Qword, wanted, x86.At(x86.RAX, 0))
	t.JumpIf(x86.Equal, passed)
	t.Op(x86.Dword, x86.Load, x86.RAX, x86.At(object, layout.KlassOffset))
	t.CallTo(uintptr(t.stubs.Subtype))
}

func (g *generator) materializeTest(n *ir.Node) {
	test := g.prepareTest(n)
	result := g.regs.Define(n)
	if n.Cond < ir.InstanceOf && !test.left.IsVector() {
		test.compareIntegers()
		g.Set(conditions[n.Cond], result)
		g.Op(x86.Byte, x86.ZeroExtend8, result, x86.R(result))
		return
	}
	var done x86.Label
	g.LoadImm(result, 1)
	test.jumpIf(n.Cond, &done)
	g.LoadImm(result, 0)
	g.Bind(&done)
}

func (g *generator) choose(n *ir.Node) {
	test := g.prepareTest(n)
	cond, yes, no := n.Cond, n.Args[2], n.Args[3]
	if !no.IsConstant() && g.regs.Outlives(no) { // the result starts as a copy of it
		cond, yes, no = cond.Not(), no, yes
	}
	other := g.regs.Operand(yes)
	result := g.regs.DefineFrom(n, no)
	test.compareIntegers()
	g.MoveIf(conditions[cond], sizeOf(n.Kind), result, other)
}

// compare computes -1, 0 or 1.
func (g *generator) compare(n *ir.Node) {
	left, right := g.regs.Use(n.Args[0]), g.regs.Use(n.Args[1])
	result, greater, less := g.regs.Define(n), x86.Greater, x86.Less
	switch {
	case !left.IsVector():
		g.Arith(x86.Cmp, x86.Qword, left, x86.R(right))
	case n.Aux < 0:
		g.compareFloats(n.Args[0].Kind, left, right)
		greater, less = x86.Above, x86.Below
	default:
		g.compareFloats(n.Args[0].Kind, right, left)
		greater, less = x86.Below, x86.Above
	}
	g.LoadImm(result, 0)
	g.LoadImm(x86.RAX, 0)
	g.Set(greater, result)
	g.Set(less, x86.RAX)
	g.Arith(x86.Sub, x86.Dword, result, x86.R(x86.RAX))
}

func (g *generator) jump(from, to *ir.Block) {
	g.regs.Parallel(g.regs.MovesFor(from, to))
	if to.Index != from.Index+1 {
		g.Jump(&g.labels[to.Index])
	}
}

func (g *generator) branch(n *ir.Node) {
	from, cond := n.Block, n.Cond
	far, near := from.Succs[0], from.Succs[1]
	if far.Index == from.Index+1 {
		far, near, cond = near, far, cond.Not()
	}
	test := g.prepareTest(n)
	target := &g.labels[far.Index]
	if moves := g.regs.MovesFor(from, far); len(moves) > 0 {
		moves, destination := slices.Clone(moves), target
		target = g.outOfLine(func() {
			g.regs.Parallel(moves)
			g.Jump(destination)
		})
	}
	test.jumpIf(cond, target)
	g.jump(from, near)
}
