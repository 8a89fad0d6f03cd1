package sa

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

func (j *JVM) progress(task string) heap.Progress {
	return func(done, total int64) {
		if j.Options.OnProgress != nil {
			j.Options.OnProgress(task, done, total)
		}
	}
}

// roots finds them once for a moment.
func (m *moment) roots() *roots.Set {
	switch {
	case m.rootSet != nil:
	case m.dump != nil:
		m.rootSet = roots.Recorded(m.model, m.dump.Roots(m.vm.ThreadOf))
	default:
		m.rootSet = roots.Find(m.model, m.vm)
	}
	for _, err := range m.rootSet.Gaps {
		if !slices.Contains(m.Gaps, err.Error()) {
			m.Gaps = append(m.Gaps, err.Error())
		}
	}
	return m.rootSet
}

// mark finds what the roots reach, through references down to a strength.
func (j *JVM) mark(m *moment, weakest oops.Strength) (*graph.Live, *graph.Tracer, error) {
	if err := m.allow(marking); err != nil {
		return nil, nil, err
	}
	set, live := m.roots(), m.graphs.marked[weakest]
	if live == nil {
		var err error
		if live, err = graph.NewTracer(m.model, set, weakest, j.progress).Mark(); err != nil {
			return nil, nil, err
		}
		m.graphs.marked[weakest] = live
	}
	m.noteProblems(live.Tracer())
	return live, live.Tracer(), nil
}

func (m *moment) noteProblems(tracer *graph.Tracer) {
	m.gap(fmt.Sprintf("%d references cannot be followed, the first", tracer.Problems), tracer.Problem)
}

// objects returns the live objects, or all. A collector whose heap cannot be parsed has only the live ones to give.
func (j *JVM) objects(m *moment, onlyLive bool) (heap.Objects, error) {
	if m.dump != nil && !onlyLive {
		return m.dump.Objects(), nil
	}
	var parsable heap.Parsable
	if m.dump == nil {
		parsable, _ = m.model.Heap.Collector.(heap.Parsable)
	}
	if onlyLive || parsable == nil {
		// Without a collection to clear them, weak references still lead to objects.
		weakest := oops.Weak
		if onlyLive {
			weakest = oops.Final
		}
		live, _, err := j.mark(m, weakest)
		return live, err
	}
	return j.allObjects(m, parsable)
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
		m.Gaps = append(m.Gaps, fmt.Sprintf("%d bytes of the heap in %d places are left out; %s",
			bytes, len(skipped), skipped[0]))
	}
}
