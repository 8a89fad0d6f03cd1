package sa

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/waste"
)

// A Waste is needless memory of one kind, in the objects of one class that have one holder.
type Waste struct {
	// Kind is "duplicate-strings", "duplicate-arrays", "empty-collections" or "sparse-collections".
	Kind  string `json:"kind"`
	Class string `json:"class"`
	// HeldBy reads as source does, such as Shop.orders.byId.
	HeldBy string `json:"heldBy"`
	// Count is of the needless copies or of the collections, and Bytes is what could be saved.
	Count   int64   `json:"count"`
	Bytes   int64   `json:"bytes"`
	Example Address `json:"example"`
	// Values are those whose copies waste most.
	Values []Duplicate `json:"values,omitzero"`
}

// A Duplicate is a value that is in the heap more than once.
type Duplicate struct {
	// Text is the start of it.
	Text   string `json:"text"`
	Copies int64  `json:"copies"`
}

// A WasteList is the result of Waste.
type WasteList struct {
	// Waste has the largest first.
	Waste []Waste `json:"waste"`
	// Totals have the bytes of each kind, with those past the limit.
	Totals map[string]int64 `json:"totals"`
	// Live counts the bytes that a full collection would keep.
	Live int64 `json:"live"`
	Partial
}

// Waste finds duplicate strings and arrays, and empty and sparse collections, among the live objects.
// It lists all of them if limit is 0.
func (j *JVM) Waste(ctx context.Context, limit int) (*WasteList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*WasteList, error) { return j.Waste(ctx, limit) })
	}
	list := &WasteList{Totals: map[string]int64{}}
	return whole(list, j.examineGraph(ctx, &list.Partial, graphing, func(m *moment) error {
		owners, err := j.owners(m)
		if err != nil {
			return err
		}
		owners.Top.Each(func(p *graph.Place) { list.Live += p.Bytes })
		piles, err := waste.Find(m.model.Universe, owners, j.progress("comparing objects"))
		if err != nil {
			return err
		}
		for _, pile := range piles {
			list.Totals[string(pile.Kind)] += pile.Bytes
		}
		if limit > 0 {
			piles = piles[:min(limit, len(piles))]
		}
		texts, err := j.stringsOf(m, owners, piles)
		for _, pile := range piles {
			w := Waste{
				Kind: string(pile.Kind), Class: pile.Class, HeldBy: pile.Holder,
				Count: pile.Count, Bytes: pile.Bytes, Example: cmp.Or(texts[pile.Example].Address, pile.Example),
			}
			for _, repeat := range pile.Repeats {
				w.Values = append(w.Values, Duplicate{
					m.preview(cmp.Or(texts[repeat.Array].Address, repeat.Array)), repeat.Copies,
				})
			}
			list.Waste = append(list.Waste, w)
		}
		return err
	}))
}

// stringsOf finds the string of each array that is named in a pile, since only that knows how to read its bytes.
func (j *JVM) stringsOf(m *moment, owners *graph.Owners, piles []*waste.Pile) (map[Address]oops.Object, error) {
	wanted := map[Address]bool{}
	for _, pile := range piles {
		if pile.Kind == waste.DuplicateStrings {
			wanted[pile.Example] = true
			for _, repeat := range pile.Repeats {
				wanted[repeat.Array] = true
			}
		}
	}
	class, err := m.model.BootClass("java.lang.String")
	if len(wanted) == 0 || err != nil {
		return nil, err
	}
	value, _, err := class.Field("value")
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	found := map[Address]oops.Object{}
	visit := func(_ *heap.Reader, o heap.Header) error {
		if o.Klass != class {
			return nil
		}
		array, err := o.Target(value)
		if wanted[array] {
			mu.Lock()
			defer mu.Unlock()
			found[array] = o.Object
		}
		return err
	}
	visitors := slices.Repeat([]heap.Visitor{visit}, heap.Walkers())
	return found, heap.Each(m.model.Universe, owners.Objects(), j.progress("reading strings"), visitors...)
}

// preview shows the start of a string or of an array of primitives.
func (m *moment) preview(addr Address) string {
	const elementsShown = 6
	o, shown, err := m.instanceAt(addr)
	if m.gap("some values", err); err != nil || !o.Klass.IsArray() {
		return shown.Text
	}
	length, _ := o.Length() // it has been read
	var elements []string
	for i := range min(length, elementsShown) {
		elements = append(elements, inspect.Brief(o.At(i), 0))
	}
	if length > elementsShown {
		elements = append(elements, fmt.Sprintf("… %d in all", length))
	}
	return "{" + strings.Join(elements, ", ") + "}"
}
