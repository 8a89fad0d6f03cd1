package graph

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/sa/debugger"
	objects "example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// Owners has the place of each live object: the one with the shortest name, of those that lead to it.
//
// It goes place by place and not object by object, so a collection has all of its elements before any of those is
// followed, and the objects of a large place are read in the order of their addresses, on all cores. It stores no edges.
type Owners struct {
	Top *Place

	set    *Set
	tracer *Tracer
	arena  arena
	// owner has the id of each node's place, or 0.
	owner   []uint32
	workers []*worker

	// mu guards all below, and the places, while the workers run.
	mu     sync.Mutex
	places []*Place
	byPath map[uint64]*Place
	traits map[*oops.Klass]Traits
	stale  map[Address]bool
	// referrers are by their place too.
	referrers map[referrerKey]int64
	queue     placeQueue
	// weak are the references that are followed only once no firmer one is left, and wide the arrays that are shared out.
	weak [oops.Weak][]offer
	wide []offer

	done, total int64
	progress    objects.Progress
}

type referrerKey struct {
	from, to *Place
	field    string
}

// An offer is an object of a place, whose references are yet to be followed.
type offer struct {
	place  *Place
	object Address
}

const (
	// bytesToOwn is for each object: its place's id, and the addresses that are pending at the worst time.
	bytesToOwn = 10
	// maxPlaces bounds the tree of a heap with very many kinds of object. Past it, a field is known only by its class.
	maxPlaces = 1 << 18
)

// FindOwners takes a numbered set that has all live objects, and perhaps others. If the heap is incomplete, what
// the roots do not reach is given places too. The result must be closed.
func (t *Tracer) FindOwners(set *Set, incomplete bool) (*Owners, error) {
	err := debugger.MemoryRoom().Fit(int64(set.Count)*bytesToOwn, fmt.Sprintf("finding the holders of %d objects", set.Count))
	if err != nil {
		return nil, err
	}
	o := &Owners{
		Top: &Place{Kind: Top}, set: set, tracer: t, total: int64(set.Count), progress: t.Progress("finding holders"),
		byPath: map[uint64]*Place{}, traits: map[*oops.Klass]Traits{}, referrers: map[referrerKey]int64{},
	}
	o.places = []*Place{o.Top}
	if o.owner = allocate[uint32](&o.arena, set.Count+1); o.arena.err != nil {
		return nil, o.arena.err
	}
	for range objects.Walkers() {
		o.workers = append(o.workers, newWorker(o))
	}
	o.stale = staleLoaders(t.model.Universe)
	if err := o.followRoots(incomplete); err != nil {
		o.Close()
		return nil, err
	}
	o.finish()
	return o, nil
}

// Close frees all but the places. It may be called on nil.
func (o *Owners) Close() {
	if o != nil {
		o.arena.close()
	}
}

// Tracer has the problems that were met.
func (o *Owners) Tracer() *Tracer { return o.tracer }

// Objects has all that have a place, and perhaps others.
func (o *Owners) Objects() *Set { return o.set }

// PlaceOf returns nil for an object that is not live.
func (o *Owners) PlaceOf(object Address) *Place {
	if id := o.owner[o.set.NodeOf(object)]; id != 0 {
		return o.places[id]
	}
	return nil
}

// drain follows references until no place has any left.
func (o *Owners) drain() error {
	for o.collect(); len(o.queue)+len(o.wide) > 0; o.collect() {
		var err error
		if last := len(o.wide) - 1; last >= 0 {
			array := o.wide[last]
			o.wide = o.wide[:last]
			err = o.followWide(array)
		} else {
			err = o.follow(heap.Pop(&o.queue).(*Place))
		}
		if err = cmp.Or(err, o.tracer.model.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (o *Owners) collect() {
	for _, w := range o.workers {
		w.handOver()
	}
}

// many is how many objects are worth sorting and sharing out.
func (o *Owners) many() int { return max(4096, 4*len(o.set.chunks)) }

func (o *Owners) follow(p *Place) error {
	blocks, count := p.pending, 0
	p.pending, p.queued = nil, false
	for _, block := range blocks {
		count += len(block)
	}
	if o.done += int64(count); count < o.many() {
		for _, block := range blocks {
			for _, addr := range block {
				if err := o.workers[0].followAt(p, addr); err != nil {
					return err
				}
			}
		}
		return nil
	}
	o.progress(o.done, o.total)
	return o.shareOut(blocks, func(w *worker, h objects.Header) error { return w.follow(p, h) })
}

// followWide reads the elements of a long array by address, and not in the order of their hashes.
func (o *Owners) followWide(array offer) error {
	w := o.workers[0]
	h, err := w.reader.Header(array.object)
	if err != nil {
		return w.tracer.note(err)
	}
	blocks := [][]Address{nil}
	err = w.tracer.Each(w.reader, h, func(slot Slot, target Address) {
		if slot < 0 {
			w.reach(array.place, h.Object, slot, target)
		} else {
			blocks = appendToBlocks(blocks, target)
		}
	})
	if err != nil {
		return err
	}
	return o.shareOut(blocks, func(w *worker, element objects.Header) error {
		w.reach(array.place, h.Object, 0, element.Address)
		return nil
	})
}

const blockSize = 4096

func appendToBlocks(blocks [][]Address, addresses ...Address) [][]Address {
	if len(blocks) == 0 || len(blocks[len(blocks)-1]) >= blockSize {
		blocks = append(blocks, make([]Address, 0, min(len(blocks), 1)*blockSize))
	}
	blocks[len(blocks)-1] = append(blocks[len(blocks)-1], addresses...)
	return blocks
}

// shareOut visits some objects by address, and uses up their blocks.
func (o *Owners) shareOut(blocks [][]Address, visit func(*worker, objects.Header) error) error {
	sorted := o.set.subset(blocks)
	visitors := make([]objects.Visitor, len(o.workers))
	for i, w := range o.workers {
		visitors[i] = func(r *objects.Reader, h objects.Header) error {
			own := w.reader
			w.reader = r
			err := visit(w, h)
			w.reader = own
			return err
		}
	}
	return objects.Each(o.tracer.model.Universe, sorted, func(int64, int64) {}, visitors...)
}

// subset takes members of a numbered set.
func (s *Set) subset(blocks [][]Address) *Set {
	made := make([]atomic.Pointer[chunk], len(s.chunks))
	var next atomic.Int64
	var group sync.WaitGroup
	for range objects.Walkers() {
		group.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(blocks)); i = next.Add(1) - 1 {
				for _, addr := range blocks[i] {
					c, word, bit := s.locate(addr, false)
					if c == nil || c.bits[word]&bit == 0 {
						continue
					}
					if made[c.index].Load() == nil {
						made[c.index].CompareAndSwap(nil, &chunk{start: c.start})
					}
					atomic.OrUint64(&made[c.index].Load().bits[word], bit)
				}
				blocks[i] = nil
			}
		})
	}
	group.Wait()
	// It is only to be walked, and so needs no directories.
	sub := &Set{}
	for i := range made {
		if c := made[i].Load(); c != nil {
			sub.chunks = append(sub.chunks, c)
		}
	}
	return sub
}

// traitsOf needs the lock.
func (o *Owners) traitsOf(k *oops.Klass) Traits {
	t, known := o.traits[k]
	if !known {
		t = traitsOf(k)
		layout, _ := k.RefLayout() // the tracer has the problem
		loader, _ := k.LoaderAddress()
		t.leaf = len(layout.Offsets) == 0 && k.Element != oops.Reference && o.tracer.roots.Unloadable[k] == 0 &&
			k.Variable == oops.Fixed
		t.InStaleLoader = o.stale[loader]
		o.traits[k] = t
	}
	return t
}

// placeFor returns the place that a step leads to, which it makes if need be. It needs the lock.
func (o *Owners) placeFor(s step, k *oops.Klass, strength oops.Strength) *Place {
	const mixer = 0x9e3779b97f4a7c15
	edge := s.edge(k.Name)
	path := (s.parent.Path+uint64(strength))*mixer ^ edge
	if s.kind == Other {
		path ^= hashOf(s.label)
	}
	if p := o.byPath[path]; p != nil {
		return p
	}
	if p := s.foldsInto(k.Name, edge); p != nil && p.Strength == strength {
		o.byPath[path] = p
		return p
	}
	if len(o.places) >= maxPlaces && s.kind == Field && !s.parent.Wrapper {
		return o.placeFor(step{o.Top, Other, SourceName(s.parent.Class) + "." + s.label}, k, strength)
	}
	p := &Place{
		Kind: s.kind, Label: s.label, Class: k.Name, Traits: o.traitsOf(k), Parent: s.parent, Strength: strength,
		Path: path, Edge: edge, id: uint32(len(o.places)), depth: s.parent.depth,
	}
	switch {
	case s.kind.StartsName():
		p.depth = 0
	case strings.HasPrefix(s.label, "<"):
		// What the VM keeps for a class explains less than any field does.
		p.depth += longestName
	case s.kind != Inside:
		p.depth++
	}
	o.places, o.byPath[path] = append(o.places, p), p
	return p
}

// placeOfLoader and placeOfClass ignore how the object was reached. They need the lock.
func (o *Owners) placeOfLoader(loader oops.Object) *Place {
	s := step{parent: o.Top, kind: Loader}
	if o.stale[loader.Address] {
		s.label = "stale"
	}
	p := o.placeFor(s, loader.Klass, oops.Strong)
	p.Stale = o.stale[loader.Address]
	return p
}

func (o *Owners) placeOfClass(mirror oops.Object, class *oops.Klass) *Place {
	s := step{o.Top, Statics, class.Name}
	if loader, _ := class.Loader(); !loader.IsNull() && o.tracer.roots.Unloadable[class] != 0 && !class.IsHidden() {
		s.parent = o.placeOfLoader(loader)
	}
	p := o.placeFor(s, mirror.Klass, oops.Strong)
	p.JDK = jdkClass.MatchString(class.Name)
	return p
}

// finish links the places, in an order that does not depend on which worker came first.
func (o *Owners) finish() {
	var problem error
	var problems int
	for _, w := range o.workers {
		w.flush()
		problem, problems = cmp.Or(problem, w.tracer.Problem), problems+w.tracer.Problems
	}
	// A marking has met the same problems.
	if o.tracer.Problem == nil {
		o.tracer.Problem, o.tracer.Problems = problem, problems
	}
	for key, count := range o.referrers {
		key.to.Referrers = append(key.to.Referrers, Referrer{key.from, key.field, count})
	}
	for _, p := range o.places[1:] {
		p.Parent.Children = append(p.Parent.Children, p)
	}
	for _, p := range o.places {
		slices.SortFunc(p.Children, func(a, b *Place) int { return cmp.Compare(a.Path, b.Path) })
		slices.SortFunc(p.Referrers, func(a, b Referrer) int {
			return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.From.Path, b.From.Path), cmp.Compare(a.Field, b.Field))
		})
	}
	o.workers, o.byPath, o.referrers = nil, nil, nil
}

// A placeQueue has the shortest names first. Of those, the insides of collections and then the application's go first.
type placeQueue []*Place

func (q placeQueue) Len() int      { return len(q) }
func (q placeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *placeQueue) Push(p any)   { *q = append(*q, p.(*Place)) }

func (q placeQueue) Less(i, j int) bool {
	a, b := q[i], q[j]
	switch {
	case a.depth != b.depth:
		return a.depth < b.depth
	case a.Collection != b.Collection:
		return a.Collection
	case a.JDK != b.JDK:
		return b.JDK
	}
	return a.Path < b.Path
}

func (q *placeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
