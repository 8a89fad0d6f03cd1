package sa

import (
	"cmp"
	"context"
	"slices"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A ClassCount is the instances of one class.
type ClassCount struct {
	Class     string `json:"class"`
	Module    string `json:"module,omitempty"`
	Instances int64  `json:"instances"`
	Bytes     int64  `json:"bytes"`
	// Loader is 0 for the boot loader.
	Loader Address `json:"loader,omitempty"`
}

// A Histogram is the result of the method of that name.
type Histogram struct {
	// Classes are largest first.
	Classes   []ClassCount `json:"classes"`
	Instances int64        `json:"instances"`
	Bytes     int64        `json:"bytes"`
	// Feature is the JDK's release, such as 8 or 25. It may be 0 for a heap dump.
	Feature int `json:"feature"`
	// Layout is as in Info.
	Layout string `json:"layout,omitempty"`
	Partial
}

// Histogram counts objects by class. With live, it counts those that a full collection would keep.
func (j *JVM) Histogram(ctx context.Context, live bool) (*Histogram, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*Histogram, error) { return j.Histogram(ctx, live) })
	}
	h := &Histogram{Feature: j.version.Feature}
	if j.dump != nil {
		if h.Layout = j.dump.Assumed; !live {
			return whole(h, j.dump.histogram(ctx, h))
		}
	}
	return whole(h, j.examineGraph(ctx, &h.Partial, listing(live), func(m *moment) error {
		counter := newCounter()
		err := j.eachObject(m, live, counter.visitors()...)
		counter.fill(h)
		return err
	}))
}

type tally struct {
	klass            *oops.Klass
	instances, bytes int64
}

// A counter has tallies for each walker, by Klass.Index.
type counter [][]tally

func newCounter() counter { return make(counter, heap.Walkers()) }

func (c counter) visitors() []heap.Visitor {
	visitors := make([]heap.Visitor, len(c))
	for i := range visitors {
		visitors[i] = func(_ *heap.Reader, o heap.Header) error {
			if index := o.Klass.Index; index >= len(c[i]) {
				c[i] = append(c[i], make([]tally, index+1)...)
			}
			t := &c[i][o.Klass.Index]
			if t.instances == 0 {
				t.klass = o.Klass
			}
			t.instances, t.bytes = t.instances+1, t.bytes+int64(o.Size)
			return nil
		}
	}
	return visitors
}

// fill replaces a histogram's counts.
func (c counter) fill(h *Histogram) {
	h.Classes, h.Instances, h.Bytes = nil, 0, 0
	rows := map[*oops.Klass]int{}
	for _, t := range slices.Concat(c...) {
		if t.klass == nil {
			continue
		}
		if _, ok := rows[t.klass]; !ok {
			rows[t.klass], h.Classes = len(h.Classes), append(h.Classes, emptyCount(t.klass))
		}
		row := &h.Classes[rows[t.klass]]
		row.Instances, row.Bytes = row.Instances+t.instances, row.Bytes+t.bytes
		h.Instances, h.Bytes = h.Instances+t.instances, h.Bytes+t.bytes
	}
	slices.SortFunc(h.Classes, func(a, b ClassCount) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Loader, b.Loader))
	})
}

// emptyCount does without a module or loader that cannot be read, since the counts are right all the same.
func emptyCount(k *oops.Klass) ClassCount {
	module, _ := k.Module()
	loader, _ := k.LoaderAddress()
	return ClassCount{Class: k.Name, Module: module.String(), Loader: loader}
}
