package rt

import (
	"sync"
	"sync/atomic"
)

// ClassCounts are totals since the VM started.
type ClassCounts struct{ Loaded, Unloaded atomic.Int64 }

// ThreadCounts follow the platform threads that are not hidden.
type ThreadCounts struct {
	mu                  sync.Mutex
	started, live, peak int64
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
