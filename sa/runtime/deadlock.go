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
	// Only an owner can be in a cycle, and of a million waiters few are.
	isOwner := map[*JavaThread]bool{}
	_, err := vm.WaitsWhere(func(e Edge) bool {
		isOwner[e.Owner] = true
		return false
	})
	platform, _ := vm.javaThreads() // err has what is missing
	var owners, virtual []*JavaThread
	for _, t := range platform {
		if isOwner[t.Java()] {
			owners = append(owners, t.Java())
		}
	}
	for t := range isOwner {
		if t != nil && t.Virtual {
			virtual = append(virtual, t)
		}
	}
	slices.SortFunc(virtual, func(a, b *JavaThread) int { return cmp.Compare(a.ID, b.ID) })
	var edges []Edge
	for _, t := range append(owners, virtual...) {
		wait, waitErr := t.Wait()
		if err = cmp.Or(err, waitErr); wait != nil && wait.State != AwaitingInit {
			edges = append(edges, Edge{t, *wait})
		}
	}
	return Cycles(edges), err
}

// Waits returns what every waiting thread waits for. With an error, it returns those that could be read.
func (vm *VM) Waits() ([]Edge, error) { return vm.WaitsWhere(func(Edge) bool { return true }) }

// WaitsWhere is Waits for those that keep chooses. It takes no memory for the others.
func (vm *VM) WaitsWhere(keep func(Edge) bool) ([]Edge, error) {
	var edges []Edge
	var firstErr error
	visit := func(t *JavaThread) {
		wait, err := t.Wait()
		if err != nil && firstErr == nil {
			firstErr = fmt.Errorf("what %q waits for: %w", t.Name, err)
		}
		if wait != nil && keep(Edge{t, *wait}) {
			t.passing = false
			edges = append(edges, Edge{t, *wait})
		}
	}
	platform, platformErr := vm.javaThreads()
	for _, t := range platform {
		visit(t.Java())
	}
	virtualErr := vm.EachVirtualThread(visit)
	if virtualErr != nil {
		virtualErr = fmt.Errorf("virtual threads: %w", virtualErr)
	}
	return edges, cmp.Or(platformErr, virtualErr, firstErr)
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
