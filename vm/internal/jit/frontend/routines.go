package frontend

import (
	"cmp"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

// These intrinsics check their ranges and call C. Anything out of range goes back
// to the interpreter, which runs the method itself.

func init() {
	define("java/lang/System", map[string]intrinsic{
		"arraycopy": (*parser).arraycopy,
		"nanoTime": always(func(p *parser, _ []*ir.Node) *ir.Node {
			return p.writingRoutine(code.Time, ir.Long, p.int(code.MonotonicClock))
		}),
		"currentTimeMillis": always(func(p *parser, _ []*ir.Node) *ir.Node {
			return p.binary(ir.Div, p.writingRoutine(code.Time, ir.Long, p.int(code.WallClock)), p.constant(ir.Long, 1e6))
		}),
	})
	define("java/lang/StringCoding", map[string]intrinsic{
		"countPositives": always(func(p *parser, args []*ir.Node) *ir.Node {
			return p.routine(code.CountPositive, ir.Int, args[0], p.span(args[0], args[1], args[2], 0, 0), args[2])
		}),
	})
	define("java/lang/StringLatin1", map[string]intrinsic{
		"equals": always(func(p *parser, args []*ir.Node) *ir.Node {
			return p.routine(code.Equal, ir.Int, p.nonNull(args[0]), p.nonNull(args[1]), p.int(layout.LengthOffset))
		}),
		"indexOfChar": always((*parser).indexOfChar),
		"inflate":     recode(code.Inflate, ir.Void, 0, 1),
	})
	define("java/lang/StringUTF16", map[string]intrinsic{"compress": recode(code.Compress, ir.Int, 1, 0)})
	define("jdk/internal/util/ArraysSupport", map[string]intrinsic{
		"vectorizedMismatch": always((*parser).mismatch),
		"vectorizedHashCode": (*parser).hashCode,
	})
	define("jdk/internal/misc/Unsafe", map[string]intrinsic{
		"copyMemory0": always(func(p *parser, args []*ir.Node) *ir.Node {
			p.unlessFaulted(p.writingRoutine(code.GuardedMove, ir.Long, args[1:]...))
			return nil
		}),
	})
	define("java/lang/Math", map[string]intrinsic{
		"fma": func(p *parser, args []*ir.Node) (*ir.Node, bool) {
			if args[0].Kind != ir.Double {
				return nil, false
			}
			return p.routine(code.FusedMultiply, ir.Double, args...), true
		},
	})
}

func (p *parser) routine(function *code.Routine, kind ir.Kind, args ...*ir.Node) *ir.Node {
	n := p.graph.NewNode(ir.Routine, kind, args...)
	n.Routine = function
	return p.append(n)
}

func (p *parser) writingRoutine(function *code.Routine, kind ir.Kind, args ...*ir.Node) *ir.Node {
	p.clobber()
	n := p.routine(function, kind, args...)
	n.Alias = ir.AllMemory
	return n
}

func (p *parser) bytesOf(count *ir.Node, shift int32) *ir.Node {
	return p.binary(ir.Shl, p.convert(count, ir.Long), p.int(shift))
}

// span checks a range of items in an array, and returns its offset in bytes. An item may be wider than an element.
func (p *parser) span(array, start, count *ir.Node, itemShift, elementShift int32) *ir.Node {
	items := p.binary(ir.Ushr, p.length(array), p.int(itemShift-elementShift))
	p.guard(comparison(ir.GreaterEqual, p.binary(ir.Or, start, count), p.int(0)), code.Exceptional)
	p.guard(comparison(ir.LessEqual, count, p.binary(ir.Sub, items, start)), code.Exceptional)
	return p.binary(ir.Add, p.bytesOf(start, itemShift), p.constant(ir.Long, layout.ElementsOffset))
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
	kind := class.Component.Primitive
	if kind == 'Z' {
		kind = 'B'
	}
	written := elementPlace(target, count, kind).class
	p.memory[written] = p.newVersion()
	p.routine(code.Move, ir.Void, source, from, target, to, p.bytesOf(count, shift)).Alias = 1 << written
	return nil, true
}

// recode matches the overloads (source, start, target, start, count), where the UTF-16 side may be a byte[] or a char[].
func recode(function *code.Routine, result ir.Kind, sourceShift, targetShift int32) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		if len(args) != 5 || args[2].Kind != ir.Reference {
			return nil, false
		}
		source, target := p.primitiveArray(args[0]), p.primitiveArray(args[2])
		if source == nil || target == nil {
			return nil, false
		}
		from := p.span(args[0], args[1], args[4], sourceShift, int32(source.Klass.ElementShift()))
		to := p.span(args[2], args[3], args[4], targetShift, int32(target.Klass.ElementShift()))
		return p.writingRoutine(function, result, args[0], from, args[2], to, args[4]), true
	}
}

func (p *parser) indexOfChar(args []*ir.Node) *ir.Node {
	array, start := args[0], args[2]
	count := p.binary(ir.Sub, args[3], start)
	found := p.routine(code.FindByte, ir.Int, array, p.span(array, start, count, 0, 0), count, args[1])
	return p.binary(ir.Or, p.binary(ir.Add, found, start), p.binary(ir.Shr, found, p.int(31))) // -1 stays so
}

// mismatch returns an index, or the complement of the number of elements that it left unchecked, which is none.
func (p *parser) mismatch(args []*ir.Node) *ir.Node {
	count, shift := args[4], args[5]
	ranges := []*ir.Node{args[0], args[1], args[2], args[3], p.binary(ir.Shl, p.convert(count, ir.Long), shift)}
	var offset *ir.Node
	if p.mayBeMapped(args[0]) || p.mayBeMapped(args[2]) {
		offset = p.unlessFaulted(p.routine(code.GuardedMismatch, ir.Long, ranges...))
	} else {
		offset = p.routine(code.Mismatch, ir.Long, ranges...)
	}
	return p.convert(p.binary(ir.Shr, offset, shift), ir.Int)
}

func (p *parser) hashCode(args []*ir.Node) (*ir.Node, bool) {
	const unsignedBytes = layout.BooleanType // the class library's convention
	array, count, elementType := args[0], args[2], args[4]
	if elementType.Op != ir.Const || elementType.Aux != unsignedBytes || p.primitiveArray(array) == nil {
		return nil, false
	}
	return p.routine(code.HashLatin1, ir.Int, array, p.span(array, args[1], count, 0, 0), count, args[3]), true
}
