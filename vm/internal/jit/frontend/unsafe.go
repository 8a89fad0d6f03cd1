package frontend

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/routine"
)

// The methods of Unsafe that take a base object and an offset. Any of them may touch any memory.

func init() {
	table := methods{
		"allocateInstance": (*parser).allocateInstance,
		"fullFence":        always(func(p *parser, _ []*ir.Node) *ir.Node { p.fence(); return nil }),
	}
	for _, name := range []string{"loadFence", "storeFence", "storeStoreFence"} {
		table[name] = always(func(p *parser, _ []*ir.Node) *ir.Node { p.order(); return nil })
	}
	for name, kind := range map[string]byte{
		"Reference": 'L', "Boolean": 'Z', "Byte": 'B', "Short": 'S', "Char": 'C',
		"Int": 'I', "Long": 'J', "Float": 'F', "Double": 'D',
	} {
		for _, suffix := range []string{"", "Unaligned"} {
			table["get"+name+suffix] = unsafeAccess(kind, 0, func(p *parser, at place, _ []*ir.Node) *ir.Node {
				return p.access(ir.OrderedLoad, at)
			})
		}
		for _, suffix := range []string{"Volatile", "Acquire", "Opaque"} {
			table["get"+name+suffix] = unsafeAccess(kind, 0, func(p *parser, at place, _ []*ir.Node) *ir.Node {
				return p.loadVolatile(at)
			})
		}
		for _, suffix := range []string{"", "Unaligned", "Release", "Opaque", "Volatile"} {
			table["put"+name+suffix] = unsafeAccess(kind, 1, func(p *parser, at place, values []*ir.Node) *ir.Node {
				if p.update(ir.Store, at, values); suffix == "Volatile" {
					p.fence()
				}
				return nil
			})
		}
		if kind == 'L' || kind == 'I' || kind == 'J' {
			defineAtomics(table, name, kind)
		}
	}
	define("jdk/internal/misc/Unsafe", table)
}

func defineAtomics(table methods, name string, kind byte) {
	atomic := func(op ir.Op, values int) intrinsic {
		return unsafeAccess(kind, values, func(p *parser, at place, values []*ir.Node) *ir.Node {
			return p.update(op, at, values)
		})
	}
	table["compareAndExchange"+name], table["getAndSet"+name] = atomic(ir.CompareExchange, 2), atomic(ir.Exchange, 1)
	table["compareAndSet"+name] = unsafeAccess(kind, 2, func(p *parser, at place, values []*ir.Node) *ir.Node {
		return p.test(comparison(ir.Equal, p.update(ir.CompareExchange, at, values), values[0]))
	})
	if kind != 'L' {
		table["getAndAdd"+name] = atomic(ir.ExchangeAdd, 1)
	}
}

// unsafeAccess matches the overload that has a number of values after the base and the offset.
func unsafeAccess(kind byte, values int, build func(p *parser, at place, values []*ir.Node) *ir.Node) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		if len(args) != 3+values || args[1].Kind != ir.Reference {
			return nil, false
		}
		at := place{base: args[1], index: args[2], kind: kind}
		if offset := at.index; offset.Op == ir.Const && offset.Aux == int64(int32(offset.Aux)) {
			at.index, at.offset = nil, int32(offset.Aux)
		}
		result := build(p, at, args[3:])
		if kind != 'L' && p.mayBeMapped(at.base) {
			faulted := p.access(ir.OrderedLoad, fieldPlace(p.thread(), int32(code.FaultedOffset), 'I'))
			p.guard(comparison(ir.Equal, faulted, p.int(0)), code.Exceptional)
		}
		return result, true
	}
}

// mayBeMapped reports whether an access from a base could be to a mapped file, and so could fault.
func (p *parser) mayBeMapped(base *ir.Node) bool {
	inHeap, known := p.decide(condition{cond: ir.NotEqual, x: base, y: p.null()})
	return !known || !inHeap
}

// unlessFaulted lets the interpreter repeat a guarded routine that has met a truncated file.
func (p *parser) unlessFaulted(result *ir.Node) *ir.Node {
	p.guard(comparison(ir.NotEqual, result, p.constant(ir.Long, routine.Faulted)), code.Exceptional)
	return result
}

func (p *parser) update(op ir.Op, at place, values []*ir.Node) *ir.Node {
	p.clobber()
	return p.access(op, at, values...)
}

func (p *parser) allocateInstance(args []*ir.Node) (*ir.Node, bool) {
	class := mirroredClass(args[1])
	if class == nil || class.Flags.Has(classfile.Abstract|classfile.Interface) || class == p.known.Class {
		return nil, false
	}
	return p.newInstance(class), true
}
