// Package jit decides what to compile and when, and looks after the code.
//
// A method that has run often enough is queued for a compiler thread. Its code is
// retired when it meets a case that it was not compiled for, and the method is
// compiled again with the better profile. Code that assumed that a method is not
// overridden is invalidated, frames and all, before a class that does can be used.
package jit

import (
	"fmt"
	"sync"

	"golang.org/x/sys/cpu"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/routine"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
	"example.com/jvmsa/vm/internal/training"
)

// The policy, in calls and loop iterations.
const (
	threshold = 1000
	// loopRounds is how many thresholds a loop must run for in one go before it gets code of its own.
	loopRounds = 4
	// reprofiling is how long a method is interpreted after its code has failed.
	reprofiling = 200
	// After cautiousAfter failures, code keeps the branches that were never seen, and
	// each further failure doubles the reprofiling, up to longestBackOff times.
	cautiousAfter  = 4
	longestBackOff = 12
)

const wholeMethod = -1

// A Compiler serves one VM.
type Compiler struct {
	vm      *rt.VM
	options *config.CompilerOptions
	// trained and recording are nil without their options.
	trained   *training.Replay
	recording *training.Recording
	stopped   sync.Once
	// working is read-locked during each compilation, so that none sees a class change.
	working sync.RWMutex

	// mu guards the rest. Nobody waits for a safepoint while holding it.
	mu         sync.Mutex
	started    bool
	queue      queue
	idle       []*thread.Event
	lastID     int32
	histories  map[*meta.Method]*history
	dependents map[*meta.Method][]*code.Method // on its not being overridden
	retired    []*code.Method
	nextSweep  int
	work       rt.CompilerWork
	unloaded   int64 // classes, at the last collection
}

// A history is what the compiler has done with one method.
type history struct {
	entries  map[int]*entry // by the bci at which the code is entered, or wholeMethod
	failures int
	rounds   int
	// missedHandlers counts the times that code was retired to get a handler.
	missedHandlers int
	// rank orders the methods that were hot in training, from 1. Others are hot by surprise, and go first.
	rank int
}

type entry struct {
	task    *task // while it is queued or being compiled
	code    *code.Method
	locks   int
	refused bool
}

// New returns a compiler for a VM, or nil if its options or its processor rule that out.
func New(vm *rt.VM) rt.Compiler {
	if !vm.Options.UseCompiler || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 || !cpu.X86.HasPOPCNT || !cpu.X86.HasSSE41 {
		return nil
	}
	c := &Compiler{
		vm: vm, options: &vm.Options.Compiler, histories: map[*meta.Method]*history{},
		dependents: map[*meta.Method][]*code.Method{},
	}
	c.openTraining()
	interp.SetThreshold(c.threshold())
	return c
}

// features are those of the processor that the options allow.
func (c *Compiler) features() routine.Features {
	allowed := routine.Present()
	if !c.options.UseAES {
		allowed &^= routine.AES
	}
	if !c.options.UseSHA {
		allowed &^= routine.SHA
	}
	if c.options.UseAVX < 2 {
		allowed &^= routine.AVX2
	}
	return allowed
}

func (c *Compiler) threshold() int32 {
	if c.options.Eager {
		return 0
	}
	return threshold
}

// Start implements rt.Compiler.
func (c *Compiler) Start(t *rt.Thread) {
	for _, leaf := range code.Leaves(c.vm.Known.Cloneable.Klass) {
		for _, m := range t.BootClass(leaf.Class).Methods {
			if m.Name != leaf.Name || !m.IsNative() {
				continue
			}
			if entry, err := leaf.Entry(); err == nil { // else the Go native does it all
				m.Arena.CompiledEntry = entry
			}
		}
	}
	const mostThreads = 4
	for i := range min(max(c.vm.Options.Processors()/2, 1), mostThreads) {
		t.Spawn(fmt.Sprint("CompilerThread", i), layout.CompilerThread, c.serve)
	}
	if c.trained != nil {
		c.trained.Start(t, c)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.started = !c.options.Replay
}

// Work implements rt.Compiler.
func (c *Compiler) Work() rt.CompilerWork {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.work
}

func (c *Compiler) historyOf(m *meta.Method) *history {
	if c.histories[m] == nil {
		c.histories[m] = &history{entries: map[int]*entry{}}
	}
	return c.histories[m]
}

// enqueue asks for code, unless there is some or will be. It returns the entry.
func (c *Compiler) enqueue(m *meta.Method, bci, locks int) *entry {
	h := c.historyOf(m)
	if h.entries[bci] == nil {
		h.entries[bci] = &entry{locks: locks, refused: !c.options.Allows(m.Class.Name, m.Name, m.Descriptor)}
	}
	e := h.entries[bci]
	if e.task == nil && e.code == nil && !e.refused {
		c.lastID++
		request := compilation.Request{Method: m, EntryBCI: bci, EntryLocks: e.locks, Cautious: h.failures >= cautiousAfter}
		e.task = &task{Request: request, id: c.lastID, done: make(chan struct{}), rank: h.rank}
		c.queue.add(e.task)
		if len(c.idle) > 0 {
			c.idle[0].Signal()
			c.idle = c.idle[1:]
		}
	}
	return e
}

// demand is enqueue for code that the program is waiting for.
func (c *Compiler) demand(m *meta.Method, bci, locks int) *entry {
	e := c.enqueue(m, bci, locks)
	if e.task != nil {
		c.queue.urge(e.task)
	}
	return e
}

// await blocks until a task is done, if the options say that compiling is not in the background.
func (c *Compiler) await(t *rt.Thread, pending *task) {
	if pending != nil && c.options.Waits() && !t.Hidden {
		t.Block(func() { <-pending.done })
	}
}

// Hot implements rt.Compiler.
func (c *Compiler) Hot(t *rt.Thread, m *meta.Method) {
	if m.Name == classfile.InitializerName { // it will not run again
		m.Arena.Countdown = threshold
		return
	}
	var pending *task
	c.mu.Lock()
	if m.Arena.Countdown = threshold; c.started {
		pending = c.demand(m, wholeMethod, 0).task
	} else {
		m.Arena.Countdown = c.threshold() / 2
	}
	c.mu.Unlock()
	c.await(t, pending)
}

// HotLoop implements rt.Compiler. Most hot loops are short, and are served by compiling the whole method for its next call.
func (c *Compiler) HotLoop(t *rt.Thread, head meta.Location, locks int) *code.Method {
	m := head.Method
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.Arena.Countdown = threshold; !c.started {
		return nil
	}
	h := c.historyOf(m)
	e := h.entries[head.BCI]
	if e == nil || e.code == nil {
		pending := c.demand(m, wholeMethod, 0).task
		if h.rounds++; h.rounds >= loopRounds && pending == nil || c.options.Eager {
			e, h.rounds = c.demand(m, head.BCI, locks), 0
			pending = e.task
		}
		c.mu.Unlock()
		c.await(t, pending)
		c.mu.Lock()
	}
	if e == nil || e.locks != locks {
		return nil
	}
	return e.code
}
