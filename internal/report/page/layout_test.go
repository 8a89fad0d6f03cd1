package page

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

func overlap(a, b rect) float64 {
	return max(0, min(a.X+a.W, b.X+b.W)-max(a.X, b.X)) * max(0, min(a.Y+a.H, b.Y+b.H)-max(a.Y, b.Y))
}

func TestTilesHaveTheirShareAndDoNotOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var classes []sa.ClassCount
		var total int64
		for i, size := range rapid.SliceOfN(rapid.Int64Range(0, 1<<34), 0, maxTiles+20).Draw(t, "sizes") {
			classes, total = append(classes, sa.ClassCount{Class: fmt.Sprintf("p%d.C%d", i%5, i), Bytes: size}), total+size
		}
		tiles, shown := treemap(classes), int64(0)
		for i, a := range tiles {
			const slack = 0.01
			share := 100 * 100 * float64(a.Bytes) / float64(total)
			if shown += a.Bytes; !(math.Abs(overlap(a.rect, rect{W: 100, H: 100})-share) < slack) {
				t.Fatalf("%+v does not cover %f", a, share)
			}
			if slices.ContainsFunc(tiles[:i], func(b tile) bool { return overlap(a.rect, b.rect) > slack }) {
				t.Fatalf("%+v lies on another", a)
			}
		}
		if shown != total {
			t.Fatalf("the tiles have %d of %d bytes", shown, total)
		}
	})
}

func TestAnyLockGraphIsDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const threads = 12
		owners := rapid.SliceOfN(rapid.Int64Range(0, threads), 1, 8).Draw(t, "owners")
		var waits []sa.Wait
		waitsFor := map[int64]int64{}
		for id := int64(1); id <= threads; id++ {
			if lock := rapid.IntRange(-2, len(owners)-1).Draw(t, "lock"); lock >= 0 {
				wait := sa.Wait{Waiter: sa.Ref{ID: id}, Lock: runtime.Lock{Object: runtime.Object{Address: sa.Address(lock + 1)}}}
				if waitsFor[id] = owners[lock]; owners[lock] != 0 {
					wait.Owner = &sa.Ref{ID: owners[lock]}
				}
				waits = append(waits, wait)
			}
		}
		// A thread is held up by a deadlock if the way on from it never ends.
		stuck := 0
		for id := range waitsFor {
			for range threads + 1 {
				id = waitsFor[id]
			}
			stuck += int(min(id, 1))
		}
		graphs, _ := lockGraphs(waits)
		for _, g := range graphs {
			places := map[[2]int]bool{}
			for _, n := range g.Nodes {
				if places[[2]int{n.X, n.Y}] = true; n.X < 0 || n.X+nodeWidth > g.Width || n.Y+nodeHeight > g.Height {
					t.Fatalf("%+v is outside %+v", n, g)
				}
			}
			arrows := len(g.Nodes) - 1
			if g.Deadlock {
				stuck, arrows = stuck-g.threads, arrows+1
			}
			if len(places) != len(g.Nodes) || len(g.Arrows) != arrows {
				t.Fatalf("%d nodes have %d places and %d arrows", len(g.Nodes), len(places), len(g.Arrows))
			}
		}
		if stuck != 0 {
			t.Fatalf("the deadlocks' graphs are %d threads short", stuck)
		}
	})
}
