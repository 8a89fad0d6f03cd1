package footprint

import (
	"cmp"
	"errors"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// A Tracked is what the VM has got from malloc for one purpose, by its own native memory tracking.
type Tracked struct {
	Name  string
	Bytes int64
}

// Tracked returns nothing unless tracking is on. The largest come first.
func (p *Process) Tracked() []Tracked {
	if !p.tracks() {
		return nil
	}
	tracked, err := p.readTracked()
	p.Gap("native memory tracking", err)
	slices.SortStableFunc(tracked, func(a, b Tracked) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return tracked
}

func (p *Process) tracks() bool {
	flags, _ := runtime.Flags(p.Model.DB) // a VM whose flags cannot be read has other gaps
	for _, flag := range flags {
		if flag.Name == "NativeMemoryTracking" {
			return flag.Value == "summary" || flag.Value == "detail"
		}
	}
	return false
}

// readTracked reads MallocMemorySummary::_snapshot (mallocTracker.hpp). For each purpose it has a counter of blocks,
// and one of arenas. A counter has a count and a size, and in later releases the peaks of both.
func (p *Process) readTracked() ([]Tracked, error) {
	symbols, _ := p.Model.DB.Module().DataSymbols(p.Target, "_ZN") // then there are none
	snapshot := symbols["_ZN19MallocMemorySummary9_snapshotE"]
	names, err := p.trackedNames(symbols)
	if snapshot == 0 || err != nil {
		return nil, cmp.Or(err, errNoSymbols)
	}
	const size, peakSize, shortCounter, longCounter = 1, 3, 2, 4
	words, err := p.Model.Memory.Pointers(snapshot, len(names)*2*longCounter)
	if err != nil {
		return nil, err
	}
	counter := longCounter
	for c := range slices.Chunk(words[:len(words)/2], longCounter) {
		// A peak is raised just after its size, and by less than this.
		const lag = 1 << 16
		if c[peakSize]+lag < c[size] {
			counter = shortCounter
		}
	}
	var tracked []Tracked
	var arenas int64
	for i, name := range names {
		blocks, inArenas := int64(words[2*i*counter+size]), int64(words[(2*i+1)*counter+size])
		tracked, arenas = append(tracked, Tracked{name, blocks + inArenas}), arenas+inArenas
	}
	for i := range tracked {
		// Arenas are made of these, and would count twice.
		if tracked[i].Name == "Arena Chunk" {
			tracked[i].Bytes -= arenas
		}
	}
	return slices.DeleteFunc(tracked, func(t Tracked) bool { return t.Bytes <= 0 }), nil
}

var errNoSymbols = errors.New("it is found by symbols, and libjvm.so has none")

// trackedNames reads NMTUtil's table (nmtCommon.cpp), whose entries are a name or, later, an enum's name and then a name.
func (p *Process) trackedNames(symbols map[string]Address) (names []string, err error) {
	const first, last, most = "Java Heap", "Unknown", 64
	table, stride := symbols["_ZN7NMTUtil18_memory_type_namesE"], 1
	if pairs := symbols["_ZN7NMTUtil8_stringsE"]; pairs != 0 {
		table, stride = pairs.Word(1), 2
	}
	if table == 0 {
		return nil, errNoSymbols
	}
	for len(names) < most && err == nil {
		var at Address
		var name string
		if at, err = p.Model.Memory.Pointer(table.Word(len(names) * stride)); err == nil {
			name, err = p.Model.Memory.CString(at)
		}
		if names = append(names, name); name == last && names[0] == first {
			return names, nil
		}
	}
	return nil, cmp.Or(err, debugger.Errorf(debugger.Unsupported, "this JVM keeps it in a way that sa does not know"))
}
