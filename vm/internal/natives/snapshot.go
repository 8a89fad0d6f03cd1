package natives

import (
	"slices"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// A waitKind says how a thread waits for an object.
type waitKind int

const (
	notWaiting waitKind = iota
	entering
	inWait
	parked
)

// A threadSnapshot is a platform thread at a safepoint. Its handles are the observer's.
type threadSnapshot struct {
	object        obj.Ref
	id            int64
	nativeID      int32
	hidden        bool
	status        rt.Status
	inNative      bool
	allocated     int64
	frames        []meta.Location
	monitors      []heldMonitor
	synchronizers []obj.Ref
	wait          waitKind
	awaited       obj.Ref
	owner         *threadSnapshot // of awaited
}

type heldMonitor struct {
	object obj.Ref
	depth  int
}

// A detail is an optional part of a snapshot.
type detail int

const (
	withStacks detail = 1 << iota
	withSynchronizers
)

func snapshotThreads(t *rt.Thread, details detail) (all []*threadSnapshot) {
	ownable := t.BootClass("java/util/concurrent/locks/AbstractOwnableSynchronizer")
	ownerOffset := ownable.Field("exclusiveOwnerThread").Offset
	t.AtSafepoint(func() {
		threads := slices.DeleteFunc(t.VM.Threads(), func(other *rt.Thread) bool { return other.Java.Carrier == 0 })
		byObject := map[layout.Oop]*threadSnapshot{}
		for _, other := range threads {
			all = append(all, snapshotThread(t, other, details))
			byObject[other.Java.Carrier] = all[len(all)-1]
		}
		for _, s := range all {
			if s.wait == parked && meta.IsInstance(s.awaited, ownable) {
				s.owner = byObject[s.awaited.Oop().Ref(ownerOffset)]
			} else if s.wait == entering || s.wait == inWait {
				if i := slices.IndexFunc(threads, func(other *rt.Thread) bool { return other.Holds(s.awaited.Oop()) }); i >= 0 && all[i] != s {
					s.owner = all[i]
				}
			}
		}
		if details&withSynchronizers != 0 {
			eachInstance(t.VM, ownable, func(o layout.Oop) {
				if s := byObject[o.Ref(ownerOffset)]; s != nil {
					s.synchronizers = append(s.synchronizers, t.Local(o))
				}
			})
		}
	})
	return all
}

func snapshotThread(t, other *rt.Thread, details detail) *threadSnapshot {
	java, known := other.Java, &t.VM.Known
	s := &threadSnapshot{
		object: t.Local(java.Carrier), nativeID: java.OS.ID, hidden: other.Hidden,
		inNative: java.State == layout.InNative, allocated: allocatedBytes(other),
	}
	s.id = known.ThreadID.Get(t, s.object).Long()
	if holder := known.ThreadHolder.Get(t, s.object).Ref(); holder != obj.Null {
		s.status = rt.Status(t.Get(holder, "threadStatus").Int())
	}
	contended := java.PendingMonitor // read once: a blocked thread can get its monitor even during a safepoint
	switch blocker := t.Get(s.object, "parkBlocker").Ref(); {
	case contended != nil:
		s.wait, s.awaited = entering, t.Local(contended.Object)
	case java.WaitingMonitor != nil:
		s.wait, s.awaited = inWait, t.Local(java.WaitingMonitor.Object)
	case blocker != obj.Null && (s.status == rt.Parked || s.status == rt.TimedParked):
		s.wait, s.awaited = parked, blocker
	}
	if details&withStacks == 0 {
		return s
	}
	for f := range other.CarrierFrames() {
		for _, locked := range f.Locks() {
			if locked != 0 && other.Holds(locked) {
				s.monitors = append(s.monitors, heldMonitor{t.Local(locked), len(s.frames)})
			}
		}
		if !f.Method.Hidden {
			s.frames = append(s.frames, f.Location)
		}
	}
	t.KeepLoaded(s.frames)
	return s
}

func allocatedBytes(t *rt.Thread) int64 {
	return t.Java.Allocated + int64(t.Java.TLAB.Top-t.Java.TLAB.Start)
}

// eachInstance needs a safepoint.
func eachInstance(vm *rt.VM, class *meta.Class, visit func(layout.Oop)) {
	for _, other := range vm.Threads() {
		heap.Retire(&other.Java.Thread)
	}
	for _, space := range []layout.Space{vm.Heap.Old, vm.Heap.From, vm.Heap.Eden} {
		for o := layout.Oop(space.Bottom); o < layout.Oop(space.Top); o += layout.Oop(o.Size()) {
			if o.Klass().IsSubtypeOf(class.Klass) {
				visit(o)
			}
		}
	}
}

// deadlocks returns the cycles of threads that wait for each other's locks.
func deadlocks(all []*threadSnapshot, monitorsOnly bool) (cycles [][]*threadSnapshot) {
	seen := map[*threadSnapshot]bool{}
	for _, s := range all {
		var path []*threadSnapshot
		for ; s != nil && !seen[s] && (s.wait == entering || s.wait == parked && !monitorsOnly); s = s.owner {
			seen[s], path = true, append(path, s)
		}
		if start := slices.Index(path, s); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}
