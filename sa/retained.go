package sa

import (
	"context"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/oops"
)

// A Retainer is an object that keeps others alive.
type Retainer struct {
	Instance
	// Retained counts the bytes that would be freed without it, its own included.
	Retained int64 `json:"retained"`
	// Dominator is the nearest object that retains this one, if any does.
	Dominator Address `json:"dominator,omitempty"`
	// HeldBy is an object that refers to this one, with the field that does. If that is a root, it is Root instead.
	HeldBy *Step `json:"heldBy,omitempty"`
	Root   *Root `json:"root,omitempty"`
}

// A RetainerList is the result of Retained.
type RetainerList struct {
	// Objects are largest first.
	Objects []Retainer `json:"objects"`
	// Live counts the bytes of all that a full collection would keep, as does a histogram of live objects.
	Live int64 `json:"live"`
	Partial
}

// Retained finds the objects that keep most alive, at most limit of them. It
// leaves out those that an object of their own class retains directly, such as the later nodes of a list.
func (j *JVM) Retained(ctx context.Context, limit int) (*RetainerList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*RetainerList, error) { return j.Retained(ctx, limit) })
	}
	if limit < 1 {
		return nil, debugger.Errorf(debugger.Usage, "the limit must be at least 1")
	}
	list := &RetainerList{}
	return whole(list, j.examineGraph(ctx, &list.Partial, graphing, func(m *moment) error {
		return j.retained(m, limit, list)
	}))
}

// dominators finds them once for a moment.
func (j *JVM) dominators(m *moment) (*graph.Tree, error) {
	live, _, err := j.mark(m, oops.Final)
	if err == nil && m.graphs.dominators == nil {
		m.graphs.dominators, err = live.Dominators()
	}
	return m.graphs.dominators, err
}

func (j *JVM) retained(m *moment, limit int, list *RetainerList) error {
	live, tracer, err := j.mark(m, oops.Final)
	if err != nil {
		return err
	}
	tree, err := j.dominators(m)
	if err != nil {
		return err
	}
	list.Live = tree.Bytes()
	for _, r := range tree.Retainers(min(limit, live.Count+1)) {
		retainer := Retainer{Retained: r.Retained, Dominator: r.Dominator}
		if _, retainer.Instance, err = m.instanceAt(r.Object); err != nil {
			return err
		}
		if r.Dominator == 0 {
			retainer.Root = m.rootOf(r.Object)
		}
		for _, addr := range []Address{r.Dominator, r.Referrer} {
			if addr == 0 || retainer.Root != nil || retainer.HeldBy != nil {
				continue
			}
			holder, described, err := m.instanceAt(addr)
			if err != nil {
				return err
			}
			if field := tracer.FieldTo(holder, r.Object); field != "" {
				retainer.HeldBy = &Step{described, field}
			}
		}
		list.Objects = append(list.Objects, retainer)
	}
	return nil
}
