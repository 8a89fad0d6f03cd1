package analysis

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A worker's loop is among this many of its outermost frames of the program's own.
const maxLoopDepth = 3

// homeMadeCrews finds the threads that a program has itself set to take from a queue in a loop, where that queue is not empty.
func (o *observer) homeMadeCrews() (crews []*look.Crew) {
	byQueue := map[oops.Object]*look.Crew{}
	for _, t := range o.platformThreads() {
		if o.idle[t] != nil {
			continue
		}
		frames := o.frames(t)
		loop, queue := o.servedQueue(frames)
		if queue.IsNull() || o.lengthOf(queue) <= 0 {
			continue
		}
		crew := byQueue[queue]
		if crew == nil {
			name := cmp.Or(o.names.find(frames[loop:], queue).path, "a "+look.SimpleName(queue.Klass.Name))
			crew = &look.Crew{Kind: look.Consumers, Name: "the loop that serves " + name, Queued: o.lengthOf(queue)}
			crew.Turnover = o.frontOf(queue)
			byQueue[queue], crews = crew, append(crews, crew)
		}
		crew.Workers, crew.Maximum = append(crew.Workers, o.thread(t)), crew.Maximum+1
		if o.isAtItem(t, loop) {
			crew.Busy = append(crew.Busy, o.thread(t))
		}
	}
	return crews
}

// servedQueue finds a loop that takes from a queue, and has only one at hand.
func (o *observer) servedQueue(frames []runtime.Frame) (loop int, queue oops.Object) {
	tried := 0
	for i, f := range slices.Backward(frames) {
		if !look.IsOwn(f) {
			continue
		}
		if future := o.ahead(f); future.Loops && callsAny(future, []string{"take", "poll", "drainTo"}) {
			if queues := o.queuesAt(f); len(queues) == 1 {
				return i, queues[0]
			}
		}
		if tried++; tried == maxLoopDepth {
			break
		}
	}
	return 0, oops.Object{}
}

// queuesAt lists the blocking queues in a frame's variables, and in the fields that it may yet read.
func (o *observer) queuesAt(f runtime.Frame) (queues []oops.Object) {
	add := func(queue oops.Object) {
		if isBlockingQueue(queue) && !slices.Contains(queues, queue) {
			queues = append(queues, queue)
		}
	}
	fields := o.ahead(f).Fields
	addFields := func(holder oops.Object) {
		for _, name := range fields {
			part, _ := holder.Get(name).Object() // most are of other classes
			add(part)
		}
	}
	for _, addr := range f.Objects() {
		object := o.objectAt(addr)
		if add(object); !object.IsNull() && isApplications(object) {
			addFields(object)
			outer, _ := object.Get("this$0").Object() // only an inner class has one
			addFields(outer)
		}
	}
	if class := o.classOf(f); class != nil {
		for _, name := range fields {
			static, _ := class.Static(name).Object()
			add(static)
		}
	}
	return queues
}

// frontOf changes whenever something is taken, and for a linked queue also when the collector moves its first node.
func (o *observer) frontOf(queue oops.Object) *int64 {
	if queue.Has("takeIndex") {
		return new(int64(o.number(queue.Get("takeIndex"))))
	}
	if node := cmp.Or(o.object(queue.Get("head")), o.object(queue.Get("first"))); !node.IsNull() {
		return new(int64(node.Address))
	}
	return nil
}

func isBlockingQueue(o oops.Object) bool {
	return slices.ContainsFunc([]string{
		"LinkedBlockingQueue", "ArrayBlockingQueue", "LinkedBlockingDeque", "PriorityBlockingQueue",
	},
		func(class string) bool { return o.Is("java.util.concurrent." + class) })
}

// isAtItem reports whether a worker is dealing with what it took. It may instead rest between batches, or use the
// queue as a stock of buffers or connections while it waits for something to come.
func (o *observer) isAtItem(t thread, loop int) bool {
	frames := o.frames(t)
	java, _ := look.JavaNeed(frames)
	kernel, _ := look.KernelNeed(frames)
	switch {
	case java == look.Item && !look.Borrows(frames) || kernel == look.Accept || kernel == look.Events:
		return false
	case t.Status.State() == runtime.StateTimedWaiting:
		retries := func(f runtime.Frame) bool { return look.IsOwn(f) && o.ahead(f).Repeats }
		return slices.ContainsFunc(frames[:loop], retries)
	case kernel == look.Input:
		return !callsAny(o.ahead(frames[loop]), []string{"put", "offer", "add"})
	}
	// A loop that itself waits on a condition is waiting for its next round.
	call := frames[max(0, loop-1)]
	return call.Class != "java.lang.Object" && !strings.HasPrefix(call.Class, "java.util.concurrent.locks.")
}
