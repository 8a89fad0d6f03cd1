package backend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/x86"
)

// The registers of a kernel's loop that are never allocated.
const (
	round         = x86.RAX
	rounds        = x86.R11
	scratchVector = x86.XMM15
)

// A kernel emits a Vector node. Each step has a register of its own.
type kernel struct {
	*generator
	*ir.Kernel
	node *ir.Node
	// By step: where its result is, and where an access has its address or a counter its increment.
	results, extras []x86.Reg
	spare           x86.Reg // for the totals at the end
}

func (g *generator) vector(n *ir.Node) {
	steps := n.Kernel.Steps
	k := kernel{g, n.Kernel, n, make([]x86.Reg, len(steps)), make([]x86.Reg, len(steps)), g.regs.Temporary(ir.Double)}
	for i := range steps {
		k.prepare(i)
	}
	g.regs.CopyTo(x86.R(rounds), n.Args[0])
	for i := range steps {
		k.spread(i)
	}
	var again x86.Label
	g.LoadImm(round, 0)
	g.Bind(&again)
	for i := range steps {
		k.step(i)
	}
	for i, step := range steps {
		if step.Op == ir.Counter {
			k.Vector(x86.VAdd4, k.size(ir.Int), k.results[i], k.results[i], x86.R(k.extras[i]))
		}
	}
	g.ArithImm(x86.Add, x86.Dword, x86.R(round), int32(k.Lanes))
	g.Arith(x86.Cmp, x86.Dword, round, x86.R(rounds))
	g.JumpIf(x86.Below, &again)
	totals := 0
	for i, step := range steps {
		if step.Op == ir.Phi {
			k.reduce(step, k.results[i])
			k.Vector(x86.VStore8, x86.HalfVector, k.results[i], x86.NoReg, code.Argument(totals))
			totals++
		}
	}
	g.EndVectors()
}

func (k kernel) lane(kind ir.Kind) x86.Size {
	if kind == ir.Int {
		return x86.Size(k.IntSize)
	}
	return sizeOf(kind)
}

func (k kernel) size(kind ir.Kind) x86.Size { return k.lane(kind) * x86.Size(k.Lanes) }

// prepare chooses a step's registers, and fetches its arguments. It comes before any instruction of AVX.
func (k kernel) prepare(i int) {
	step := k.Steps[i]
	if step.InPlace {
		k.results[i] = k.results[step.Inputs[0]]
	} else if step.Op != ir.Store {
		k.results[i] = k.regs.Temporary(ir.Double)
	}
	switch argument := k.node.Args[step.Argument]; step.Op {
	case ir.Load, ir.Store:
		k.extras[i] = k.regs.Temporary(ir.Long)
		k.regs.CopyTo(x86.R(k.extras[i]), argument)
		k.regs.CopyTo(x86.R(x86.RAX), k.node.Args[step.Argument+1])
		k.Op(x86.Qword, x86.Lea, k.extras[i], x86.At(k.extras[i], int32(step.Aux)).Indexed(x86.RAX, step.Shift))
	case ir.Counter:
		k.extras[i] = k.regs.Temporary(ir.Double)
		k.regs.CopyTo(x86.R(k.results[i]), argument)
		k.LoadImm(x86.RAX, int64(k.Lanes))
		k.Move(x86.R(k.extras[i]), x86.R(x86.RAX))
	case ir.Param, ir.Phi:
		k.regs.CopyTo(x86.R(k.results[i]), argument)
	}
}

var (
	spreads = [...]x86.VectorOp{1: x86.VSpread1, 2: x86.VSpread2, 4: x86.VSpread4, 8: x86.VSpread8}

	integerVectorOps = map[ir.Op][9]x86.VectorOp{
		ir.Add: {1: x86.VAdd1, 2: x86.VAdd2, 4: x86.VAdd4, 8: x86.VAdd8},
		ir.Sub: {1: x86.VSub1, 2: x86.VSub2, 4: x86.VSub4, 8: x86.VSub8},
		ir.Mul: {4: x86.VMul4}, ir.Min: {4: x86.VMin4}, ir.Max: {4: x86.VMax4},
	}
	bitVectorOps   = map[ir.Op]x86.VectorOp{ir.And: x86.VAnd, ir.Or: x86.VOr, ir.Xor: x86.VXor}
	floatVectorOps = map[ir.Op]x86.VectorOp{
		ir.Add: x86.VAddFloats, ir.Sub: x86.VSubFloats, ir.Mul: x86.VMulFloats, ir.Div: x86.VDivFloats,
		ir.Sqrt: x86.VSqrtFloats,
	}
	widenings = map[byte]x86.VectorOp{
		'Z': x86.VUnsigned1To4, 'B': x86.VSigned1To4, 'C': x86.VUnsigned2To4, 'S': x86.VSigned2To4,
	}
	vectorConversions = map[[2]ir.Kind]x86.VectorOp{
		{ir.Int, ir.Long}: x86.VSigned4To8, {ir.Int, ir.Float}: x86.VIntsToFloats, {ir.Int, ir.Double}: x86.VIntsToDoubles,
		{ir.Float, ir.Double}: x86.VFloatsToDoubles, {ir.Double, ir.Float}: x86.VDoublesToFloats,
	}
)

func (k kernel) opFor(op ir.Op, kind ir.Kind) x86.VectorOp {
	switch {
	case bitVectorOps[op] != 0:
		return bitVectorOps[op]
	case kind == ir.Float:
		return floatVectorOps[op]
	case kind == ir.Double:
		return floatVectorOps[op] | x86.ForDoubles
	}
	return integerVectorOps[op][k.lane(kind)]
}

// spread gives each lane its first value.
func (k kernel) spread(i int) {
	step, r := k.Steps[i], k.results[i]
	size := k.size(step.Kind)
	switch {
	case step.Op == ir.Phi && (step.Reduce == ir.Add || step.Reduce == ir.Xor): // these must count it once
		k.Vector(x86.VStore8, x86.HalfVector, r, x86.NoReg, x86.R(r))
	case step.Op == ir.Param, step.Op == ir.Phi, step.Op == ir.Counter:
		k.Vector(spreads[k.lane(step.Kind)], size, r, x86.NoReg, x86.R(r))
	}
	if step.Op == ir.Counter {
		k.Vector(x86.VSpread4, size, k.extras[i], x86.NoReg, x86.R(k.extras[i]))
		const laneNumbers = 0x0706050403020100
		k.LoadImm(x86.RAX, laneNumbers)
		k.Move(x86.At(x86.RSP, -int32(x86.Qword)), x86.R(x86.RAX)) // signals have a stack of their own
		k.Vector(x86.VUnsigned1To4, size, scratchVector, x86.NoReg, x86.At(x86.RSP, -int32(x86.Qword)))
		k.Vector(x86.VAdd4, size, r, r, x86.R(scratchVector))
	}
}

func (k kernel) step(i int) {
	step, to := k.Steps[i], k.results[i]
	size := k.size(step.Kind)
	input := func(n int) x86.Reg { return k.results[step.Inputs[n]] }
	switch step.Op {
	case ir.Param, ir.Phi, ir.Counter:
	case ir.Load:
		op := x86.VLoad
		if 1<<step.Shift < k.lane(step.Kind) {
			op = widenings[step.Memory]
		}
		k.Vector(op, size, to, x86.NoReg, k.element(i))
	case ir.Store:
		k.storeVector(i)
	case ir.Shl, ir.Shr, ir.Ushr:
		k.ShiftVector(shiftOps[step.Op], size, k.lane(step.Kind), to, input(0), byte(step.Aux))
	case ir.Sqrt:
		k.Vector(k.opFor(step.Op, step.Kind), size, to, x86.NoReg, x86.R(input(0)))
	case ir.Convert:
		from := k.Steps[step.Inputs[0]].Kind
		k.Vector(vectorConversions[[2]ir.Kind{from, step.Kind}], max(size, k.size(from)), to, x86.NoReg, x86.R(input(0)))
	case ir.Select:
		k.selectLanes(step.Cond, step.Kind, to, input(0), input(1), input(2), input(3))
	default:
		k.combine(step.Op, step.Kind, to, input(0), input(1))
	}
}

// combine makes up for the instructions on longs that AVX2 lacks. Only a product needs a register other than its operands.
func (k kernel) combine(op ir.Op, kind ir.Kind, to, x, y x86.Reg) {
	const half = 32
	switch size := k.size(kind); {
	case kind == ir.Long && op == ir.Min:
		k.selectLanes(ir.Less, kind, to, x, y, x, y)
	case kind == ir.Long && op == ir.Max:
		k.selectLanes(ir.Greater, kind, to, x, y, x, y)
	case kind == ir.Long && op == ir.Mul:
		k.ShiftVector(x86.RightUnsigned, size, x86.Qword, scratchVector, x, half)
		k.Vector(x86.VMulHalves, size, scratchVector, scratchVector, x86.R(y))
		k.ShiftVector(x86.RightUnsigned, size, x86.Qword, to, y, half)
		k.Vector(x86.VMulHalves, size, to, to, x86.R(x))
		k.Vector(x86.VAdd8, size, to, to, x86.R(scratchVector))
		k.ShiftVector(x86.Left, size, x86.Qword, to, to, half)
		k.Vector(x86.VMulHalves, size, scratchVector, x, x86.R(y))
		k.Vector(x86.VAdd8, size, to, to, x86.R(scratchVector))
	default:
		k.Vector(k.opFor(op, kind), size, to, x, x86.R(y))
	}
}

func (k kernel) element(i int) x86.Operand {
	return x86.At(k.extras[i], 0).Indexed(round, k.Steps[i].Shift)
}

func (k kernel) storeVector(i int) {
	step := k.Steps[i]
	from, size := k.results[step.Inputs[0]], x86.Size(k.Lanes<<step.Shift)
	if size == k.size(k.Steps[step.Inputs[0]].Kind) {
		k.Vector(x86.VStore, size, from, x86.NoReg, k.element(i))
		return
	}
	k.upperHalf(scratchVector, from)
	k.Vector(x86.VPack4To2, x86.HalfVector, scratchVector, from, x86.R(scratchVector))
	op := x86.VStore
	if size < x86.HalfVector {
		k.Vector(x86.VPack2To1, x86.HalfVector, scratchVector, scratchVector, x86.R(scratchVector))
		op = x86.VStore8
	}
	k.Vector(op, x86.HalfVector, scratchVector, x86.NoReg, k.element(i))
}

func (k kernel) upperHalf(to, from x86.Reg) {
	k.Vector(x86.VHalf, x86.WholeVector, from, x86.NoReg, x86.R(to))
	k.Bytes(1)
}

// selectLanes makes do with the two comparisons that the processor has.
func (k kernel) selectLanes(cond ir.Cond, kind ir.Kind, to, x, y, yes, no x86.Reg) {
	if cond&1 != 0 {
		cond, yes, no = cond.Not(), no, yes
	}
	op, equal, size := x86.VGreater4, x86.VEqual4, k.size(kind)
	if kind == ir.Long {
		op, equal = x86.VGreater8, x86.VEqual8
	}
	switch cond {
	case ir.Equal:
		op = equal
	case ir.Less:
		x, y = y, x
	}
	k.Vector(op, size, scratchVector, x, x86.R(y))
	k.Blend(size, to, scratchVector, yes, no)
}

// reduce leaves the total of all lanes in the first.
func (k kernel) reduce(phi ir.Step, total x86.Reg) {
	const swapPairs, swapNeighbours = 0b01_00_11_10, 0b10_11_00_01
	if k.size(phi.Kind) == x86.WholeVector {
		k.upperHalf(k.spare, total)
		k.combine(phi.Reduce, phi.Kind, total, total, k.spare)
	}
	for _, order := range []byte{swapPairs, swapNeighbours}[:x86.Qword/k.lane(phi.Kind)] {
		k.Vector(x86.VShuffle4, x86.HalfVector, k.spare, x86.NoReg, x86.R(total))
		k.Bytes(order)
		k.combine(phi.Reduce, phi.Kind, total, total, k.spare)
	}
}
