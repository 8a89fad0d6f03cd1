package analysis

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A need is what a thread waits for.
type need int

const (
	needsMonitor need = iota + 1
	needsLock
	needsWriteLock
	needsReadLock
	needsEnd
	needsResult
	needsClass
)

// A wait is a thread that cannot go on until each of some others has.
type wait struct {
	thread thread
	need   need
	object runtime.Object
	owners []thread
	// abandoned means that an owner has ended. ended is its java.lang.Thread, where that is known.
	abandoned bool
	ended     oops.Object
}

func (w *wait) forLock() bool { return w.need <= needsReadLock }

// phrase says how the thread waits for one of its owners.
func (w *wait) phrase(owner thread) string {
	who, object := name(owner), describe(w.object)
	if owner == w.thread {
		who = "itself"
	}
	switch w.need {
	case needsWriteLock:
		return fmt.Sprintf("waits for the write lock of %s, whose read lock is held by %s", object, who)
	case needsReadLock:
		return fmt.Sprintf("waits for the read lock of %s, queued behind the writer %s", object, who)
	case needsEnd:
		return fmt.Sprintf("waits for %s to end", who)
	case needsResult:
		return fmt.Sprintf("waits for the result of %s, which is being run by %s", object, who)
	case needsClass:
		return fmt.Sprintf("waits for %s, which is being initialised by %s", object, who)
	}
	return fmt.Sprintf("waits to lock %s, which is held by %s", object, who)
}

// A waitGraph has the waits that some thread can end.
type waitGraph struct {
	list []*wait
	of   map[thread]*wait
	// behind has the threads that wait for each one.
	behind map[thread][]thread
}

func (g *waitGraph) owner(t thread) thread {
	if w := g.of[t]; w != nil && len(w.owners) > 0 {
		return w.owners[0]
	}
	return nil
}

// heldUpBy lists the other threads that wait for some, at first hand or not.
func (g *waitGraph) heldUpBy(threads ...thread) []thread {
	seen, all := map[thread]bool{}, slices.Clone(threads)
	for _, t := range threads {
		seen[t] = true
	}
	for i := 0; i < len(all); i++ {
		for _, waiter := range g.behind[all[i]] {
			if !seen[waiter] {
				seen[waiter], all = true, append(all, waiter)
			}
		}
	}
	return all[len(threads):]
}

func (s *Subject) buildWaitGraph() *waitGraph {
	edges, err := s.vm.Waits()
	s.gap("what some threads wait for", err)
	g := &waitGraph{of: map[thread]*wait{}, behind: map[thread][]thread{}}
	locks := s.newReadWriteLocks(edges)
	for _, edge := range edges {
		w := s.waitOf(edge)
		if w.need == 0 && edge.State == runtime.ParkedFor {
			locks.complete(w)
		}
		if len(w.owners) == 0 && !w.abandoned {
			continue
		}
		g.list, g.of[w.thread] = append(g.list, w), w
		for _, owner := range w.owners {
			g.behind[owner] = append(g.behind[owner], w.thread)
		}
	}
	return g
}

func (s *Subject) waitOf(edge runtime.Edge) *wait {
	w, owner := &wait{thread: edge.Thread, object: edge.Object}, edge.Owner
	switch object := s.objectAt(edge.Address); {
	case edge.State == runtime.AwaitingInit:
		w.need = needsClass
	case edge.State == runtime.Entering || edge.State == runtime.Reentering:
		// A thread caught just as it gets a monitor seems to wait for itself.
		if w.need = needsMonitor; owner == edge.Thread {
			owner = nil
		}
	case edge.State == runtime.WaitingOn:
		if object.Is("java.lang.Thread") && in(s.frames(edge.Thread), "java.lang.Thread", "join") {
			w.need, owner = needsEnd, s.vm.ThreadOf(object.Address)
		}
	case edge.Thread.Status.State() == runtime.StateRunnable:
		// It has been woken, and has yet to clear its blocker.
		w.need, owner = needsLock, nil
	case object.Is("java.util.concurrent.FutureTask"):
		w.need, owner = needsResult, s.vm.ThreadOf(s.object(object.Get("runner")).Address)
	case object.Is("java.util.concurrent.CountDownLatch$Sync"):
		w.need, owner = needsEnd, s.joinedVirtualThread(edge.Thread, object)
	case owner != nil || edge.EndedOwner != 0:
		w.need, w.abandoned, w.ended = needsLock, owner == nil, s.objectAt(edge.EndedOwner)
	}
	if owner != nil {
		w.owners = []thread{owner}
	}
	return w
}

// joinedVirtualThread finds the one whose end a latch stands for.
func (s *Subject) joinedVirtualThread(waiter thread, latch oops.Object) thread {
	const virtualThread = "java.lang.VirtualThread"
	frames := s.frames(waiter)
	if !in(frames, virtualThread, "joinNanos") {
		return nil
	}
	joined := s.held(frames, func(o oops.Object) bool {
		return o.Is(virtualThread) && s.object(o.Get("termination").Get("sync")) == latch
	})
	return s.vm.ThreadOf(joined.Address)
}

func isTimed(t thread) bool { return t.Status.State() == runtime.StateTimedWaiting }
