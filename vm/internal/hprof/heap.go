package hprof

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
)

// The tags within a segment.
const (
	rootUnknown    = 0xff
	rootGlobal     = 0x01
	rootLocal      = 0x02
	rootFrame      = 0x03
	rootClass      = 0x05
	rootThread     = 0x08
	classDump      = 0x20
	instanceDump   = 0x21
	objectArray    = 0x22
	primitiveArray = 0x23
)

// noTrace is the number of the empty stack trace, which is where every object was allocated.
const noTrace = 1

// typeCodes has each kind of value at the index of its code.
const typeCodes = "..L.ZCFDBSIJ"

func typeCode(kind byte) uint8 { return uint8(strings.IndexByte(typeCodes, kind)) }

func (w *writer) dump(vm *rt.VM) {
	_, _ = w.out.Write(buffer("JAVA PROFILE 1.0.2\x00").u4(layout.WordSize).u8(uint64(time.Now().UnixMilli())))
	classes, serials := vm.Classes(), map[*meta.Class]int{}
	for i, c := range classes {
		serials[c] = i + 1
		w.record(tagLoadClass, buffer{}.u4(i+1).id(c.Mirror().Oop()).u4(noTrace).u8(w.text(c.Name)))
		for _, f := range c.Fields {
			w.text(f.Name) // readers want the names before the heap
		}
	}
	w.record(tagTrace, buffer{}.u4(noTrace).u4(0).u4(0))
	for i, t := range vm.Threads() {
		if t.Java.Carrier != 0 {
			w.thread(t, i+1, serials)
		}
	}
	for _, c := range classes {
		w.class(c)
		w.flushSegment(segmentSize)
	}
	layout.Shared.GlobalHandles.Visit(func(slot *layout.Oop) {
		w.segment = w.segment.u1(rootGlobal).id(*slot).u8(uint64(layout.AddressOf(slot)))
	})
	for _, handles := range []*layout.HandleBlock{layout.Shared.VMHandles, vm.Boot.Data.Handles} {
		handles.Visit(func(slot *layout.Oop) {
			if slot.Klass().Kind != layout.MirrorKind || slot.MirroredKlass() == nil {
				w.segment = w.segment.u1(rootUnknown).id(*slot)
			}
		})
	}
	vm.EachObject(func(o layout.Oop) {
		w.object(o)
		w.flushSegment(segmentSize)
	})
	w.flushSegment(1)
	w.header(tagEnd, 0)
}

// thread writes a stack trace, and adds the thread's roots to the segment.
func (w *writer) thread(t *rt.Thread, serial int, classSerials map[*meta.Class]int) {
	const nativeLine, noFrame = -3, -1
	var frameIDs buffer
	depth := 0
	w.segment = w.segment.u1(rootThread).id(t.Java.Carrier).u4(serial).u4(noTrace + serial)
	for a := range stack.Activations(t.Java.Anchor) {
		a.VisitReferences(func(slot *layout.Oop) { w.segment = w.segment.u1(rootFrame).id(*slot).u4(serial).u4(depth) },
			func(*layout.Klass) {})
		a.Frames(func(f stack.Frame) bool {
			m, id, line := f.Method, uint64(serial)<<32|uint64(depth), f.Method.Line(f.BCI)
			if m.IsNative() {
				line = nativeLine
			}
			source := cmp.Or(m.Pool.SourceFile(), "Unknown Source")
			names := buffer{}.u8(id).u8(w.text(m.Name)).u8(w.text(m.Descriptor)).u8(w.text(source))
			w.record(tagFrame, names.u4(classSerials[m.Class]).u4(line))
			frameIDs, depth = frameIDs.u8(id), depth+1
			return true
		})
	}
	w.record(tagTrace, append(buffer{}.u4(noTrace+serial).u4(serial).u4(depth), frameIDs...))
	t.VisitRoots(func(slot *layout.Oop) {
		if *slot != t.Java.Carrier {
			w.segment = w.segment.u1(rootLocal).id(*slot).u4(serial).u4(noFrame)
		}
	})
}

func (w *writer) class(c *meta.Class) {
	mirror, super := c.Mirror().Oop(), layout.Oop(0)
	if c.Super != nil {
		super = c.Super.Mirror().Oop()
	}
	var statics, fields buffer
	staticCount, size := 0, 0
	for _, f := range c.Fields {
		if !f.IsStatic() {
			fields = fields.u8(w.text(f.Name)).u1(typeCode(f.Kind()))
			continue
		}
		statics = statics.u8(w.text(f.Name)).u1(typeCode(f.Kind())).values(mirror.Field(f.Offset), f.Kind(), 1)
		staticCount++
	}
	for f := range instanceFields(c) {
		size += sizeOf(f.Kind())
	}
	ofMirror := func(name string) layout.Oop { return mirror.Ref(meta.LibraryField(c.Mirror(), name).Offset) }
	w.segment = w.segment.u1(classDump).id(mirror).u4(noTrace).id(super).id(c.Loader.Object().Oop())
	w.segment = w.segment.id(ofMirror("signers")).id(ofMirror("protectionDomain")).id(0).id(0).u4(size).u2(0)
	w.segment = append(append(w.segment.u2(staticCount), statics...).u2(len(c.Fields)-staticCount), fields...)
	if c.Loader.IsBoot() {
		w.segment = w.segment.u1(rootClass).id(mirror)
	}
}

func instanceFields(c *meta.Class) iter.Seq[*meta.Field] {
	return func(yield func(*meta.Field) bool) {
		for holder := c; holder != nil; holder = holder.Super {
			for _, f := range holder.Fields {
				if !f.IsStatic() && !yield(f) {
					return
				}
			}
		}
	}
}

func (w *writer) object(o layout.Oop) {
	c := meta.ClassOfKlass(o.Klass())
	switch {
	case c.IsArray():
		w.array(o, c)
	case c.Klass.Kind != layout.MirrorKind || o.MirroredKlass() == nil: // else it is among the classes
		w.segment = w.segment.u1(instanceDump).id(o).u4(noTrace).id(c.Mirror().Oop()).u4(0)
		start := len(w.segment)
		for f := range instanceFields(c) {
			w.segment = w.segment.values(o.Field(f.Offset), f.Kind(), 1)
		}
		binary.BigEndian.PutUint32(w.segment[start-4:], uint32(len(w.segment)-start))
	}
}

func (w *writer) array(o layout.Oop, c *meta.Class) {
	kind := cmp.Or(c.Component.Primitive, 'L')
	count := min(int(o.Length()), (math.MaxUint32-2*segmentSize)/sizeOf(kind)) // a record's length has 32 bits
	if kind != 'L' {
		w.segment = w.segment.u1(primitiveArray).id(o).u4(noTrace).u4(count).u1(typeCode(kind))
	} else {
		w.segment = w.segment.u1(objectArray).id(o).u4(noTrace).u4(count).id(c.Mirror().Oop())
	}
	w.elements(o.Field(layout.ElementsOffset), kind, count)
}
