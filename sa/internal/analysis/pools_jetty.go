package analysis

import (
	"strings"

	"example.com/jvmsa/sa/internal/look"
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
	runner := s.heldFrom(t, func(f runtime.Frame) bool { return f.Class == jettyRunner }, func(o oops.Object) bool {
		return o.Is(jettyRunner)
	})
	return s.object(runner.Get("this$0"))
}

func (s *Subject) readJettyPool(pool *Pool) {
	pool.Maximum, pool.queue = s.number(pool.Object.Get("_maxThreads")), s.object(pool.Object.Get("_jobs"))
	pool.Queued = s.lengthOf(pool.queue)
	// A thread that is kept in reserve waits within a job, and Jetty does not count it as busy.
	s.countActive(pool, func(_ thread, frames []runtime.Frame) bool {
		return look.In(frames, jettyPool, "runJob") && frames[look.OwnDepth(frames)].Class != jettyReserve
	})
}

func (o *observer) jettyCrew(pool *Pool) []*look.Crew {
	for _, t := range pool.busy {
		own := o.frames(t)[look.OwnDepth(o.frames(t))]
		if strings.HasPrefix(own.Class, "org.eclipse.jetty.") &&
			look.HasAnyPrefix(own.Method, "accept", "select", "nioSelect") {
			pool.standing = append(pool.standing, t)
		}
	}
	crew := o.crewOf(pool)
	crew.Kind = look.Server
	// The queue keeps the indexes of its head and tail in one array.
	if indexes := o.object(pool.queue.Get("_indexes")); !indexes.IsNull() {
		crew.Turnover = new(int64(o.number(indexes.At(o.number(pool.queue.Get("HEAD_OFFSET"))))))
	}
	return []*look.Crew{crew}
}
