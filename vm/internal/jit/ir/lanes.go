package ir

import (
	"math"

	"example.com/jvmsa/vm/internal/obj"
)

// This file has which operations on numbers a Kernel can do, and how.

// vector returns the step that has a value for each lane.
func (v *vectoriser) vector(n *Node) int {
	if _, known := v.steps[n]; !known && !v.failed {
		v.steps[n] = v.translate(n)
	}
	return v.steps[n]
}

func (v *vectoriser) withConstant(op Op, kind Kind, input int, bits int64) int {
	return v.emit(Step{Op: op, Kind: kind, Inputs: []int{input, v.vector(v.constant(kind, bits))}})
}

func (v *vectoriser) translate(n *Node) int {
	switch {
	case n.Kind == Reference, n.Op == Thread:
		return v.fail()
	case v.invariant(n):
		return v.emit(Step{Op: Param, Kind: n.Kind, Argument: v.input(n)})
	case v.countedLoop.steps[n] == 1 && v.IntSize == 4:
		return v.emit(Step{Op: Counter, Kind: Int, Argument: v.input(n)})
	}
	step := Step{Op: n.Op, Kind: n.Kind, Cond: n.Cond}
	args, sign := n.Args, int64(math.MinInt64)
	if n.Kind == Float {
		sign = 1 << 31
	}
	switch op, integral := n.Op, !n.Kind.IsFloating(); {
	case op == Add, op == Sub, op == And, op == Or, op == Xor, op == Mul, op == Min, op == Max, op == Sqrt,
		op == Div && !integral:
	case op.Is(Shifts) && op != Rotate && args[1].Op == Const && (op != Shr || n.Kind == Int):
		step.Aux, args = args[1].Aux, args[:1]
	case op == Neg && integral:
		step.Op, args = Sub, []*Node{v.constant(n.Kind, 0), args[0]}
	case op == Neg:
		return v.withConstant(Xor, n.Kind, v.vector(args[0]), sign)
	case op == Abs:
		return v.withConstant(And, n.Kind, v.vector(args[0]), sign-1)
	case op == Convert && n.Memory != 0:
		return v.narrow(v.vector(args[0]), n.Memory)
	case op == Convert && (args[0].Kind == Int || !integral && args[0].Kind.IsFloating()):
	case op == Test && n.Cond <= LessEqual && args[0].Kind == Int:
		step.Op, args = Select, []*Node{args[0], args[1], v.constant(Int, 1), v.constant(Int, 0)}
	case op == Select && n.Cond <= LessEqual && args[0].Kind == n.Kind:
	default:
		return v.fail()
	}
	for _, arg := range args {
		step.Inputs = append(step.Inputs, v.vector(arg))
	}
	return v.emit(step)
}

func (v *vectoriser) narrow(input int, to byte) int {
	switch spare := int64(32 - 8*obj.SizeOf(to)); {
	case obj.SizeOf(to) >= v.IntSize:
		return input
	case to == 'C':
		return v.withConstant(And, Int, input, math.MaxUint16)
	default:
		raised := v.emit(Step{Op: Shl, Kind: Int, Aux: spare, Inputs: []int{input}})
		return v.emit(Step{Op: Shr, Kind: Int, Aux: spare, Inputs: []int{raised}})
	}
}
