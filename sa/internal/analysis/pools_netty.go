package analysis

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// Netty's classes go by the ends of their names, since many libraries carry a copy of it in a package of their own.
const (
	nettyPackage = "io.netty."
	eventLoop    = nettyPackage + "util.concurrent.SingleThreadEventExecutor"
)

// eventLoopOf finds the loop through the inner class that its thread starts in.
func (s *Subject) eventLoopOf(t thread) oops.Object {
	isInner := func(class string) bool { return strings.Contains(class, eventLoop+"$") }
	starter := s.heldFrom(t, func(f runtime.Frame) bool { return isInner(f.Class) }, func(o oops.Object) bool {
		return isInner(o.Klass.Name)
	})
	return s.object(starter.Get("this$0"))
}

// eventLoopGroupOf returns the loop itself if that is in no group.
func (s *Subject) eventLoopGroupOf(t thread) oops.Object {
	loop := s.eventLoopOf(t)
	return cmp.Or(s.object(loop.Get("parent")), loop)
}

// readEventLoopGroup adds up the queues, since each loop has its own. A loop gets its thread with its first task.
func (s *Subject) readEventLoopGroup(pool *Pool) {
	pool.Maximum = len(pool.Workers)
	if loops := s.object(pool.Object.Get("children")); !loops.IsNull() {
		var err error
		pool.Maximum, err = loops.Length()
		s.fieldGap(err)
	}
	for _, t := range pool.Workers {
		length := s.lengthOf(s.object(s.eventLoopOf(t).Get("taskQueue")))
		if length < 0 {
			pool.Queued = -1
			break
		}
		pool.Queued += length
	}
	s.countActive(pool, func(_ thread, frames []runtime.Frame) bool {
		f := frames[look.OwnDepth(frames)]
		return !strings.Contains(f.Class, nettyPackage) || !look.HasAnyPrefix(f.Method, "select", "epollWait", "takeTask")
	})
}

// eventLoops makes a crew of each loop, since no other can take its tasks or its channels.
func (o *observer) eventLoops(pool *Pool) (crews []*look.Crew) {
	for _, t := range pool.Workers {
		loop := o.eventLoopOf(t)
		queue := o.object(loop.Get("taskQueue"))
		crew := o.soloCrew(look.Executor, "the event loop", t, slices.Contains(pool.busy, t))
		if crew.Queued = o.lengthOf(queue); isChunkedQueue(queue) {
			crew.Turnover = new(int64(o.number(queue.Get("consumerIndex"))))
		}
		if loop.Has("selector") || loop.Has("epollFd") {
			crew.Kind = look.EventLoop
		}
		crews = append(crews, crew)
	}
	return crews
}

// isChunkedQueue knows the queues of JCTools that grow by linking arrays, which Netty's loops for I/O have.
func isChunkedQueue(queue oops.Object) bool {
	return queue.Has("producerBuffer") && queue.Has("producerLimit") && queue.Has("producerIndex") && queue.Has("consumerIndex")
}

// chunkedLength halves the distance between the indexes, whose lowest bit marks a resize.
func (s *Subject) chunkedLength(queue oops.Object) int {
	return max(0, s.number(queue.Get("producerIndex"))-s.number(queue.Get("consumerIndex"))) >> 1
}
