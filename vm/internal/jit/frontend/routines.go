package frontend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/routine"
)

// These intrinsics check their ranges and call C. Anything out of range goes back
// to the interpreter, which runs the method itself.

func init() {
	define("java/lang/System", methods{
		"nanoTime": always(func(p *parser, _ []*ir.Node) *ir.Node {
			return p.writingRoutine(routine.Time, ir.Long, p.int(routine.MonotonicClock))
		}),
		"currentTimeMillis": always(func(p *parser, _ []*ir.Node) *ir.Node {
			return p.binary(ir.Div, p.writingRoutine(routine.Time, ir.Long, p.int(routine.WallClock)), p.constant(ir.Long, 1e6))
		}),
	})
	math := methods{"fma(DDD)D": function(routine.FusedMultiply), "fma(FFF)F": function(routine.FusedMultiplyFloat)}
	for _, r := range routine.Math {
		math[r.Name] = function(r)
	}
	define("java/lang/Math", math)
	for _, class := range []string{"java/lang/Integer", "java/lang/Long"} {
		define(class, methods{"compress": function(routine.CompressBits), "expand": function(routine.ExpandBits)})
	}
}

func (p *parser) has(r *routine.Routine) bool { return r.Needs&^p.Features == 0 }

// needing is always, on a processor that can run a routine.
func needing(r *routine.Routine, build func(p *parser, args []*ir.Node) *ir.Node) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		if !p.has(r) {
			return nil, false
		}
		return build(p, args), true
	}
}

// function is the intrinsic of a routine that takes numbers, and gives one of the same kind.
func function(r *routine.Routine) intrinsic {
	return needing(r, func(p *parser, args []*ir.Node) *ir.Node { return p.routine(r, args[0].Kind, args...) })
}

// calling is the intrinsic of a routine that writes to the heap.
func calling(r *routine.Routine, result ir.Kind, operands func(p *parser, args []*ir.Node) []*ir.Node) intrinsic {
	return needing(r, func(p *parser, args []*ir.Node) *ir.Node { return p.writingRoutine(r, result, operands(p, args)...) })
}

func asGiven(_ *parser, args []*ir.Node) []*ir.Node { return args }

func (p *parser) routine(function *routine.Routine, kind ir.Kind, args ...*ir.Node) *ir.Node {
	n := p.graph.NewNode(ir.Routine, kind, args...)
	n.Routine = function
	return p.append(n)
}

func (p *parser) writingRoutine(function *routine.Routine, kind ir.Kind, args ...*ir.Node) *ir.Node {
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
