package page

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// The treemap is laid out at this shape, and shown in percent of it.
const mapWidth, mapHeight = 1100.0, 420.0

const (
	// maxTiles leaves tiles that can be seen.
	maxTiles = 200
	hues     = 8
)

type rect struct{ X, Y, W, H float64 }

// A tile is a class in the treemap. Those of one package lie together, and have one Hue.
type tile struct {
	sa.ClassCount
	rect
	Label string
	Hue   int
	// Roomy tiles have space for their label.
	Roomy bool
}

func treemap(classes []sa.ClassCount) (tiles []tile) {
	type group struct {
		classes []sa.ClassCount
		bytes   int64
	}
	var groups []*group
	byPackage := map[string]*group{}
	for _, class := range largest(classes) {
		name := report.SourceName(class.Class)
		name = name[:max(0, strings.LastIndex(name, "."))]
		if byPackage[name] == nil {
			byPackage[name] = &group{}
			groups = append(groups, byPackage[name])
		}
		g := byPackage[name]
		g.classes, g.bytes = append(g.classes, class), g.bytes+class.Bytes
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.bytes, a.bytes) })
	for i, area := range squarify(groups, func(g *group) int64 { return g.bytes }, rect{W: mapWidth, H: mapHeight}) {
		for j, r := range squarify(groups[i].classes, func(c sa.ClassCount) int64 { return c.Bytes }, area) {
			class := groups[i].classes[j]
			name := report.SourceName(class.Class)
			tiles = append(tiles, tile{
				ClassCount: class, Label: name[strings.LastIndex(name, ".")+1:],
				Hue: i % hues, Roomy: isRoomy(r), rect: inPercent(r),
			})
		}
	}
	return tiles
}

func isRoomy(r rect) bool { return r.W > 56 && r.H > 36 }

func inPercent(r rect) rect {
	return rect{100 * r.X / mapWidth, 100 * r.Y / mapHeight, 100 * r.W / mapWidth, 100 * r.H / mapHeight}
}

// largest orders the classes by size, and makes one of all the smallest.
func largest(classes []sa.ClassCount) []sa.ClassCount {
	classes = slices.DeleteFunc(slices.Clone(classes), func(c sa.ClassCount) bool { return c.Bytes <= 0 })
	bySize := func(a, b sa.ClassCount) int { return cmp.Compare(b.Bytes, a.Bytes) }
	if slices.SortStableFunc(classes, bySize); len(classes) > maxTiles {
		rest := sa.ClassCount{Class: plural(len(classes)-maxTiles, "smaller type")}
		for _, class := range classes[maxTiles:] {
			rest.Instances, rest.Bytes = rest.Instances+class.Instances, rest.Bytes+class.Bytes
		}
		classes = append(classes[:maxTiles], rest)
		slices.SortStableFunc(classes, bySize)
	}
	return classes
}

// squarify divides a rectangle among items, largest first. It fills a strip along
// the shorter side for as long as that makes the strip's worst tile more square.
func squarify[T any](items []T, size func(T) int64, space rect) (rects []rect) {
	var total int64
	for _, item := range items {
		total += size(item)
	}
	scale := space.W * space.H / float64(total)
	area := func(i int) float64 { return float64(size(items[i])) * scale }
	for len(items) > 0 {
		side := min(space.W, space.H)
		worst := func(sum float64, last int) float64 {
			depth := sum / side
			return max(area(0)/(depth*depth), depth*depth/area(last))
		}
		n, sum := 1, area(0)
		for ; n < len(items) && worst(sum+area(n), n) <= worst(sum, n-1); n++ {
			sum += area(n)
		}
		depth, along, upright := sum/side, 0.0, space.W >= space.H
		for i := range n {
			r := rect{space.X + along, space.Y, area(i) / depth, depth}
			if upright {
				r = rect{space.X, space.Y + along, depth, area(i) / depth}
			}
			rects, along = append(rects, r), along+area(i)/depth
		}
		if items = items[n:]; upright {
			space.X, space.W = space.X+depth, space.W-depth
		} else {
			space.Y, space.H = space.Y+depth, space.H-depth
		}
	}
	return rects
}
