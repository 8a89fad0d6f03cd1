package jit

import (
	"cmp"
	"container/heap"
	"time"

	"example.com/jvmsa/vm/internal/compilation"
)

type task struct {
	compilation.Request
	id    int32
	done  chan struct{}
	began time.Time
	// demand counts the times that the program has asked for the code, and rank is that of the method's history.
	demand, rank int
	position     int // in the queue, or taken
}

const taken = -1

// A queue is a heap of tasks. The first is the one in most demand, and of those the one that training wanted first.
type queue []*task

func (q queue) Len() int { return len(q) }

func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	return cmp.Or(b.demand-a.demand, a.rank-b.rank, int(a.id-b.id)) < 0
}

func (q queue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].position, q[j].position = i, j
}

func (q *queue) Push(added any) {
	added.(*task).position, *q = len(*q), append(*q, added.(*task))
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	last.position, *q = taken, (*q)[:len(*q)-1]
	return last
}

func (q *queue) add(t *task) { heap.Push(q, t) }
func (q *queue) take() *task { return heap.Pop(q).(*task) }

// urge notes that the program has asked for a task's code.
func (q *queue) urge(t *task) {
	if t.demand++; t.position != taken {
		heap.Fix(q, t.position)
	}
}
