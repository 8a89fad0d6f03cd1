package runtime

import (
	"cmp"
	"fmt"
	"slices"
)

// An Edge says that a thread waits for something that Owner has.
type Edge struct {
	Thread *JavaThread
	Wait
}

// Deadlocks returns each cycle of threads, platform or virtual, that wait for
// each other's monitors or java.util.concurrent locks. With an error, it returns those that could be found.
func (vm *VM) Deadlocks() ([][]Edge, error) {
	edges, err := vm.Waits()
	return Cycles(slices.DeleteFunc(edges, func(e Edge) bool { return e.State == AwaitingInit })), err
}

// Waits returns what every waiting thread waits for. With an error, it returns those that could be read.
func (vm *VM) Waits() ([]Edge, error) {
	platform, platformErr := vm.javaThreads()
	threads := make([]*JavaThread, len(platform))
	for i, t := range platform {
		threads[i] = t.Java()
	}
	virtual, err := vm.virtualThreads()
	if err != nil {
		err = fmt.Errorf("virtual threads: %w", err)
	}
	err = cmp.Or(platformErr, err)
	var edges []Edge
	for _, t := range append(threads, virtual...) {
		wait, waitErr := t.Wait()
		if waitErr != nil && err == nil {
			err = fmt.Errorf("what %q waits for: %w", t.Name, waitErr)
		}
		if wait != nil {
			edges = append(edges, Edge{t, *wait})
		}
	}
	return edges, err
}

// Cycles finds the cycles among edges, of which a thread may have one. Each starts at its earliest edge.
func Cycles(edges []Edge) [][]Edge {
	index := make(map[*JavaThread]int, len(edges))
	for i, edge := range edges {
		// A thread caught just as it gets a monitor seems to wait for itself.
		if edge.Owner != edge.Thread || edge.State == ParkedFor && edge.Thread.Status&parked != 0 {
			index[edge.Thread] = i
		}
	}
	var cycles [][]int
	visitedFrom := make([]int, len(edges))
	for start := range edges {
		var trail []int
		at, waits := index[edges[start].Thread]
		for ; waits && visitedFrom[at] == 0; at, waits = index[edges[at].Owner] {
			visitedFrom[at], trail = start+1, append(trail, at)
		}
		if waits && visitedFrom[at] == start+1 {
			cycle := trail[slices.Index(trail, at):]
			first := slices.Index(cycle, slices.Min(cycle))
			cycles = append(cycles, slices.Concat(cycle[first:], cycle[:first]))
		}
	}
	slices.SortFunc(cycles, slices.Compare)
	result := make([][]Edge, len(cycles))
	for i, cycle := range cycles {
		for _, at := range cycle {
			result[i] = append(result[i], edges[at])
		}
	}
	return result
}
