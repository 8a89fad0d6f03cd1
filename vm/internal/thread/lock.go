package thread

import (
	"slices"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/layout"
)

// A thin lock is two bits in the mark word and an entry on the owner's lock
// stack. Contention, waiting and irregular nesting inflate it to a Monitor.

func (t *Thread) thinLocks() []layout.Oop {
	return t.Java.Locks.Objects[:(t.Java.Locks.Top-layout.LockStackEmpty)/layout.WordSize]
}

// lockSlot returns a slot of the lock stack, counted from the first free one.
func (t *Thread) lockSlot(index int) *layout.Oop {
	return layout.AddressOf(t.Java).Plus(int(t.Java.Locks.Top) + index*layout.WordSize).Oop()
}

func (t *Thread) tryThinLock(o layout.Oop) bool {
	if t.Java.Locks.Top == layout.LockStackFull {
		return false
	}
	if *t.lockSlot(-1) != o {
		mark := atomic.LoadUint64(o.Mark())
		if mark&layout.LockMask != layout.Unlocked || !atomic.CompareAndSwapUint64(o.Mark(), mark, mark&^layout.LockMask) {
			return false
		}
	}
	*t.lockSlot(0) = o
	t.Java.Locks.Top += layout.WordSize
	return true
}

// TryLock locks an object and returns nil, or returns the monitor to contend for.
func (t *Thread) TryLock(o layout.Oop) *Monitor {
	if t.tryThinLock(o) {
		return nil
	}
	const spins = 200
	for i := 0; i < spins && atomic.LoadUint64(o.Mark())&layout.LockMask != layout.HasMonitor; i++ {
		if t.tryThinLock(o) {
			return nil
		}
	}
	m := t.Inflate(o)
	if m.Owner == t.Java.OwnerID {
		m.Recursions++
		return nil
	}
	for range spins {
		if m.TryEnter(t.Java.OwnerID) {
			return nil
		}
	}
	return m
}

// Unlock releases an object once, and reports whether the thread held it.
func (t *Thread) Unlock(o layout.Oop) bool {
	if *t.lockSlot(-1) == o {
		mark := atomic.LoadUint64(o.Mark())
		recursive := *t.lockSlot(-2) == o
		if recursive || mark&layout.LockMask == layout.FastLocked &&
			atomic.CompareAndSwapUint64(o.Mark(), mark, mark|layout.Unlocked) {
			t.Java.Locks.Top -= layout.WordSize
			return true
		}
	}
	if !t.Holds(o) {
		return false
	}
	if m := t.Inflate(o); m.Recursions > 0 {
		m.Recursions--
	} else {
		m.Exit()
	}
	return true
}

// Holds reports whether the thread has an object locked.
func (t *Thread) Holds(o layout.Oop) bool {
	if slices.Contains(t.thinLocks(), o) {
		return true
	}
	m := MonitorOf(o)
	return m != nil && atomic.LoadInt64(&m.Owner) == t.Java.OwnerID
}

// InflateAll moves the thread's thin locks into monitors, which name their owner
// by id and so can follow a virtual thread to another carrier.
func (t *Thread) InflateAll() {
	for len(t.thinLocks()) > 0 {
		t.Inflate(t.thinLocks()[0])
	}
}

// UnlockAll releases every lock that the thread still has.
func (t *Thread) UnlockAll() {
	t.InflateAll()
	for _, m := range monitors.ownedBy(t.Java.OwnerID) {
		m.Recursions = 0
		m.Exit()
	}
}

// Inflate returns an object's monitor, making one if need be.
func (t *Thread) Inflate(o layout.Oop) *Monitor {
	m := MonitorOf(o)
	if m == nil {
		m = monitors.attach(o)
	}
	if held := t.thinLocks(); slices.Contains(held, o) {
		rest := slices.DeleteFunc(held, func(other layout.Oop) bool { return other == o })
		t.Java.Locks.Top = layout.LockStackEmpty + uint32(len(rest))*layout.WordSize
		m.Recursions = int64(len(held) - len(rest) - 1)
		atomic.StoreInt64(&m.Owner, t.Java.OwnerID)
	}
	return m
}

// Hash returns an object's identity hash, choosing it on first use.
func (t *Thread) Hash(o layout.Oop) int32 {
	for word := o.Mark(); ; {
		mark := atomic.LoadUint64(word)
		if mark&layout.LockMask == layout.HasMonitor {
			word = &MonitorOf(o).Mark
			continue
		}
		if hash := mark >> layout.HashShift & layout.HashMask; hash != 0 {
			return int32(hash)
		}
		t.Java.HashState ^= t.Java.HashState << 13
		t.Java.HashState ^= t.Java.HashState >> 17
		t.Java.HashState ^= t.Java.HashState << 5
		atomic.CompareAndSwapUint64(word, mark, mark|uint64(t.Java.HashState&layout.HashMask)<<layout.HashShift)
	}
}
