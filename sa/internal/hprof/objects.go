package hprof

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

func (w *writer) dumpObjects() error {
	walkers, visitors := make([]writer, heap.Walkers()), make([]heap.Visitor, heap.Walkers())
	for i := range walkers {
		walkers[i] = *w
		walkers[i].segment, visitors[i] = nil, walkers[i].dumpObject
	}
	err := heap.Each(w.Model.Universe, w.Objects, w.Progress, visitors...)
	for i := range walkers {
		err = cmp.Or(walkers[i].flushIfOver(0), err)
	}
	return err
}

func (w *writer) dumpObject(r *heap.Reader, o heap.Header) error {
	c := w.classOf(o.Klass)
	if c == nil {
		w.gap("objects", fmt.Errorf("those of %s are left out, as the VM does not list that class", o.Klass.Name))
		return nil
	}
	// A class has been dumped as such. Only the mirrors of primitive types are plain objects.
	if o.Klass.Variable == oops.Mirror {
		if mirrored, err := o.Mirrored(); mirrored != nil || err != nil {
			return nil //nolint:nilerr // the mirror of an unloaded class
		}
	}
	front, err := r.Bytes(o.Address, o.Klass.Base)
	switch {
	case debugger.KindOf(err) == debugger.Interrupted:
		return err
	case err != nil:
		w.gap("objects", err)
	case o.Klass.IsArray():
		w.dumpArray(r, o, c, int(binary.LittleEndian.Uint32(front[w.Model.HeaderSize:])))
	default:
		b := w.segment.tag(tagInstance).id(o.Address).u4(noTrace).id(c.mirror).u4(c.size)
		for i := range c.all {
			b = w.value(b, c.all[i].Type, front[c.all[i].Offset:])
		}
		w.segment = b
	}
	return w.flushIfOver(segmentSize)
}

var zeros [heap.WindowSize]byte

func (w *writer) value(b buffer, t oops.BasicType, data []byte) buffer {
	if t == oops.Reference {
		target, err := w.Model.Decode(data)
		w.gap("references", err)
		return b.id(target)
	}
	if w.Redact {
		data = zeros[:]
	}
	return b.number(data, w.Model.SizeOf(t))
}

func (w *writer) dumpArray(r *heap.Reader, o heap.Header, c *class, length int) {
	const maxHeader = 1 + idSize + 4 + 4 + idSize
	t, width := o.Klass.Element, w.width(o.Klass.Element)
	if most := (maxRecord - maxHeader) / width; length > most {
		w.gap("arrays", fmt.Errorf("the one at %v is cut from %d elements to %d, the most that HPROF can hold",
			o.Address, length, most))
		length = most
	}
	// A large array has a segment to itself, whose length is known before its contents.
	large := length*width > segmentSize
	if large {
		_ = w.flushIfOver(0) // the error sticks
		w.Lock()
		defer w.Unlock()
	}
	if t == oops.Reference {
		w.segment = w.segment.tag(tagObjectArray).id(o.Address).u4(noTrace).u4(length).id(c.mirror)
	} else {
		w.segment = append(w.segment.tag(tagValueArray).id(o.Address).u4(noTrace).u4(length), typeCodes[t])
	}
	if large {
		w.header(tagSegment, len(w.segment)+length*width)
	}
	start := o.Address.Plus(o.Klass.Base)
	remaining := length << o.Klass.ElementShift
	var writeErr error
	add := func(elements []byte) error {
		remaining -= len(elements)
		if w.segment = w.elements(w.segment, t, elements); large {
			w.write(w.segment)
			w.segment, writeErr = w.segment[:0], w.err
		}
		return writeErr
	}
	if t == oops.Reference || !w.Redact {
		if err := r.Stream(debugger.Range{Start: start, End: start.Plus(remaining)}, add); writeErr == nil {
			w.gap("the contents of arrays, written as zeros", err)
		}
	}
	for remaining > 0 && writeErr == nil {
		_ = add(zeros[:min(remaining, len(zeros))]) // the error sticks
	}
}

func (w *writer) elements(b buffer, t oops.BasicType, data []byte) buffer {
	size := w.Model.SizeOf(t)
	if size == 1 {
		return append(b, data...)
	}
	for ; len(data) > 0; data = data[size:] {
		if t == oops.Reference {
			b = w.value(b, t, data)
		} else {
			b = b.number(data, size)
		}
	}
	return b
}
