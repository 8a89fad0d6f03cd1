package heap

import "example.com/jvmsa/vm/internal/layout"

// A worklist has the objects that a collection has yet to scan. It is outside Go's heap, which
// would keep each size that it grew through. It has room for every object that there can be.
type worklist struct{ bottom, top address }

func (w *worklist) push(o oop) {
	*w.top.Oop() = o
	w.top += layout.WordSize
}

// pop returns 0 once the list is empty.
func (w *worklist) pop() oop {
	if w.top == w.bottom {
		return 0
	}
	w.top -= layout.WordSize
	return *w.top.Oop()
}
