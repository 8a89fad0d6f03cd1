package sa

import (
	"context"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

// A Space is a part of the heap, in bytes.
type Space struct {
	Name     string `json:"name"`
	Used     int64  `json:"used"`
	Capacity int64  `json:"capacity"`
}

// HeapUsage is the result of Heap.
type HeapUsage struct {
	GC     string  `json:"gc"`
	Spaces []Space `json:"spaces"`
	Used   int64   `json:"used"`
	// Max is what -Xmx, or the VM's own choice, allows.
	Max         int64 `json:"max"`
	Collections int   `json:"collections"`
	// ReferenceSize and HeaderSize are those of objects.
	ReferenceSize int `json:"referenceSize"`
	HeaderSize    int `json:"headerSize"`
	Partial
}

// Heap reads the spaces of the heap, as its collector accounts for them.
func (j *JVM) Heap(ctx context.Context) (*HeapUsage, error) {
	usage := &HeapUsage{}
	return whole(usage, j.examine(ctx, &usage.Partial, func(m *moment) error {
		h := m.model.Heap
		usage.GC, usage.Collections, usage.ReferenceSize, usage.HeaderSize = h.Name, h.Collections, m.model.RefSize, m.model.HeaderSize
		limit, err := m.db.SizeFlag("MaxHeapSize")
		m.gap("the heap's limit", err)
		spaces, err := h.Spaces()
		for _, space := range spaces {
			usage.Spaces = append(usage.Spaces, Space{space.Name, int64(space.Used), int64(space.Capacity)})
			usage.Used += int64(space.Used)
		}
		usage.Max = int64(limit)
		return err
	}))
}

func (j *JVM) progress(task string) heap.Progress {
	return func(done, total int64) {
		if j.Options.OnProgress != nil {
			j.Options.OnProgress(task, done, total)
		}
	}
}

// roots finds them once for a moment.
func (m *moment) roots() *roots.Set {
	if m.rootSet == nil {
		m.rootSet = roots.Find(m.model, m.vm)
		for _, err := range m.rootSet.Gaps {
			m.Gaps = append(m.Gaps, err.Error())
		}
	}
	return m.rootSet
}

// mark finds what the roots reach, through references down to a strength.
func (j *JVM) mark(m *moment, weakest oops.Strength) (*graph.Live, *graph.Tracer, error) {
	tracer := graph.NewTracer(m.model, m.roots(), weakest, j.progress)
	live, err := tracer.Mark()
	if err == nil {
		m.gap(fmt.Sprintf("%d references cannot be followed, the first", tracer.Problems), tracer.Problem)
	}
	return live, tracer, err
}

// objects returns the live objects, or all. A collector whose heap cannot be parsed has only the live ones to give.
func (j *JVM) objects(m *moment, onlyLive bool) (heap.Objects, error) {
	parsable, ok := m.model.Heap.Collector.(heap.Parsable)
	if onlyLive || !ok {
		// Without a collection to clear them, weak references still lead to objects.
		weakest := oops.Weak
		if onlyLive {
			weakest = oops.Final
		}
		live, _, err := j.mark(m, weakest)
		return live, err
	}
	regions, err := parsable.Regions()
	if err != nil {
		return nil, err
	}
	threads, err := m.vm.JavaThreads()
	m.gap("some threads", err)
	var tlabs []heap.TLAB
	for _, t := range threads {
		tlab, err := heap.ReadTLAB(m.model.Universe, t.Common().Address)
		if m.gap("an allocation buffer", err); tlab.Start != 0 {
			tlabs = append(tlabs, tlab)
		}
	}
	return heap.Parse(m.model.Universe, regions, tlabs), nil
}

// eachObject walks the heap, and notes what that had to leave out. At the longest pause it ends, with a gap.
func (j *JVM) eachObject(m *moment, onlyLive bool, visitors ...heap.Visitor) error {
	objects, err := j.objects(m, onlyLive)
	if err != nil {
		return err
	}
	err = heap.Each(m.model.Universe, objects, j.progress("reading objects"), visitors...)
	if m.noteSkipped(objects); debugger.KindOf(err) == debugger.Interrupted {
		m.gap("the rest of the heap", err)
		return nil
	}
	return err
}

func (m *moment) noteSkipped(objects heap.Objects) {
	parsed, ok := objects.(*heap.Parsed)
	if !ok {
		return
	}
	skipped, bytes := parsed.Skipped(), 0
	for _, s := range skipped {
		bytes += s.Size()
	}
	if bytes > 0 {
		m.Gaps = append(m.Gaps, fmt.Sprintf("%d bytes of the heap in %d places are left out; %s", bytes, len(skipped), whySkipped(skipped[0])))
	}
}

func whySkipped(s heap.Skipped) string {
	if s.Err != nil {
		return s.Err.Error()
	}
	return fmt.Sprintf("the %d bytes at %v are not objects", s.Size(), s.Start)
}
