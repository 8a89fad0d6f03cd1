package analysis

import (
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
	edges []runtime.Edge
	known map[Address]*readWriteLock
}

// complete fills in a wait, if it is for a lock that readers hold.
func (l readWriteLocks) complete(w *wait) {
	sync := l.objectAt(w.object.Address)
	if !sync.Is(readWriteClass + "$Sync") {
		return
	}
	lock := l.known[sync.Address]
	if lock == nil {
		lock = l.read(sync)
		l.known[sync.Address] = lock
	}
	if l.wantsToWrite(w.thread) {
		w.need, w.owners, w.abandoned, w.ended = needsWriteLock, lock.readers, lock.abandoned, lock.ended
	} else {
		w.need, w.owners = needsReadLock, lock.writers
	}
}

func (l readWriteLocks) wantsToWrite(t thread) bool {
	return !in(l.frames(t), readWriteClass+"$ReadLock", "lock", "lockInterruptibly", "tryLock")
}

func (l readWriteLocks) read(sync oops.Object) *readWriteLock {
	// The upper half of the state counts the read holds.
	state := sync.Get("state")
	holds := l.number(state) >> 16 & 0xffff
	if state.Type == oops.Long {
		holds = l.number(state) >> 32
	}
	lock := &readWriteLock{}
	if holds == 0 {
		return lock
	}
	first := l.object(sync.Get("firstReader"))
	if reader := l.vm.ThreadOf(first.Address); reader != nil {
		lock.readers, holds = append(lock.readers, reader), holds-l.number(sync.Get("firstReaderHoldCount"))
	} else {
		lock.ended = first
	}
	counters, changing := l.object(sync.Get("readHolds")), false
	for _, t := range l.threads() {
		l.fieldGap(l.objectAt(t.Object).EachThreadLocal("threadLocals", func(key oops.Object, counter oops.Value) {
			if key == counters && l.number(counter.Get("count")) > 0 {
				lock.readers, holds = append(lock.readers, t), holds-l.number(counter.Get("count"))
			}
		}))
		// A thread changes the state and its own count in two steps.
		changing = changing || t.Status.State() == runtime.StateRunnable &&
			in(l.frames(t), readWriteClass+"$ReadLock", "lock", "lockInterruptibly", "tryLock", "unlock")
	}
	lock.abandoned = holds > 0 && !changing && len(l.hasGap) == 0
	for _, edge := range l.edges {
		if edge.Address == sync.Address && edge.State == runtime.ParkedFor && l.wantsToWrite(edge.Thread) {
			lock.writers = append(lock.writers, edge.Thread)
		}
	}
	return lock
}
