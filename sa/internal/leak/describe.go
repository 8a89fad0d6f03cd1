package leak

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/oops"
)

// A Kind is a usual way to leak. The words are part of the JSON.
type Kind string

// The kinds.
const (
	Objects     Kind = "objects"
	Collection  Kind = "collection"
	Backlog     Kind = "backlog"
	ThreadLocal Kind = "thread-local"
	ClassLoader Kind = "class-loader"
	Soft        Kind = "soft"
	Finalizable Kind = "finalizable"
)

// maxHolders is how many are named for one suspect.
const maxHolders = 8

// A borrowing is some objects that a collection holds, and that another place has.
type borrowing struct {
	owner place
	count int64
}

type describer struct {
	*finder
	borrowed map[place][]borrowing
}

func newDescriber(f *finder, top place) describer {
	d := describer{f, map[place][]borrowing{}}
	top.Each(func(p place) {
		for _, r := range p.Referrers {
			// The last of a list is often in a field of its own.
			if r.Field == "" || r.From.Class == p.Class && r.Count == 1 {
				d.borrowed[r.From] = append(d.borrowed[r.From], borrowing{p, min(r.Count, p.Count)})
			}
		}
	})
	return d
}

func (d describer) describe(g *finding) Suspect {
	lead := d.lead(g.at)
	s := Suspect{
		Kind: kindOf(g.at, lead), Class: lead.Class, Example: lead.Example,
		Amount: Amount{lead.Count, g.bytes}, Growth: Amount{d.growth[lead].Count, g.grown},
	}
	if g.at.Kind == graph.Loader {
		s.HeldBy = keepers(g.at)
		return s
	}
	if g.at.Kind == graph.Element {
		s.Collection = g.at.Parent.Class
	}
	s.Static = g.at.Chain()[0].Kind == graph.Statics && !strings.Contains(g.at.Holder(), " ")
	counted := []place{lead}
	s.addHolder(g.at.Holder())
	for _, other := range g.others {
		if theirs := d.lead(other); theirs.Class == lead.Class {
			s.Count += theirs.Count
			s.Growth.Count += d.growth[theirs].Count
			counted = append(counted, theirs, other)
		}
		s.addHolder(other.Holder())
	}
	for _, b := range d.borrowed[holderOf(g.at)] {
		if b.owner.Class == g.at.Class && !slices.Contains(counted, b.owner) && lead.Count == g.at.Count {
			s.Count += b.count
			if s.Growth.Count += min(b.count, max(d.growth[b.owner].Count, 0)); isMuchOf(b.count, s.Count) {
				s.addHolder(b.owner.Holder())
			}
		}
	}
	d.addSharers(&s, g, lead)
	if start := g.at.Chain()[0]; start.Kind == graph.ThreadLocal {
		s.Threads = start.Count
	}
	s.Mostly = d.mostly(g, lead)
	return s
}

func isMuchOf(part, whole int64) bool { return part*10 >= whole }

func (s *Suspect) addHolder(name string) {
	if len(s.HeldBy) < maxHolders && !slices.Contains(s.HeldBy, name) {
		s.HeldBy = append(s.HeldBy, name)
	}
}

// addSharers names what else refers to much of the objects, or to the collection that they are in.
func (d describer) addSharers(s *Suspect, g *finding, lead place) {
	holder := holderOf(g.at)
	for _, p := range slices.Compact([]place{lead, g.at, holder}) {
		for _, r := range p.Referrers {
			if isMuchOf(r.Count, p.Count) && !r.From.IsWithin(holder) && !isThreadLocalEntry(r.From) &&
				r.From.Strength <= p.Strength {
				s.addHolder(r.Holder())
			}
		}
	}
}

// isThreadLocalEntry is for the way to a value through its thread, which has been named by its ThreadLocal already.
func isThreadLocalEntry(p place) bool {
	return strings.Contains(p.Class, "java.lang.ThreadLocal$ThreadLocalMap$Entry")
}

func (d describer) mostly(g *finding, lead place) *Part {
	for part := g.mostly; part != nil && part.grown*2 > g.grown; part = part.mostly {
		if inner := d.lead(part.at); inner.Count > 2*lead.Count {
			return &Part{Class: inner.Class, HeldBy: part.at.Holder(), Count: inner.Count}
		}
	}
	return nil
}

// keepers names what refers to loaders from outside, the one that refers to most of them first.
func keepers(loader place) (names []string) {
	counts := map[string]int64{}
	for _, r := range outsideReferrers(loader) {
		// A class's reflection data is soft, and what is stale itself is no cause.
		if r.From.Strength != oops.Strong || isThreadLocalEntry(r.From) || isInStaleLoader(r.From) {
			continue
		}
		name := keeper(r).Holder()
		if counts[name] == 0 {
			names = append(names, name)
		}
		counts[name] = max(counts[name], r.Count)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	if len(names) == 0 {
		return []string{"soft references alone"}
	}
	return names[:min(len(names), maxHolders)]
}

func isInStaleLoader(p place) bool {
	for ; p != nil; p = p.Parent {
		if p.Stale {
			return true
		}
	}
	return false
}

// keeper goes up to the first object on the way that is of the loader, since the reference to that is the one to cut.
func keeper(r graph.Referrer) interface{ Holder() string } {
	for _, p := range r.From.Chain() {
		if p.InStaleLoader {
			return p
		}
	}
	return r
}

func kindOf(p, lead place) Kind {
	switch holder := holderOf(p); {
	case p.Stale:
		return ClassLoader
	case lead.Strength == oops.Soft:
		return Soft
	case p.Strength == oops.Final:
		return Finalizable
	case p.Chain()[0].Kind == graph.ThreadLocal:
		return ThreadLocal
	case holder.Collection && (strings.Contains(holder.Class, "Queue") || strings.Contains(holder.Class, "Deque")):
		return Backlog
	case holder.Collection:
		return Collection
	}
	return Objects
}
