package page

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa"
)

// A level is the treemap of one holder's parts. The page has them all, and shows the one that its address names.
type level struct {
	ID   string
	Name string
	// Above are the levels that lead to it.
	Above []level
	Bytes int64
	Parts []part
}

// A part is a tile, with the level that it leads to if it has parts of its own.
type part struct {
	*sa.Holding
	rect
	Hue   int
	Roomy bool
	Into  string
}

// levels has the top last, where the style sheet can hide it behind any other.
func levels(top *sa.Holding) (all []level) {
	var add func(h *sa.Holding, above []level) string
	count := 0
	add = func(h *sa.Holding, above []level) string {
		l := level{ID: fmt.Sprint("holder-", count), Name: h.Name, Above: above, Bytes: h.Bytes}
		count++
		here := append(slices.Clip(above), level{ID: l.ID, Name: l.Name})
		for i, r := range squarify(h.Parts, func(h *sa.Holding) int64 { return h.Bytes }, rect{W: mapWidth, H: mapHeight}) {
			p := part{Holding: h.Parts[i], rect: inPercent(r), Hue: i % hues, Roomy: isRoomy(r)}
			if len(p.Parts) > 0 {
				p.Into = add(p.Holding, here)
			}
			l.Parts = append(l.Parts, p)
		}
		all = append(all, l)
		return l.ID
	}
	add(top, nil)
	return all
}
