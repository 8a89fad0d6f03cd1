package leak

import (
	"slices"

	"example.com/jvmsa/sa/internal/graph"
)

// holderOf returns the collection that a place's objects are in, or the place itself.
func holderOf(p place) place {
	if p.Kind == graph.Element {
		return p.Parent
	}
	return p
}

func (g *finding) merge(other *finding) {
	g.add(other.weight)
	g.others = append(append(g.others, other.at), other.others...)
	other.at = nil
}

func withoutMerged(found []*finding) []*finding {
	return slices.DeleteFunc(found, func(g *finding) bool { return g.at == nil })
}

// mergeIntoLoaders counts the objects that keep stale loaders with those loaders.
func (f *finder) mergeIntoLoaders(found []*finding) []*finding {
	for _, loader := range found {
		if loader.at == nil || !loader.at.Stale {
			continue
		}
		referrers := outsideReferrers(loader.at)
		for _, g := range found {
			if g.at == nil || g == loader || !f.lead(g.at).InStaleLoader {
				continue
			}
			if slices.ContainsFunc(referrers, func(r graph.Referrer) bool { return r.From.IsWithin(g.at) }) {
				loader.add(g.weight)
				g.at = nil
			}
		}
	}
	return withoutMerged(found)
}

// outsideReferrers are those of a loader and its classes.
func outsideReferrers(loader place) (referrers []graph.Referrer) {
	for _, p := range append([]place{loader}, loader.Children...) {
		for _, r := range p.Referrers {
			if p.Kind.StartsName() && !r.From.IsWithin(loader) {
				referrers = append(referrers, r)
			}
		}
	}
	return referrers
}

// mergeShared makes one finding of two collections that hold much the same objects.
func (f *finder) mergeShared(found []*finding) []*finding {
	byHolder := map[place]*finding{}
	for _, g := range found {
		byHolder[holderOf(g.at)] = g
	}
	for _, g := range found {
		if g.at == nil {
			continue
		}
		lead := f.lead(g.at)
		for _, r := range lead.Referrers {
			other := byHolder[r.From]
			if other == nil || other == g || other.at == nil || r.Field != "" || r.From.IsWithin(g.at) ||
				r.Count*2 < lead.Count {
				continue
			}
			if theirs := f.lead(other.at); theirs.Class == lead.Class ||
				theirs.Wrapper && theirs.Count <= 2*r.Count && other.grown <= g.grown*2 {
				g.merge(other)
			}
		}
	}
	return withoutMerged(found)
}
