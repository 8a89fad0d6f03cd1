package sa

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/graph"
)

// A Holding is some objects with all that they keep. Each live object is in one, under the holder with the shortest name.
type Holding struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	// Parts add up to it, the largest first. The small ones are one part.
	Parts []*Holding `json:"parts,omitzero"`
}

// holdings keeps the places that have a visible share of the heap.
func holdings(top *graph.Place) *Holding {
	const smallestShare, mostParts = 500, 16
	totals := map[*graph.Place]int64{}
	var weigh func(*graph.Place) int64
	weigh = func(p *graph.Place) int64 {
		totals[p] = p.Bytes
		for _, child := range p.Children {
			totals[p] += weigh(child)
		}
		return totals[p]
	}
	least := max(1, weigh(top)/smallestShare)
	largest := func(p *graph.Place) []*graph.Place {
		children := slices.DeleteFunc(slices.Clone(p.Children), func(c *graph.Place) bool {
			return totals[c] < least || c.Kind == graph.Inside
		})
		slices.SortStableFunc(children, func(a, b *graph.Place) int { return cmp.Compare(totals[b], totals[a]) })
		return children[:min(len(children), mostParts)]
	}
	var build func(p *graph.Place) *Holding
	build = func(p *graph.Place) *Holding {
		h, rest := &Holding{Bytes: totals[p]}, totals[p]
		children := largest(p)
		// A step that holds one thing and little else is no level of its own.
		for p != top && len(children) == 1 && h.Bytes-totals[children[0]] < least {
			p, children = children[0], largest(children[0])
		}
		h.Name = p.Title()
		for _, child := range children {
			h.Parts, rest = append(h.Parts, build(child)), rest-totals[child]
		}
		if len(h.Parts) > 0 && rest > 0 {
			h.Parts = append(h.Parts, &Holding{Name: "the rest", Bytes: rest})
		}
		slices.SortStableFunc(h.Parts, func(a, b *Holding) int { return cmp.Compare(b.Bytes, a.Bytes) })
		return h
	}
	return build(top)
}
