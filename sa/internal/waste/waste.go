// Package waste finds the live memory that a program could do without.
package waste

import (
	"cmp"
	"maps"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A Kind is a way to waste memory.
type Kind string

// The kinds.
const (
	DuplicateStrings  Kind = "duplicate-strings"
	DuplicateArrays   Kind = "duplicate-arrays"
	EmptyCollections  Kind = "empty-collections"
	SparseCollections Kind = "sparse-collections"
)

// A Pile is the waste of one kind, in the objects of one class that have one holder.
type Pile struct {
	Kind          Kind
	Class, Holder string
	Count, Bytes  int64
	Example       debugger.Address
	// Repeats are the values that waste most, for duplicates.
	Repeats []Repeat
}

// A Repeat is a value with its needless copies in one pile.
type Repeat struct {
	// Array is the first of them.
	Array         debugger.Address
	Copies, Bytes int64
}

type pileKey struct {
	kind  Kind
	place *graph.Place
}

type piles map[pileKey]*Pile

func (p piles) add(kind Kind, place *graph.Place, example debugger.Address, count, bytes int64) *Pile {
	// The characters of a string and the table of a set are their owner's.
	if place.Kind == graph.Inside {
		place = place.Parent
	}
	pile := p[pileKey{kind, place}]
	if pile == nil {
		pile = &Pile{Kind: kind, Class: place.Class, Example: example}
		p[pileKey{kind, place}] = pile
	}
	pile.Count, pile.Bytes, pile.Example = pile.Count+count, pile.Bytes+bytes, min(pile.Example, example)
	return pile
}

// Find returns the largest piles first.
func Find(u *oops.Universe, owners *graph.Owners, progress heap.Progress) ([]*Pile, error) {
	finders, visitors := make([]*finder, heap.Walkers()), make([]heap.Visitor, heap.Walkers())
	for i := range finders {
		finders[i] = &finder{Owners: owners, piles: piles{}, shapes: map[*oops.Klass]*shape{}}
		visitors[i] = finders[i].visit
	}
	if err := heap.Each(u, owners.Objects(), progress, visitors...); err != nil {
		return nil, err
	}
	all := piles{}
	var arrays []digest
	for _, f := range finders {
		for key, pile := range f.piles {
			all.add(key.kind, key.place, pile.Example, pile.Count, pile.Bytes)
		}
		arrays, f.arrays = append(arrays, f.arrays...), nil
	}
	err := all.addDuplicates(u, owners, arrays)
	return all.byHolder(), err
}

// byHolder joins the places that have one name, as the keys and the values of a map do.
func (p piles) byHolder() []*Pile {
	type name struct {
		kind          Kind
		class, holder string
	}
	joined := map[name]*Pile{}
	for key, pile := range p {
		pile.Holder = key.place.Holder()
		if other := joined[name{pile.Kind, pile.Class, pile.Holder}]; other != nil {
			pile.Count += other.Count
			pile.Bytes += other.Bytes
			pile.Example = min(pile.Example, other.Example)
			pile.keepRepeats(other.Repeats...)
		}
		joined[name{pile.Kind, pile.Class, pile.Holder}] = pile
	}
	return slices.SortedFunc(maps.Values(joined), func(a, b *Pile) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Example, b.Example))
	})
}

// A finder is for one goroutine.
type finder struct {
	*graph.Owners
	piles  piles
	arrays []digest
	// shapes has nil for a class that is no collection.
	shapes map[*oops.Klass]*shape
}

func (f *finder) visit(r *heap.Reader, o heap.Header) error {
	place := f.PlaceOf(o.Address)
	switch {
	case place == nil || o.Klass.Element == oops.Reference:
		return nil
	case o.Klass.IsArray():
		return f.digest(r, o)
	case place.Collection:
		return f.weigh(r.U, place, o)
	}
	return nil
}
