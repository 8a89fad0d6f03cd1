package sa

import (
	"slices"
	"sort"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/types"
)

const pageSize = 4096

// A keeper returns the parts of a mapping that go into a copy.
type keeper func(debugger.Mapping) []debugger.Range

// A keeperFor makes the keeper for one moment.
type keeperFor func(*types.Database) keeper

// wholeProcess leaves out the machine code of libraries, and files that are only
// mapped to be read. Their first page stays, to check a copy of them against.
func wholeProcess(db *types.Database) keeper {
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

// heapInUse is wholeProcess without the free parts of the heap.
func heapInUse(db *types.Database) keeper {
	h, err := heap.Open(db)
	if err != nil {
		return wholeProcess(db) // whatever reads the heap will say why
	}
	return withinHeap(wholeProcess(db), h.Reserved(), h.Occupied())
}

// javaOnly is heapInUse without the application's mapped files, which may be huge and have to come from a disk.
func javaOnly(db *types.Database) keeper {
	keep := heapInUse(db)
	var reserved debugger.Range
	if h, err := heap.Open(db); err == nil {
		reserved = h.Reserved()
	}
	return func(m debugger.Mapping) []debugger.Range {
		isVMs := heap.IsView(m) || reserved.Contains(m.Start) || strings.Contains(m.Path, "/hsperfdata_")
		if m.Shared && !isVMs {
			return nil
		}
		return keep(m)
	}
}

// withinHeap narrows a keeper: of the heap's span it keeps only the given parts, which are in ascending order.
func withinHeap(keep keeper, span debugger.Range, parts []debugger.Range) keeper {
	return func(m debugger.Mapping) []debugger.Range {
		ranges := keep(m)
		inside := debugger.Range{Start: max(m.Start, span.Start), End: min(m.End, span.End)}
		if inside.Start >= inside.End || !slices.Equal(ranges, []debugger.Range{m.Range}) {
			return ranges
		}
		// The kernel may have joined the heap to a neighbour.
		ranges = []debugger.Range{{Start: m.Start, End: inside.Start}}
		for _, part := range parts[sort.Search(len(parts), func(i int) bool { return parts[i].End > inside.Start }):] {
			if part.Start >= inside.End {
				break
			}
			ranges = append(ranges, debugger.Range{Start: max(part.Start, inside.Start), End: min(part.End, inside.End)})
		}
		return append(ranges, debugger.Range{Start: inside.End, End: m.End})
	}
}
