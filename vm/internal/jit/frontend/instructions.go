package frontend

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/routine"
)

var arithmeticOps = [...]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem}

func (p *parser) instruction(op byte) {
	bytes := p.shape.code
	if access, kind, slot := bytecode.LocalAccess(bytes, p.bci); access != bytecode.NoAccess {
		p.local(access, slot, slot+kind.Slots()-1)
		return
	}
	if shuffle, ok := bytecode.ShuffleOf(cf.Opcode(op)); ok {
		p.slots = bytecode.Apply(shuffle, p.slots)
		return
	}
	effect, _ := bytecode.FixedEffect(cf.Opcode(op))
	switch {
	case op == cf.OpNop:
	case op <= cf.OpLdc2W:
		p.push(p.literal(op))
	case op <= cf.OpSaload:
		index, array := p.pop(), p.pop()
		p.push(p.loadElement(array, index, arrayKinds[op-cf.OpIaload]))
	case op <= cf.OpSastore:
		value, index, array := p.pop(), p.pop(), p.pop()
		p.storeElement(array, index, value, arrayKinds[op-cf.OpIastore])
	case op <= cf.OpDrem:
		y, x := p.pop(), p.pop()
		p.push(p.arithmetic(arithmeticOps[(op-cf.OpIadd)/4], x, y))
	case op <= cf.OpDneg:
		p.push(p.negate(p.pop()))
	case op <= cf.OpLxor:
		y, x := p.pop(), p.pop()
		p.push(p.binary([...]ir.Op{ir.Shl, ir.Shr, ir.Ushr, ir.And, ir.Or, ir.Xor}[(op-cf.OpIshl)/2], x, y))
	case op <= cf.OpD2f:
		p.push(p.convert(p.pop(), effect.Result))
	case op <= cf.OpI2s:
		p.push(p.narrow(p.pop(), "BCS"[op-cf.OpI2b]))
	case op <= cf.OpDcmpg:
		y, x := p.pop(), p.pop()
		p.push(p.compare(x, y, [...]int64{0, -1, 1, -1, 1}[op-cf.OpLcmp]))
	case op <= cf.OpIfle:
		p.branch(comparison(ir.Cond(op-cf.OpIfeq), p.pop(), p.int(0)))
	case op <= cf.OpIfAcmpne:
		y, x := p.pop(), p.pop()
		p.branch(comparison(ir.Cond(op-cf.OpIfIcmpeq)%6, x, y))
	case op >= cf.OpIreturn && op <= cf.OpReturn:
		p.leaveMethod()
	case op >= cf.OpGetstatic && op <= cf.OpPutfield:
		p.field(op)
	case op >= cf.OpInvokevirtual && op <= cf.OpInvokedynamic:
		p.invoke()
	default:
		p.other(op)
	}
}

func (p *parser) other(op byte) {
	switch op {
	case cf.OpGoto, cf.OpGotoW:
		p.goTo(cf.BranchTarget(p.shape.code, p.bci))
	case cf.OpIfnull, cf.OpIfnonnull:
		p.branch(comparison(ir.Cond(op-cf.OpIfnull), p.pop(), p.null()))
	case cf.OpTableswitch, cf.OpLookupswitch:
		p.tableSwitch(p.pop())
	case cf.OpNew:
		p.push(p.newInstance(p.namedClass()))
	case cf.OpNewarray:
		p.push(p.newArray(p.world.Primitive("ZCFDBSIJ"[p.shape.code[p.bci+1]-cf.ArrayOfBoolean]), p.pop()))
	case cf.OpAnewarray:
		p.push(p.newArray(p.namedClass(), p.pop()))
	case cf.OpMultianewarray:
		p.push(p.newMultiArray(p.namedClass(), p.popMany(int(p.shape.code[p.bci+3]))))
	case cf.OpArraylength:
		p.push(p.length(p.pop()))
	case cf.OpAthrow:
		p.throw(p.nonNull(p.pop()))
	case cf.OpCheckcast, cf.OpInstanceof:
		p.typeTest(op)
	case cf.OpMonitorenter:
		p.lock(p.nonNull(p.pop()))
	case cf.OpMonitorexit:
		p.unlock(p.nonNull(p.pop()))
	default:
		refuse("unexpected %s", cf.Opcode(op))
	}
}

func (p *parser) local(access bytecode.Access, first, last int) {
	switch bytes := p.shape.code[p.bci:]; {
	case access == bytecode.Load:
		p.push(p.slots[last])
	case access == bytecode.Store:
		p.slots[first] = nil
		p.slots[last] = p.pop()
	case bytes[0] == cf.OpWide:
		p.slots[last] = p.binary(ir.Add, p.slots[last], p.int(int32(int16(binary.BigEndian.Uint16(bytes[4:])))))
	default:
		p.slots[last] = p.binary(ir.Add, p.slots[last], p.int(int32(int8(bytes[2]))))
	}
}

func (p *parser) poolIndex() cf.Index { return bytecode.PoolIndex(p.shape.code, p.bci) }

func (p *parser) literal(op byte) *ir.Node {
	switch bytes := p.shape.code[p.bci:]; {
	case op == cf.OpAconstNull:
		return p.null()
	case op <= cf.OpIconst5:
		return p.int(int32(op) - cf.OpIconst0)
	case op <= cf.OpLconst1:
		return p.constant(ir.Long, int64(op-cf.OpLconst0))
	case op <= cf.OpFconst2:
		return p.constant(ir.Float, int64(math.Float32bits(float32(op-cf.OpFconst0))))
	case op <= cf.OpDconst1:
		return p.constant(ir.Double, int64(math.Float64bits(float64(op-cf.OpDconst0))))
	case op == cf.OpBipush:
		return p.int(int32(int8(bytes[1])))
	case op == cf.OpSipush:
		return p.int(int32(int16(binary.BigEndian.Uint16(bytes[1:]))))
	}
	value, ok := p.world.Constant(p.method.Class, p.poolIndex())
	if !ok {
		p.exit(code.Unresolved, nil)
	}
	return p.value(value, obj.KindOf(bytecode.ConstantType(&p.method.Class.File.Pool, p.poolIndex())))
}

func (p *parser) arithmetic(op ir.Op, x, y *ir.Node) *ir.Node {
	switch {
	case op == ir.Rem && !isIntegral(x.Kind):
		remainder := p.routine(routine.Remainder, ir.Double, p.widen(x), p.widen(y))
		if x.Kind == ir.Float {
			return p.convert(remainder, ir.Float) // exact
		}
		return remainder
	case (op == ir.Div || op == ir.Rem) && isIntegral(x.Kind):
		p.guard(comparison(ir.NotEqual, y, p.constant(y.Kind, 0)), code.Exceptional)
	}
	return p.binary(op, x, y)
}

func (p *parser) widen(x *ir.Node) *ir.Node {
	if x.Kind == ir.Float {
		return p.convert(x, ir.Double)
	}
	return x
}

// pass leaves the operands of a request in the thread's Arguments.
func (p *parser) pass(values ...*ir.Node) {
	for i, value := range values {
		p.access(ir.Store, place{base: p.thread(), offset: code.Argument(i).Offset, kind: byte(value.Kind)}, value)
	}
}

func (p *parser) namedClass() *meta.Class {
	class := p.world.Class(p.method.Class, p.poolIndex())
	if class == nil {
		p.exit(code.Unresolved, nil)
	}
	return class
}

func (p *parser) typeTest(op byte) {
	object := p.slots[len(p.slots)-1]
	c := condition{cond: ir.InstanceOf, x: object, class: p.world.Class(p.method.Class, p.poolIndex())}
	if c.class == nil { // so far the instruction has seen only null, if anything
		p.guard(comparison(ir.Equal, object, p.null()), code.Unresolved)
		c.x, c.class = p.null(), p.known.Object
	}
	if seen := p.profile.At(p.bci).Receivers; len(seen) > 0 {
		if i := slices.IndexFunc(seen, func(receiver *meta.Class) bool { return receiver.IsSubtypeOf(c.class) }); i >= 0 {
			c.aux = int64(seen[i].Klass.Address())
		}
	}
	if op == cf.OpInstanceof {
		p.slots[len(p.slots)-1] = p.test(c)
		return
	}
	c.cond = ir.Castable
	p.guard(c, code.Exceptional)
}

func (p *parser) lock(object *ir.Node) {
	p.effect(ir.Lock, ir.Void, object)
	p.locks = append(slices.Clip(p.locks), object)
	p.clobber()
}

func (p *parser) unlock(object *ir.Node) {
	// Code entered at a loop gets a locked object twice, and cannot tell that they are one.
	if last := len(p.locks) - 1; last < 0 || p.locks[last] != object && (p.parent != nil || last >= p.EntryLocks) {
		refuse("monitors are not balanced")
	}
	p.effect(ir.Unlock, ir.Void, object)
	p.locks = p.locks[:len(p.locks)-1]
}

func (p *parser) leaveMethod() {
	result := p.graph.Values(1)
	if p.method.Result != 'V' {
		if result = append(result, p.pop()); !p.method.Class.Loader.IsPrivileged() {
			result[0] = p.narrow(result[0], p.method.Result)
		}
	}
	if p.isSynchronized() && len(p.locks) > 0 {
		p.unlock(p.locks[0])
	}
	if len(p.locks) > 0 {
		refuse("monitors are not balanced")
	}
	if p.parent != nil {
		for _, e := range p.leaveAll(frame{slots: result}) {
			p.returns = p.edges.Append(p.returns, e)
		}
		return
	}
	p.append(p.graph.NewNode(ir.Return, ir.Void, result...))
	p.block = nil
}
