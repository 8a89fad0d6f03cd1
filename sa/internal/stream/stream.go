// Package stream decodes the compressed integer streams in which HotSpot
// keeps line numbers, fields, scopes and oop maps.
package stream

import (
	"math"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// An Encoding is a variant of UNSIGNED5: a number ends at its first low byte, or after five bytes.
type Encoding struct {
	// excluded is the count of byte values, from zero up, that never occur.
	excluded uint32
}

// The two variants.
var (
	Older = Encoding{excluded: 0}
	Newer = Encoding{excluded: 1}
)

// EncodingOf returns a VM's variant. The newer came in with the field stream.
func EncodingOf(db *types.Database) Encoding {
	if db.Has("InstanceKlass::_fieldinfo_stream") {
		return Newer
	}
	return Older
}

// A Reader decodes one stream. After an error it gives zeros, so check Err before using what was read.
type Reader struct {
	encoding Encoding
	data     []byte
	err      error
}

// NewReader starts at an offset into data.
func (e Encoding) NewReader(data []byte, offset int) *Reader {
	r := &Reader{encoding: e}
	if offset >= 0 && offset < len(data) {
		r.data = data[offset:]
	}
	return r
}

// Err reports whether the stream ended early or made no sense.
func (r *Reader) Err() error { return r.err }

// Fail ends the stream, because of something that the caller found in it.
func (r *Reader) Fail(what string) {
	if r.data = nil; r.err == nil {
		r.err = debugger.Errorf(debugger.Corrupt, "a compressed stream %s", what)
	}
}

// Peek returns the next byte without taking it.
func (r *Reader) Peek() byte {
	if len(r.data) == 0 {
		r.Fail("ends early")
		return 0
	}
	return r.data[0]
}

// Byte reads a raw byte.
func (r *Reader) Byte() byte {
	b := r.Peek()
	if r.err == nil {
		r.data = r.data[1:]
	}
	return b
}

// Uint reads an unsigned number.
func (r *Reader) Uint() int {
	const firstHigh, bitsPerHigh, maxLength = 192, 6, 5
	var sum uint32
	for i := range maxLength {
		b := uint32(r.Byte())
		if r.err != nil {
			return 0
		}
		if sum += (b - r.encoding.excluded) << (bitsPerHigh * i); b < firstHigh {
			break
		}
	}
	return int(sum)
}

// Int reads a signed number, whose sign is in the lowest bit.
func (r *Reader) Int() int {
	n := r.Uint()
	return n>>1 ^ -(n & 1)
}

// Count reads how many items follow. Each takes at least a byte, and a class
// file counts none of them past 16 bits, which bounds a wrong count.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > min(len(r.data), math.MaxUint16) {
		r.Fail("has a count that is too large")
		return 0
	}
	return n
}
