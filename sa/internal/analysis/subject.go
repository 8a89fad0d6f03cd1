// Package analysis works out why a JVM hangs or died, from what the other packages read of it.
package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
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
	stacks   map[thread][]runtime.Frame
	// statics are the VM's own variables, by class and then by symbol.
	statics map[string]map[string]Address
	// hasGap keeps a damaged target to one gap of each kind.
	hasGap map[string]bool
}

// NewSubject takes a function that is told of whatever cannot be read.
func NewSubject(target debugger.Target, stop *debugger.Stop, vm *runtime.VM, m *model.Model, scanner Scanner, gap func(what string, err error)) *Subject {
	s := &Subject{
		target: target, stop: stop, vm: vm, model: m, scanner: scanner, report: gap,
		stacks: map[thread][]runtime.Frame{}, statics: map[string]map[string]Address{}, hasGap: map[string]bool{},
	}
	s.Pools, s.Death, s.Events = sync.OnceValue(s.findPools), sync.OnceValue(s.findDeath), sync.OnceValues(s.readEvents)
	s.threads, s.waits = sync.OnceValue(s.listThreads), sync.OnceValue(s.buildWaitGraph)
	s.counters, s.stats = sync.OnceValue(s.readCounters), sync.OnceValue(target.ThreadStats)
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

// held finds the first object that some frames refer to, and that passes a test.
func (s *Subject) held(frames []runtime.Frame, wanted func(oops.Object) bool) oops.Object {
	for _, frame := range frames {
		for _, addr := range frame.Objects() {
			if o := s.objectAt(addr); !o.IsNull() && wanted(o) {
				return o
			}
		}
	}
	return oops.Object{}
}

func (s *Subject) objectAt(addr Address) oops.Object {
	return s.object(oops.ValueOf(s.model.Object(addr)))
}

// object, number and text give zero for a field that this release of a class lacks. Any other failure is a gap too.
func (s *Subject) object(v oops.Value) oops.Object {
	o, err := v.Object()
	s.fieldGap(err)
	return o
}

// number also opens an AtomicInteger or AtomicLong.
func (s *Subject) number(v oops.Value) int {
	if v.Type == oops.Reference {
		v = v.Get("value")
	}
	n, err := v.Int()
	s.fieldGap(err)
	return n
}

func (s *Subject) text(v oops.Value) string {
	text, err := v.Text()
	s.fieldGap(err)
	return text
}

func (s *Subject) fieldGap(err error) {
	if debugger.KindOf(err) != debugger.NotFound {
		s.gap("some objects", err)
	}
}

// static finds a variable of one of the VM's C++ classes, by any of its names. That takes libjvm's symbol table: without it, it returns 0.
func (s *Subject) static(class string, names ...string) Address {
	prefix := fmt.Sprint("_ZN", len(class), class)
	symbols, known := s.statics[class]
	if !known {
		symbols, _ = s.model.DB.Module().DataSymbols(s.target, prefix)
		s.statics[class] = symbols
	}
	var addr Address
	for _, name := range names {
		addr = cmp.Or(addr, symbols[fmt.Sprint(prefix, len(name), name, "E")])
	}
	return addr
}

// staticInt reads such a variable, and returns false if it cannot be found.
func (s *Subject) staticInt(width int, class string, names ...string) (int, bool) {
	addr := s.static(class, names...)
	if addr == 0 {
		return 0, false
	}
	n, err := s.model.Memory.Int(addr, width)
	s.gap(class, err)
	return n, err == nil
}

func (s *Subject) sizeFlag(name string) int64 {
	size, err := s.model.DB.SizeFlag(name)
	s.gap("the flag "+name, err)
	return int64(size)
}

func (s *Subject) readCounters() map[string]runtime.Counter {
	list, _ := runtime.Counters(s.model.DB) // the VM may keep none
	counters := make(map[string]runtime.Counter, len(list))
	for _, counter := range list {
		counters[counter.Name] = counter
	}
	return counters
}

// hasCounters is false for a VM that keeps none, and for a core that leaves their file out.
func (s *Subject) hasCounters() bool { return s.counter("sun.os.hrt.frequency") > 0 }

// ticks reads a counter of time.
func (s *Subject) ticks(name string) time.Duration {
	return time.Duration(float64(s.counter(name)) / float64(max(s.counter("sun.os.hrt.frequency"), 1)) * float64(time.Second))
}

// uptime prefers the VM's own clock, which the newest do not keep. A core's time is only that of its file.
func (s *Subject) uptime() time.Duration {
	return cmp.Or(s.ticks("sun.os.hrt.ticks"), s.target.Time().Sub(time.UnixMilli(s.counter("sun.rt.createVmBeginTime"))))
}

// counter returns 0 for one that the VM does not keep.
func (s *Subject) counter(name string) int64 {
	if value := s.counters()[name].Value; value != nil {
		return *value
	}
	return 0
}
