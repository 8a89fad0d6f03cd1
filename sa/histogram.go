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
	// Feature is the JDK's release, such as 8 or 25.
	Feature int `json:"feature"`
	Partial
}

// Histogram counts objects by class. With live, it counts those that a full collection would keep.
func (j *JVM) Histogram(ctx context.Context, live bool) (*Histogram, error) {
	if j.file != nil {
		return nil, j.lacks("objects")
	}
	h := &Histogram{Feature: j.version.Feature}
	return whole(h, j.examineFor(ctx, &h.Partial, listing(live), func(m *moment) error { return j.count(m, live, h) }))
}

type tally struct {
	klass            *oops.Klass
	instances, bytes int64
}

func (j *JVM) count(m *moment, live bool, h *Histogram) error {
	// Each walker has its own tallies, by Klass.Index.
	tallies := make([][]tally, heap.Walkers())
	visitors := make([]heap.Visitor, len(tallies))
	for i := range visitors {
		visitors[i] = func(_ *heap.Reader, o heap.Header) error {
			if index := o.Klass.Index; index >= len(tallies[i]) {
				tallies[i] = append(tallies[i], make([]tally, index+1)...)
			}
			t := &tallies[i][o.Klass.Index]
			if t.instances == 0 {
				t.klass = o.Klass
			}
			t.instances, t.bytes = t.instances+1, t.bytes+int64(o.Size)
			return nil
		}
	}
	if err := j.eachObject(m, live, visitors...); err != nil {
		return err
	}
	rows := map[*oops.Klass]int{}
	for _, t := range slices.Concat(tallies...) {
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
	return nil
}

// emptyCount does without a module or loader that cannot be read, since the counts are right all the same.
func emptyCount(k *oops.Klass) ClassCount {
	module, _ := k.Module()
	loader, _ := k.Loader()
	return ClassCount{Class: k.Name, Module: module.String(), Loader: loader.Address}
}
