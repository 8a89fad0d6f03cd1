package analysis

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// isExecutor goes by shape, since Tomcat and others have their own copy of ThreadPoolExecutor.
func isExecutor(o oops.Object) bool {
	return o.Has("workQueue") && o.Has("workers") && o.Has("maximumPoolSize")
}

func (s *Subject) executorOf(t thread) oops.Object {
	return s.heldFrom(t, func(f runtime.Frame) bool { return f.Method == "runWorker" }, isExecutor)
}

func (s *Subject) readExecutor(pool *Pool) {
	o := pool.Object
	completed := s.number(o.Get("completedTaskCount"))
	pool.Maximum, pool.Completed, pool.queue = s.number(o.Get("maximumPoolSize")), &completed, s.object(o.Get("workQueue"))
	s.each(s.object(o.Get("workers")), func(worker oops.Object) bool {
		// A worker is a lock, which it holds while it runs a task.
		if completed += s.number(worker.Get("completedTasks")); s.number(worker.Get("state")) > 0 {
			pool.Active++
		}
		return true
	})
	pool.Queued = s.lengthOf(pool.queue)
	// Its queue has no bound, so it never grows past its core.
	if o.Is("java.util.concurrent.ScheduledThreadPoolExecutor") {
		pool.Maximum = max(1, s.number(o.Get("corePoolSize")))
	}
}

func (s *Subject) forkJoinOf(t thread) oops.Object {
	const worker = "java.util.concurrent.ForkJoinWorkerThread"
	if o := s.objectAt(t.Object); o.Is(worker) {
		return s.object(o.GetFrom(worker, "pool"))
	}
	return oops.Object{}
}

func (s *Subject) readForkJoin(pool *Pool) {
	o := pool.Object
	// The parallelism has moved from one field's low bits to another's, and then to its own.
	for _, field := range []string{"parallelism", "mode", "config"} {
		if value := o.Get(field); value.Err() == nil {
			pool.Maximum = s.number(value) & 0xffff
			break
		}
	}
	s.each(cmp.Or(s.object(o.Get("queues")), s.object(o.Get("workQueues"))), func(queue oops.Object) bool {
		pool.Queued += max(0, int(int32(s.number(queue.Get("top"))-s.number(queue.Get("base")))))
		return true
	})
	s.countActive(pool, func(t thread, frames []runtime.Frame) bool {
		return t.Mounted != nil || slices.ContainsFunc(frames, func(f runtime.Frame) bool { return f.Method == "doExec" })
	})
}
