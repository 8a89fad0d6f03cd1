package graph

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
)

// An arena hands out arrays from outside Go's heap. A page costs nothing until
// it is used, and is given back at once, which a collected heap cannot promise.
type arena struct {
	mapped map[unsafe.Pointer][]byte
	err    error
}

// allocate returns n zeros. If there is no memory it sets a.err, and the caller must not go on.
func allocate[T node | uint64](a *arena, n int) []T {
	data, err := unix.Mmap(-1, 0, (n+1)*int(unsafe.Sizeof(T(0))), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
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
		_ = unix.Munmap(a.mapped[start]) // cannot fail on a whole mapping
		delete(a.mapped, start)
	}
}

func (a *arena) close() {
	for _, data := range a.mapped {
		_ = unix.Munmap(data) // cannot fail on a whole mapping
	}
}

// An adjacency has the edges of every node in one array.
type adjacency struct{ first, targets []node }

func (g adjacency) nodes() int       { return len(g.first) - 1 }
func (g adjacency) of(n node) []node { return g.targets[g.first[n]:g.first[n+1]] }

// edges reads the live objects again, to number their references.
func (l *Live) edges(a *arena) (adjacency, error) {
	if max(l.references, l.Count+2) >= math.MaxUint32 {
		return adjacency{}, debugger.Errorf(debugger.Unsupported, "the heap has %d references, and the limit is %d", l.references, math.MaxUint32)
	}
	g := adjacency{first: allocate[node](a, l.Count+2), targets: allocate[node](a, l.references)}
	if a.err != nil {
		return g, a.err
	}
	count, from := 0, 0
	add := func(addr Address) {
		if to := l.nodeOf(addr); to != 0 && count < len(g.targets) {
			g.targets[count] = to
			count++
		}
	}
	for _, root := range l.tracer.roots.Roots {
		add(root.Object)
	}
	// The marking has counted the problems.
	defer func(problems int) { l.tracer.Problems = problems }(l.tracer.Problems)
	err := heap.Each(l.tracer.model.Universe, l.Set, l.tracer.Progress("linking"), func(r *heap.Reader, o heap.Header) error {
		from++
		g.first[from] = node(count)
		return l.tracer.Each(r, o, add)
	})
	g.first[from+1] = node(count)
	return g, err
}
