package heap

import "example.com/jvmsa/vm/internal/layout"

// A task is an object that a collection has yet to scan. For a long array, it says which part too.
type task uint64

const (
	partLength = 1 << 11
	partShift  = 44 // an address has 47 bits, of which the low 3 are zero
)

func taskFor(o oop) task { return task(o / layout.WordSize) }

func (t task) object() oop { return oop(t&(1<<partShift-1)) * layout.WordSize }

// elements returns the slots of an array that a task covers, and the task for the rest, or 0.
func (t task) elements() (first, end address, rest task) {
	array, from := t.object(), int(t>>partShift)*partLength
	if length := int(array.Length()); from+partLength >= length {
		return array.Slot(from), array.Slot(length), 0
	}
	return array.Slot(from), array.Slot(from + partLength), t + 1<<partShift
}

// A worklist has the tasks that any worker may take. It is outside Go's heap, which
// would keep each size that it grew through. It has room for every object that there can be.
type worklist struct{ bottom, top address }

func (w *worklist) isEmpty() bool { return w.top == w.bottom }

func (w *worklist) add(tasks []task) {
	w.top = w.top.Plus(copy(layout.SliceAt[task](w.top, len(tasks)), tasks) * layout.WordSize)
}

// take fills a buffer, or as much of it as it can, and returns the count.
func (w *worklist) take(buffer []task) int {
	count := min(len(buffer), int(w.top-w.bottom)/layout.WordSize)
	w.top = w.top.Plus(-count * layout.WordSize)
	return copy(buffer, layout.SliceAt[task](w.top, count))
}
