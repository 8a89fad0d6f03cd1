package interp

import (
	"math"
	"sort"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/routine"
	"example.com/jvmsa/vm/internal/rt"
)

// help does an instruction that the loop left undone, or rewrites it so that the loop can.
func (e *engine) help(in *instruction) {
	switch op := in.Op; op {
	case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokestatic, cf.OpInvokeinterface, cf.OpInvokedynamic:
		e.linkCall(in)
	case opCallStatic, opCallDirect, opCallVirtual, opCallInterface, opCallChecked, opCallAppendix:
		e.call(in)
	case cf.OpReturn, cf.OpIreturn, cf.OpLreturn:
		e.leaveFrame(*e.operand(0).U64(), int(in.A)/layout.WordSize)
	case cf.OpGetstatic, cf.OpPutstatic, cf.OpGetfield, cf.OpPutfield:
		e.linkField(in)
	case opGetByte, opGetChar, opGetInt, opGetLong, opGetRef, opGetWideRef,
		opPutByte, opPutInt, opPutLong, opPutRef, opAnyField:
		e.accessField(in)
	case cf.OpLdc:
		e.linkConstant(in)
	case cf.OpNew, cf.OpNewarray, cf.OpAnewarray, cf.OpCheckcast, cf.OpInstanceof:
		e.linkClass(in)
	case opNew:
		e.finish(0, 1, uint64(e.New(classOf(in)).Oop()))
	case opNewArray:
		e.finish(1, 1, uint64(e.NewArray(classOf(in), int(*e.operand(0).I32())).Oop()))
	case cf.OpMultianewarray:
		e.newMultiArray()
	case opCast, opInstanceOf:
		e.testType(in)
	case cf.OpAthrow:
		e.Java.Exception = e.reference(0).Oop()
	case cf.OpMonitorenter, opLockMethod:
		e.lock(in)
	case cf.OpMonitorexit:
		e.unlock()
	case opUnlockAndReturn:
		e.unlockFrame(true)
		e.leaveFrame(*e.operand(0).U64(), int(in.A)/layout.WordSize)
	case cf.OpTableswitch, cf.OpLookupswitch:
		e.takeSwitch(in)
	case opEnterContinuation, opYield, opWait:
		e.switchStacks(op)
	case opMath:
		slots := 2 * int(in.B)
		e.finish(slots, 2, routine.Math[in.A].Call(*e.operand(slots - 2).U64(), *e.operand(0).U64()))
	case opNarrow:
		e.finish(1, 1, narrow(*e.operand(0).U64(), byte(in.A)))
	case cf.OpIdiv, cf.OpIrem, cf.OpLdiv, cf.OpLrem:
		e.Throw(rt.ArithmeticException, "/ by zero")
	case cf.OpArraylength:
		e.reference(0)
	case cf.OpDupX2, cf.OpDup2X1, cf.OpDup2X2, cf.OpSwap:
		e.shuffle(cf.Opcode(op))
	default:
		if op >= cf.OpIaload && op <= cf.OpSastore && (op <= cf.OpSaload || op >= cf.OpIastore) {
			e.accessElement(op)
		} else {
			e.convert(op)
		}
	}
}

func classOf(in *instruction) *meta.Class { return meta.ClassOfKlass(address(in.A).Klass()) }

// narrow fits an int into a smaller type, as a store or a return does.
func narrow(bits uint64, kind byte) uint64 {
	if kind == 'Z' {
		return bits & 1
	}
	return obj.Value(bits).Bits(kind)
}

func (e *engine) shuffle(op cf.Opcode) {
	shuffle, _ := bytecode.ShuffleOf(op)
	var taken [4]uint64
	for i := range shuffle.Take {
		taken[i] = *e.operand(shuffle.Take - 1 - i).U64()
	}
	e.finish(shuffle.Take, len(shuffle.Put), 0)
	for i, source := range shuffle.Put {
		*e.operand(len(shuffle.Put) - 1 - i).U64() = taken[source]
	}
}

// saturate converts as Java does: NaN becomes 0, and what is too large the nearest limit.
func saturate(value float64, lowest, highest int64) uint64 {
	switch {
	case math.IsNaN(value):
		return 0
	case value <= float64(lowest):
		return uint64(lowest)
	case value >= float64(highest):
		return uint64(highest)
	}
	return uint64(int64(value))
}

func (e *engine) convert(op uint8) {
	top := e.operand(0)
	switch op {
	case cf.OpF2i:
		e.finish(1, 1, saturate(float64(*top.F32()), math.MinInt32, math.MaxInt32))
	case cf.OpF2l:
		e.finish(1, 2, saturate(float64(*top.F32()), math.MinInt64, math.MaxInt64))
	case cf.OpD2i:
		e.finish(2, 1, saturate(*top.F64(), math.MinInt32, math.MaxInt32))
	case cf.OpD2l:
		e.finish(2, 2, saturate(*top.F64(), math.MinInt64, math.MaxInt64))
	case cf.OpL2f:
		e.finish(2, 1, uint64(obj.Float(float32(*top.I64()))))
	case cf.OpD2f:
		e.finish(2, 1, uint64(obj.Float(float32(*top.F64()))))
	case cf.OpFrem:
		e.finish(2, 1, uint64(obj.Float(float32(math.Mod(float64(*e.operand(1).F32()), float64(*top.F32()))))))
	case cf.OpDrem:
		e.finish(4, 2, uint64(obj.Double(math.Mod(*e.operand(2).F64(), *top.F64()))))
	default:
		// Another thread rewrote the instruction after the loop had read it.
	}
}

func (e *engine) accessElement(op uint8) {
	valueSlots := 0
	if op == cf.OpLastore || op == cf.OpDastore {
		valueSlots = 2
	} else if op >= cf.OpIastore {
		valueSlots = 1
	}
	array, index := e.reference(valueSlots+1).Oop(), *e.operand(valueSlots).I32()
	if uint32(index) >= uint32(array.Length()) {
		e.ThrowIndex(index, array.Length())
	}
	if op == cf.OpBastore { // into a boolean[]
		*array.Element(index, 0).U8() = *e.operand(0).U8() & 1
	} else {
		value := *e.operand(0).Oop()
		if !value.Klass().IsSubtypeOf(array.Klass().Array().Element) {
			e.Throw(rt.ArrayStoreException, "%s", meta.ClassOfKlass(value.Klass()))
		}
		heap.Store(array.Slot(int(index)), value)
	}
	e.finish(3, 0, 0)
}

func (e *engine) newMultiArray() {
	at := e.location()
	code := at.Method.File.Code.Bytes
	class := link.ResolveClass(e.Thread, at.Method.Pool, bytecode.PoolIndex(code, at.BCI))
	lengths := make([]int32, code[at.BCI+3])
	for i := range lengths {
		lengths[i] = *e.operand(len(lengths) - 1 - i).I32()
	}
	e.finish(len(lengths), 1, uint64(e.NewMultiArray(class, lengths).Oop()))
}

// noteReceiver adds a class to an instruction's profile.
func noteReceiver(in *instruction, k address) {
	switch class := uint32(k); {
	case class == in.B || class == in.C:
	case in.B == 0:
		in.B = class
	case in.C == 0:
		in.C = class
	default:
		in.C = manyReceivers
	}
}

func (e *engine) testType(in *instruction) {
	o := *e.operand(0).Oop()
	if o == 0 {
		return
	}
	noteReceiver(in, o.KlassAddress())
	switch is := o.Klass().IsSubtypeOf(address(in.A).Klass()); {
	case in.Op == opInstanceOf:
		e.finish(1, 1, uint64(bit(is)))
	case is:
		e.finish(0, 0, 0)
	default:
		e.ThrowClassCast(meta.ClassOfKlass(o.Klass()), classOf(in))
	}
}

func (e *engine) takeSwitch(in *instruction) {
	key := *e.operand(0).I32()
	i, found := sort.Find(int(in.C), func(i int) int { return int(key) - int(caseAt(in, uint32(i)).key) })
	if !found {
		i = int(in.C)
	}
	chosen := caseAt(in, uint32(i))
	chosen.count++
	e.finish(1, 0, 0)
	e.frame().IP += address(chosen.target) - step
	if chosen.target <= 0 {
		e.poll()
	}
}
