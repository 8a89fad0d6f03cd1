package sa

import (
	"cmp"
	"context"
	"fmt"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// maxProblems is how many are described. All are counted.
const maxProblems = 100

// A Problem is something wrong with the heap.
type Problem struct {
	Address Address `json:"address"`
	What    string  `json:"what"`
}

// A Verification is the result of Verify.
type Verification struct {
	// Objects and References count the reachable ones that were checked.
	Objects    int `json:"objects"`
	References int `json:"references"`
	// Problems are the first of ProblemCount.
	Problems     []Problem `json:"problems"`
	ProblemCount int       `json:"problemCount"`
	Partial
}

func (v *Verification) problem(addr Address, what func() string) {
	if v.ProblemCount++; v.ProblemCount <= maxProblems {
		v.Problems = append(v.Problems, Problem{addr, what()})
	}
}

// Verify checks that the heap is a run of objects, and that every reachable reference leads to the start of one.
func (j *JVM) Verify(ctx context.Context) (*Verification, error) {
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	v := &Verification{}
	return whole(v, j.examineHeap(ctx, &v.Partial, func(m *moment) error {
		*v = Verification{Partial: v.Partial}
		tracer := graph.NewTracer(m.model, m.roots(), oops.Final, j.progress)
		live, err := tracer.Mark()
		if err != nil {
			return err
		}
		starts, err := j.objectStarts(m, live, v)
		if err != nil {
			return err
		}
		isObject := func(addr Address) bool { return live.Has(addr) && (starts == nil || starts.Has(addr)) }
		for _, root := range m.roots().Roots {
			if !isObject(root.Object) && j.leftOut(m, root.Object) == nil {
				v.problem(root.Object, func() string {
					return fmt.Sprintf("a %s root leads here, where no object starts", root.Kind)
				})
			}
		}
		tracer.Problem, tracer.Problems, v.Objects = nil, 0, live.Count
		err = heap.Each(m.model.Universe, live, j.progress("checking references"), func(r *heap.Reader, o heap.Header) error {
			return tracer.Each(r, o, func(_ graph.Slot, target Address) {
				if v.References++; isObject(target) {
					return
				}
				if err := j.leftOut(m, target); err != nil {
					tracer.Problem = err
					return
				}
				v.problem(o.Address, func() string {
					return fmt.Sprintf("%s of this %s leads to %v, where no object starts",
						tracer.FieldTo(o.Object, target), o.Klass.Name, target)
				})
			})
		})
		m.gap("some references", tracer.Problem)
		return err
	}))
}

// leftOut says why a core has nothing to check at an address in the heap.
func (j *JVM) leftOut(m *moment, addr Address) error {
	if j.Live() || !m.model.Heap.Reserved().Contains(addr) {
		return nil
	}
	_, err := m.model.Memory.Bytes(addr, 1)
	return cmp.Or(err, m.model.Memory.RequireWritten(addr))
}

// objectStarts returns nil for a heap that cannot be parsed.
func (j *JVM) objectStarts(m *moment, live *graph.Live, v *Verification) (*graph.Set, error) {
	collector, parsable := m.model.Heap.Collector.(heap.Parsable)
	if !parsable {
		return nil, nil
	}
	objects, doubt, err := m.parse(collector)
	if err != nil {
		return nil, err
	}
	// Without a doubt the headers decide, so that a reference into the middle of a dead object is found too.
	if doubt != (heap.Doubt{}) {
		objects.Steer(live, doubt)
	}
	starts := &graph.Set{}
	err = heap.Each(m.model.Universe, objects, j.progress("reading objects"), func(_ *heap.Reader, o heap.Header) error {
		starts.Add(o.Address)
		return nil
	})
	for _, skipped := range objects.Skipped() {
		if m.gap("a part of the heap", skipped.Err); skipped.Err == nil {
			v.problem(skipped.Start, skipped.String)
		}
	}
	return starts, err
}
