package analysis

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A Pool is an executor.
type Pool struct {
	Object          oops.Object
	Name            string
	Workers         []thread
	Active, Maximum int
	// Queued is -1 where the queue cannot be counted.
	Queued    int
	Completed *int

	queue oops.Object
}

func (s *Subject) findPools() []*Pool {
	var pools []*Pool
	byObject := map[oops.Object]*Pool{}
	for _, t := range s.threads() {
		o := s.poolOf(t)
		if o.IsNull() {
			continue
		}
		if byObject[o] == nil {
			byObject[o] = &Pool{Object: o}
			pools = append(pools, byObject[o])
		}
		byObject[o].Workers = append(byObject[o].Workers, t)
	}
	for _, pool := range pools {
		if pool.Name = sharedName(pool.Workers); isExecutor(pool.Object) {
			s.readExecutor(pool)
		} else {
			s.readForkJoin(pool)
		}
	}
	return pools
}

// isExecutor goes by shape, since Tomcat and others have their own copy of ThreadPoolExecutor.
func isExecutor(o oops.Object) bool {
	return o.Has("workQueue") && o.Has("workers") && o.Has("maximumPoolSize")
}

func (s *Subject) poolOf(t thread) oops.Object {
	const forkJoinWorker = "java.util.concurrent.ForkJoinWorkerThread"
	if o := s.objectAt(t.Object); o.Is(forkJoinWorker) {
		return s.object(o.GetFrom(forkJoinWorker, "pool"))
	}
	if t.Virtual {
		return oops.Object{}
	}
	frames := s.frames(t)
	for i, frame := range slices.Backward(frames) {
		if frame.Method == "runWorker" {
			return s.held(frames[i:], isExecutor)
		}
	}
	return oops.Object{}
}

// sharedName is as in "pool-1-thread-*".
func sharedName(threads []thread) string {
	prefix := strings.TrimRight(threads[0].Name, "0123456789")
	for _, t := range threads {
		for !strings.HasPrefix(t.Name, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	if prefix == "" || prefix == threads[0].Name {
		return threads[0].Name
	}
	return strings.TrimRight(strings.ToValidUTF8(prefix, ""), "0123456789") + "*"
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
	switch queue := pool.queue; {
	case queue.Is("java.util.concurrent.SynchronousQueue"):
	case queue.Has("count"):
		pool.Queued = s.number(queue.Get("count"))
	case queue.IsCollection():
		s.each(queue, func(oops.Object) bool { pool.Queued++; return true })
	default:
		pool.Queued = -1
	}
	// Its queue has no bound, so it never grows past its core.
	if o.Is("java.util.concurrent.ScheduledThreadPoolExecutor") {
		pool.Maximum = max(1, s.number(o.Get("corePoolSize")))
	}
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
	for _, t := range pool.Workers {
		if t.Mounted != nil || slices.ContainsFunc(s.frames(t), func(f runtime.Frame) bool { return f.Method == "doExec" }) {
			pool.Active++
		}
	}
}
