package analysis

import (
	"slices"
	"sync"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

const readWriteClass = "java.util.concurrent.locks.ReentrantReadWriteLock"

// A readWriteLock is a ReentrantReadWriteLock that has readers. It names only
// the first; each other one keeps its own count, in a ThreadLocal.
type readWriteLock struct {
	readers, writers []thread
	// abandoned means that living threads do not account for all the holds.
	abandoned bool
	ended     oops.Object
}

type readWriteLocks struct {
	*Subject
	known map[Address]*readWriteLock
	// parked has the threads that are parked on each object.
	parked func() map[Address][]thread
	// counters has each thread's value of every ThreadLocal that counts read holds.
	counters func() map[oops.Object][]holdCount
	// changing means that some thread is between the two steps in which it changes a lock's state and its own count.
	changing func() bool
}

type holdCount struct {
	reader thread
	holds  int
}

func (s *Subject) newReadWriteLocks() *readWriteLocks {
	l := &readWriteLocks{Subject: s, known: map[Address]*readWriteLock{}}
	l.counters, l.changing = sync.OnceValue(l.readHoldCounts), sync.OnceValue(l.anyChanging)
	l.parked = sync.OnceValue(l.listParked)
	return l
}

func (l *readWriteLocks) listParked() map[Address][]thread {
	parked := map[Address][]thread{}
	for _, edge := range l.edges() {
		if edge.State == runtime.ParkedFor {
			parked[edge.Address] = append(parked[edge.Address], edge.Thread)
		}
	}
	return parked
}

// complete fills in a wait, if it is for a lock that readers hold.
func (l *readWriteLocks) complete(w *ownedWait) {
	synchronizer := w.object
	if !synchronizer.Is(readWriteClass + "$Sync") {
		return
	}
	lock := l.known[synchronizer.Address]
	if lock == nil {
		lock = l.read(synchronizer)
		l.known[synchronizer.Address] = lock
	}
	if l.wantsToWrite(w.thread) {
		w.need, w.owners, w.abandoned, w.ended = look.WriteLock, lock.readers, lock.abandoned, lock.ended
	} else {
		w.need, w.owners = look.ReadLock, lock.writers
	}
}

func (l *readWriteLocks) wantsToWrite(t thread) bool {
	return !look.In(l.frames(t), readWriteClass+"$ReadLock", "lock", "lockInterruptibly", "tryLock")
}

func (l *readWriteLocks) read(synchronizer oops.Object) *readWriteLock {
	// The upper half of the state counts the read holds.
	state := synchronizer.Get("state")
	holds := l.number(state) >> 16 & 0xffff
	if state.Type == oops.Long {
		holds = l.number(state) >> 32
	}
	lock := &readWriteLock{}
	if holds == 0 {
		return lock
	}
	first := l.object(synchronizer.Get("firstReader"))
	if reader := l.vm.ThreadOf(first.Address); reader != nil {
		lock.readers, holds = append(lock.readers, reader), holds-l.number(synchronizer.Get("firstReaderHoldCount"))
	} else {
		lock.ended = first
	}
	for _, counter := range l.counters()[l.object(synchronizer.Get("readHolds"))] {
		lock.readers, holds = append(lock.readers, counter.reader), holds-counter.holds
	}
	lock.abandoned = holds > 0 && !l.changing() && len(l.hasGap) == 0 && l.unlisted == 0
	for _, t := range l.parked()[synchronizer.Address] {
		if l.wantsToWrite(t) {
			lock.writers = append(lock.writers, t)
		}
	}
	return lock
}

func (l *readWriteLocks) readHoldCounts() map[oops.Object][]holdCount {
	counters := map[oops.Object][]holdCount{}
	for _, t := range l.threads() {
		l.fieldGap(l.objectAt(t.Object).EachThreadLocal("threadLocals", func(key oops.Object, counter oops.Value) {
			if !key.Is(readWriteClass + "$Sync$ThreadLocalHoldCounter") {
				return
			}
			if holds := l.number(counter.Get("count")); holds > 0 {
				counters[key] = append(counters[key], holdCount{t, holds})
			}
		}))
	}
	return counters
}

func (l *readWriteLocks) anyChanging() bool {
	return slices.ContainsFunc(l.threads(), func(t thread) bool {
		return t.Status.State() == runtime.StateRunnable &&
			look.In(l.frames(t), readWriteClass+"$ReadLock", "lock", "lockInterruptibly", "tryLock", "unlock")
	})
}
