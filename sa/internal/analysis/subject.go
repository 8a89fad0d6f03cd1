// Package analysis reads from a JVM's memory what it takes to say why it hangs or died. Package rules does the judging.
package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// Address is a place in the target's memory.
type Address = debugger.Address

type thread = *runtime.JavaThread

// A Subject is a JVM at one moment. It is for one goroutine at a time.
type Subject struct {
	// Resources and Kernel are nil where they are unknown.
	Resources *debugger.Resources
	Kernel    *debugger.Kernel
	// Variables are read when first needed, unless they are set.
	Variables Variables
	// Pools lists the executors that have a thread.
	Pools func() []*Pool
	// Death is nil unless a signal ended the process, or the VM is reporting a fatal error.
	Death func() *look.Death
	// Events are those of all the VM's logs, oldest first.
	Events func() ([]Event, error)

	target  debugger.Target
	stop    *debugger.Stop
	vm      *runtime.VM
	model   *model.Model
	scanner Scanner
	report  func(what string, err error)

	// threads has the platformThreads, and then the virtual ones but for the unlisted.
	threads, platformThreads func() []thread
	unlisted                 int
	edges                    func() []runtime.Edge
	counters                 func() map[string]runtime.Counter
	// heapUse returns the bytes in use, and the most that there may be.
	heapUse func() (used, limit int64)
	stacks  map[thread][]runtime.Frame
	// hasGap keeps a damaged target to one gap of each kind.
	hasGap map[string]bool
}

// NewSubject takes a function that is told of whatever cannot be read.
func NewSubject(target debugger.Target, stop *debugger.Stop, vm *runtime.VM, m *model.Model, scanner Scanner,
	gap func(what string, err error)) *Subject {
	s := &Subject{
		target: target, stop: stop, vm: vm, model: m, scanner: scanner, report: gap,
		stacks: map[thread][]runtime.Frame{}, hasGap: map[string]bool{},
	}
	s.Pools = sync.OnceValue(s.findPools)
	s.Death = sync.OnceValue(s.findDeath)
	s.Events = sync.OnceValues(s.readEvents)
	s.threads = sync.OnceValue(s.listThreads)
	s.platformThreads = sync.OnceValue(s.listPlatformThreads)
	s.edges = sync.OnceValue(s.listEdges)
	s.counters = sync.OnceValue(s.readCounters)
	s.heapUse = sync.OnceValues(s.readHeapUse)
	return s
}

func (s *Subject) gap(what string, err error) {
	if err != nil && !s.hasGap[what] {
		s.hasGap[what] = true
		s.report(what, err)
	}
}

func (s *Subject) listPlatformThreads() []thread {
	platform, err := s.vm.JavaThreads()
	s.gap("some threads", err)
	var threads []thread
	for _, t := range platform {
		s.gap("some threads", t.Common().Unreadable)
		threads = append(threads, t.Java())
	}
	return threads
}

// Of the virtual threads, those are listed that are oldest, are mounted, or hold what another waits for, and the
// first few that wait for each such.
const (
	maxVirtual        = 2000
	maxVirtualWaiters = 32
)

func (s *Subject) listThreads() []thread {
	threads, listed := slices.Clone(s.platformThreads()), map[thread]bool{}
	list := func(t thread) {
		if t != nil && t.Virtual && !listed[t] {
			t = cmp.Or(s.vm.ThreadOf(t.Object), t) // which keeps it
			listed[t], threads = true, append(threads, t)
		}
	}
	all, waiters := 0, map[Address]int{}
	s.gap("some virtual threads", s.vm.EachVirtualThread(func(t thread) {
		if all++; all <= maxVirtual || t.Carrier != nil {
			list(t)
		}
		// A wait that cannot be read is a gap if its thread is listed.
		if wait, _ := t.Wait(); wait != nil && (wait.Owner != nil || wait.EndedOwner != 0) {
			if waiters[wait.Address]++; waiters[wait.Address] <= maxVirtualWaiters {
				list(t)
			}
			list(wait.Owner)
		}
	}))
	s.unlisted = all - len(listed)
	return threads
}

func (s *Subject) listEdges() (edges []runtime.Edge) {
	for _, t := range s.threads() {
		wait, err := t.Wait()
		if s.gap("what some threads wait for", err); wait != nil {
			edges = append(edges, runtime.Edge{Thread: t, Wait: *wait})
		}
	}
	return edges
}

func (s *Subject) frames(t thread) []runtime.Frame {
	frames, known := s.stacks[t]
	if !known {
		var err error
		if frames, err = t.Frames(); err != nil {
			s.gap("some stacks", fmt.Errorf("thread %s: %w", summary(t).Quoted(), err))
		}
		s.stacks[t] = frames
	}
	return frames
}

// methodOf and classOf return nil for a frame that is not from a stack.
func (s *Subject) methodOf(f runtime.Frame) *oops.Method {
	if f.MethodAddress() == 0 {
		return nil
	}
	method, err := s.model.Method(f.MethodAddress())
	s.gap("some methods", err)
	return method
}

func (s *Subject) classOf(f runtime.Frame) *oops.Klass {
	if method := s.methodOf(f); method != nil {
		return method.Holder
	}
	return nil
}
