package frontend

import (
	"cmp"
	"maps"
	"strings"
	"unsafe"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

// An intrinsic builds the graph of a method of the class library, or reports that it has not.
type intrinsic func(p *parser, args []*ir.Node) (result *ir.Node, ok bool)

// methods are the intrinsics of a class, by name or, for one overload alone, by name and descriptor.
type methods map[string]intrinsic

// intrinsics is the table of them all, by class. Each file of this package adds those of its subject.
var intrinsics = map[string]methods{}

func define(class string, added methods) {
	if intrinsics[class] == nil {
		intrinsics[class] = added
	} else {
		maps.Copy(intrinsics[class], added)
	}
}

// replace builds a call of a method from its intrinsic, and reports whether it could.
func (p *parser) replace(m *meta.Method, args []*ir.Node) (result *ir.Node, ok bool) {
	table := intrinsics[m.Class.Name]
	if table == nil || !m.Class.Loader.IsPrivileged() {
		return nil, false
	}
	build := table[m.Name]
	if build == nil {
		build = table[m.Name+m.Descriptor]
	}
	if build == nil {
		return nil, false
	}
	p.replaced = m
	return build(p, args)
}

// replaceBody tries the method's own intrinsic, which serves its callers in the interpreter.
func (p *parser) replaceBody(args []*ir.Node) {
	p.begin(0)
	p.entering = true
	result, ok := p.replace(p.method, args)
	if p.entering = false; !ok {
		return
	}
	if p.method.Result != 'V' {
		p.push(result)
	}
	p.leaveMethod()
}

// otherwiseRunJava limits an intrinsic at a method's entry to when a condition holds.
func (p *parser) otherwiseRunJava(c condition) {
	const likely = 0.9
	yes, no := p.fork(c, likely)
	p.send(no, 0)
	p.join([]edge{yes}, nil)
}

// either tries a second intrinsic where the first does not apply.
func either(first, second intrinsic) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		if result, ok := first(p, args); ok {
			return result, true
		}
		return second(p, args)
	}
}

// always wraps an intrinsic that covers every call.
func always(build func(p *parser, args []*ir.Node) *ir.Node) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) { return build(p, args), true }
}

// operation is the intrinsic that is one node. A kind of 0 is that of the first argument, which must be one of those accepted.
func operation(op ir.Op, kind ir.Kind, aux int64, accepted string) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		if !strings.Contains(accepted, string(args[0].Kind)) {
			return nil, false
		}
		if op == ir.Min || op == ir.Max {
			return p.binary(op, args[0], args[1]), true
		}
		return p.pure(op, cmp.Or(kind, args[0].Kind), aux, args...), true
	}
}

func threadField(offset uintptr) intrinsic {
	return always(func(p *parser, args []*ir.Node) *ir.Node {
		at := fieldPlace(p.thread(), int32(offset), ir.Root)
		if len(args) > 0 {
			p.store(at, args[0])
			return nil
		}
		return p.load(at)
	})
}

func init() {
	const roundNearest, roundDown, roundUp = 8, 9, 10
	define("java/lang/Math", methods{
		"sqrt": operation(ir.Sqrt, 0, 0, "D"), "abs": operation(ir.Abs, 0, 0, "FD"),
		"min": operation(ir.Min, 0, 0, "IJ"), "max": operation(ir.Max, 0, 0, "IJ"),
		"rint": operation(ir.Round, 0, roundNearest, "D"), "floor": operation(ir.Round, 0, roundDown, "D"),
		"ceil":         operation(ir.Round, 0, roundUp, "D"),
		"multiplyHigh": operation(ir.MulHigh, 0, 0, "J"), "unsignedMultiplyHigh": operation(ir.MulHigh, 0, 1, "J"),
	})
	define("java/lang/StrictMath", methods{"sqrt": operation(ir.Sqrt, 0, 0, "D")})
	for _, class := range []string{"java/lang/Integer", "java/lang/Long"} {
		define(class, methods{
			"bitCount": operation(ir.PopCount, ir.Int, 0, "IJ"), "reverseBytes": operation(ir.ReverseBytes, 0, 0, "IJ"),
			"numberOfLeadingZeros":  operation(ir.LeadingZeros, ir.Int, 0, "IJ"),
			"numberOfTrailingZeros": operation(ir.TrailingZeros, ir.Int, 0, "IJ"),
		})
	}
	define("java/lang/Float", methods{
		"floatToRawIntBits": operation(ir.Reinterpret, ir.Int, 0, "F"),
		"intBitsToFloat":    operation(ir.Reinterpret, ir.Float, 0, "I"),
	})
	define("java/lang/Double", methods{
		"doubleToRawLongBits": operation(ir.Reinterpret, ir.Long, 0, "D"),
		"longBitsToDouble":    operation(ir.Reinterpret, ir.Double, 0, "J"),
	})
}

func init() {
	var thread layout.JavaThread
	nothing := always(func(*parser, []*ir.Node) *ir.Node { return nil })
	define("java/lang/Thread", methods{
		"currentThread":                  threadField(unsafe.Offsetof(thread.Current)),
		"currentCarrierThread":           threadField(unsafe.Offsetof(thread.Carrier)),
		"scopedValueCache":               threadField(unsafe.Offsetof(thread.ScopedValueCache)),
		"setScopedValueCache":            threadField(unsafe.Offsetof(thread.ScopedValueCache)),
		"ensureMaterializedForStackWalk": nothing,
	})
	define("java/lang/VirtualThread", methods{
		"notifyJvmtiStart": nothing, "notifyJvmtiEnd": nothing, "notifyJvmtiMount": nothing,
		"notifyJvmtiUnmount": nothing, "notifyJvmtiDisableSuspend": nothing,
	})
	define("java/lang/Object", methods{"getClass": always((*parser).getClass)})
	define("java/lang/Class", methods{
		"isInstance": (*parser).isInstance, "cast": (*parser).cast, "isAssignableFrom": (*parser).isAssignable,
	})
	define("jdk/internal/reflect/Reflection", methods{"getCallerClass": (*parser).callerClass})
	define("java/lang/invoke/MethodHandleImpl", methods{
		"isCompileConstant": always(func(p *parser, args []*ir.Node) *ir.Node { return p.boolean(args[0].IsConstant()) }),
		"profileBoolean":    always(func(_ *parser, args []*ir.Node) *ir.Node { return args[0] }),
	})
	refersTo := always(func(p *parser, args []*ir.Node) *ir.Node {
		return p.test(comparison(ir.Equal, p.referent(args[0]), args[1]))
	})
	define("java/lang/ref/PhantomReference", methods{"refersTo0": refersTo})
	define("java/lang/ref/Reference", methods{
		"refersTo0": refersTo,
		"get":       always(func(p *parser, args []*ir.Node) *ir.Node { return p.referent(args[0]) }),
	})

	// These take a byte[] and the index of a char, which their callers have checked.
	define("java/lang/StringUTF16", methods{
		"getChar": always(func(p *parser, args []*ir.Node) *ir.Node { return p.load(charPlace(args)) }),
		"putChar": always(func(p *parser, args []*ir.Node) *ir.Node { p.store(charPlace(args), args[2]); return nil }),
	})
	define("jdk/internal/util/Preconditions", methods{"checkIndex": (*parser).precondition})
}

func charPlace(args []*ir.Node) place {
	at := elementPlace(args[0], args[1], 'C')
	at.class = elementPlace(args[0], args[1], 'B').class
	return at
}

// referent is read afresh each time, since the collector may have cleared it.
func (p *parser) referent(reference *ir.Node) *ir.Node {
	return p.access(ir.OrderedLoad, fieldPlace(reference, layout.Shared.ReferentOffset, 'L'))
}

func (p *parser) precondition(args []*ir.Node) (*ir.Node, bool) {
	index, length := args[0], args[1]
	if index.Kind != ir.Int {
		return nil, false
	}
	if !length.Proofs.Has(ir.ArrayLength) {
		p.guard(comparison(ir.GreaterEqual, length, p.int(0)), code.Exceptional)
	}
	p.checkIndex(index, length)
	return index, true
}

func (p *parser) getClass(args []*ir.Node) *ir.Node {
	if t := p.typeOf(args[0]); t.Exact {
		return p.object(t.Class.Mirror())
	}
	handle := p.loadFixed(p.classOf(args[0]), int32(unsafe.Offsetof(layout.Klass{}.Mirror)), 'J')
	mirror := p.loadFixed(handle, 0, ir.Root)
	mirror.Type = ir.Type{Class: p.known.Class, Exact: true, NonNull: true}
	return mirror
}

// callerClass is known if the method that asks was inlined.
func (p *parser) callerClass([]*ir.Node) (*ir.Node, bool) {
	for caller := p.parent; caller != nil; caller = caller.parent {
		if !caller.method.IsReflective() {
			return p.object(caller.method.Class.Mirror()), true
		}
	}
	return nil, false
}

// mirroredClass returns the class of a constant mirror, unless it is a primitive type.
func mirroredClass(mirror *ir.Node) *meta.Class {
	if mirror.Op != ir.Object || meta.ClassOf(handleOf(mirror)).Primitive != 0 {
		return nil
	}
	return meta.ClassOf(handleOf(mirror))
}

func (p *parser) isInstance(args []*ir.Node) (*ir.Node, bool) {
	if class := mirroredClass(args[0]); class != nil {
		return p.test(condition{cond: ir.InstanceOf, x: args[1], class: class}), true
	}
	return nil, false
}

func (p *parser) cast(args []*ir.Node) (*ir.Node, bool) {
	class := mirroredClass(args[0])
	if class != nil {
		p.guard(condition{cond: ir.Castable, x: args[1], class: class}, code.Exceptional)
	}
	return args[1], class != nil
}

func (p *parser) isAssignable(args []*ir.Node) (*ir.Node, bool) {
	if super, class := mirroredClass(args[0]), mirroredClass(args[1]); super != nil && class != nil {
		return p.boolean(class.IsSubtypeOf(super)), true
	}
	return nil, false
}
