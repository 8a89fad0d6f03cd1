package frontend

import (
	"cmp"
	"unsafe"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/routine"
)

// Making, copying, comparing and hashing arrays.

func init() {
	define("java/lang/System", methods{"arraycopy": (*parser).arraycopy})
	define("java/lang/Object", methods{"clone": (*parser).cloneArray})
	define("java/lang/reflect/Array", methods{
		"newArray": (*parser).reflectiveArray, "getLength": always((*parser).reflectiveLength),
	})
	define("jdk/internal/util/ArraysSupport", methods{
		"vectorizedMismatch": always((*parser).mismatch),
		"vectorizedHashCode": (*parser).hashCode,
	})
	guarded := func(r *routine.Routine) intrinsic {
		return always(func(p *parser, args []*ir.Node) *ir.Node {
			return p.unlessFaulted(p.writingRoutine(r, ir.Long, args[1:]...))
		})
	}
	define("jdk/internal/misc/Unsafe", methods{
		"copyMemory0": guarded(routine.GuardedMove), "setMemory0": guarded(routine.GuardedFill),
	})
}

// primitiveArray returns the class of a value that is known to be an array of primitives, or nil.
func (p *parser) primitiveArray(n *ir.Node) *meta.Class {
	if class := p.typeOf(n).Class; class != nil && class.IsArray() && class.Component.Primitive != 0 {
		return class
	}
	return nil
}

func (p *parser) arraycopy(args []*ir.Node) (*ir.Node, bool) {
	source, target, count := args[0], args[2], args[4]
	class := cmp.Or(p.primitiveArray(source), p.primitiveArray(target))
	if class == nil {
		return nil, false
	}
	for _, array := range []*ir.Node{source, target} {
		p.guard(condition{cond: ir.InstanceOf, x: array, class: class}, code.Exceptional)
	}
	shift := int32(class.Klass.ElementShift())
	from, to := p.span(source, args[1], count, shift, shift), p.span(target, args[3], count, shift, shift)
	p.moveElements(class, source, from, target, to, count)
	return nil, true
}

func (p *parser) moveElements(class *meta.Class, source, from, target, to, count *ir.Node) {
	kind, shift := class.Component.Primitive, int32(class.Klass.ElementShift())
	if kind == 'Z' {
		kind = 'B'
	}
	written := elementPlace(target, count, kind).class
	p.memory[written] = p.newVersion()
	p.routine(routine.Move, ir.Void, source, from, target, to, p.bytesOf(count, shift)).Alias = 1 << written
}

// mismatch returns an index, or the complement of the number of elements that it left unchecked, which is none.
func (p *parser) mismatch(args []*ir.Node) *ir.Node {
	count, shift := args[4], args[5]
	ranges := []*ir.Node{args[0], args[1], args[2], args[3], p.binary(ir.Shl, p.convert(count, ir.Long), shift)}
	var offset *ir.Node
	if p.mayBeMapped(args[0]) || p.mayBeMapped(args[2]) {
		offset = p.unlessFaulted(p.routine(routine.GuardedMismatch, ir.Long, ranges...))
	} else {
		offset = p.routine(routine.Mismatch, ir.Long, ranges...)
	}
	return p.convert(p.binary(ir.Shr, offset, shift), ir.Int)
}

var hashes = map[int64]struct {
	function *routine.Routine
	shift    int32
}{ // by the class library's number for a type, where that of boolean stands for unsigned bytes
	4: {routine.HashLatin1, 0}, 5: {routine.HashChars, 1}, 8: {routine.HashBytes, 0},
	9: {routine.HashShorts, 1}, 10: {routine.HashInts, 2},
}

func (p *parser) hashCode(args []*ir.Node) (*ir.Node, bool) {
	array, count, elementType := args[0], args[2], args[4]
	hash, known := hashes[elementType.Aux]
	class := p.primitiveArray(array)
	if elementType.Op != ir.Const || !known || class == nil || !p.has(hash.function) {
		return nil, false
	}
	offset := p.span(array, args[1], count, hash.shift, int32(class.Klass.ElementShift()))
	return p.routine(hash.function, ir.Int, array, offset, count, args[3]), true
}

func (p *parser) cloneArray(args []*ir.Node) (*ir.Node, bool) {
	class := p.primitiveArray(args[0])
	if class == nil {
		return nil, false
	}
	length, start := p.length(args[0]), p.constant(ir.Long, layout.ElementsOffset)
	clone := p.allocation(ir.NewArray, class, length)
	p.moveElements(class, args[0], start, clone, start, length)
	return clone, true
}

func (p *parser) reflectiveArray(args []*ir.Node) (*ir.Node, bool) {
	if component := mirroredClass(args[0]); component != nil && !component.IsArray() {
		return p.newArray(component, args[1]), true
	}
	return nil, false
}

func (p *parser) reflectiveLength(args []*ir.Node) *ir.Node {
	helper := p.loadFixed(p.classOf(p.nonNull(args[0])), int32(unsafe.Offsetof(layout.Klass{}.LayoutHelper)), 'I')
	p.guard(comparison(ir.Less, helper, p.int(0)), code.Exceptional) // as it is for an array alone
	return p.length(args[0])
}
