package ir

// Storage is the memory of one graph at a time. Using it again keeps a compiler
// thread in its cache, and Go's collector out of its way.
type Storage struct {
	nodes  Slab[Node]
	values Slab[*Node]
	blocks Slab[Block]
	states Slab[State]
}

// Reset ends the life of the graph that has the storage.
func (s *Storage) Reset() {
	s.nodes.Reset()
	s.values.Reset()
	s.blocks.Reset()
	s.states.Reset()
}

// NewState returns an empty state.
func (s *Storage) NewState() *State { return &s.states.Take(1)[0] }

// A Slab hands out pieces of one array, and takes them all back at once.
type Slab[T any] struct{ chunk []T }

// Take returns zeroed values. A full chunk is left to those who point into it.
func (s *Slab[T]) Take(count int) []T {
	const smallest, largest = 256, 1 << 15
	if cap(s.chunk)-len(s.chunk) < count {
		s.chunk = make([]T, 0, max(count, min(2*cap(s.chunk), largest), smallest))
	}
	start, end := len(s.chunk), len(s.chunk)+count
	s.chunk = s.chunk[:end]
	return s.chunk[start:end:end]
}

// Append is append, with any new room taken from the slab.
func (s *Slab[T]) Append(list []T, value T) []T {
	if len(list) == cap(list) {
		list = append(s.Take(max(2*len(list), 1))[:0], list...)
	}
	return append(list, value)
}

// Reset takes everything back.
func (s *Slab[T]) Reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}
