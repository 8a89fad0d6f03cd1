package heap

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A bumpSpace is filled from its bottom up to its top.
type bumpSpace struct {
	name             string
	bottom, top, end Address
}

// contiguous is a collector made of a few such spaces. They are read only when asked for.
type contiguous func() ([]bumpSpace, error)

func (c contiguous) Spaces() ([]Space, error) {
	spaces, err := c()
	var usage []Space
	for _, s := range spaces {
		usage = append(usage, Space{s.name, int(s.top - s.bottom), int(s.end - s.bottom)})
	}
	return usage, err
}

func (c contiguous) Regions() ([]Region, error) {
	spaces, err := c()
	var regions []Region
	for _, s := range spaces {
		regions = append(regions, Region{Range: debugger.Range{Start: s.bottom, End: s.top}})
	}
	return sorted(regions), err
}

func sorted(regions []Region) []Region {
	slices.SortFunc(regions, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	return regions
}

// bounds is the shape of the structs that bind a space, whatever its C++ type.
type bounds struct{ Bottom, Top, End Address }

type contiguousSpace struct {
	Bottom Address `vm:"ContiguousSpace::_bottom"`
	Top    Address `vm:"ContiguousSpace::_top"`
	End    Address `vm:"ContiguousSpace::_end"`
}

var generationalNames = []string{"eden", "from", "to", "old"}

func readSpaces[T contiguousSpace | mutableSpace](db *types.Database, names []string, addrs ...Address) ([]bumpSpace, error) {
	var spaces []bumpSpace
	for i, addr := range addrs {
		raw, err := types.Read[T](db, addr)
		if err != nil {
			return nil, err
		}
		b := bounds(raw)
		if b.Bottom > b.Top || b.Top > b.End {
			return nil, corrupt("the bounds of the %s space make no sense", names[i])
		}
		spaces = append(spaces, bumpSpace{names[i], b.Bottom, b.Top, b.End})
	}
	return spaces, nil
}
