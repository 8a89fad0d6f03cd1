package sa

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/types"
)

const pageSize = 4096

// SnapshotOptions are all optional.
type SnapshotOptions struct {
	// NoHeap keeps only the heap pages that thread dumps need.
	NoHeap bool
	// ScratchDir holds the uncompressed copy while the target is stopped. The default is os.TempDir.
	ScratchDir string
}

// Snapshot writes a live JVM as an ELF core. The target runs again before the first byte is written to w.
func (j *JVM) Snapshot(ctx context.Context, w io.Writer, options SnapshotOptions) (*Written, error) {
	scratch, err := os.CreateTemp(options.ScratchDir, ".sa-snapshot-")
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	if err := os.Remove(scratch.Name()); err != nil {
		return nil, err
	}
	written := &Written{}
	var snapshot *debugger.Snapshot
	err = j.whileStopped(ctx, &written.Partial, func(stop *debugger.Stop, db *types.Database) (err error) {
		keep := j.worthKeeping(db)
		if options.NoHeap {
			if keep, err = j.withoutHeap(stop, db, keep); err != nil {
				return err
			}
		}
		snapshot, err = debugger.TakeSnapshot(ctx, j.target, stop, scratch, keep)
		return err
	})
	if err == nil {
		written.Bytes, err = snapshot.WriteTo(w)
	}
	return whole(written, err)
}

type keeper func(debugger.Mapping) []debugger.Range

// worthKeeping leaves out the machine code of libraries, and files that are only
// mapped to be read. Their first page stays, to check a copy of them against.
func (j *JVM) worthKeeping(db *types.Database) keeper {
	vm := db.Module()
	return func(m debugger.Mapping) []debugger.Range {
		// Older linkers put a library's constants in one mapping with its code.
		hasTables := m.Range == vm.Mapping.Range
		switch {
		case m.File() == "" || m.Writable || hasTables || !m.Executable && !m.Shared:
			return []debugger.Range{m.Range}
		case m.Offset == 0:
			return []debugger.Range{{Start: m.Start, End: m.Start + pageSize}}
		}
		return nil
	}
}

// withoutHeap takes a thread dump and a diagnosis, to learn which of the heap's pages they read.
func (j *JVM) withoutHeap(stop *debugger.Stop, db *types.Database, keep keeper) (keeper, error) {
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
	if err := j.dumpThreads(m, StackOptions{Selection: Selection{All: true, Virtual: true}}, &ThreadDump{}); err != nil {
		return nil, err
	}
	j.subject(m).Rehearse()
	pages := slices.Sorted(maps.Keys(touched))
	reserved := m.model.Heap.Reserved()
	return func(m debugger.Mapping) []debugger.Range {
		ranges := keep(m)
		heap := debugger.Range{Start: max(m.Start, reserved.Start), End: min(m.End, reserved.End)}
		if analysis.IsHeapView(m) {
			heap = m.Range
		} else if heap.Start >= heap.End || len(ranges) == 0 {
			return ranges
		}
		// The kernel may have joined the heap to a neighbour.
		ranges = []debugger.Range{{Start: m.Start, End: heap.Start}, {Start: heap.End, End: m.End}}
		first, _ := slices.BinarySearch(pages, heap.Start)
		for _, page := range pages[first:] {
			if page >= heap.End {
				break
			}
			ranges = append(ranges, debugger.Range{Start: page, End: page + pageSize})
		}
		return ranges
	}, nil
}
