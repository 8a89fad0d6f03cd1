package graph

// A dominatorTree is over the nodes in depth-first order, in which node 0 keeps its number.
type dominatorTree struct {
	// order has the depth-first number of each node.
	order []node
	// parent refers to a node, and dominator is the nearest one that every path to it passes.
	parent, dominator []node
}

// dominators uses Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding
// Dominators in Practice"). It frees g, so that at most seven arrays of nodes are in use.
func dominators(a *arena, g adjacency) (dominatorTree, error) {
	n := g.nodes()
	t := dominatorTree{order: allocate[node](a, n), parent: allocate[node](a, n)}
	semi, label, ancestor := allocate[node](a, n), allocate[node](a, n), allocate[node](a, n)
	counts := allocate[node](a, n+1)
	if a.err != nil {
		return t, a.err
	}
	n = t.search(g, counts, semi, label)
	back := t.otherPredecessors(a, g, counts)
	if a.err != nil {
		return t, a.err
	}
	a.free(g.first, g.targets)
	t.semidominators(back, semi[:n], label, ancestor)
	a.free(back.first, back.targets)
	t.dominator = label[:n]
	t.nearestCommonAncestors(semi, ancestor)
	a.free(semi, ancestor)
	return t, nil
}

// semidominators fills semi, and borrows the other two arrays.
func (t *dominatorTree) semidominators(back adjacency, semi, label, ancestor []node) {
	n := len(semi)
	for v := range n {
		label[v], ancestor[v] = t.parent[v], t.parent[v]
	}
	// label is the least semidominator on the way from a node up to its ancestor.
	var trail []node
	for w := node(n - 1); w > 0; w-- {
		best := t.parent[w]
		for _, v := range back.of(w) {
			if v <= w {
				best = min(best, v)
				continue
			}
			for u := v; ancestor[u] > w; u = ancestor[u] {
				trail = append(trail, u)
			}
			for ; len(trail) > 0; trail = trail[:len(trail)-1] {
				u := trail[len(trail)-1]
				label[u], ancestor[u] = min(label[u], label[ancestor[u]]), ancestor[ancestor[u]]
			}
			best = min(best, label[v])
		}
		semi[w], label[w] = best, best
	}
}

// nearestCommonAncestors finds each node's dominator: the nearest above its parent that is not below its semidominator.
// jump skips up the tree in steps that double, or a long list with a common referrer would take quadratic time.
func (t *dominatorTree) nearestCommonAncestors(semi, jump []node) {
	// A node's semidominator is not needed once it has its depth.
	depth := semi
	jump[0], depth[0] = 0, 0
	for w := 1; w < len(t.dominator); w++ {
		d := t.parent[w]
		for d > semi[w] {
			if jump[d] > semi[w] {
				d = jump[d]
			} else {
				d = t.dominator[d]
			}
		}
		t.dominator[w], jump[w], depth[w] = d, d, depth[d]+1
		if far := jump[d]; depth[d]-depth[far] == depth[far]-depth[jump[far]] {
			jump[w] = jump[far]
		}
	}
}

// search numbers the nodes and returns how many it reached. It borrows two arrays for its stack.
// It leaves in g only the edges that are not the tree's, which in a heap are the few: each then
// has its target's new number, and is in that target's count.
func (t *dominatorTree) search(g adjacency, counts, nodes, nextEdge []node) int {
	count := 1
	for top := 0; top >= 0; {
		v := nodes[top]
		if nextEdge[top] == g.first[v+1] {
			top--
			continue
		}
		edge := &g.targets[nextEdge[top]]
		nextEdge[top]++
		switch w := *edge; {
		case w == 0:
		case t.order[w] != 0:
			*edge = t.order[w]
			counts[*edge]++
		default:
			*edge, t.order[w], t.parent[count] = 0, node(count), t.order[v]
			count, top = count+1, top+1
			nodes[top], nextEdge[top] = w, g.first[w]
		}
	}
	return count
}

// otherPredecessors reverses the edges that search has left. Its counts become a part of the result.
func (t *dominatorTree) otherPredecessors(a *arena, g adjacency, counts []node) adjacency {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
	back := adjacency{counts, allocate[node](a, int(counts[g.nodes()]))}
	for v := node(0); int(v) < g.nodes() && a.err == nil; v++ {
		from := t.order[v]
		if from == 0 && v != 0 {
			continue // not reached
		}
		for _, to := range g.of(v) {
			if to != 0 {
				back.first[to]--
				back.targets[back.first[to]] = from
			}
		}
	}
	return back
}
