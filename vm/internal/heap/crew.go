package heap

import (
	"sync"
	"sync/atomic"
)

// A crew does one stage of a collection on several processors. A helper that the kernel is
// slow to run finds the stage over, so on a busy machine nobody waits for one that has not begun.
type crew struct {
	alone   bool // which spares the workers their atomic instructions
	claimed atomic.Int64
	// hungry is set while a worker waits for tasks.
	hungry atomic.Bool

	mu      sync.Mutex
	changed sync.Cond
	shared  worklist
	busy    int
	over    bool
}

// A worker keeps its latest tasks to itself, and shares the oldest.
type worker struct {
	*crew
	leads bool
	count int
	tasks [512]task
}

func (h *Heap) newCrew(size int) []*worker {
	c := &crew{alone: size == 1, shared: h.pending, busy: 1}
	c.changed.L = &c.mu
	workers := make([]*worker, size)
	for i := range workers {
		workers[i] = &worker{crew: c, leads: i == 0}
	}
	return workers
}

// together gives each worker to a job, the first on this goroutine. A job must end by running out of tasks.
// Afterwards the first worker can go on alone.
func together(workers []*worker, job func(i int)) {
	for i, w := range workers[1:] {
		go func() {
			if w.join() {
				job(1 + i)
			}
		}()
	}
	job(0)
}

func (c *crew) join() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.busy++
	return !c.over
}

// claim returns the next number that no worker has had.
func (c *crew) claim() int { return int(c.claimed.Add(1) - 1) }

func (w *worker) push(t task) {
	if w.count == len(w.tasks) {
		w.share()
	}
	w.tasks[w.count] = t
	w.count++
}

func (w *worker) share() {
	half := w.count / 2
	w.mu.Lock()
	w.shared.add(w.tasks[:half])
	w.hungry.Store(false)
	w.mu.Unlock()
	w.changed.Broadcast()
	w.count = copy(w.tasks[:], w.tasks[half:w.count])
}

// pop returns 0 once no worker has a task.
func (w *worker) pop() task {
	const worthSharing = 4
	if w.count >= worthSharing && w.hungry.Load() {
		w.share()
	}
	if w.count == 0 && !w.refill() {
		return 0
	}
	w.count--
	return w.tasks[w.count]
}

func (w *worker) refill() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.busy--; w.shared.isEmpty() || w.over && !w.leads; w.changed.Wait() {
		if w.over = w.over || w.busy == 0; w.over {
			w.hungry.Store(false)
			w.changed.Broadcast()
			return false
		}
		w.hungry.Store(true)
	}
	w.busy++
	w.count = w.shared.take(w.tasks[:len(w.tasks)/4])
	return true
}
