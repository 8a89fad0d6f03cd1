package heap

import (
	"encoding/binary"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

const (
	// WindowSize is large enough to make a system call cheap, and small enough to stay in the processor's cache.
	WindowSize = 256 << 10
	// classCacheSize is prime, since the addresses of classes share their low bits.
	classCacheSize = 4093
)

// A Reader reads objects by the million, without allocating. It is for one goroutine.
type Reader struct {
	U *oops.Universe
	// window holds the memory from start on.
	start   Address
	window  []byte
	scratch []byte
	classes [classCacheSize]cachedClass
	// record is that of the object at recordAt, in a stored heap.
	record   oops.Record
	recordAt Address
	// prefetched keeps the compiler from dropping the reads of Prefetch.
	prefetched byte
}

type cachedClass struct {
	word  uint64
	klass *oops.Klass
	live  bool
	// fixedSize is 0 for a class whose instances differ in size.
	fixedSize int
}

// NewReader returns one with an empty window.
func NewReader(u *oops.Universe) *Reader { return &Reader{U: u} }

// Fill moves the window to the front of a range. If that cannot be read whole, Bytes reads each piece by itself.
func (r *Reader) Fill(span debugger.Range) {
	if r.U.Store != nil {
		return
	}
	if r.scratch == nil {
		r.scratch = make([]byte, WindowSize)
	}
	r.start = span.Start
	r.window, _ = r.U.Memory.Bulk(span.Start, r.scratch[:min(span.Size(), WindowSize)])
}

// Prefetch brings the window into the processor's cache, for a caller that will jump about in it.
// A window on a core or a copy is that memory itself, and each jump would otherwise wait for it.
func (r *Reader) Prefetch() {
	const cacheLine = 64
	var sum byte
	for at := 0; at < len(r.window); at += cacheLine {
		sum += r.window[at]
	}
	r.prefetched = sum
}

// holds reports whether the window has n bytes at addr.
func (r *Reader) holds(addr Address, n int) bool {
	return addr >= r.start && uint64(addr-r.start)+uint64(n) <= uint64(len(r.window))
}

// Bytes returns memory that is valid until the window moves.
func (r *Reader) Bytes(addr Address, n int) ([]byte, error) {
	if r.holds(addr, n) {
		return r.window[addr-r.start:][:n], nil
	}
	return r.U.Memory.Bytes(addr, n)
}

// Stream passes a range of any size to visit, in pieces that are multiples of a word but for the last.
func (r *Reader) Stream(span debugger.Range, visit func([]byte) error) error {
	for at := span.Start; at < span.End; {
		n := min(int(span.End-at), WindowSize)
		if n == WindowSize {
			r.Fill(debugger.Range{Start: at, End: span.End})
		}
		piece, err := r.Bytes(at, n)
		if err == nil {
			err = visit(piece)
		}
		if err != nil {
			return err
		}
		at = at.Plus(n)
	}
	return nil
}

// A Header is what the front of an object says.
type Header struct {
	oops.Object
	Size int
	// Live is false for an object whose class is not loaded, which nothing can refer to.
	Live bool
}

// Header returns a Size of 0 where there is no object. An error means that the memory is not to be had.
func (r *Reader) Header(addr Address) (Header, error) {
	if k, size := r.usual(addr); size > 0 {
		return Header{oops.Object{Address: addr, Klass: k}, size, true}, nil
	}
	return r.anyHeader(addr)
}

// usual is for nearly every object: it is in the window, its class has been met, and its size is plain.
// For others it returns 0.
func (r *Reader) usual(addr Address) (*oops.Klass, int) {
	const longestHeader = 24
	offset := uint64(addr - r.start)
	if addr < r.start || offset+longestHeader > uint64(len(r.window)) {
		return nil, 0
	}
	front := r.window[offset : offset+longestHeader]
	word := r.U.KlassWord(front)
	class := &r.classes[word%classCacheSize]
	if class.word != word || !class.live {
		return nil, 0
	}
	k := class.klass
	if class.fixedSize > 0 || !k.IsArray() {
		return k, class.fixedSize
	}
	length := int(int32(binary.LittleEndian.Uint32(front[r.U.HeaderSize:])))
	if length < 0 {
		return nil, 0
	}
	return k, r.U.Align(k.Base + length<<(k.ElementShift&3))
}

func (r *Reader) anyHeader(addr Address) (Header, error) {
	if r.U.Store != nil {
		return r.storedHeader(addr)
	}
	front, err := r.Bytes(addr, r.U.HeaderSize)
	if err != nil {
		return Header{}, err
	}
	word := r.U.KlassWord(front)
	class := &r.classes[word%classCacheSize]
	if class.word != word {
		if *class, err = r.class(word); err != nil {
			return Header{}, err
		}
	}
	k := class.klass
	if k == nil {
		return Header{}, r.U.Memory.RequireWritten(addr)
	}
	h := Header{Object: oops.Object{Address: addr, Klass: k}, Live: class.live}
	if class.fixedSize > 0 {
		h.Size = class.fixedSize
	} else if front, err = r.Bytes(addr, k.Base); err == nil {
		h.Size = k.SizeOf(front)
	}
	return h, err
}

func (r *Reader) class(word uint64) (cachedClass, error) {
	k, err := r.U.Klass(r.U.KlassAddress(word))
	if debugger.KindOf(err) == debugger.Interrupted {
		return cachedClass{}, err
	}
	if k == nil {
		return cachedClass{word: word}, nil
	}
	class := cachedClass{word: word, klass: k}
	if !k.IsArray() && k.Variable == oops.Fixed {
		class.fixedSize = r.U.Align(k.Base)
	}
	class.live, err = k.IsLive()
	return class, err
}
