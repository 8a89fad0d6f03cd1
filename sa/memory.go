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
	// That of a part of the last is "malloc, in use", "malloc, free", "collector's tables" or "unexplained".
	Name     string `json:"name"`
	Resident int64  `json:"resident"`
	// Committed is what could be resident without the JVM asking for more.
	Committed int64 `json:"committed"`
	Used      int64 `json:"used,omitempty"`
	Limit     int64 `json:"limit,omitempty"`
}

// OwnedMemory is an estimate of the native memory that the instances of a class have yet to free.
type OwnedMemory struct {
	Class string `json:"class"`
	Count int64  `json:"count"`
	Bytes int64  `json:"bytes"`
}

// TrackedMemory is what the JVM has got from malloc for one purpose, by its own count.
type TrackedMemory struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// MemoryUse is the result of Memory.
type MemoryUse struct {
	// Resident is the sum over the Areas.
	Resident int64        `json:"resident"`
	Areas    []MemoryArea `json:"areas"`
	// Other has the parts of the area of that name.
	Other []MemoryArea `json:"other,omitzero"`
	// Owned and Tracked explain some of what malloc has in use. Tracked needs -XX:NativeMemoryTracking.
	Owned   []OwnedMemory   `json:"owned,omitzero"`
	Tracked []TrackedMemory `json:"tracked,omitzero"`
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
		return fromFile(j, "a map of memory", func(s memorySource) (*MemoryUse, error) { return s.memory(ctx) })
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
		areas, parts, err := process.Areas()
		for _, area := range areas {
			use.Areas, use.Resident = append(use.Areas, MemoryArea(area)), use.Resident+area.Resident
		}
		for _, part := range parts {
			use.Other = append(use.Other, MemoryArea(part))
		}
		for _, owned := range process.Owned() {
			use.Owned = append(use.Owned, OwnedMemory(owned))
		}
		for _, tracked := range process.Tracked() {
			use.Tracked = append(use.Tracked, TrackedMemory(tracked))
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
