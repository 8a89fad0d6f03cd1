package analysis

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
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

	kind  poolKind
	queue oops.Object
	// busy are the workers that run a task, and standing those that a server keeps for accepting and selecting.
	busy, standing []thread
}

// A poolKind is a library's way of keeping threads.
type poolKind struct {
	// find returns the pool that a thread works for, or null if it is of no such pool.
	find func(*Subject, thread) oops.Object
	// read fills in all but the pool's object, name and workers.
	read func(*Subject, *Pool)
	// crews says which of its threads serve which queue.
	crews func(*observer, *Pool) []*look.Crew
}

// An event loop may run on a thread of another pool, which it then keeps for good, so it comes first.
var poolKinds = []poolKind{
	{(*Subject).eventLoopGroupOf, (*Subject).readEventLoopGroup, (*observer).eventLoops},
	{(*Subject).forkJoinOf, (*Subject).readForkJoin, (*observer).forkJoinCrew},
	{(*Subject).executorOf, (*Subject).readExecutor, (*observer).executorCrew},
	{(*Subject).jettyPoolOf, (*Subject).readJettyPool, (*observer).jettyCrew},
}

func (s *Subject) findPools() []*Pool {
	var pools []*Pool
	byObject := map[oops.Object]*Pool{}
	for _, t := range s.platformThreads() {
		o, kind := s.poolOf(t)
		if o.IsNull() {
			continue
		}
		if byObject[o] == nil {
			byObject[o] = &Pool{Object: o, kind: kind}
			pools = append(pools, byObject[o])
		}
		byObject[o].Workers = append(byObject[o].Workers, t)
	}
	for _, pool := range pools {
		pool.Name = sharedName(pool.Workers)
		pool.kind.read(s, pool)
	}
	return pools
}

func (s *Subject) poolOf(t thread) (oops.Object, poolKind) {
	for _, kind := range poolKinds {
		if o := kind.find(s, t); !o.IsNull() {
			return o, kind
		}
	}
	return oops.Object{}, poolKind{}
}

// heldFrom finds an object in the outermost frame that passes a test, or in its callers.
func (s *Subject) heldFrom(t thread, isLoop func(runtime.Frame) bool, wanted func(oops.Object) bool) oops.Object {
	frames := s.frames(t)
	for i, frame := range slices.Backward(frames) {
		if isLoop(frame) {
			return s.held(frames[i:], wanted)
		}
	}
	return oops.Object{}
}

// countActive is for a pool that does not record which of its workers run a task, so that their stacks must tell.
func (s *Subject) countActive(pool *Pool, runsTask func(thread, []runtime.Frame) bool) {
	for _, t := range pool.Workers {
		if runsTask(t, s.frames(t)) {
			pool.Active++
			pool.busy = append(pool.busy, t)
		}
	}
}

// lengthOf returns -1 for a kind of queue that cannot be counted.
func (s *Subject) lengthOf(queue oops.Object) (length int) {
	switch {
	case queue.Is("java.util.concurrent.SynchronousQueue"):
		return 0
	case queue.Has("count"):
		return s.number(queue.Get("count"))
	case queue.Is(jettyQueue):
		return s.number(queue.Get("_size"))
	case isChunkedQueue(queue):
		return s.chunkedLength(queue)
	case !queue.IsCollection():
		return -1
	}
	s.each(queue, func(oops.Object) bool { length++; return true })
	return length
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
