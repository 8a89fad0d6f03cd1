package heap

import (
	"time"

	"example.com/jvmsa/vm/internal/layout"
)

// Roots are what the heap cannot find through layout.Shared.
type Roots interface {
	// VisitRoots passes each slot that holds an object to visit, exactly once, and
	// the class of each running method to keep.
	VisitRoots(visit func(*oop), keep func(*layout.Klass))
	// Unload is told of each loader that has died.
	Unload(*layout.ClassLoaderData)
}

// MakeRoom collects as much as it takes for an object to fit, and reports whether one does.
// The world must be stopped and every TLAB retired. While an object is pinned, the old ones stay as they are.
func (h *Heap) MakeRoom(roots Roots, size int, pinned bool) bool {
	fits := func() bool { return h.Used()+size+h.smallestEden() <= h.limit }
	h.CollectYoung(roots)
	if !pinned && (!fits() || h.Old.Used()+size > h.oldGoal) {
		h.CollectAll(roots, false)
	}
	if !pinned && !fits() {
		h.CollectAll(roots, true)
	}
	if !fits() {
		return false
	}
	h.oldGoal = max(h.oldGoal, h.Old.Used()+size)
	return true
}

// CollectYoung empties eden.
func (h *Heap) CollectYoung(roots Roots) {
	start := h.begin()
	used, allocated := h.Used(), h.Eden.Used()
	h.scavenge(roots)
	pause := time.Since(start)
	// While next to nothing dies the program is filling its heap, and a full collection would be in vain.
	if used-h.Used() < allocated/16 {
		h.oldGoal = min(h.oldGoal+2*allocated, h.limit-h.smallestEden())
	}
	// The cost of a pause follows the survivors, so a larger eden makes collecting cheaper.
	if pause > start.Sub(h.lastFinish)/12 {
		h.edenSize = min(2*h.edenSize, int(h.eden.End-h.eden.Start))
	}
	h.lastYoungPause = pause
	h.stats.Young++
	h.stats.YoungTime += pause
	h.finish(false)
}

// CollectAll compacts the whole heap and unloads classes.
func (h *Heap) CollectAll(roots Roots, clearSoftReferences bool) {
	start := h.begin()
	h.compact(roots, h.mark(roots, clearSoftReferences))
	h.stats.Full++
	h.stats.FullTime += time.Since(start)
	h.finish(true)
}

func (h *Heap) begin() time.Time {
	h.Collecting = true
	h.records = append(h.records, Record{ID: int(h.Collections), Start: time.Now(), Before: h.Usage()})
	h.Collections++
	return time.Now()
}

func (h *Heap) finish(full bool) {
	h.resize(full)
	h.giveBack()
	h.Collecting, h.lastFinish = false, time.Now()
	record := &h.records[len(h.records)-1]
	record.Full, record.Pause, record.After = full, h.lastFinish.Sub(record.Start), h.Usage()
}

func visitGlobalRoots(visit func(*oop)) {
	layout.Shared.GlobalHandles.Visit(visit)
	layout.Shared.VMHandles.Visit(visit)
	if layout.Shared.PendingReferences != 0 {
		visit(&layout.Shared.PendingReferences)
	}
}

// visitAllRoots treats every loader as alive.
func visitAllRoots(roots Roots, visit func(*oop)) {
	roots.VisitRoots(visit, func(*layout.Klass) {})
	visitGlobalRoots(visit)
	for data := layout.Shared.LoaderData; data != nil; data = data.Next {
		data.Handles.Visit(visit)
	}
}

func visitWeakRoots(visit func(*oop)) {
	layout.Shared.WeakHandles.Visit(visit)
	layout.Shared.InternedStrings.Visit(visit)
}

// staticReferences returns where a mirror has the static reference fields.
func staticReferences(mirror oop) (first, end address) {
	first = mirror.Field(layout.Shared.MirrorStaticsOffset)
	return first, first.Plus(int(*mirror.Field(layout.Shared.MirrorStaticCountOffset).I32()) << layout.ReferenceShift)
}

// visitFields passes each reference in an object that is not null, but for a referent.
func visitFields(o oop, visit func(slot address, target oop)) {
	switch k := o.Klass(); k.Kind {
	case layout.TypeArrayKind:
	case layout.ObjArrayKind:
		visitRun(o.Slot(0), o.Slot(int(o.Length())), visit)
	case layout.MirrorKind:
		first, end := staticReferences(o)
		visitRun(first, end, visit)
		fallthrough
	default:
		for _, offset := range k.References.Values() {
			if target := o.Ref(offset); target != 0 {
				visit(o.Field(offset), target)
			}
		}
	}
}

func visitRun(first, end address, visit func(slot address, target oop)) {
	for slot, size := first, address(1)<<layout.ReferenceShift; slot < end; slot += size {
		if target := slot.Reference(); target != 0 {
			visit(slot, target)
		}
	}
}
