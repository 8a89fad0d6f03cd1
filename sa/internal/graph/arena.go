package graph

import (
	"unsafe"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/host"
)

// An arena hands out arrays from outside Go's heap. A page costs nothing until
// it is used, and is given back at once, which a collected heap cannot promise.
type arena struct {
	mapped map[unsafe.Pointer][]byte
	err    error
}

// fits refuses, before any is made, arrays of so many nodes in all. A container would kill for them, and not refuse them.
func fits(nodes int, what string) error {
	return debugger.MemoryRoom().Fit(int64(nodes)*int64(unsafe.Sizeof(node(0))), what)
}

// allocate returns n zeros. If there is no memory it sets a.err, and the caller must not go on.
func allocate[T node | uint64](a *arena, n int) []T {
	data, err := host.Allocate((n + 1) * int(unsafe.Sizeof(T(0))))
	if err != nil {
		a.err = debugger.Errorf(debugger.Failed, "not enough memory for the graph of the heap: %w", err)
		return nil
	}
	if a.mapped == nil {
		a.mapped = map[unsafe.Pointer][]byte{}
	}
	a.mapped[unsafe.Pointer(&data[0])] = data
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), n)
}

func (a *arena) free(arrays ...[]node) {
	for _, array := range arrays {
		start := unsafe.Pointer(unsafe.SliceData(array))
		host.Free(a.mapped[start])
		delete(a.mapped, start)
	}
}

func (a *arena) close() {
	for _, data := range a.mapped {
		host.Free(data)
	}
	a.mapped = nil
}
