package sa

import (
	"errors"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

func (l *locator) inHeap(addr Address) *Place {
	if mapping, _ := debugger.MappingAt(l.mappings, addr); !l.model.Heap.Reserved().Contains(addr) && !heap.IsView(mapping) {
		return nil
	}
	// Numbers within an object can pass for a header, and only a walk tells them from one.
	if _, parsable := l.model.Heap.Collector.(heap.Parsable); parsable && l.thorough {
		o, err := l.objectAround(addr)
		switch l.gap("the heap around "+addr.String(), err); {
		case !o.IsNull():
			return objectPlace(o, addr)
		case err == nil:
			return &Place{Kind: InHeap, Summary: "in the Java heap, but in no object"}
		}
	}
	if o, err := l.model.Object(addr); err == nil {
		return objectPlace(o, addr)
	}
	return &Place{Kind: InHeap, Summary: "in the Java heap, but at the start of no object"}
}

var errPassed = errors.New("the walk has come to the address")

// objectAround walks one region. It returns null for free space.
func (l *locator) objectAround(addr Address) (found oops.Object, err error) {
	objects, err := l.objects()
	if err != nil {
		return found, err
	}
	// A humongous object runs on past its region.
	last := -1
	for i, part := range objects.Parts() {
		if part.Start <= addr && part.Size() > 0 {
			last = i
		}
	}
	if last < 0 {
		return found, nil
	}
	err = objects.Walk(last, heap.NewReader(l.model.Universe), func(_ *heap.Reader, o heap.Header) error {
		if o.Address.Plus(o.Size) <= addr {
			return nil
		}
		if o.Address <= addr {
			found = o.Object
		}
		return errPassed
	})
	if errors.Is(err, errPassed) {
		err = nil
	}
	for _, skipped := range objects.(*heap.Parsed).Skipped() {
		if skipped.Contains(addr) {
			return oops.Object{}, debugger.Errorf(debugger.Corrupt, "%s", skipped)
		}
	}
	return found, err
}

func objectPlace(o oops.Object, addr Address) *Place {
	const maxText = 40
	place := &Place{Kind: InObject, Start: o.Address, Name: o.Klass.Name, Summary: "object of class " + o.Klass.Name}
	if text, cut, plain := inspect.Plain(o, maxText); plain {
		if place.Summary += fmt.Sprintf(" %q", text); cut {
			place.Summary += "…"
		}
	}
	if addr != o.Address {
		place.Summary = fmt.Sprintf("%s of %v, an %s", partAt(o, int(addr-o.Address)), o.Address, place.Summary)
	}
	return place
}

func partAt(o oops.Object, offset int) string {
	if o.Klass.IsArray() {
		index := (offset - o.Klass.Base) >> o.Klass.ElementShift
		if length, _ := o.Length(); index >= 0 && index < length { // without one it is a mere byte
			return fmt.Sprint("element ", index)
		}
	}
	var classes []*oops.Klass
	for k := o.Klass; k != nil; k = k.Super {
		classes = append(classes, k)
	}
	mirrored, _ := o.Mirrored() // any other object has no static fields
	if mirrored != nil {
		classes = append(classes, mirrored)
	}
	for i, k := range classes {
		fields, _ := k.Fields() // likewise
		for _, field := range fields {
			if field.Offset == offset && field.Static() == (mirrored != nil && i == len(classes)-1) {
				return "field " + field.Name
			}
		}
	}
	return fmt.Sprint("byte ", offset)
}
