package graph

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// reaches is the definition that the algorithm is checked against.
func reaches(edges [][]node, goal, avoiding int) bool {
	seen := map[int]bool{0: true, avoiding: true}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if !seen[int(next)] {
				seen[int(next)], queue = true, append(queue, int(next))
			}
		}
	}
	return seen[goal]
}

func TestANodeIsDominatedByThoseThatEveryPathPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 40).Draw(t, "nodes")
		edges := rapid.SliceOfN(rapid.SliceOfN(rapid.Uint32Range(1, node(n-1)), 1, 3), n, n).Draw(t, "edges")
		var a arena
		defer a.close()
		g := adjacency{allocate[node](&a, n+1), allocate[node](&a, 3*n)}
		for v, targets := range edges {
			g.first[v+1] = g.first[v] + node(copy(g.targets[g.first[v]:], targets))
		}
		tree, err := dominators(&a, g)
		if err != nil {
			t.Fatal(err)
		}
		for w := 1; w < n; w++ {
			above := map[node]bool{}
			for d := tree.order[w]; d != 0; d = tree.dominator[d] {
				above[d] = true
			}
			for v := 1; v < n && reaches(edges, w, 0); v++ {
				if want := v == w || !reaches(edges, w, v); above[tree.order[v]] != want {
					t.Fatalf("%d dominates %d: want %v", v, w, want)
				}
			}
		}
	})
}
