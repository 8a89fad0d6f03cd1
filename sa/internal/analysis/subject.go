// Package analysis works out why a JVM hangs or died, from what the other packages read of it.
package analysis

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/runtime"
)

// Address is a place in the target's memory.
type Address = debugger.Address

type thread = *runtime.JavaThread

// A Subject is a JVM at one moment, with what was seen of it before. It is for one goroutine at a time.
type Subject struct {
	// History is empty for a target that does not run.
	History []*Sample
	// Stopped means that a signal has stopped the process.
	Stopped bool
	// Resources is nil where they are unknown.
	Resources *debugger.Resources
	// Pools lists the executors that have a thread.
	Pools func() []*Pool
	// Death is nil unless a signal ended the process, or the VM is reporting a fatal error.
	Death func() *Death
	// Events are those of all the VM's logs, oldest first.
	Events func() ([]Event, error)

	time    time.Time
	target  debugger.Target
	stop    *debugger.Stop
	vm      *runtime.VM
	model   *model.Model
	scanner Scanner
	report  func(what string, err error)

	threads  func() []thread
	waits    func() *waitGraph
	counters func() map[string]runtime.Counter
	stats    func() map[debugger.ThreadID]debugger.ThreadStat
	// heapUse returns the bytes in use, and the most that there may be.
	heapUse func() (used, limit int64)
	stacks  map[thread][]runtime.Frame
	// statics are the VM's own variables, by the prefix of their symbols and then by symbol.
	statics map[string]map[string]Address
	// hasGap keeps a damaged target to one gap of each kind.
	hasGap map[string]bool
}

// NewSubject takes a function that is told of whatever cannot be read.
func NewSubject(target debugger.Target, stop *debugger.Stop, vm *runtime.VM, m *model.Model, scanner Scanner, gap func(what string, err error)) *Subject {
	s := &Subject{
		time: time.Now(), target: target, stop: stop, vm: vm, model: m, scanner: scanner, report: gap,
		stacks: map[thread][]runtime.Frame{}, statics: map[string]map[string]Address{}, hasGap: map[string]bool{},
	}
	s.Pools, s.Death, s.Events = sync.OnceValue(s.findPools), sync.OnceValue(s.findDeath), sync.OnceValues(s.readEvents)
	s.threads, s.waits = sync.OnceValue(s.listThreads), sync.OnceValue(s.buildWaitGraph)
	s.counters, s.stats = sync.OnceValue(s.readCounters), sync.OnceValue(target.ThreadStats)
	s.heapUse = sync.OnceValues(s.readHeapUse)
	return s
}

func (s *Subject) gap(what string, err error) {
	if err != nil && !s.hasGap[what] {
		s.hasGap[what] = true
		s.report(what, err)
	}
}

// listThreads has the platform threads, and then the virtual ones.
func (s *Subject) listThreads() []thread {
	platform, err := s.vm.JavaThreads()
	s.gap("some threads", err)
	var threads []thread
	for _, t := range platform {
		s.gap("some threads", t.Common().Unreadable)
		threads = append(threads, t.Java())
	}
	virtual, err := s.vm.VirtualThreads()
	s.gap("some virtual threads", err)
	return append(threads, virtual...)
}

func (s *Subject) frames(t thread) []runtime.Frame {
	frames, known := s.stacks[t]
	if !known {
		var err error
		if frames, err = t.Frames(); err != nil {
			s.gap("some stacks", fmt.Errorf("thread %s: %w", name(t), err))
		}
		s.stacks[t] = frames
	}
	return frames
}

// in reports whether any of some frames runs a method.
func in(frames []runtime.Frame, class string, methods ...string) bool {
	return slices.ContainsFunc(frames, func(f runtime.Frame) bool { return f.Class == class && slices.Contains(methods, f.Method) })
}
