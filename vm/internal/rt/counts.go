package rt

import (
	"sync"
	"sync/atomic"
	"time"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/vmlog"
)

// ClassCounts are totals since the VM started.
type ClassCounts struct{ Loaded, Unloaded, LoadedBytes, UnloadedBytes atomic.Int64 }

// ThreadCounts follow the platform threads that are not hidden.
type ThreadCounts struct {
	mu                  sync.Mutex
	started, live, peak int64
	// EndedAllocated has the bytes that the threads which have ended allocated.
	EndedAllocated atomic.Int64
	TimeContention atomic.Bool
}

// change records that a thread has started (1) or ended (-1).
func (c *ThreadCounts) change(by int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.started += max(by, 0)
	c.live += by
	c.peak = max(c.peak, c.live)
}

// Started returns how many threads there have been.
func (c *ThreadCounts) Started() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.started
}

// Live returns how many there are.
func (c *ThreadCounts) Live() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.live
}

// Peak returns the most that have been alive at once.
func (c *ThreadCounts) Peak() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.peak
}

// ResetPeak starts the peak again from the number that are alive.
func (c *ThreadCounts) ResetPeak() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.peak = c.live
}

// CompilerWork counts compilations.
type CompilerWork struct {
	Compiled, Failed, Invalidated int64
	Time                          time.Duration
}

// SafepointCounts are totals since the VM started, the times in nanoseconds.
type SafepointCounts struct {
	Count, Reaching, Total atomic.Int64
	lastEnd                time.Duration
}

// AtSafepoint runs f while no other thread touches the heap. Other safepoints may come first. The operation is for the log.
func (t *Thread) AtSafepoint(operation string, f func()) {
	t.Thread.AtSafepoint(func(reaching time.Duration) {
		vm, counts := t.VM, &t.VM.Safepoints
		reached := vm.Uptime()
		f()
		sinceLast, end := reached-reaching-counts.lastEnd, vm.Uptime()
		counts.lastEnd = end
		counts.Count.Add(1)
		counts.Reaching.Add(int64(reaching))
		counts.Total.Add(int64(reaching + end - reached))
		if vm.Log.On(vmlog.Safepoint) {
			vm.Log.Printf(vmlog.Safepoint,
				"Safepoint %q, Time since last: %d ns, Reaching safepoint: %d ns, At safepoint: %d ns, Total: %d ns",
				operation, sinceLast, reaching, end-reached, reaching+end-reached)
		}
	})
}

// Contention is how often and how long a thread has been blocked, and has waited.
type Contention struct {
	Blocked, Waited Spells
	since           time.Duration // the uptime at which the current spell began, if it is being timed
}

// Spells are timed only while ThreadCounts.TimeContention is set.
type Spells struct {
	Count int64
	Time  time.Duration
}

func (c *Contention) spells(activity layout.Activity) *Spells {
	switch activity {
	case layout.EnteringMonitor:
		return &c.Blocked
	case layout.AwaitingCondition, layout.InObjectWait:
		return &c.Waited
	}
	return nil
}

func (c *Contention) change(from, to layout.Activity, vm *VM) {
	if from == to {
		return
	}
	*c = c.Until(vm, from)
	if spells := c.spells(to); spells != nil {
		if spells.Count++; vm.ThreadCounts.TimeContention.Load() {
			c.since = vm.Uptime()
		}
	}
}

// Until returns the totals with the current spell, which is one of an activity, ended now.
func (c *Contention) Until(vm *VM, current layout.Activity) Contention {
	ended := *c
	if spells := ended.spells(current); spells != nil && c.since != 0 {
		spells.Time += vm.Uptime() - c.since
	}
	ended.since = 0
	return ended
}

// CompilerWork returns what has been compiled so far.
func (vm *VM) CompilerWork() CompilerWork {
	if vm.Compiler == nil {
		return CompilerWork{}
	}
	return vm.Compiler.Work()
}
