package footprint

import "example.com/jvmsa/sa/debugger"

// splitOther takes what is left once the direct buffers have had their share, and says what it is made of.
// The kernel knows what is resident only for whole mappings, so memory in use is taken to be resident before any that is free.
func (p *Process) splitOther(mappings []debugger.Mapping, areas []Area) []Area {
	var parts []Area
	left, direct := areas[inOther].Resident, areas[inDirectBuffers].Used
	add := func(name string, resident, used int64) {
		resident = max(0, min(resident, left))
		parts, left = append(parts, Area{Name: name, Resident: resident, Used: used}), left-resident
	}
	m, err := p.readMalloc(mappings)
	if p.Gap("malloc's arenas", err); m != nil {
		var size, resident int64
		for _, heap := range m.heaps {
			mapping, _ := debugger.MappingAt(mappings, heap.Start)
			size, resident = size+int64(heap.Size()), resident+p.resident(mapping, heap)
		}
		used := size - m.free + m.mapped
		touched := min(resident, size-m.free)
		add("malloc, in use", touched+m.mapped-direct, max(0, used-direct))
		add("malloc, free", resident-touched, m.free)
	}
	if tables := p.collectorTables(areas[inHeap].Committed); tables > 0 {
		add("collector's tables", tables, tables)
	}
	add("unexplained", left, 0)
	return parts
}

// collectorTables goes by the size of the heap, since the VM exports only some of their addresses. A card table has a byte
// for 512 of heap, as has each table beside it, and a marking bitmap has a bit for each word.
func (p *Process) collectorTables(committed int64) int64 {
	const table, bitmap = 512, 64
	switch p.Model.Heap.Name {
	case "Serial":
		return 2 * committed / table
	case "Parallel":
		return 2*committed/table + int64(p.Model.Heap.Reserved().Size())/(bitmap/2)
	case "CMS":
		return 2*committed/table + committed/bitmap
	case "G1":
		// It lost its second bitmap in JDK 20, and its counts of hot cards in 21.
		if p.sizeFlag("G1ConcRSHotCardLimit") > 0 {
			return 3*committed/table + 2*committed/bitmap
		}
		return 2*committed/table + committed/bitmap
	case "Shenandoah":
		return 2 * committed / bitmap
	}
	return 0
}
