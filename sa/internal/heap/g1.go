package heap

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

type g1 struct {
	db   *types.Database
	heap Address
}

func openG1(db *types.Database, heap Address) (Collector, error) { return g1{db, heap}, nil }

type g1Region struct {
	_      types.Struct `vm:"G1HeapRegion|HeapRegion"`
	Bottom Address      `vm:"_bottom"`
	Top    Address      `vm:"_top"`
	End    Address      `vm:"_end"`
	Tag    int          `vm:"_type._tag,optional"`

	Eden      int `vm:"G1HeapRegionType::EdenTag|HeapRegionType::EdenTag,optional"`
	Survivor  int `vm:"G1HeapRegionType::SurvTag|HeapRegionType::SurvTag,optional"`
	Starts    int `vm:"G1HeapRegionType::StartsHumongousTag|HeapRegionType::StartsHumongousTag,optional"`
	Continues int `vm:"G1HeapRegionType::ContinuesHumongousTag|HeapRegionType::ContinuesHumongousTag,optional"`
}

// hasTags is false for the oldest VMs, in which a humongous object's first region ends where its last does.
func (r g1Region) hasTags() bool {
	return r.Eden != 0 && r.Survivor != 0 && r.Starts != 0 && r.Continues != 0
}

func (r g1Region) space() string {
	switch {
	case !r.hasTags():
		return "regions"
	case r.Tag == r.Eden:
		return "eden"
	case r.Tag == r.Survivor:
		return "survivor"
	case r.Tag == r.Starts || r.Tag == r.Continues:
		return "humongous"
	}
	return "old"
}

// used lists the regions that hold anything.
func (g g1) used() ([]g1Region, error) {
	table, err := types.Read[struct {
		_      types.Struct `vm:"G1CollectedHeap"`
		Base   Address      `vm:"_hrm._regions._base"`
		Length int          `vm:"_hrm._regions._length"`
	}](g.db, g.heap)
	if err != nil {
		return nil, err
	}
	if table.Length > maxRegions {
		return nil, corrupt("G1 claims to have %d regions", table.Length)
	}
	addrs, err := g.db.Memory().Pointers(table.Base, table.Length)
	var regions []g1Region
	for _, addr := range addrs {
		if addr == 0 {
			continue
		}
		r, err := types.Read[g1Region](g.db, addr)
		if err != nil {
			return nil, err
		}
		if !r.hasTags() && g.db.Has("G1HeapRegion") {
			return nil, debugger.Errorf(debugger.Unsupported, "this JVM does not export the types of G1's regions")
		}
		if r.Top < r.Bottom || r.Top > r.End {
			return nil, corrupt("the bounds of the region at %v make no sense", r.Bottom)
		}
		if covered := len(regions) > 0 && r.Bottom < regions[len(regions)-1].End; r.Top > r.Bottom && !covered {
			regions = append(regions, r)
		}
	}
	return regions, err
}

func (g g1) Spaces() ([]Space, error) {
	regions, err := g.used()
	var tally spaceTally
	if len(regions) > 0 && regions[0].hasTags() {
		tally = spaceTally{{Name: "eden"}, {Name: "survivor"}, {Name: "old"}, {Name: "humongous"}}
	}
	for _, r := range regions {
		tally.add(r.space(), int(r.Top-r.Bottom), int(r.End-r.Bottom))
	}
	return tally, err
}

func (g g1) Regions() ([]Region, error) {
	used, err := g.used()
	var regions []Region
	for _, r := range used {
		if space := r.space(); space != "humongous" || r.Tag == r.Starts {
			regions = append(regions, Region{
				Range:     debugger.Range{Start: r.Bottom, End: r.Top},
				Humongous: space == "humongous", HasDead: space != "eden" && space != "survivor",
			})
		}
	}
	return regions, err
}

// A spaceTally adds regions up by the name of their space.
type spaceTally []Space

func (t *spaceTally) add(name string, used, capacity int) {
	for i := range *t {
		if space := &(*t)[i]; space.Name == name {
			space.Used, space.Capacity = space.Used+used, space.Capacity+capacity
			return
		}
	}
	*t = append(*t, Space{name, used, capacity})
}
