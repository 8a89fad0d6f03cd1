package graph

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/sa/debugger"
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
	data, err := unix.Mmap(-1, 0, (n+1)*int(unsafe.Sizeof(T(0))), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		a.err = debugger.Errorf(debugger.Failed, "not enough memory for the graph of the heap: %w", err)
		return nil
	}
	// These arrays are read at random, which large pages make quicker. It is only a hint.
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE)
	if a.mapped == nil {
		a.mapped = map[unsafe.Pointer][]byte{}
	}
	a.mapped[unsafe.Pointer(&data[0])] = data
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), n)
}

func (a *arena) free(arrays ...[]node) {
	for _, array := range arrays {
		start := unsafe.Pointer(unsafe.SliceData(array))
		_ = unix.Munmap(a.mapped[start]) // cannot fail on a whole mapping
		delete(a.mapped, start)
	}
}

func (a *arena) close() {
	for _, data := range a.mapped {
		_ = unix.Munmap(data) // cannot fail on a whole mapping
	}
}
