package hprof

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/internal/oops"
)

// An index finds an object's entry: the set numbers the objects by address, and offsets are by that number.
type index struct {
	objects *graph.Set
	offsets []offset
	memory  []byte
	// roots are in the order of the file.
	roots []entry
}

// An offset is a place in the file, with its lowest byte first.
type offset [5]byte

func offsetOf(at int) offset {
	return offset{byte(at), byte(at >> 8), byte(at >> 16), byte(at >> 24), byte(at >> 32)}
}

func (o *offset) int() int {
	return int(o[0]) | int(o[1])<<8 | int(o[2])<<16 | int(o[3])<<24 | int(o[4])<<32
}

// partSize lets all cores share a dump whose segments are gigabytes long.
const partSize = 4 << 20

// Index reads the file twice, to find its objects and roots, unless that has been done.
func (f *File) Index(progress func(task string) heap.Progress) error {
	if f.index != nil {
		return nil
	}
	x := &index{objects: &graph.Set{}}
	if err := f.survey(x, progress("reading the dump")); err != nil {
		return err
	}
	size := (x.objects.Count + 1) * len(offset{})
	err := debugger.MemoryRoom().Fit(int64(size), fmt.Sprintf("the index of %d objects", x.objects.Count))
	if err != nil {
		return err
	}
	if x.memory, err = host.Allocate(size); err != nil {
		return fmt.Errorf("not enough memory for the index of the heap dump: %w", err)
	}
	x.offsets = unsafe.Slice((*offset)(x.memory), x.objects.Count+1)
	err = f.eachPart(progress("indexing"), func(part int) error {
		f.each(f.parts[part], func(start int, e *entry) bool {
			if e.tag.isObject() {
				x.offsets[x.objects.NodeOf(e.object)] = offsetOf(start)
			}
			return true
		})
		return nil
	})
	if err != nil {
		host.Free(x.memory)
		return err
	}
	f.index = x
	return nil
}

func (t tag) isObject() bool { return t >= tagClass && t <= tagValueArray }

// survey finds the objects and the roots, and cuts the long segments into parts.
func (f *File) survey(x *index, progress heap.Progress) error {
	parts, roots := make([][]span, len(f.parts)), make([][]entry, len(f.parts))
	builder := graph.NewBuilder(x.objects)
	err := f.eachPart(progress, func(i int) (err error) {
		add, part := builder.Adder(), span{start: f.parts[i].start}
		f.each(f.parts[i], func(start int, e *entry) bool {
			if start-part.start >= partSize {
				parts[i], part.start = append(parts[i], part), start
				err = f.Err()
			}
			part.end = e.body.end
			if !e.tag.isObject() {
				roots[i] = append(roots[i], *e)
			} else if err == nil && f.classOf(e) != nil {
				err = add(e.object)
			}
			return err == nil
		})
		if part.end > part.start {
			parts[i] = append(parts[i], part)
		}
		return err
	})
	if err != nil {
		return err
	}
	f.parts, x.roots = slices.Concat(parts...), slices.Concat(roots...)
	f.gap("some objects", builder.Skipped())
	return builder.Finish()
}

func (f *File) eachPart(progress heap.Progress, read func(part int) error) error {
	return heap.Each(f.Universe, partReader{inFileOrder{f}, read}, progress, make([]heap.Visitor, heap.Walkers())...)
}

// A partReader borrows the goroutines of heap.Each.
type partReader struct {
	inFileOrder
	read func(part int) error
}

func (p partReader) Walk(part int, _ *heap.Reader, _ heap.Visitor) error { return p.read(part) }

// Objects is every object, by address. It needs the index.
func (f *File) Objects() *graph.Set { return f.index.objects }

// Record finds an object, which needs the index.
func (f *File) Record(addr id) (oops.Record, error) {
	n := f.index.objects.NodeOf(addr)
	if n == 0 {
		return oops.Record{}, oops.ErrAbsent
	}
	var e entry
	var c *storedClass
	// Two entries may claim one id.
	if f.parse(span{f.index.offsets[n].int(), len(f.data)}, &e) && e.object == addr {
		c = f.classOf(&e)
	}
	if c == nil {
		return oops.Record{}, cmp.Or(f.Err(), damaged("the heap dump's entry for %v makes no sense", addr))
	}
	record := oops.Record{Klass: c.klass, Data: f.bytes(e.body), Size: f.sizeOf(&e, c)}
	if e.tag == tagClass {
		class := f.classes.find(addr)
		record.Mirrored, record.Data = class.klass, f.bytes(class.entry)
	}
	return record, nil
}

// Close frees the index.
func (f *File) Close() {
	if f.index != nil {
		host.Free(f.index.memory)
		f.index = nil
	}
}
