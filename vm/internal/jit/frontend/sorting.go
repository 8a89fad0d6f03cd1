package frontend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/routine"
)

// Both steps of the class library's quicksort take a class, an array, an offset, and a range from low up to high.

func init() {
	const short = "(Ljava/lang/Class;Ljava/lang/Object;JIILjava/util/DualPivotQuicksort$SortOperation;)V"
	define("java/util/DualPivotQuicksort", methods{
		"sort" + short: (*parser).sortShortRange, "partition": (*parser).partition,
	})
}

// sortedRange checks the range. It returns no routines if the array's type is not known, or the processor cannot run them.
func (p *parser) sortedRange(args []*ir.Node) (steps *routine.SortSteps, offset, count *ir.Node) {
	class := p.primitiveArray(args[1])
	if class == nil {
		return nil, nil, nil
	}
	if steps = routine.Sorting[class.Component.Primitive]; steps == nil || !p.has(steps.Short) {
		return nil, nil, nil
	}
	count, shift := p.binary(ir.Sub, args[4], args[3]), int32(class.Klass.ElementShift())
	return steps, p.span(args[1], args[3], count, shift, shift), count
}

func (p *parser) sortShortRange(args []*ir.Node) (*ir.Node, bool) {
	steps, offset, count := p.sortedRange(args)
	if steps != nil {
		p.guard(comparison(ir.LessEqual, count, p.int(routine.LongestSorted)), code.Exceptional)
		p.writingRoutine(steps.Short, ir.Void, args[1], offset, count)
	}
	return nil, steps != nil
}

func (p *parser) partition(args []*ir.Node) (*ir.Node, bool) {
	steps, _, count := p.sortedRange(args)
	if steps == nil {
		return nil, false
	}
	array, low, high, pivots := args[1], args[3], args[4], args[5:7]
	for _, pivot := range pivots {
		p.checkIndex(p.binary(ir.Sub, pivot, low), count)
	}
	result := p.newArray(p.world.Primitive('I'), p.int(2))
	borders := p.writingRoutine(steps.Partition, ir.Long, array, low, high, pivots[0], pivots[1])
	for i := range int32(2) {
		p.store(elementPlace(result, p.int(i), 'I'), p.convert(p.binary(ir.Ushr, borders, p.int(32*i)), ir.Int))
	}
	return result, true
}
