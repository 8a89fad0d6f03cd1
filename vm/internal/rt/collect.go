package rt

import (
	"fmt"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/thread"
	"example.com/jvmsa/vm/internal/vmlog"
)

func (t *Thread) collectForStress() {
	const fullEvery = 16
	t.AtSafepoint("ScavengeALot", func() {
		h := t.VM.Heap
		t.VM.collect("ScavengeALot", func() {
			if h.CollectYoung(roots{t.VM}); h.Stats().Young%fullEvery == 0 && !t.VM.mayBePinned() {
				h.CollectAll(roots{t.VM}, false)
			}
		})
	})
}

// MakeRoom collects as a failed allocation would.
func (t *Thread) MakeRoom() { t.makeRoom(0, func() {}) }

// makeRoom reports whether an object can fit. If so, it calls use before any other thread can take the room.
func (t *Thread) makeRoom(size int, use func()) (roomy bool) {
	vm, seen, pinned := t.VM, t.VM.Heap.Collections, false
	attempt := func(hasWaited bool) {
		t.AtSafepoint("CollectForAllocation", func() {
			pinned = !hasWaited && vm.mayBePinned()
			// Another thread may have collected first.
			if roomy = !hasWaited && vm.Heap.Collections != seen; !roomy {
				vm.collect("Allocation Failure", func() { roomy = vm.Heap.MakeRoom(roots{vm}, size, pinned) })
			}
			if roomy {
				use()
			}
		})
	}
	if attempt(false); !roomy && pinned {
		t.withoutPins(func() { attempt(true) })
	}
	return roomy
}

// Collect compacts the whole heap, and gives the free memory back.
func (t *Thread) Collect(cause string) { t.collectAll(cause, false) }

func (t *Thread) collectAll(cause string, clearSoftReferences bool) {
	t.withoutPins(func() {
		t.AtSafepoint("CollectFull", func() {
			t.VM.collect(cause, func() {
				t.VM.Heap.CollectAll(roots{t.VM}, clearSoftReferences)
				t.VM.Heap.Trim()
			})
		})
	})
}

// collect surrounds the heap's work with the runtime's, at a safepoint.
func (vm *VM) collect(cause string, work func()) {
	for _, t := range thread.All() {
		heap.Retire(&t.Java.Thread)
	}
	thread.DeflateMonitors()
	fullBefore, metaspace := vm.Heap.Stats().Full, layout.MetaspaceUsage()
	work()
	full := vm.Heap.Stats().Full != fullBefore
	vm.strings.Purge(full)
	if vm.Compiler != nil {
		vm.Compiler.Collected()
	}
	if full {
		vm.freeMetadata()
	}
	if layout.Shared.PendingReferences != 0 {
		vm.referencesPending.Signal()
	}
	for _, done := range vm.Heap.TakeRecords() {
		c := Collection{Record: done, Cause: cause, MetaspaceBefore: metaspace, MetaspaceAfter: layout.MetaspaceUsage()}
		vm.logCollection(c)
		vm.observer.Collected(c)
	}
}

// A Collection is one that has ended.
type Collection struct {
	heap.Record
	Cause                           string
	MetaspaceBefore, MetaspaceAfter int
}

// The log has the lines of HotSpot's serial collector, which this one resembles and which log analysers know.
func (vm *VM) logHeap() {
	vm.Log.Printf(vmlog.GC, "Using Serial")
	vm.Log.Printf(vmlog.GCInit, "Version: %s (%s)", vm.JDK.FullVersion, config.VMName)
	vm.Log.Printf(vmlog.GCInit, "Heap Initial Capacity: %dM", vm.Heap.Committed()>>20)
	vm.Log.Printf(vmlog.GCInit, "Heap Max Capacity: %dM", vm.Heap.Max()>>20)
}

func (vm *VM) logCollection(c Collection) {
	title := fmt.Sprintf("GC(%d) Pause Young (%s)", c.ID, c.Cause)
	if c.Full {
		title = fmt.Sprintf("GC(%d) Pause Full (%s)", c.ID, c.Cause)
	}
	change := func(before, after heap.PoolUsage) string {
		return fmt.Sprintf("%dK(%dK)->%dK(%dK)", before.Used>>10, before.Committed>>10, after.Used>>10, after.Committed>>10)
	}
	vm.Log.Printf(vmlog.GCStart, "%s", title)
	if vm.Log.On(vmlog.GCHeap) {
		vm.Log.Printf(vmlog.GCHeap, "GC(%d) DefNew: %s Eden: %s From: %s", c.ID, change(c.Before.Young(), c.After.Young()),
			change(c.Before.Eden, c.After.Eden), change(c.Before.Survivor, c.After.Survivor))
		vm.Log.Printf(vmlog.GCHeap, "GC(%d) Tenured: %s", c.ID, change(c.Before.Old, c.After.Old))
	}
	vm.Log.Printf(vmlog.GCMetaspace, "GC(%d) Metaspace: %dK(%[2]dK)->%dK(%[3]dK)",
		c.ID, c.MetaspaceBefore>>10, c.MetaspaceAfter>>10)
	vm.Log.Printf(vmlog.GC, "%s %dM->%dM(%dM) %.3fms",
		title, c.Before.Used()>>20, c.After.Used()>>20, vm.Heap.Committed()>>20, c.Pause.Seconds()*1000)
}

// EachObject passes every object of the heap, dead or alive. It needs a safepoint.
func (vm *VM) EachObject(visit func(layout.Oop)) {
	for _, t := range thread.All() {
		heap.Retire(&t.Java.Thread)
	}
	for _, space := range []layout.Space{vm.Heap.Old, vm.Heap.From, vm.Heap.Eden} {
		for o := layout.Oop(space.Bottom); o < layout.Oop(space.Top); o += layout.Oop(o.Size()) {
			visit(o)
		}
	}
}

// AwaitPendingReferences blocks until the collector has cleared some references.
func (t *Thread) AwaitPendingReferences() {
	for layout.Shared.PendingReferences == 0 {
		t.Block(func() { t.VM.referencesPending.Wait(thread.Forever) })
	}
}

// roots is the VM as the collector sees it.
type roots struct{ vm *VM }

func (r roots) VisitRoots(visit func(*layout.Oop), keep func(*layout.Klass)) {
	for _, t := range thread.All() {
		t.VisitRoots(visit)
		for a := range stack.Activations(t.Java.Anchor) {
			a.VisitReferences(visit, keep)
		}
	}
	thread.VisitMonitors(visit)
}

func (r roots) Unload(data *layout.ClassLoaderData) { r.vm.unload((*meta.Loader)(data.Peer)) }
