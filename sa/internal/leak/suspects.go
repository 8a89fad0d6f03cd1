// Package leak says what fills a heap, or what has grown in it, and all that hold that. It reads only trees of places.
package leak

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/oops"
)

// A Report is what Find says of a heap.
type Report struct {
	// Suspects have the likeliest first. No byte is in two of them.
	Suspects []Suspect
	// Live is all that the tree has, and Firm what strong references reach.
	Live Amount
	Firm int64
	// Growth is that of Live.
	Growth Amount
}

// A Suspect is the objects of one class that are held in one way, with all that they hold in turn.
type Suspect struct {
	Kind    Kind
	Class   string
	Example graph.Address
	// Count is of the class's objects. Bytes also has what they hold, and the collections that they are in.
	Amount
	Growth Amount
	// HeldBy has the one that gave the objects their place first.
	HeldBy []string
	// Static means that the first of those starts with a static field.
	Static bool
	// Collection is the class of the one that they are in, if they are in one.
	Collection string
	// Threads counts those that have a value of a ThreadLocal.
	Threads int64
	// Mostly is what is most of the bytes, if that is many more objects of another class.
	Mostly *Part
}

// A Part is some of a suspect.
type Part struct {
	Class, HeldBy string
	Count         int64
}

// A weight is some bytes, and how many of them are new. Without an earlier tree, all are.
type weight struct{ bytes, grown int64 }

func (w *weight) add(other weight) {
	w.bytes += other.bytes
	w.grown += other.grown
}

// A finding is a suspect in the making.
type finding struct {
	// at is the place of its objects, and others are those that have been merged with it.
	at     place
	others []place
	weight
	// neck is the least count on the way down to it. Many objects do not own what they reach through a few.
	neck int64
	// inCollection means that only collections lie between it and the place that has it now.
	inCollection bool
	mostly       *finding
}

type finder struct {
	growth map[place]Amount
	// total has the weight of each place with all below it.
	total map[place]weight
	// least is the growth that is worth a suspect.
	least int64
}

const (
	// A suspect has at least this part of the heap or of its growth, and at least leastBytes.
	leastShare = 200
	leastBytes = 4 << 10
	// softDiscount ranks what soft references hold, since the collector frees it at need.
	softDiscount = 4
)

// Find ranks by growth if there is an earlier tree, and otherwise by size.
func Find(now, earlier *graph.Place) Report {
	f := finder{growth: growthOf(now, earlier), total: map[place]weight{}}
	f.weigh(now)
	var report Report
	var gained int64
	now.Each(func(p place) {
		report.Live.add(own(p))
		if gained += max(f.growth[p].Bytes, 0); p.Strength == oops.Strong {
			report.Firm += p.Bytes
		}
	})
	if earlier != nil {
		report.Growth = report.Live
		earlier.Each(func(p place) { report.Growth.add(Amount{-p.Count, -p.Bytes}) })
	}
	f.least = max(gained/leastShare, leastBytes)
	found, _ := f.visit(now)
	found = f.mergeShared(f.mergeIntoLoaders(found))
	rank := func(g *finding) int64 {
		if f.lead(g.at).Strength == oops.Soft {
			return g.grown / softDiscount
		}
		return g.grown
	}
	slices.SortStableFunc(found, func(a, b *finding) int { return cmp.Compare(rank(b), rank(a)) })
	d := newDescriber(&f, now)
	for _, g := range found {
		if g.grown > 0 {
			report.Suspects = append(report.Suspects, d.describe(g))
		}
	}
	return report
}

func (f *finder) weigh(p place) weight {
	total := weight{p.Bytes, f.growth[p].Bytes}
	for _, child := range p.Children {
		total.add(f.weigh(child))
	}
	f.total[p] = total
	return total
}

// visit returns the findings at a place and below it, and the weight that is in none of them.
func (f *finder) visit(p place) (found []*finding, rest weight) {
	rest = weight{p.Bytes, f.growth[p].Bytes}
	for _, child := range p.Children {
		below, left := f.visit(child)
		rest.add(left)
		found = append(found, below...)
	}
	switch {
	case p.Kind == graph.Top || p.Kind == graph.Inside || p.Kind == graph.Statics:
		return found, rest
	case p.Kind == graph.Loader && p.Stale && f.growth[p].Count > 0:
		return []*finding{{at: p, weight: f.total[p]}}, weight{}
	case p.Collection:
		found, rest = f.gather(p, found, rest)
	default:
		found, rest = f.absorb(p, found, rest)
	}
	for _, g := range found {
		g.neck = min(g.neck, p.Count)
		g.inCollection = g.inCollection && p.Kind == graph.Element
	}
	return found, rest
}

// gather makes one finding of a collection's keys, values and insides.
func (f *finder) gather(p place, below []*finding, rest weight) (found []*finding, left weight) {
	var lead *finding
	sum := rest
	for _, g := range below {
		if !g.inCollection {
			found = append(found, g)
			continue
		}
		if sum.add(g.weight); lead == nil || f.tells(g.at, g.grown) > f.tells(lead.at, lead.grown) {
			lead = g
		}
	}
	if lead == nil && rest.grown < f.least {
		return found, rest
	}
	if lead == nil {
		lead = &finding{at: f.commonestElement(p), neck: p.Count, inCollection: true}
	}
	lead.weight = sum
	return append(found, lead), weight{}
}

// tells ranks the elements of one collection: an application's class says more than the JDK's, and a value more than its key.
func (f *finder) tells(element place, grown int64) int64 {
	if !f.lead(element).Wrapper {
		grown *= 8
	}
	if element.Label != "key" {
		grown *= 2
	}
	return grown
}

// commonestElement returns the collection itself unless one class is much of what it holds.
func (f *finder) commonestElement(collection place) place {
	best, all := collection, int64(0)
	for _, child := range collection.Children {
		if child.Kind == graph.Element {
			if all += f.growth[child].Count; best == collection || f.growth[child].Count > f.growth[best].Count {
				best = child
			}
		}
	}
	if gained := f.growth[best].Count; gained < 2 || gained < all/4 {
		return collection
	}
	return best
}

// absorb chooses between many objects and what they hold. The level with the wider fan-out is the one to blame:
// ten thousand sessions of fifty attributes each, but a million events in two hundred sessions.
func (f *finder) absorb(p place, below []*finding, rest weight) (found []*finding, left weight) {
	gained := f.growth[p].Count
	absorbs := gained > 1 && p.Kind != graph.Thread && p.Kind != graph.Loader
	most := gained * gained
	if p.Wrapper {
		most = 2 * gained
	}
	self := &finding{at: p, weight: rest, neck: p.Count, inCollection: true}
	for _, g := range below {
		if g.inCollection = false; !absorbs || f.growth[g.at].Count > most || g.neck*g.neck < gained {
			found = append(found, g)
			continue
		}
		if self.add(g.weight); self.mostly == nil || g.grown > self.mostly.grown {
			self.mostly = g
		}
	}
	if self.grown < f.least {
		return found, self.weight
	}
	return append(found, self), weight{}
}

// lead looks through the wrappers of a place's objects, for the class that says what they are.
func (f *finder) lead(p place) place {
	best := p
	for at := p; at.Wrapper && p.Kind != graph.Loader; {
		var next place
		for _, child := range at.Children {
			if child.Kind != graph.Inside && child.Count*2 > p.Count && child.Count <= p.Count &&
				(next == nil || f.total[child].bytes > f.total[next].bytes) {
				next = child
			}
		}
		if next == nil {
			break
		}
		if at = next; !at.Wrapper || !at.JDK && best.JDK {
			best = at
		}
	}
	return best
}
