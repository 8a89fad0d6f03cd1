package graph

import (
	"slices"
	"strconv"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// FieldTo names the field or index by which one object refers to another, or
// returns "". It reads only what has been traced, whose problems are noted already.
func (t *Tracer) FieldTo(from oops.Object, to Address) string {
	c, _ := t.class(from.Klass)
	var found string
	match := func(name string, target Address) {
		if target == to && found == "" {
			found = name
		}
	}
	if from.Klass.Element == oops.Reference {
		r := heap.NewReader(t.model.Universe)
		length, _ := from.Length()
		start, index := from.Address.Plus(from.Klass.Base), 0
		_ = r.Stream(debugger.Range{Start: start, End: start.Plus(length * t.model.RefSize)}, func(elements []byte) error {
			for ; len(elements) > 0 && found == ""; elements, index = elements[t.model.RefSize:], index+1 {
				if target, _ := t.model.Decode(elements); target == to {
					found = strconv.Itoa(index)
				}
			}
			return nil
		})
	}
	for k := from.Klass; k != nil; k = k.Super {
		fields, _ := k.Fields()
		for _, field := range fields {
			if !field.Static() && slices.Contains(c.Offsets, field.Offset) {
				if data, err := t.model.Memory.Bytes(from.Address.Plus(field.Offset), t.model.RefSize); err == nil {
					_ = t.follow(data, func(target Address) { match(field.Name, target) })
				}
			}
		}
	}
	_ = t.eachUnusual(from, c, match)
	match("<class>", c.mirror)
	return found
}
