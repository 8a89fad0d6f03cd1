package frontend

import (
	"math/bits"
	"strings"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// arrayKinds are in the order of the array bytecodes.
const arrayKinds = "IJFDLBCS"

// A place is a field, an element or raw memory.
type place struct {
	base, index *ir.Node
	offset      int32
	shift       uint8
	kind        byte
	class       int // in memory
}

func fieldPlace(base *ir.Node, offset int32, kind byte) place {
	return place{base: base, offset: offset, kind: kind, class: int(offset/4) % fieldClasses}
}

// declaredPlace spreads the fields of different classes over the classes of memory.
func declaredPlace(base *ir.Node, f *meta.Field) place {
	at, name := fieldPlace(base, f.Offset, f.Kind()), f.Class.File.Name
	at.class = (at.class + 5*len(name) + 3*int(name[len(name)-1])) % fieldClasses
	return at
}

func elementPlace(array, index *ir.Node, kind byte) place {
	at := place{
		base: array, index: index, offset: layout.ElementsOffset,
		shift: uint8(bits.TrailingZeros(uint(obj.SizeOf(kind)))), kind: kind,
	}
	at.class = fieldClasses + strings.IndexByte(elementKinds, kind)
	if index.Op == ir.Const && index.Aux >= 0 && index.Aux < 1<<24 {
		at.index, at.offset = nil, at.offset+int32(index.Aux)<<at.shift
	}
	return at
}

func (b *builder) memoryNode(op ir.Op, at place, values ...*ir.Node) *ir.Node {
	args, kind := append(make([]*ir.Node, 0, 4), at.base), kindOf(at.kind)
	if at.index != nil {
		args = append(args, at.index)
	}
	if op == ir.Store {
		kind = ir.Void
	}
	n := b.graph.NewNode(op, kind, append(args, values...)...)
	n.Memory, n.Shift, n.Aux = at.kind, at.shift, int64(at.offset)
	return n
}

// access appends a memory operation, of which nothing is assumed.
func (b *builder) access(op ir.Op, at place, values ...*ir.Node) *ir.Node {
	n := b.memoryNode(op, at, values...)
	if op == ir.Store && at.kind == 'L' && at.base == b.fresh {
		n.Proofs = ir.NoCardMark
	}
	return b.append(n)
}

func (b *builder) load(at place) *ir.Node {
	n := b.memoryNode(ir.Load, at)
	n.Alias = 1 << at.class
	return b.unique(n, b.memory[at.class])
}

// loadFixed is load for what never changes.
func (b *builder) loadFixed(base *ir.Node, offset int32, kind byte) *ir.Node {
	return b.unique(b.memoryNode(ir.Load, fieldPlace(base, offset, kind)), 0)
}

func (b *builder) store(at place, value *ir.Node) {
	b.access(ir.Store, at, value).Alias = 1 << at.class
	b.memory[at.class] = b.newVersion()
	if byte(value.Kind) == at.kind || at.kind == ir.Root { // else it loses bits
		b.remember(keyOf(b.memoryNode(ir.Load, at), b.memory[at.class]), value)
	}
}

// loadVolatile keeps later loads after it. The processor does so anyway.
func (b *builder) loadVolatile(at place) *ir.Node {
	b.clobber()
	return b.access(ir.OrderedLoad, at)
}

// order keeps the compiler from moving accesses across it.
func (b *builder) order() *ir.Node {
	b.clobber()
	return b.append(b.graph.NewNode(ir.Fence, ir.Void))
}

// fence keeps the processor from that too.
func (b *builder) fence() { b.order().Aux = 1 }

// classOf returns the address of an object's class. The object is not null.
func (b *builder) classOf(object *ir.Node) *ir.Node {
	if t := b.typeOf(object); t.Exact {
		return b.klass(t.Class)
	}
	return b.loadFixed(object, layout.KlassOffset, 'I')
}

func (p *parser) field(op byte) {
	f := p.world.Field(p.location())
	if f == nil {
		p.exit(code.Unresolved, nil)
	}
	var value, holder *ir.Node
	if op == cf.OpPutstatic || op == cf.OpPutfield {
		value = p.pop()
	}
	settled := true
	if f.IsStatic() {
		settled = p.requireInitialized(f.Class)
		holder = p.object(f.Class.Mirror())
	} else {
		holder = p.nonNull(p.pop())
	}
	if value == nil {
		p.push(p.loadField(holder, f, settled))
		return
	}
	if f.Kind() == 'Z' {
		value = p.narrow(value, 'Z')
	}
	if p.store(declaredPlace(holder, f), value); f.Flags.Has(cf.Volatile) {
		p.fence()
	}
}

func (p *parser) loadField(holder *ir.Node, f *meta.Field, settled bool) *ir.Node {
	if holder.Op == ir.Box && holder.Class == f.Class {
		return holder.Args[0]
	}
	if holder.Op == ir.Object && settled {
		if stable, final := isStable(f), isTrulyFinal(f); stable || final {
			if value := p.world.Read(handleOf(holder), f.Offset, f.Kind()); value != 0 || final && !stable {
				n := p.value(value, f.Kind())
				if stable && n.Op == ir.Object {
					n.Stable = max(n.Stable, uint8(len(f.Descriptor)-len(strings.TrimLeft(f.Descriptor, "["))))
				}
				return n
			}
		}
	}
	at := declaredPlace(holder, f)
	if f.Flags.Has(cf.Volatile) {
		return p.typed(p.loadVolatile(at), f.Class, f.Descriptor)
	}
	known := p.graph.Nodes
	n := p.load(at)
	if n.ID >= known { // and not a value that was stored there, which has its own type
		p.typed(n, f.Class, f.Descriptor)
	}
	return n
}

// isStable reports whether a field, and the elements of an array in it, change only from zero.
func isStable(f *meta.Field) bool {
	if f.Injected || !f.Class.Loader.IsPrivileged() {
		return false
	}
	for annotation := range f.File.Annotations.Types(&f.Pool.File.Pool) {
		if annotation == "Ljdk/internal/vm/annotation/Stable;" {
			return true
		}
	}
	return false
}

// isTrulyFinal adds to the language's guarantee the packages whose final fields the class library never changes.
func isTrulyFinal(f *meta.Field) bool {
	switch {
	case !f.Flags.Has(cf.Final), f.Class.Name == "java/lang/System", f.Class.Name == "java/lang/invoke/CallSite":
		return false
	case f.TrustedFinal():
		return true
	}
	pkg := f.Class.Package()
	return pkg == "java/lang/invoke" || pkg == "sun/invoke/util" || pkg == "jdk/internal/reflect" ||
		pkg == "java/util/concurrent/atomic" && strings.Contains(f.Class.Name, "FieldUpdater") ||
		pkg == "java/lang" && (f.Name == "value" || f.Name == "coder" || f.Name == "componentType" ||
			f.Name == "primitive" || f.Name == "modifiers")
}

func (p *parser) length(array *ir.Node) *ir.Node {
	switch p.nonNull(array); array.Op {
	case ir.NewArray:
		return array.Args[0]
	case ir.Object:
		return p.value(p.world.Read(handleOf(array), layout.LengthOffset, 'I'), 'I')
	}
	length := p.loadFixed(array, layout.LengthOffset, 'I')
	length.Proofs |= ir.ArrayLength
	return length
}

func (p *parser) checkIndex(index, length *ir.Node) {
	if length.Op == ir.Const && index.Op == ir.And && index.Args[1].Op == ir.Const &&
		uint64(index.Args[1].Aux) < uint64(length.Aux) {
		return
	}
	var bound *ir.Node
	for _, fact := range index.Facts {
		if fact.LessThan != nil && bound != length && fact.Block.Dominates(p.block) {
			bound = fact.LessThan
		}
	}
	c := condition{cond: ir.Below, x: index, y: length}
	if index.Op == ir.Const && index.Aux >= 0 {
		c = comparison(ir.Greater, length, index)
	}
	if check := p.guard(c, code.Exceptional); check != nil && c.cond == ir.Below {
		check.Bound = bound
	}
}

func (p *parser) loadElement(array, index *ir.Node, kind byte) *ir.Node {
	p.checkIndex(index, p.length(array))
	at := elementPlace(array, index, kind)
	if array.Stable > 0 && at.index == nil {
		if value := p.world.Read(handleOf(array), at.offset, kind); value != 0 {
			element := p.value(value, kind)
			element.Stable = max(element.Stable, array.Stable-1)
			return element
		}
	}
	known := p.graph.Nodes
	element := p.load(at)
	if class := p.typeOf(array).Class; kind == 'L' && class != nil && element.ID >= known {
		element.Type = declaredType(class.Component)
	}
	return element
}

func (p *parser) storeElement(array, index, value *ir.Node, kind byte) {
	p.checkIndex(index, p.length(array))
	switch class := p.typeOf(array).Class; {
	case kind == 'L':
		p.guard(condition{cond: ir.Storable, x: array, y: value}, code.Exceptional)
	case kind != 'B' || value.Op == ir.Const && value.Aux&^1 == 0:
	case class == nil || !class.IsArray(): // the bytecode serves both byte[] and boolean[]
		isBoolean := p.test(comparison(ir.Equal, p.classOf(array), p.klass(p.world.ArrayOf(p.world.Primitive('Z')))))
		value = p.binary(ir.And, value, p.binary(ir.Or, p.binary(ir.Sub, isBoolean, p.int(1)), p.int(1)))
	case class.Component.Primitive == 'Z':
		value = p.narrow(value, 'Z')
	}
	p.store(elementPlace(array, index, kind), value)
}

func (p *parser) allocation(op ir.Op, class *meta.Class, args ...*ir.Node) *ir.Node {
	n := p.effect(op, ir.Reference, args...)
	n.Class, n.Type = class, ir.Type{Class: class, Exact: true, NonNull: true}
	return n
}

func (p *parser) newInstance(class *meta.Class) *ir.Node {
	if class.IsArray() || class.Flags.Has(cf.Abstract|cf.Interface) {
		p.exit(code.Exceptional, nil)
	}
	p.requireInitialized(class)
	if class.Klass.LayoutHelper&layout.SlowAllocation != 0 {
		n := p.allocation(ir.Runtime, class)
		n.Request = code.NewInstance
		p.clobber()
		return n
	}
	p.fresh = p.allocation(ir.New, class)
	return p.fresh
}

func (p *parser) newArray(component *meta.Class, length *ir.Node) *ir.Node {
	return p.allocation(ir.NewArray, p.world.ArrayOf(component), length)
}

func (p *parser) newMultiArray(class *meta.Class, lengths []*ir.Node) *ir.Node {
	const usually = 0.99
	p.pass(lengths...)
	dimensions := p.int(int32(len(lengths)))
	quick := p.routine(code.NewArrays, ir.Reference, p.thread(), p.klass(class), dimensions)
	quick.Type = ir.Type{Class: class, Exact: true}
	made, noRoom := p.fork(comparison(ir.NotEqual, quick, p.null()), usually)
	p.join([]edge{noRoom}, nil)
	slow := p.allocation(ir.Runtime, class, dimensions)
	slow.Request = code.NewMultiArray
	made.slots = []*ir.Node{quick}
	array := p.resume([]edge{made, p.leave(frame{slots: []*ir.Node{slow}})})
	p.lastMerge = merge{} // its edges have no frames of this method
	return array
}
