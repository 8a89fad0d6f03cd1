package rt

import (
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/obj"
)

// Only a full collection moves an old object. So an array is pinned by making it old, and by putting those off.

// Pin keeps a large array in its place until Unpin, while the thread runs C. It reports whether it could.
func (t *Thread) Pin(array obj.Ref) bool {
	const worthACollection = 4 << 20
	vm := t.VM
	if array.Oop().Size() < worthACollection {
		return false
	}
	// That fails while a full collection waits, which therefore cannot starve.
	if t.pinning = t.pinning || vm.pins.TryRLock(); !t.pinning {
		return false
	}
	if !vm.Heap.IsOld(array.Oop()) {
		t.AtSafepoint("CollectForPinning", func() {
			heap.Age(array.Oop())
			vm.collect("GCLocker Initiated GC", func() { vm.Heap.CollectYoung(roots{vm}) })
		})
	}
	return true
}

// Unpin lets go of all that the thread has pinned.
func (t *Thread) Unpin() {
	if t.pinning {
		t.pinning = false
		t.VM.pins.RUnlock()
	}
}

// withoutPins waits until no array is pinned, and keeps it so during f.
func (t *Thread) withoutPins(f func()) {
	t.Unpin() // C must not allocate in a critical region. If it does, it must not wait for itself
	t.Block(t.VM.pins.Lock)
	defer t.VM.pins.Unlock()
	f()
}

// mayBePinned holds for the rest of a safepoint, in which no thread can pin.
func (vm *VM) mayBePinned() bool {
	if !vm.pins.TryLock() {
		return true
	}
	defer vm.pins.Unlock()
	return false
}
