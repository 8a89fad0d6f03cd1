package jit

import (
	"slices"
	"testing"
)

func TestQueueGoesByDemandThenRankThenAge(t *testing.T) {
	var q queue
	tasks := []*task{{id: 1, rank: 9}, {id: 2, rank: 7}, {id: 3, rank: 7}, {id: 4, rank: 8}, {id: 5}}
	for _, next := range tasks {
		q.add(next)
	}
	q.urge(tasks[3])
	var order []int32
	for len(q) > 0 {
		next := q.take()
		q.urge(next) // while it is being compiled
		order = append(order, next.id)
	}
	if want := []int32{4, 5, 2, 3, 1}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}
