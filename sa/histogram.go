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
	// Retained counts the bytes that the instances retain, each once, if that was asked for.
	Retained int64 `json:"retained,omitempty"`
	// Added, Growth and RetainedGrowth are the change in Instances, Bytes and Retained since an earlier moment.
	Added          int64 `json:"added,omitempty"`
	Growth         int64 `json:"growth,omitempty"`
	RetainedGrowth int64 `json:"retainedGrowth,omitempty"`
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
	// Compared says that there was an earlier moment. Classes are then those that have changed, with the most grown first.
	Compared bool  `json:"compared,omitempty"`
	Added    int64 `json:"added,omitempty"`
	Growth   int64 `json:"growth,omitempty"`
	Partial
}

// HistogramOptions are all optional.
type HistogramOptions struct {
	// Live counts only what a full collection would keep. So does Retained, which also ranks by what each class retains.
	Live, Retained bool
	// Since is the same JVM at an earlier moment.
	Since *JVM
}

// Histogram counts objects by class. With live, it counts those that a full collection would keep.
func (j *JVM) Histogram(ctx context.Context, live bool) (*Histogram, error) {
	return j.HistogramWith(ctx, HistogramOptions{Live: live})
}

// HistogramWith is Histogram with options.
func (j *JVM) HistogramWith(ctx context.Context, options HistogramOptions) (*Histogram, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*Histogram, error) { return j.HistogramWith(ctx, options) })
	}
	h := &Histogram{Feature: j.version.Feature}
	err := j.count(ctx, h, options)
	if err == nil && options.Since != nil {
		err = j.compareWith(ctx, h, options)
	}
	return whole(h, err)
}

func (j *JVM) count(ctx context.Context, h *Histogram, options HistogramOptions) error {
	live, work := options.Live || options.Retained, listing(options.Live)
	if options.Retained {
		work = graphing
	}
	if j.dump != nil {
		if h.Layout = j.dump.Assumed; !live {
			return j.dump.histogram(ctx, h)
		}
	}
	return j.examineGraph(ctx, &h.Partial, work, func(m *moment) error {
		var retained []int64
		if options.Retained {
			tree, err := j.dominators(m)
			if err == nil {
				retained, err = tree.ByClass()
			}
			if err != nil {
				return err
			}
		}
		counter := newCounter()
		err := j.eachObject(m, live, counter.visitors()...)
		counter.fill(h, retained)
		return err
	})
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

// fill replaces a histogram's counts. retained is by Klass.Index, and may be nil.
func (c counter) fill(h *Histogram, retained []int64) {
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
		if t.klass.Index < len(retained) {
			row.Retained = retained[t.klass.Index]
		}
		h.Instances, h.Bytes = h.Instances+t.instances, h.Bytes+t.bytes
	}
	slices.SortFunc(h.Classes, func(a, b ClassCount) int {
		return cmp.Or(cmp.Compare(b.Retained, a.Retained), cmp.Compare(b.Bytes, a.Bytes),
			cmp.Compare(a.Class, b.Class), cmp.Compare(a.Loader, b.Loader))
	})
}

// emptyCount does without a module or loader that cannot be read, since the counts are right all the same.
func emptyCount(k *oops.Klass) ClassCount {
	module, _ := k.Module()
	loader, _ := k.LoaderAddress()
	return ClassCount{Class: k.Name, Module: module.String(), Loader: loader}
}
