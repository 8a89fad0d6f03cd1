package analysis

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// The search from a task or a frame to what a thread waits on is this deep and this wide, for this many tasks.
const (
	maxTaskDepth   = 6
	maxTaskObjects = 200
	maxTasks       = 20_000
	// maxLinked is how many objects the enders are looked for, and maxEnders how many of them will do for each.
	maxLinked = 64
	maxEnders = 64
)

// linkQueuedTasks finds the waits that a task would end, in the queue of a pool that has no worker to spare.
func (o *observer) linkQueuedTasks(crews []*look.Crew) {
	waits := map[Address][]*look.Wait{}
	for w, on := range o.awaited {
		if len(w.Owners) == 0 && !w.For.IsLock() {
			waits[on.blocker.Address] = append(waits[on.blocker.Address], w)
			if on.subject != on.blocker {
				waits[on.subject.Address] = append(waits[on.subject.Address], w)
			}
		}
	}
	for _, pool := range o.Pools() {
		for _, crew := range crews {
			stands := crew.Queued > 0 && len(crew.Busy) == len(crew.Workers) &&
				!slices.ContainsFunc(crew.Workers, func(t *look.Thread) bool { return t.Wait == nil })
			i := slices.IndexFunc(pool.Workers, func(t thread) bool { return o.seen[t] == crew.Workers[0] })
			if stands && i >= 0 {
				o.linkQueue(pool, pool.Workers[i], crew, waits)
			}
		}
	}
}

func (o *observer) linkQueue(pool *Pool, worker thread, crew *look.Crew, waits map[Address][]*look.Wait) {
	searched := 0
	o.eachQueued(pool, worker, func(task oops.Object) bool {
		o.reach([]oops.Object{task}, func(near oops.Object, through []string) {
			for _, w := range waits[near.Address] {
				// More of what a thread is running would only wait on the same latch.
				runs := func(f runtime.Frame) bool { return slices.Contains(through, f.Class) }
				if w.QueuedIn == nil && (w.For == look.Result && len(through) == 0 ||
					!slices.ContainsFunc(o.frames(o.awaited[w].waiter), runs)) {
					w.QueuedIn, w.Task = crew, task.Identity()
				}
			}
		})
		searched++
		return searched < maxTasks
	})
}

// eachQueued visits the tasks that wait for a worker, until visit returns false.
func (s *Subject) eachQueued(pool *Pool, worker thread, visit func(oops.Object) bool) {
	if loop := s.eventLoopOf(worker); !loop.IsNull() {
		queue := s.object(loop.Get("taskQueue"))
		s.each(queue, visit)
		s.each(s.object(queue.Get("consumerBuffer")), visit)
		return
	}
	s.each(pool.queue, visit)
	s.each(s.workQueues(pool.Object), func(queue oops.Object) bool {
		s.each(s.object(queue.Get("array")), visit)
		return true
	})
}

// reach visits some objects and those near them, each with the program's own classes on the way there.
// It goes through no thread and no executor, from which all else could be reached.
func (s *Subject) reach(starts []oops.Object, visit func(o oops.Object, through []string)) {
	type step struct {
		oops.Object
		depth   int
		through []string
	}
	var queue []step
	seen := map[oops.Object]bool{}
	add := func(next step) {
		if !next.IsNull() && !seen[next.Object] && len(queue) < maxTaskObjects {
			seen[next.Object], queue = true, append(queue, next)
		}
	}
	for _, o := range starts {
		add(step{Object: o})
	}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		visit(at.Object, at.through)
		isHub := at.depth > 0 && at.Is("java.lang.Thread") || isExecutor(at.Object) ||
			at.Is("java.util.concurrent.ForkJoinPool") || at.Has("taskQueue")
		if at.depth == maxTaskDepth || isHub || !isPlumbing(at.Klass.Name) && !isApplications(at.Object) {
			continue
		}
		if !isPlumbing(at.Klass.Name) {
			at.through = append(slices.Clone(at.through), at.Klass.Name)
		}
		for field, value := range at.InstanceFields {
			if field.Type == oops.Reference {
				part, _ := value.Object() // what cannot be read is no link
				add(step{part, at.depth + 1, at.through})
			}
		}
	}
}

// isPlumbing is true of the JDK's classes that carry a program's tasks and their results.
func isPlumbing(class string) bool {
	return look.HasAnyPrefix(class, "java.util.concurrent.", "java.util.stream.")
}

// endings are the starts of the names of the methods that end each kind of wait.
var endings = map[look.Need][]string{
	look.Permit: {"release"}, look.Count: {"countDown"}, look.Parties: {"await", "arrive", "exchange"},
	look.Room:   {"take", "poll", "drainTo", "remove", "read", "notify", "signal"},
	look.Item:   {"put", "offer", "add", "write", "notify", "signal"},
	look.Result: {"complete", "tryComplete", "propagateCompletion", "set", "trySuccess", "success"},
	look.Signal: {"signal"}, look.Notify: {"notify"}, look.Lock: {"unlock"}, look.WriteLock: {"unlock"},
	look.ReadLock: {"unlock"},
}

// returns are the endings of a wait to borrow something.
var returns = []string{"release", "return", "close", "recycle", "free", "give"}

// nearObjects has those that each frame has at hand.
type nearObjects map[*runtime.Frame]map[Address]bool

// linkEnders finds who could end each wait that has no owner: a thread with the object at hand, and such a call ahead of it.
func (o *observer) linkEnders() {
	near := nearObjects{}
	enders := map[Address][]*look.Thread{}
	for _, t := range o.listed {
		w := o.seen[t].Wait
		on, known := o.awaited[w]
		if !known || len(w.Owners) > 0 || w.QueuedIn != nil || !slices.ContainsFunc(o.frames(t), look.IsOwn) {
			continue
		}
		found, searched := enders[on.subject.Address]
		if !searched && len(enders) < maxLinked {
			found = o.endersOf(w, on, near)
			enders[on.subject.Address] = found
		}
		w.Enders = found
		if w.For.IsLock() || w.For == look.Permit || w.For == look.Count && w.On.State == "count 1" {
			frames := o.frames(t)
			// The innermost call is the one that waits, and it gives back only what it gets.
			w.Nested = o.mayEnd(frames[look.OwnDepth(frames)+1:], w, endings[w.For], near)
		}
	}
}

func (o *observer) endersOf(w *look.Wait, on awaited, near nearObjects) (enders []*look.Thread) {
	if w.For == look.Termination {
		for _, pool := range o.Pools() {
			if pool.Object == on.subject {
				enders = o.all(pool.busy)
			}
		}
		return enders
	}
	calls := o.endingsOf(w.For, o.frames(on.waiter))
	for _, t := range o.listed {
		if other := o.awaited[o.seen[t].Wait]; other.subject == on.subject || o.idle[t] != nil || len(enders) == maxEnders {
			continue
		}
		if o.mayEnd(o.frames(t), w, calls, near) {
			enders = append(enders, o.seen[t])
		}
	}
	return enders
}

// mayEnd reports whether any of some frames has the object of a wait at hand, and one of some calls ahead of it.
func (o *observer) mayEnd(frames []runtime.Frame, w *look.Wait, calls []string, near nearObjects) bool {
	fields := strings.FieldsFunc(w.On.Name, func(r rune) bool { return r == '.' || r == '[' })
	for i := range frames {
		f := &frames[i]
		if !look.IsOwn(*f) && (w.For != look.Result || !isPlumbing(f.Class)) || !callsAny(o.ahead(*f), calls) {
			continue
		}
		if near[f] == nil {
			near[f] = o.nearFrame(*f)
		}
		named := w.On.Static && slices.ContainsFunc(o.ahead(*f).Fields,
			func(name string) bool { return slices.Contains(fields, name) })
		if named || near[f][w.On.Address] {
			return true
		}
	}
	return false
}

// endingsOf adds the methods of the waiter's own class that make such a call, since others use the object through them.
func (o *observer) endingsOf(need look.Need, frames []runtime.Frame) []string {
	direct := endings[need]
	calls := slices.Clone(direct)
	if look.Borrows(frames) {
		calls = append(calls, returns...)
	}
	if class := o.classOf(frames[look.OwnDepth(frames)]); class != nil && need != look.Result {
		methods, _ := class.Methods() // then only direct calls count
		for _, method := range methods {
			if method.IsNative() || look.HasAnyPrefix(method.Name, "<", "main", "run", "call") {
				continue
			}
			if future, _ := bytecode.Ahead(method, 0); callsAny(future, direct) {
				calls = append(calls, method.Name)
			}
		}
	}
	return calls
}

func (o *observer) nearFrame(f runtime.Frame) map[Address]bool {
	var starts []oops.Object
	for _, addr := range f.Objects() {
		starts = append(starts, o.objectAt(addr))
	}
	near := map[Address]bool{}
	o.reach(starts, func(object oops.Object, _ []string) { near[object.Address] = true })
	return near
}
