package hprof

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
)

const magic = "JAVA PROFILE 1.0"

// Recognises reports whether a file starts as HPROF does.
func Recognises(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A File is a heap dump that is being read. The format is described at the top of HotSpot's heapDumper.cpp.
// Opening one reads only its classes. Its objects can then be counted, and after Index they can be found.
type File struct {
	*oops.Universe
	// Context ends the long passes. It may be changed between them.
	Context context.Context
	Time    time.Time
	// Assumed says what had to be guessed of the sizes of objects.
	Assumed string
	// CutShort means that the dump has no end.
	CutShort bool

	data []byte
	ids  oops.IDs
	// parts are stretches of whole records of the heap, by their offsets in the file.
	parts   []span
	strings map[uint64]span
	// names are by a class's id, and serials have those ids.
	names   map[uint64]uint64
	serials map[uint32]uint64
	frames  map[uint64]span
	traces  map[uint32]span

	classes    classTable
	classClass *storedClass
	// valueArrays are by the code of their elements' type.
	valueArrays [16]*storedClass
	index       *index
	// threads are by their serial numbers, once they are read.
	threads map[uint32]model.RecordedThread
	gaps
}

type span struct{ start, end int }

func (f *File) bytes(s span) []byte { return f.data[s.start:s.end] }

// maxFileSize is what the five bytes of an offset in the index reach.
const maxFileSize = 1 << 40

// Open keeps data until Close.
func Open(ctx context.Context, data []byte) (*File, error) {
	if int64(len(data)) >= maxFileSize {
		return nil, debugger.Errorf(debugger.Unsupported, "the heap dump is over 1 TiB, the limit")
	}
	f := &File{
		Context: ctx, data: data[:len(data):len(data)],
		strings: map[uint64]span{}, names: map[uint64]uint64{}, serials: map[uint32]uint64{},
		frames: map[uint64]span{}, traces: map[uint32]span{},
	}
	start, err := f.readHeader()
	if err != nil {
		return nil, err
	}
	if f.readRecords(start); len(f.parts) == 0 {
		if f.CutShort {
			return nil, damaged("the heap dump ends before its first object, after %d bytes", len(data))
		}
		return nil, debugger.Errorf(debugger.Unsupported, "this HPROF file has no heap dump in it")
	}
	if err := f.readClasses(); err != nil {
		return nil, err
	}
	return f, nil
}

func damaged(format string, args ...any) error {
	return debugger.Errorf(debugger.Corrupt, format, args...)
}

func (f *File) readHeader() (end int, err error) {
	const versionSize, headerSize = len(magic) + 3, len(magic) + 3 + 4 + 8
	if len(f.data) < headerSize {
		return 0, damaged("the heap dump ends within its header")
	}
	switch version := string(f.data[:versionSize]); version {
	case magic + ".1\x00", magic + ".2\x00":
	case magic + ".3\x00":
		return 0, debugger.Errorf(debugger.Unsupported, "this heap dump is Android's; convert it with hprof-conv")
	default:
		return 0, debugger.Errorf(debugger.Unsupported, "sa reads HPROF 1.0.1 and 1.0.2, and this file starts with %q", version)
	}
	if f.ids.Size = int(binary.BigEndian.Uint32(f.data[versionSize:])); f.ids.Size != 4 && f.ids.Size != 8 {
		return 0, damaged("the heap dump claims that its ids have %d bytes", f.ids.Size)
	}
	f.Time = time.UnixMilli(int64(binary.BigEndian.Uint64(f.data[versionSize+4:])))
	return headerSize, nil
}

// readRecords notes where everything is, up to the end of the first heap dump.
func (f *File) readRecords(at int) {
	const headerSize = 1 + 4 + 4
	for at+headerSize <= len(f.data) {
		t, body := tag(f.data[at]), span{start: at + headerSize}
		body.end = body.start + int(binary.BigEndian.Uint32(f.data[at+5:]))
		isHeap := t == tagSegment || t == tagWholeHeap
		// Up to JDK 14, the length of a segment is written only after its contents.
		unfinished := isHeap && body.end == body.start && !f.startsRecord(body.start)
		if body.end > len(f.data) || unfinished {
			if isHeap {
				f.parts = append(f.parts, span{body.start, len(f.data)})
			}
			break
		}
		if isHeap && body.end > body.start {
			f.parts = append(f.parts, body)
		}
		if t == tagWholeHeap || t == tagSegmentEnd {
			f.noteLaterDumps(body.end)
			return
		}
		if t == 0 {
			break // the zeros of a file that was given its size ahead of its contents
		}
		f.noteRecord(t, body)
		at = body.end
	}
	f.CutShort = true
	f.gap("the heap dump", fmt.Errorf("it is cut short at %d bytes, so objects and roots are missing", len(f.data)))
}

// startsRecord tells a record, whose time HotSpot leaves at 0, from the start of a segment's contents.
func (f *File) startsRecord(at int) bool {
	return at+5 <= len(f.data) && binary.BigEndian.Uint32(f.data[at+1:]) == 0 &&
		(tag(f.data[at]) == tagSegment || tag(f.data[at]) == tagSegmentEnd)
}

func (f *File) noteLaterDumps(at int) {
	for ; at+9 <= len(f.data) && f.data[at] != 0; at += 9 + int(binary.BigEndian.Uint32(f.data[at+5:])) {
		if t := tag(f.data[at]); t == tagSegment || t == tagWholeHeap {
			f.gap("the file", fmt.Errorf("it has more than one heap dump, and only the first is read"))
			return
		}
	}
}

func (f *File) noteRecord(t tag, body span) {
	c := f.cursor(body)
	switch t {
	case tagString:
		if id := c.id(); c.ok() {
			f.strings[id] = c.span
		}
	case tagLoadClass:
		serial, class, _, name := c.u4(), c.id(), c.u4(), c.id()
		if c.ok() {
			f.serials[serial], f.names[class] = class, name
		}
	case tagFrame:
		if id := c.id(); c.ok() {
			f.frames[id] = c.span
		}
	case tagTrace:
		if serial := c.u4(); c.ok() {
			f.traces[serial] = c.span
		}
	}
}

func (f *File) text(id uint64) string { return oops.FromModifiedUTF8(f.bytes(f.strings[id])) }

// Err reports why the file can no longer be read.
func (f *File) Err() error { return f.Context.Err() }

// Gaps say what has been found missing so far.
func (f *File) Gaps() []error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.found[:len(f.found):len(f.found)]
}

// A cursor reads the numbers of a record. Past the record's end it gives zeros, and is no longer ok.
type cursor struct {
	file *File
	span
	overran bool
}

func (f *File) cursor(s span) cursor { return cursor{file: f, span: s} }

func (c *cursor) ok() bool { return !c.overran }

func (c *cursor) skip(n int) {
	if c.start += n; c.start > c.end {
		c.start, c.overran = c.end, true
	}
}

func (c *cursor) number(width int) (n uint64) {
	start := c.start
	if c.skip(width); c.overran {
		return 0
	}
	for _, b := range c.file.data[start:c.start] {
		n = n<<8 | uint64(b)
	}
	return n
}

func (c *cursor) u1() byte   { return byte(c.number(1)) }
func (c *cursor) u2() int    { return int(c.number(2)) }
func (c *cursor) u4() uint32 { return uint32(c.number(4)) }
func (c *cursor) id() uint64 { return c.number(c.file.ids.Size) }

// address reads the id of an object.
func (c *cursor) address() id {
	start := c.start
	if c.skip(c.file.ids.Size); c.overran {
		return 0
	}
	return c.file.ids.Decode(c.file.data[start:])
}
