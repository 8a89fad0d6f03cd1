package sa

import (
	"fmt"
)

func (l *locator) inHeap(addr Address) *Place {
	if !l.model.Heap.Reserved().Contains(addr) {
		return nil
	}
	o, err := l.model.Object(addr)
	if err != nil {
		return &Place{Kind: InHeap, Summary: "in the Java heap, but at the start of no object"}
	}
	return &Place{Kind: InObject, Start: addr, Name: o.Klass.Name, Summary: fmt.Sprintf("object of class %s", o.Klass.Name)}
}
