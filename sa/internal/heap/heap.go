// Package heap knows each garbage collector: its spaces, where its objects
// lie, and how it leaves references stale.
package heap

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// maxRegions is far above what a collector makes of the largest heap.
const maxRegions = 1 << 20

// A Space is a part of the heap as its collector accounts for it, in bytes.
type Space struct {
	Name           string
	Used, Capacity int
}

// A Region is a run of objects that follow each other.
type Region struct {
	debugger.Range
	// Humongous marks a region whose one object runs on past its end.
	Humongous bool
	// HasDead marks one that may hold dead objects whose class is gone.
	HasDead bool
	// freeChunks is set where free blocks lie between the objects.
	freeChunks *freeChunkFormat
}

// A Collector is the part of a heap that differs from one to the next.
type Collector interface {
	Spaces() ([]Space, error)
}

// A Parsable collector can have its objects listed without following references.
type Parsable interface {
	// Regions are in ascending order.
	Regions() ([]Region, error)
}

// A kind is a collector, and how to tell that the target uses it.
type kind struct {
	name string
	// A collector is known by the flag that selects it, or else by a marker: a type that the VM exports.
	flag, marker string
	open         func(db *types.Database, heap Address) (Collector, error)
}

var kinds = []kind{
	{name: "G1", flag: "UseG1GC", open: openG1},
	{name: "Parallel", flag: "UseParallelGC", open: openParallel},
	{name: "CMS", flag: "UseConcMarkSweepGC", open: openCMS},
	{name: "ZGC", flag: "UseZGC", open: openZGC},
	{name: "Shenandoah", flag: "UseShenandoahGC", open: openShenandoah},
	{name: "Epsilon", flag: "UseEpsilonGC", open: openEpsilon},
	{name: "Generational", marker: "GenerationalHeap", open: openGenerational},
	// Old VMs use this one without setting its flag.
	{name: "Serial", marker: "DefNewGeneration", open: openSerial},
}

// A Heap is the Java heap at one moment.
type Heap struct {
	Name string
	Collector
	State
}

// State is what every collector tells.
type State struct {
	_           types.Struct `vm:"CollectedHeap"`
	Collections int          `vm:"_total_collections"`
	Start       Address      `vm:"_reserved._start"`
	Words       int          `vm:"_reserved._word_size"`
	// Collecting means that objects are being moved with the world stopped, so that none can be trusted.
	Collecting bool `vm:"_is_stw_gc_active|_is_gc_active"`
}

// Reserved spans the addresses that the heap may grow into.
func (s State) Reserved() debugger.Range {
	return debugger.Range{Start: s.Start, End: s.Start.Word(s.Words)}
}

// Open finds which collector the target uses.
func Open(db *types.Database) (*Heap, error) {
	universe, err := types.Globals[struct {
		Heap Address `vm:"Universe::_collectedHeap"`
	}](db)
	if err != nil {
		return nil, err
	}
	if universe.Heap == 0 {
		return nil, debugger.Errorf(debugger.Unsupported, "the JVM is still starting, and has no heap yet; try again")
	}
	for _, k := range kinds {
		used, err := db.Enabled(k.flag)
		if err != nil {
			return nil, err
		}
		if used || k.marker != "" && db.Has(k.marker) {
			h := &Heap{Name: k.name}
			if h.State, err = types.Read[State](db, universe.Heap); err != nil {
				return nil, err
			}
			h.Collector, err = k.open(db, universe.Heap)
			return h, err
		}
	}
	return nil, debugger.Errorf(debugger.Unsupported, "this JVM uses a collector that sa does not know")
}

// Barrier returns nil for a collector that leaves no stale references.
func (h *Heap) Barrier() oops.Barrier {
	barrier, _ := h.Collector.(oops.Barrier)
	return barrier
}

func corrupt(format string, args ...any) error {
	return debugger.Errorf(debugger.Corrupt, format, args...)
}
