// Package hprof writes and reads heap dumps in the HPROF format.
package hprof

import (
	"encoding/binary"
	"io"
	"math"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// An id names an object by its address, or a string or frame by a number.
type id = debugger.Address

const idSize = 8

type tag byte

// The tags of records.
const (
	tagString     tag = 0x01
	tagLoadClass  tag = 0x02
	tagFrame      tag = 0x04
	tagTrace      tag = 0x05
	tagWholeHeap  tag = 0x0c
	tagSegment    tag = 0x1c
	tagSegmentEnd tag = 0x2c
)

// The tags of what is in a segment.
const (
	tagRootUnknown     tag = 0xff
	tagRootJNIGlobal   tag = 0x01
	tagRootJNILocal    tag = 0x02
	tagRootFrame       tag = 0x03
	tagRootNativeStack tag = 0x04
	tagRootThreadBlock tag = 0x06
	tagRootMonitor     tag = 0x07
	tagRootClass       tag = 0x05
	tagRootThread      tag = 0x08
	tagClass           tag = 0x20
	tagInstance        tag = 0x21
	tagObjectArray     tag = 0x22
	tagValueArray      tag = 0x23
)

var typeCodes = [128]byte{
	oops.Reference: 2, oops.Boolean: 4, oops.Char: 5, oops.Float: 6, oops.Double: 7,
	oops.Byte: 8, oops.Short: 9, oops.Int: 10, oops.Long: 11,
}

const (
	// noTrace is the serial number of an empty stack trace, for where each object was allocated.
	noTrace = 1
	// segmentSize is when a segment is written out. The format's limit is maxRecord.
	segmentSize = 1 << 20
	maxRecord   = math.MaxUint32
)

// A buffer is the body of a record. Numbers are big-endian.
type buffer []byte

func (b buffer) tag(t tag) buffer { return append(b, byte(t)) }
func (b buffer) u2(n int) buffer  { return binary.BigEndian.AppendUint16(b, uint16(n)) }
func (b buffer) u4(n int) buffer  { return binary.BigEndian.AppendUint32(b, uint32(n)) }
func (b buffer) id(n id) buffer   { return binary.BigEndian.AppendUint64(b, uint64(n)) }

// number appends a value that the target has in its own byte order.
func (b buffer) number(data []byte, width int) buffer {
	switch width {
	case 1:
		return append(b, data[0])
	case 2:
		return binary.BigEndian.AppendUint16(b, binary.LittleEndian.Uint16(data))
	case 4:
		return binary.BigEndian.AppendUint32(b, binary.LittleEndian.Uint32(data))
	}
	return binary.BigEndian.AppendUint64(b, binary.LittleEndian.Uint64(data))
}

// An output writes records. Its first error sticks. While objects are walked, whoever writes holds the lock.
type output struct {
	sync.Mutex
	w       io.Writer
	written int64
	err     error
	strings map[string]id
}

func (o *output) write(data []byte) {
	if o.err == nil {
		var n int
		n, o.err = o.w.Write(data)
		o.written += int64(n)
	}
}

func (o *output) header(t tag, length int) { o.write(buffer{}.tag(t).u4(0).u4(length)) }

func (o *output) record(t tag, body buffer) {
	o.header(t, len(body))
	o.write(body)
}

// text returns the id of a string, which it writes the first time. Strings must not come between segments.
func (o *output) text(s string) id {
	known, ok := o.strings[s]
	if !ok {
		known = id(len(o.strings) + 1)
		o.strings[s] = known
		o.record(tagString, append(buffer{}.id(known), s...))
	}
	return known
}

func (w *writer) flushIfOver(size int) error {
	if len(w.segment) <= size {
		return nil
	}
	w.Lock()
	defer w.Unlock()
	w.record(tagSegment, w.segment)
	w.segment = w.segment[:0]
	return w.err
}
