package graph

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/heap"
)

// A Retainer is an object with the bytes that would be freed without it.
type Retainer struct {
	Object   Address
	Retained int64
	// Dominator is the nearest object that retains this one, and Referrer is one that refers to it. 0 is the roots.
	Dominator, Referrer Address
}

// Retainers returns the largest, up to a positive limit, and the size of all that is live. An object
// is left out if one of its own class dominates it, or one list would fill the answer.
func (l *Live) Retainers(limit int) ([]Retainer, int64, error) {
	// The peak is in dominators: seven arrays of nodes, the edges, and those reversed that are not in its tree.
	if err := fits(6*l.Count+2*l.references, fmt.Sprintf("the graph of %d objects", l.Count)); err != nil {
		return nil, 0, err
	}
	var a arena
	defer a.close()
	g, err := l.edges(&a)
	if err != nil {
		return nil, 0, err
	}
	tree, err := dominators(&a, g)
	if err != nil {
		return nil, 0, err
	}
	retained, class := allocate[uint64](&a, l.Count+1), allocate[node](&a, l.Count+1)
	if a.err != nil {
		return nil, 0, a.err
	}
	err = l.eachNode("weighing", func() nodeVisitor {
		return func(_ *heap.Reader, o heap.Header, _ *chunk, n node) error {
			if v := tree.order[n]; v != 0 {
				retained[v], class[v] = uint64(o.Size), node(o.Klass.Index)
			}
			return nil
		}
	})
	if err != nil {
		return nil, 0, err
	}
	var best []node
	var threshold uint64
	keepBest := func() {
		slices.SortFunc(best, func(v, w node) int { return cmp.Or(cmp.Compare(retained[w], retained[v]), cmp.Compare(v, w)) })
		if len(best) >= limit {
			best, threshold = best[:limit], retained[best[limit-1]]
		}
	}
	// A dominator comes before all that it dominates.
	for w := node(len(tree.dominator) - 1); w > 0; w-- {
		d := tree.dominator[w]
		if retained[d] += retained[w]; retained[w] >= threshold && class[d] != class[w] {
			if best = append(best, w); len(best) >= 2*limit+1024 {
				keepBest()
				threshold++
			}
		}
	}
	keepBest()
	return l.describe(tree, best, retained), int64(retained[0]), nil
}

func (l *Live) describe(tree dominatorTree, best []node, retained []uint64) []Retainer {
	addresses := map[node]Address{}
	wanted := make([]uint64, len(tree.order)/64+1)
	for _, w := range best {
		for _, v := range []node{w, tree.dominator[w], tree.parent[w]} {
			wanted[v/64] |= 1 << (v % 64)
		}
	}
	for n, v := range tree.order {
		if v != 0 && wanted[v/64]>>(v%64)&1 != 0 {
			addresses[v] = l.addressOf(node(n))
		}
	}
	retainers := make([]Retainer, len(best))
	for i, w := range best {
		retainers[i] = Retainer{addresses[w], int64(retained[w]), addresses[tree.dominator[w]], addresses[tree.parent[w]]}
	}
	return retainers
}
