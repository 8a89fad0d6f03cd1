// Package hprof writes heap dumps in the format that HotSpot's have, "JAVA PROFILE 1.0.2".
//
// An identifier is an object's address, and a class's is that of its mirror.
package hprof

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// The tags of records.
const (
	tagText      = 0x01
	tagLoadClass = 0x02
	tagFrame     = 0x04
	tagTrace     = 0x05
	tagSegment   = 0x1c
	tagEnd       = 0x2c
)

// A buffer collects the fields of a record, in big-endian order.
type buffer []byte

func (b buffer) u1(n uint8) buffer      { return append(b, n) }
func (b buffer) u2(n int) buffer        { return binary.BigEndian.AppendUint16(b, uint16(n)) }
func (b buffer) u4(n int) buffer        { return binary.BigEndian.AppendUint32(b, uint32(n)) }
func (b buffer) u8(n uint64) buffer     { return binary.BigEndian.AppendUint64(b, n) }
func (b buffer) id(o layout.Oop) buffer { return b.u8(uint64(o)) }

// sizeOf returns the bytes that a dump has for a value.
func sizeOf(kind byte) int {
	if kind == 'L' {
		return layout.WordSize
	}
	return obj.SizeOf(kind)
}

// values adds a run of the heap's little-endian values.
func (b buffer) values(at layout.Address, kind byte, count int) buffer {
	start, size := len(b), obj.SizeOf(kind)
	if kind == 'L' {
		for i := range count {
			b = b.id(at.Plus(i * size).Reference())
		}
		return b
	}
	b = append(b, at.Bytes(size*count)...)
	if size > 1 {
		for value := range slices.Chunk(b[start:], size) {
			slices.Reverse(value)
		}
	}
	return b
}

// A writer puts records in a file. Its bufio.Writer keeps the first error for Flush.
type writer struct {
	out *bufio.Writer
	// segment holds the heap's records that have yet to be written.
	segment buffer
	texts   map[string]uint64
}

const segmentSize = 1 << 20

func (w *writer) header(tag uint8, length int) { _, _ = w.out.Write(buffer{tag}.u4(0).u4(length)) }

func (w *writer) record(tag uint8, body buffer) {
	w.header(tag, len(body))
	_, _ = w.out.Write(body)
}

// text returns the identifier of a name, which it writes on first use.
func (w *writer) text(name string) uint64 {
	if w.texts[name] == 0 {
		w.texts[name] = uint64(len(w.texts) + 1)
		w.record(tagText, append(buffer{}.u8(w.texts[name]), name...))
	}
	return w.texts[name]
}

// flushSegment writes the segment once it has some size.
func (w *writer) flushSegment(atLeast int) {
	if len(w.segment) >= atLeast {
		w.record(tagSegment, w.segment)
		w.segment = w.segment[:0]
	}
}

// elements ends the record of an array. A large one is streamed, so that it needs no buffer of its size.
func (w *writer) elements(at layout.Address, kind byte, count int) {
	size := sizeOf(kind)
	if size*count < segmentSize {
		w.segment = w.segment.values(at, kind, count)
		return
	}
	w.header(tagSegment, len(w.segment)+size*count)
	for done, step := 0, segmentSize/size; done < count; done += step {
		_, _ = w.out.Write(w.segment.values(at.Plus(done*obj.SizeOf(kind)), kind, min(step, count-done)))
		w.segment = w.segment[:0]
	}
}

// Options say how to write a dump.
type Options struct {
	// GzipLevel is 0 for a file that is not compressed.
	GzipLevel int
	Overwrite bool
}

// Write dumps the heap at a safepoint, and returns the size of the file. The file appears only when it is whole.
func Write(t *rt.Thread, path string, options Options) (size int64, err error) {
	if _, err := os.Lstat(path); err == nil && !options.Overwrite {
		return 0, syscall.EEXIST
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".heapdump")
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	var sink io.WriteCloser = file
	if options.GzipLevel > 0 {
		if sink, err = gzip.NewWriterLevel(file, options.GzipLevel); err != nil {
			return 0, err
		}
	}
	w := &writer{out: bufio.NewWriterSize(sink, segmentSize), texts: map[string]uint64{}}
	t.AtSafepoint("HeapDumper", func() { w.dump(t.VM) })
	if err := errors.Join(w.out.Flush(), sink.Close()); err != nil {
		return 0, err
	}
	info, err := os.Stat(file.Name())
	if err != nil {
		return 0, err
	}
	return info.Size(), os.Rename(file.Name(), path)
}
