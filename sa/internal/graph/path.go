package graph

import (
	"fmt"
	"slices"
)

// Path returns a shortest chain of objects from a root's to the one at addr, or nil if there is none.
func (l *Live) Path(addr Address) ([]Address, error) {
	goal := l.NodeOf(addr)
	if goal == 0 {
		return nil, nil
	}
	if err := fits(3*l.Count+l.references, fmt.Sprintf("the graph of %d objects", l.Count)); err != nil {
		return nil, err
	}
	var a arena
	defer a.close()
	g, err := l.edges(&a)
	if err != nil {
		return nil, err
	}
	// from is one more than the node that each was reached from.
	from, queue := allocate[node](&a, g.nodes()), allocate[node](&a, g.nodes())
	if a.err != nil {
		return nil, a.err
	}
	for head, tail := 0, 1; head < tail && from[goal] == 0; head++ {
		for _, next := range g.of(queue[head]) {
			if from[next] == 0 && next != 0 {
				from[next], queue[tail] = queue[head]+1, next
				tail++
			}
		}
	}
	var path []Address
	for n := goal; n != 0 && from[n] != 0; n = from[n] - 1 {
		path = append(path, l.addressOf(n))
	}
	slices.Reverse(path)
	return path, nil
}
