// Package footprint splits the memory of a JVM's process by owner.
package footprint

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Process is a JVM at one moment.
type Process struct {
	Target    debugger.Target
	Model     *model.Model
	VM        *runtime.VM
	OSThreads []debugger.Thread
	// Resources is nil where they are unknown.
	Resources *debugger.Resources
	// LiveInstances finds those of a class and its subclasses. With an error, it returns those that were found.
	LiveInstances func(class string) ([]oops.Object, error)
	// Gap is told of whatever cannot be read.
	Gap func(what string, err error)
}

// An Area is one owner's share of the process, in bytes.
type Area struct {
	Name                             string
	Resident, Committed, Used, Limit int64
}

// An owner indexes the areas, which are listed in this order.
type owner int

const (
	inHeap owner = iota
	inMetaspace
	inCode
	inStacks
	inDirectBuffers
	inFiles
	inOther
)

// Areas splits the process's memory by owner, and the last of those into parts.
func (p *Process) Areas() (areas, parts []Area, err error) {
	mappings, err := p.Target.Mappings()
	if err != nil {
		return nil, nil, err
	}
	areas = []Area{
		{Name: "heap"},
		// No limit is nearly the largest unsigned number.
		{Name: "metaspace", Used: p.metaspaceUse(), Limit: max(0, p.sizeFlag("MaxMetaspaceSize"))},
		{Name: "code", Used: p.codeUse(), Limit: p.sizeFlag("ReservedCodeCacheSize")},
		{Name: "stacks"}, {Name: "direct buffers"}, {Name: "files"}, {Name: "other"},
	}
	areas[inHeap].Used, areas[inHeap].Limit = p.heapUse()
	claims, views := p.claims(mappings), map[int64]bool{}
	for _, m := range mappings {
		if !m.Readable {
			continue
		}
		for len(claims) > 0 && claims[0].End <= m.Start {
			claims = claims[1:]
		}
		isView := heap.IsView(m)
		repeated := isView && views[m.Offset]
		if isView {
			views[m.Offset] = true
		}
		for _, part := range split(m, claims) {
			if isView {
				part.owner = inHeap
			}
			if !repeated {
				areas[part.owner].Committed += int64(part.Size())
			}
			if !repeated || p.Resources != nil {
				areas[part.owner].Resident += p.resident(m, part.Range)
			}
		}
	}
	// Direct buffers come from malloc, and are taken to have had all their pages touched, as the JDK's have.
	direct, other := &areas[inDirectBuffers], &areas[inOther]
	direct.Used = p.directUse(mappings, areas[inHeap].Used)
	direct.Limit = cmp.Or(p.sizeFlag("MaxDirectMemorySize"), areas[inHeap].Limit)
	direct.Resident, direct.Committed = min(direct.Used, other.Resident), min(direct.Used, other.Committed)
	other.Resident, other.Committed = other.Resident-direct.Resident, other.Committed-direct.Committed
	// This project's own VM has Go's allocator.
	if !p.Model.IsOwnVM() {
		parts = p.splitOther(mappings, areas)
	}
	return areas, parts, p.Model.Memory.Err()
}

// resident counts a part of a mapping. The kernel counts only whole ones, so a part gets its share.
func (p *Process) resident(m debugger.Mapping, part debugger.Range) int64 {
	if p.Resources == nil {
		return p.written(m, part)
	}
	i, found := slices.BinarySearchFunc(p.Resources.Resident, part.Start, debugger.Residency.Compare)
	if !found {
		return 0
	}
	r := p.Resources.Resident[i]
	return int64(float64(r.Bytes) * float64(min(part.End, r.End)-part.Start) / float64(r.Size()))
}

// written counts the pages that are not all zeros. Those that a core leaves out, or only reads from a file, count for nothing.
func (p *Process) written(m debugger.Mapping, part debugger.Range) int64 {
	const page, block = 4096, 64 << 10
	var total int64
	scratch, zeros := make([]byte, block), make([]byte, page)
	for at := part.Start; at < part.End && (m.Writable || m.File() == ""); at += block {
		data, err := p.Model.Memory.Bulk(at, scratch[:min(block, part.End-at)])
		if err != nil {
			break
		}
		for piece := range slices.Chunk(data, page) {
			if !bytes.Equal(piece, zeros[:len(piece)]) {
				total += int64(len(piece))
			}
		}
	}
	return total
}
