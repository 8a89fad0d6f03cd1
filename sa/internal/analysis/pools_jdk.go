package analysis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

const scheduledExecutor = "java.util.concurrent.ScheduledThreadPoolExecutor"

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
			if t := s.vm.ThreadOf(s.object(worker.Get("thread")).Address); t != nil {
				pool.busy = append(pool.busy, t)
			}
		}
		return true
	})
	pool.Queued = s.lengthOf(pool.queue)
	// Its queue has no bound, so it never grows past its core.
	if o.Is(scheduledExecutor) {
		pool.Maximum = max(1, s.number(o.Get("corePoolSize")))
	}
}

func (o *observer) executorCrew(pool *Pool) []*look.Crew {
	crew := o.crewOf(pool)
	crew.Turnover = new(int64(*pool.Completed))
	full := len(pool.Workers) >= pool.Maximum
	switch {
	case pool.Object.Is(scheduledExecutor):
		o.addDueTasks(crew, pool)
	case pool.queue.Is("java.util.concurrent.SynchronousQueue"):
		crew.Refuses = full
	case strings.HasPrefix(pool.Object.Klass.Name, "org.apache.tomcat."):
		crew.Kind = look.Server
	}
	return []*look.Crew{crew}
}

// addDueTasks counts the scheduled ones whose time has come.
func (o *observer) addDueTasks(crew *look.Crew, pool *Pool) {
	const scheduledTask = scheduledExecutor + "$ScheduledFutureTask"
	if crew.Queued = 0; len(pool.busy) == 0 || o.clock() == 0 {
		return
	}
	searched := 0
	o.each(pool.queue, func(task oops.Object) bool {
		if time.Duration(o.number(task.Get("time"))) < o.clock() {
			crew.Queued++
		}
		searched++
		return searched < maxTasks
	})
	for _, t := range pool.busy {
		isLoop := func(f runtime.Frame) bool { return f.Class == scheduledTask }
		task := o.heldFrom(t, isLoop, func(task oops.Object) bool { return task.Is(scheduledTask) })
		// The period is negative for a fixed delay.
		if period := o.number(task.Get("period")); period != 0 {
			crew.Overruns = crew.Overruns || time.Duration(o.number(task.Get("time"))+max(period, -period)) < o.clock()
		}
	}
}

// timerCrew is for the thread of a java.util.Timer, whose tasks are due by the wall clock. A periodic one stays
// queued while it runs.
func (o *observer) timerCrew(t thread) *look.Crew {
	const timerThread = "java.util.TimerThread"
	frames := o.frames(t)
	loop := slices.IndexFunc(frames, func(f runtime.Frame) bool { return f.Class == timerThread && f.Method == "mainLoop" })
	if loop < 0 {
		return nil
	}
	crew := o.soloCrew(look.Executor, "the timer", t, loop > 0 && frames[loop-1].Class != "java.lang.Object")
	if len(crew.Busy) == 0 || o.Kernel == nil {
		return crew
	}
	running := o.held(frames[loop-1:], func(task oops.Object) bool { return task.Is("java.util.TimerTask") })
	o.each(o.object(o.objectAt(t.Object).Get("queue").Get("queue")), func(task oops.Object) bool {
		switch {
		case int64(o.number(task.Get("nextExecutionTime"))) >= o.target.Time().UnixMilli():
		case task == running:
			crew.Overruns = true
		default:
			crew.Queued++
		}
		return crew.Queued < maxTasks
	})
	return crew
}

// finalizerCrew is for the thread that calls finalize, and for that of a java.lang.ref.Cleaner.
func (o *observer) finalizerCrew(t thread) *look.Crew {
	const finalizer, cleaner = "java.lang.ref.Finalizer", "jdk.internal.ref.CleanerImpl"
	frames := o.frames(t)
	var queue oops.Value
	name := "the finalizer"
	if i := slices.IndexFunc(frames, func(f runtime.Frame) bool {
		return f.Class == finalizer &&
			f.Method == "runFinalizer"
	}); i >= 0 {
		if class := o.classOf(frames[i]); class != nil {
			queue = class.Static("queue")
		}
	} else if look.In(frames, "jdk.internal.ref.PhantomCleanable", "clean") && look.In(frames, cleaner, "run") {
		name, queue = "the cleaner", o.held(frames, func(c oops.Object) bool { return c.Is(cleaner) }).Get("queue")
	} else {
		return nil
	}
	crew := o.soloCrew(look.Finalizer, name, t, true)
	crew.Queued = o.number(queue.Get("queueLength"))
	return crew
}

// dispatcherCrew is for the JDK's HTTP server, which without an executor runs handlers on the thread that selects.
func (o *observer) dispatcherCrew(t thread) *look.Crew {
	frames := o.frames(t)
	if !look.In(frames, "sun.net.httpserver.ServerImpl$Dispatcher", "run") {
		return nil
	}
	return o.soloCrew(look.EventLoop, "the HTTP server's dispatcher", t,
		look.In(frames, "sun.net.httpserver.ServerImpl$Exchange", "run"))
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
	s.each(s.workQueues(o), func(queue oops.Object) bool {
		pool.Queued += max(0, int(int32(s.number(queue.Get("top"))-s.number(queue.Get("base")))))
		return true
	})
	s.countActive(pool, func(t thread, frames []runtime.Frame) bool {
		return t.Mounted != nil || slices.ContainsFunc(frames, func(f runtime.Frame) bool { return f.Method == "doExec" })
	})
}

func (s *Subject) workQueues(pool oops.Object) oops.Object {
	return cmp.Or(s.object(pool.Get("queues")), s.object(pool.Get("workQueues")))
}

// forkJoinCrew takes the virtual threads for the workers of their scheduler, since it is they that keep the carriers.
func (o *observer) forkJoinCrew(pool *Pool) []*look.Crew {
	crew := o.crewOf(pool)
	for i, t := range crew.Workers {
		if t.Carrying != nil {
			crew.Kind, crew.Name = look.Carriers, "the scheduler of virtual threads"
			crew.Workers[i], crew.Busy[slices.Index(crew.Busy, t)] = t.Carrying, t.Carrying
		}
	}
	var taken int64
	o.each(o.workQueues(pool.Object), func(queue oops.Object) bool {
		// A worker takes from the top of its own queue, and from the base of any other.
		if taken += int64(o.number(queue.Get("base"))); !o.object(queue.Get("owner")).IsNull() {
			taken += int64(o.number(queue.Get("top"))) << 32
		}
		return true
	})
	crew.Turnover = &taken
	return []*look.Crew{crew}
}
