package interp

import (
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// An instruction is rewritten once what it names is resolved and initialised.
// While its own thread is still initialising the class, it runs from a copy.

var rewriting sync.Mutex

// rewrite writes the opcode last, so a thread that sees it sees the operands too.
func rewrite(in *instruction, linked instruction) {
	rewriting.Lock()
	defer rewriting.Unlock()
	if in.Op < cf.OpcodeCount && in.Op != opConst && in.Op != opConst2 {
		in.A, in.B, in.C, in.Flags = linked.A, linked.B, linked.C, linked.Flags
		atomic.StoreUint32(layout.AddressOf(in).U32(), uint32(linked.Op)|uint32(in.Flags)<<8|uint32(in.BCI)<<16)
	}
}

func (e *engine) poolIndex() (*meta.Pool, cf.Index) {
	at := e.location()
	return at.Method.Pool, bytecode.PoolIndex(at.Method.File.Code.Bytes, at.BCI)
}

func (e *engine) linkConstant(in *instruction) {
	pool, index := e.poolIndex()
	value := link.ResolveConstant(e.Thread, pool, index)
	switch kind := bytecode.KindOf(bytecode.ConstantType(&pool.File.Pool, index)); {
	case kind == bytecode.Reference && value != 0:
		rewrite(in, instruction{Op: opLoadHandle, A: int32(value.Ref().Slot())})
	case kind.Slots() == 2:
		rewrite(in, wideConstant(uint64(value)))
	default:
		rewrite(in, instruction{Op: opConst, A: value.Int()})
	}
}

func (e *engine) linkClass(in *instruction) {
	at := e.location()
	code := at.Method.File.Code.Bytes
	op := code[at.BCI]
	if op == cf.OpNewarray {
		rewrite(in, instruction{Op: opNewArray, A: int32(meta.PrimitiveArray(int(code[at.BCI+1])).Klass.Address())})
		return
	}
	if (op == cf.OpCheckcast || op == cf.OpInstanceof) && *e.operand(0).Oop() == 0 {
		e.finish(0, 0, 0) // null passes a cast and is 0 for instanceof, without resolution
		return
	}
	pool, index := e.poolIndex()
	class := link.ResolveClass(e.Thread, pool, index)
	switch op {
	case cf.OpAnewarray:
		rewrite(in, instruction{Op: opNewArray, A: int32(e.ArrayOf(class).Klass.Address())})
	case cf.OpCheckcast:
		rewrite(in, instruction{Op: opCast, A: int32(class.Klass.Address())})
	case cf.OpInstanceof:
		rewrite(in, instruction{Op: opInstanceOf, A: int32(class.Klass.Address())})
	default:
		object := e.New(class)
		if class.Initialized() && class.Klass.LayoutHelper&layout.SlowAllocation == 0 {
			rewrite(in, instruction{Op: opNew, A: int32(class.Klass.Address()), B: uint32(class.Klass.LayoutHelper)})
		}
		e.finish(0, 1, uint64(object.Oop()))
	}
}

// fieldOps are the loop's own forms, by fieldStatic and fieldStore and then by kind.
var fieldOps = [4]map[byte]uint8{
	0: {
		'Z': opGetByte, 'B': opGetByte, 'C': opGetChar, 'I': opGetInt, 'F': opGetInt,
		'J': opGetLong, 'D': opGetLong, 'L': opGetRef,
	},
	fieldStore: {'Z': opPutByte, 'B': opPutByte, 'I': opPutInt, 'F': opPutInt, 'J': opPutLong, 'D': opPutLong, 'L': opPutRef},
	fieldStatic: {
		'Z': opGetStaticByte, 'I': opGetStaticInt, 'F': opGetStaticInt,
		'J': opGetStaticLong, 'D': opGetStaticLong, 'L': opGetStaticRef,
	},
}

// wideOps replace them where references take 8 bytes.
var wideOps = map[uint8]uint8{opGetRef: opGetWideRef, opGetStaticRef: opGetStaticWideRef}

func (e *engine) linkField(in *instruction) {
	at := e.location()
	f, op := link.ResolveField(e.Thread, at), at.Method.File.Code.Bytes[at.BCI]
	linked := instruction{A: f.Offset, B: 0xff, C: uint32(f.Kind())}
	if f.Kind() == 'Z' {
		linked.B = 1
	}
	if op == cf.OpPutfield || op == cf.OpPutstatic {
		linked.Flags = fieldStore
		if f.Flags.Has(cf.Volatile) {
			linked.Flags |= fieldVolatile
		}
	}
	if f.IsStatic() {
		e.Initialize(f.Class)
		linked.Flags, linked.B = linked.Flags|fieldStatic, uint32(f.Class.Mirror().Slot())
	}
	if linked.Op = opAnyField; linked.Flags&fieldVolatile == 0 && fieldOps[linked.Flags][f.Kind()] != 0 {
		linked.Op = fieldOps[linked.Flags][f.Kind()]
	}
	if wide, differs := wideOps[linked.Op]; differs && !layout.NarrowReferences {
		linked.Op = wide
	}
	if f.IsStatic() && !f.Class.Initialized() {
		e.accessField(&linked)
		return
	}
	rewrite(in, linked)
	if at.BCI == 0 {
		return
	}
	if previous := (layout.AddressOf(in) - step).Instruction(); previous.Op == opLoad && linked.Op == opGetInt {
		previous.Op = opLoadGetInt
	} else if previous.Op == opLoad && linked.Op == opGetRef {
		previous.Op = opLoadGetRef
	}
}

func (e *engine) accessField(in *instruction) {
	kind, holder := byte(in.C), obj.Ref(in.B)
	slots, popped := obj.SlotsOf(kind), 0
	if in.Flags&fieldStore != 0 {
		popped = slots
	}
	if in.Flags&fieldStatic == 0 {
		holder, popped = e.reference(popped), popped+1
	}
	field := holder.Oop().Field(in.A)
	if in.Flags&fieldStore == 0 {
		e.finish(popped, slots, e.LoadValue(field, kind).Bits(kind))
		return
	}
	if kind == 'L' {
		heap.Store(field, *e.operand(0).Oop())
	} else {
		obj.StoreValue(field, kind, obj.Value(narrow(*e.operand(0).U64(), kind)))
	}
	if in.Flags&fieldVolatile != 0 {
		atomic.AddUint64(&e.Java.Result, 0) // a full fence
	}
	e.finish(popped, 0, 0)
}

var callOps = [...]uint8{
	meta.Static: opCallStatic, meta.Direct: opCallDirect, meta.ByVtable: opCallVirtual, meta.ByItable: opCallInterface,
}

func (e *engine) linkCall(in *instruction) {
	at := e.location()
	call := link.ResolveCall(e.Thread, at)
	m := call.Method
	linked := instruction{Op: callOps[call.Dispatch], A: int32(layout.AddressOf(m.Arena))}
	if call.Appendix != obj.Null {
		linked.Op, linked.B = opCallAppendix, uint32(call.Appendix.Slot())
	}
	if at.Method.File.Code.Bytes[at.BCI] == cf.OpInvokeinterface && call.NeedsReceiverCheck() {
		linked.Op = opCallChecked
	}
	if m.IsStatic() {
		if e.Initialize(m.Class); !m.Class.Initialized() {
			e.call(&linked)
			return
		}
	} else if receiver := e.reference(int(m.Arena.ArgumentsSize)/layout.WordSize - 1); call.Named.IsInterface() &&
		!meta.IsInstance(receiver, call.Named) {
		e.ThrowNotImplemented(meta.TypeOf(receiver), call.Named)
	}
	rewrite(in, linked)
}

func (e *engine) call(in *instruction) {
	countCallSite(in)
	m := meta.MethodOf(address(in.A).Method())
	if m.IsObsolete() {
		m, in.A = m.Latest(), int32(m.Arena.Successor)
	}
	slots := int(m.Arena.ArgumentsSize) / layout.WordSize
	switch in.Op {
	case opCallAppendix:
		*e.operand(-1).Oop(), slots = *address(in.B).Oop(), slots-1
	case opCallDirect:
		e.reference(slots - 1)
	case opCallChecked:
		e.checkReceiver(e.reference(slots - 1))
		fallthrough
	case opCallVirtual, opCallInterface:
		receiver := e.reference(slots - 1)
		noteReceiver(in, receiver.Oop().KlassAddress())
		m = e.Select(meta.TypeOf(receiver), m)
	}
	e.frame().SPOffset += int32(slots) * layout.WordSize
	e.invoke(m, e.operand(0))
}

func (e *engine) checkReceiver(receiver obj.Ref) {
	pool, index := e.poolIndex()
	namedIndex, _ := pool.File.Pool.Operands(index)
	if named := pool.ResolvedClass(namedIndex); !meta.IsInstance(receiver, named) {
		e.ThrowNotImplemented(meta.TypeOf(receiver), named)
	}
}
