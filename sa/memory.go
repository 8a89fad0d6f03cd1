package sa

import (
	"context"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/footprint"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

// A MemoryArea is one owner's share of the process. All are bytes, and 0 where unknown or without a limit.
type MemoryArea struct {
	// Name is "heap", "metaspace", "code", "stacks", "direct buffers", "files" or "other".
	Name     string `json:"name"`
	Resident int64  `json:"resident"`
	// Committed is what could be resident without the JVM asking for more.
	Committed int64 `json:"committed"`
	Used      int64 `json:"used,omitempty"`
	Limit     int64 `json:"limit,omitempty"`
}

// MemoryUse is the result of Memory.
type MemoryUse struct {
	// Resident is the sum over the Areas.
	Resident int64        `json:"resident"`
	Areas    []MemoryArea `json:"areas"`
	// Estimated is true for a core that is not a snapshot. Pages that hold anything then stand for resident ones.
	Estimated bool             `json:"estimated"`
	Cgroup    *debugger.Cgroup `json:"cgroup,omitempty"`
	// Files are the open descriptors, where they are known.
	Files []debugger.OpenFile `json:"files,omitempty"`
	Partial
}

// Memory splits the process's resident memory by owner.
func (j *JVM) Memory(ctx context.Context) (*MemoryUse, error) {
	if j.file != nil {
		return nil, j.lacks("a map of memory")
	}
	use, resources := &MemoryUse{}, j.target.Resources()
	if use.Estimated = resources == nil; resources != nil {
		use.Cgroup, use.Files = resources.Cgroup, resources.Files
	}
	return whole(use, j.examine(ctx, &use.Partial, func(m *moment) error {
		process := footprint.Process{
			Target: j.target, Model: m.model, VM: m.vm, OSThreads: m.stop.Threads, Resources: resources, Gap: m.gap,
			LiveInstances: func(class string) ([]oops.Object, error) { return j.liveInstances(m, class) },
		}
		areas, err := process.Areas()
		for _, area := range areas {
			use.Areas, use.Resident = append(use.Areas, MemoryArea(area)), use.Resident+area.Resident
		}
		return err
	}))
}

// liveInstances keeps quiet about what it cannot follow, since a snapshot without its heap still has its memory measured.
func (j *JVM) liveInstances(m *moment, class string) (found []oops.Object, err error) {
	live, err := graph.NewTracer(m.model, roots.Find(m.model, m.vm), oops.Final, j.progress).Mark()
	if err != nil {
		return nil, err
	}
	// Neighbours are often of one class.
	var last *oops.Klass
	wanted := false
	err = heap.Each(m.model.Universe, live, j.progress("reading objects"), func(_ *heap.Reader, o heap.Header) error {
		if o.Klass != last {
			last, wanted = o.Klass, o.Is(class)
		}
		if wanted {
			found = append(found, o.Object)
		}
		return nil
	})
	return found, err
}
