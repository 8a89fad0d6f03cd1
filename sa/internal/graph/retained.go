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

// A Tree says which live object retains which. Its arrays are by the numbers of its own order.
type Tree struct {
	live  *Live
	arena arena
	dominatorTree
	retained []uint64
	// class has the Index of each object's.
	class []node
}

// Dominators returns a tree that must be closed.
func (l *Live) Dominators() (*Tree, error) {
	// The peak is in dominators: seven arrays of nodes, the edges, and those reversed that are not in its tree.
	if err := fits(6*l.Count+2*l.references, fmt.Sprintf("the graph of %d objects", l.Count)); err != nil {
		return nil, err
	}
	t := &Tree{live: l}
	if err := t.build(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tree) build() error {
	g, err := t.live.edges(&t.arena)
	if err != nil {
		return err
	}
	if t.dominatorTree, err = dominators(&t.arena, g); err != nil {
		return err
	}
	t.retained, t.class = allocate[uint64](&t.arena, t.live.Count+1), allocate[node](&t.arena, t.live.Count+1)
	if t.arena.err != nil {
		return t.arena.err
	}
	err = t.live.eachNode("weighing", func() nodeVisitor {
		return func(_ *heap.Reader, o heap.Header, _ *chunk, n node) error {
			if v := t.order[n]; v != 0 {
				t.retained[v], t.class[v] = uint64(o.Size), node(o.Klass.Index)
			}
			return nil
		}
	})
	// A dominator comes before all that it dominates.
	for w := len(t.dominator) - 1; w > 0; w-- {
		t.retained[t.dominator[w]] += t.retained[w]
	}
	return err
}

// Close may be called on nil.
func (t *Tree) Close() {
	if t != nil {
		t.arena.close()
	}
}

// Bytes is the size of all that is live.
func (t *Tree) Bytes() int64 { return int64(t.retained[0]) }

// Retainers returns the largest, up to a positive limit. An object
// is left out if one of its own class dominates it, or one list would fill the answer.
func (t *Tree) Retainers(limit int) []Retainer {
	var best []node
	var threshold uint64
	keepBest := func() {
		slices.SortFunc(best, func(v, w node) int {
			return cmp.Or(cmp.Compare(t.retained[w], t.retained[v]), cmp.Compare(v, w))
		})
		if len(best) >= limit {
			best, threshold = best[:limit], t.retained[best[limit-1]]
		}
	}
	for w := node(len(t.dominator) - 1); w > 0; w-- {
		if t.retained[w] >= threshold && t.class[t.dominator[w]] != t.class[w] {
			if best = append(best, w); len(best) >= 2*limit+1024 {
				keepBest()
				threshold++
			}
		}
	}
	keepBest()
	return t.live.describe(t.dominatorTree, best, t.retained)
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

// Retained is 0 for an object that is not live.
func (t *Tree) Retained(object Address) int64 {
	if v := t.order[t.live.NodeOf(object)]; v != 0 {
		return int64(t.retained[v])
	}
	return 0
}

// ByClass returns, by Klass.Index, what the instances of each class retain. One within another's share is not counted again.
func (t *Tree) ByClass() ([]int64, error) {
	var a arena
	defer a.close()
	child, sibling := allocate[node](&a, len(t.dominator)), allocate[node](&a, len(t.dominator))
	if a.err != nil {
		return nil, a.err
	}
	for w := node(len(t.dominator) - 1); w > 0; w-- {
		sibling[w], child[t.dominator[w]] = child[t.dominator[w]], w
	}
	classes := slices.Max(t.class) + 1
	// above counts the instances on the way from the top of the tree.
	retained, above := make([]int64, classes), make([]node, classes)
	for v := child[0]; v != 0; {
		if above[t.class[v]]++; above[t.class[v]] == 1 {
			retained[t.class[v]] += int64(t.retained[v])
		}
		next := child[v]
		for ; next == 0 && v != 0; v = t.dominator[v] {
			above[t.class[v]]--
			next = sibling[v]
		}
		v = next
	}
	return retained, nil
}
