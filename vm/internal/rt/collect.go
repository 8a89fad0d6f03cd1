package rt

import (
	"fmt"
	"time"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/thread"
)

func (t *Thread) collectForStress() {
	const fullEvery = 16
	t.AtSafepoint(func() {
		h := t.VM.Heap
		t.VM.collect("ScavengeALot", func() {
			if h.CollectYoung(roots{t.VM}); h.Stats().Young%fullEvery == 0 {
				h.CollectAll(roots{t.VM}, false)
			}
		})
	})
}

// MakeRoom collects as a failed allocation would.
func (t *Thread) MakeRoom() {
	t.AtSafepoint(func() { t.VM.collect("Allocation Failure", func() { t.VM.Heap.MakeRoom(roots{t.VM}, 0) }) })
}

// Collect is System.gc.
func (t *Thread) Collect() {
	t.collectAll("System.gc()", false)
}

func (t *Thread) collectAll(cause string, clearSoftReferences bool) {
	t.AtSafepoint(func() { t.VM.collect(cause, func() { t.VM.Heap.CollectAll(roots{t.VM}, clearSoftReferences) }) })
}

// collect surrounds the heap's work with the runtime's, at a safepoint.
func (vm *VM) collect(cause string, work func()) {
	for _, t := range thread.All() {
		heap.Retire(&t.Java.Thread)
	}
	thread.DeflateMonitors()
	start, before, fullBefore := time.Now(), vm.Heap.Used(), vm.Heap.Stats().Full
	work()
	full, kind := vm.Heap.Stats().Full != fullBefore, "Young"
	vm.strings.Purge(full)
	if vm.Compiler != nil {
		vm.Compiler.Collected()
	}
	if full {
		kind = "Full"
		vm.freeMetadata()
	}
	if layout.Shared.PendingReferences != 0 {
		vm.referencesPending.Signal()
	}
	if vm.Options.VerboseGC {
		fmt.Printf("[%.3fs][info][gc] GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms\n", vm.Uptime().Seconds(), vm.Heap.Collections-1,
			kind, cause, before>>20, vm.Heap.Used()>>20, vm.Heap.Committed()>>20, time.Since(start).Seconds()*1000)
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
