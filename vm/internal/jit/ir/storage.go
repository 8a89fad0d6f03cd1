package ir

// Storage is the memory of one graph at a time. Using it again keeps a compiler
// thread in its cache, and Go's collector out of its way.
type Storage struct {
	nodes  slab[Node]
	values slab[*Node]
	blocks slab[Block]
	states slab[State]
}

// Reset ends the life of the graph that has the storage.
func (s *Storage) Reset() {
	s.nodes.reset()
	s.values.reset()
	s.blocks.reset()
	s.states.reset()
}

// NewState returns an empty state.
func (s *Storage) NewState() *State { return &s.states.take(1)[0] }

type slab[T any] struct{ chunk []T }

// take returns zeroed values. A full chunk is left to those who point into it.
func (s *slab[T]) take(count int) []T {
	const smallest, largest = 256, 1 << 15
	if cap(s.chunk)-len(s.chunk) < count {
		s.chunk = make([]T, 0, max(count, min(2*cap(s.chunk), largest), smallest))
	}
	start, end := len(s.chunk), len(s.chunk)+count
	s.chunk = s.chunk[:end]
	return s.chunk[start:end:end]
}

func (s *slab[T]) reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}
