package layout

import "sync"

// An Arena is the part of the metaspace that one class loader has. A nil one is never freed.
type Arena struct {
	mu     sync.Mutex
	unused span // of the current chunk
	chunks []span
	size   int
}

const (
	smallestChunk = 2 << 10
	usualChunk    = 64 << 10
)

// permanent stands in for the nil arena.
var permanent Arena

// Allocate returns zeroed metaspace, which is never freed.
func Allocate(size int) Address { return permanent.Allocate(size) }

// Allocate returns zeroed memory.
func (a *Arena) Allocate(size int) Address {
	if a == nil {
		a = &permanent
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if size = AlignUp(size, WordSize); a.unused.size() < size || a.chunks == nil {
		chunk := takeChunk(AlignUp(max(size, 1, min(a.size/2, usualChunk)), smallestChunk))
		a.chunks, a.size = append(a.chunks, chunk), a.size+chunk.size()
		if chunk.size()-size < a.unused.size() {
			return chunk.start // the old chunk has more room left
		}
		a.unused = chunk
	}
	return a.unused.take(size).start
}

// Size returns the bytes that the arena has taken.
func (a *Arena) Size() int {
	if a == nil {
		a = &permanent
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.size
}

// Free lets other arenas have the memory. Nothing may point into it any more.
func (a *Arena) Free() {
	for _, chunk := range a.chunks {
		returnChunk(chunk)
	}
	a.unused, a.chunks, a.size = span{}, nil, 0
}

// ArenaUsage returns the bytes in all the arenas that can be freed.
func ArenaUsage() int {
	return MetaspaceUsage() - permanent.Size()
}

// CopySlice copies values into an arena.
func CopySlice[T any](a *Arena, values []T) Address {
	start := a.Allocate(len(values) * SizeOf[T]())
	copy(SliceAt[T](start, len(values)), values)
	return start
}

// New allocates a T in the metaspace.
func New[T any]() *T { return At[T](Allocate(SizeOf[T]())) }

// NewSlice copies values into the metaspace.
func NewSlice[T any](values []T) Address { return CopySlice(nil, values) }

// A CString points to text that ends in NUL.
type CString Address

// NewCString copies text into the metaspace.
func NewCString(text string) CString { return CString(NewSlice([]byte(text + "\x00"))) }

// An Array is a length and that many values.
type Array[T any] struct {
	Length int32
	first  T
}

// NewArray copies values into an arena.
func NewArray[T any](arena *Arena, values []T) *Array[T] {
	array := At[Array[T]](arena.Allocate(SizeOf[Array[T]]() + (len(values)-1)*SizeOf[T]()))
	array.Length = int32(len(values))
	copy(array.Values(), values)
	return array
}

// Values views the array's content.
func (a *Array[T]) Values() []T { return SliceAt[T](AddressOf(&a.first), int(a.Length)) }
