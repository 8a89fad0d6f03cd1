package sa

import (
	"context"
	"io"
	"maps"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/types"
)

// SnapshotOptions are all optional.
type SnapshotOptions struct {
	// NoHeap keeps only the heap pages that thread dumps need.
	NoHeap bool
	// ScratchDir holds the uncompressed copy, if memory has no room for it. The default is os.TempDir.
	ScratchDir string
}

// Snapshot writes a live JVM as an ELF core. The target runs again before the first byte is written to w.
func (j *JVM) Snapshot(ctx context.Context, w io.Writer, options SnapshotOptions) (_ *Written, err error) {
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	defer contain(&err)()
	defer j.stopAfterAll()()
	keep := wholeProcess
	if options.NoHeap {
		keep = heapInUse
	}
	copied, err := j.prepareCopy(ctx, job{writes: true, scratchDir: options.ScratchDir}, keep)
	if err != nil {
		return nil, err
	}
	defer copied.Close()
	kernel := debugger.ReadKernel(j.target)
	kernel.ReadSleeps(j.target)
	stop, err := j.fill(ctx, copied, keep)
	if err != nil {
		return nil, err
	}
	if options.NoHeap {
		needed, err := j.withoutHeap(stop, j.tables.At(copied.Memory(ctx)))
		if err != nil {
			return nil, err
		}
		copied.Trim(needed)
	}
	written := &Written{Partial: Partial{Gaps: stop.Caveats}}
	snapshot := copied.Snapshot()
	snapshot.Kernel = kernel
	written.Bytes, err = snapshot.WriteTo(w)
	return whole(written, err)
}

// withoutHeap takes a thread dump and a diagnosis, to learn which of the heap's pages they read.
func (j *JVM) withoutHeap(stop *debugger.Stop, db *types.Database) (keeper, error) {
	touched := map[Address]bool{}
	watched := db.At(db.Memory().Watched(func(r debugger.Range) {
		for page := r.Start &^ (pageSize - 1); page < r.End; page += pageSize {
			touched[page] = true
		}
	}))
	m, err := newMoment(stop, watched, &Partial{})
	if err != nil {
		return nil, err
	}
	everyThread := StackOptions{Selection: Selection{All: true, Virtual: true}, Group: true, PerGroup: 1}
	if err := j.dumpThreads(m, everyThread, &ThreadDump{}); err != nil {
		return nil, err
	}
	j.subject(m).Rehearse()
	var pages []debugger.Range
	for _, page := range slices.Sorted(maps.Keys(touched)) {
		pages = append(pages, debugger.Range{Start: page, End: page + pageSize})
	}
	keep, reserved := wholeProcess(db), m.model.Heap.Reserved()
	return func(m debugger.Mapping) []debugger.Range {
		if heap.IsView(m) {
			return withinHeap(keep, m.Range, pages)(m)
		}
		return withinHeap(keep, reserved, pages)(m)
	}, nil
}
