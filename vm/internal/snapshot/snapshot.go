// Package snapshot describes the threads at one moment: their stacks, their locks and their deadlocks.
package snapshot

import (
	"iter"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
)

// A waitKind says how a thread waits for an object.
type waitKind int

const (
	notWaiting waitKind = iota
	entering
	inWait
	parked
)

// A Thread is a platform thread at a safepoint. Its handles are the observer's.
type Thread struct {
	Object        obj.Ref
	ID            int64
	NativeID      int32
	Hidden        bool
	Status        rt.Status
	InNative      bool
	Allocated     int64
	Contention    rt.Contention
	address       layout.Address
	activity      layout.Activity
	age           time.Duration
	Frames        []meta.Location
	Monitors      []HeldMonitor
	Synchronizers []obj.Ref
	wait          waitKind
	Awaited       obj.Ref
	Owner         *Thread // of awaited
}

// A HeldMonitor was locked by the frame at a depth.
type HeldMonitor struct {
	Object obj.Ref
	Depth  int
}

// A Detail is an optional part of a snapshot.
type Detail int

const (
	Stacks Detail = 1 << iota
	Synchronizers
)

// Threads takes a snapshot of every platform thread.
func Threads(t *rt.Thread, details Detail) (all []*Thread) {
	ownable := t.BootClass("java/util/concurrent/locks/AbstractOwnableSynchronizer")
	ownerOffset := ownable.Field("exclusiveOwnerThread").Offset
	t.AtSafepoint("ThreadDump", func() {
		threads := slices.DeleteFunc(t.VM.Threads(), func(other *rt.Thread) bool { return other.Java.Carrier == 0 })
		byObject := map[layout.Oop]*Thread{}
		for _, other := range threads {
			all = append(all, Of(t, other, details))
			byObject[other.Java.Carrier] = all[len(all)-1]
		}
		for _, s := range all {
			if s.wait == parked && meta.IsInstance(s.Awaited, ownable) {
				s.Owner = byObject[s.Awaited.Oop().Ref(ownerOffset)]
			} else if s.wait == entering || s.wait == inWait {
				if i := slices.IndexFunc(threads, func(other *rt.Thread) bool {
					return other.Holds(s.Awaited.Oop())
				}); i >= 0 && all[i] != s {
					s.Owner = all[i]
				}
			}
		}
		if details&Synchronizers != 0 {
			t.VM.EachObject(func(o layout.Oop) {
				if !o.Klass().IsSubtypeOf(ownable.Klass) {
					return
				}
				if s := byObject[o.Ref(ownerOffset)]; s != nil {
					s.Synchronizers = append(s.Synchronizers, t.Local(o))
				}
			})
		}
	})
	return all
}

// Of takes a snapshot of one thread, which is t itself or is stopped at a safepoint.
func Of(t, other *rt.Thread, details Detail) *Thread {
	java, known := other.Java, &t.VM.Known
	s := &Thread{
		Object: t.Local(java.Carrier), NativeID: java.OS.ID, Hidden: other.Hidden,
		InNative: java.State == layout.InNative, Allocated: AllocatedBytes(other),
		Contention: other.Contention.Until(t.VM, java.OS.Activity),
		address:    layout.AddressOf(java), activity: java.OS.Activity, age: t.VM.Uptime() - other.Began,
	}
	s.ID = known.ThreadID.Get(t, s.Object).Long()
	if holder := known.ThreadHolder.Get(t, s.Object).Ref(); holder != obj.Null {
		s.Status = rt.Status(t.Get(holder, "threadStatus").Int())
	}
	contended := java.PendingMonitor // read once: a blocked thread can get its monitor even during a safepoint
	switch blocker := t.Get(s.Object, "parkBlocker").Ref(); {
	case contended != nil:
		s.wait, s.Awaited = entering, t.Local(contended.Object)
	case java.WaitingMonitor != nil:
		s.wait, s.Awaited = inWait, t.Local(java.WaitingMonitor.Object)
	case blocker != obj.Null && (s.Status == rt.Parked || s.Status == rt.TimedParked):
		s.wait, s.Awaited = parked, blocker
	}
	if details&Stacks == 0 {
		return s
	}
	s.addFrames(t, other, other.CarrierFrames())
	return s
}

// addFrames takes the locks too, if a thread is running the frames.
func (s *Thread) addFrames(t, running *rt.Thread, frames iter.Seq[stack.Frame]) {
	for f := range frames {
		if running != nil {
			for _, locked := range f.Locks() {
				if locked != 0 && running.Holds(locked) {
					s.Monitors = append(s.Monitors, HeldMonitor{t.Local(locked), len(s.Frames)})
				}
			}
		}
		if !f.Method.Hidden {
			s.Frames = append(s.Frames, f.Location)
		}
	}
	t.KeepLoaded(s.Frames)
}

// AllocatedBytes returns all that a thread has allocated.
func AllocatedBytes(t *rt.Thread) int64 {
	return t.Java.Allocated + int64(t.Java.TLAB.Top-t.Java.TLAB.Start)
}

// Deadlocks returns the cycles of threads that wait for each other's locks.
func Deadlocks(all []*Thread, monitorsOnly bool) (cycles [][]*Thread) {
	seen := map[*Thread]bool{}
	for _, s := range all {
		var path []*Thread
		for ; s != nil && !seen[s] && (s.wait == entering || s.wait == parked && !monitorsOnly); s = s.Owner {
			seen[s], path = true, append(path, s)
		}
		if start := slices.Index(path, s); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}

// The kinds of a thread's CPU clock, as Linux encodes them in a clock id.
const (
	UserClock  = 5
	TotalClock = 6
)

// CPUTime reads one of the thread's clocks, or returns -1 once the thread has ended.
func (s *Thread) CPUTime(clock int32) time.Duration {
	var now unix.Timespec
	if unix.ClockGettime(^s.NativeID<<3|clock, &now) != nil {
		return -1
	}
	return time.Duration(now.Nano())
}
