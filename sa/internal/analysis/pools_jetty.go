package analysis

import (
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

const (
	jettyPool    = "org.eclipse.jetty.util.thread.QueuedThreadPool"
	jettyRunner  = jettyPool + "$Runner"
	jettyReserve = "org.eclipse.jetty.util.thread.ReservedThreadExecutor$ReservedThread"
	jettyQueue   = "org.eclipse.jetty.util.BlockingArrayQueue"
)

func (s *Subject) jettyPoolOf(t thread) oops.Object {
	runner := s.heldFrom(t, func(f runtime.Frame) bool { return f.Class == jettyRunner }, func(o oops.Object) bool { return o.Is(jettyRunner) })
	return s.object(runner.Get("this$0"))
}

func (s *Subject) readJettyPool(pool *Pool) {
	pool.Maximum, pool.queue = s.number(pool.Object.Get("_maxThreads")), s.object(pool.Object.Get("_jobs"))
	pool.Queued = s.lengthOf(pool.queue)
	// A thread that is kept in reserve waits within a job, and Jetty does not count it as busy.
	s.countActive(pool, func(_ thread, frames []runtime.Frame) bool {
		return in(frames, jettyPool, "runJob") && frames[ownDepth(frames)].Class != jettyReserve
	})
}
