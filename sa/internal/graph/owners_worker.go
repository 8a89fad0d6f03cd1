package graph

import (
	"cmp"
	"container/heap"
	"strings"
	"sync/atomic"

	objects "example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A worker gives places to objects. It counts in tables of its own, and takes the lock only for a step that is new to it.
type worker struct {
	*Owners
	tracer *Tracer
	// reader is on the object whose references are followed, and peer on what they lead to.
	reader, peer *objects.Reader
	links        [tableSize]link
	crossings    [tableSize]crossing
	// holding are the links with pending objects.
	holding []*link
	// from and object are what visit is called for, and along has more objects of the same place.
	from   *Place
	object oops.Object
	visit  Visit
	along  []Address
}

const tableSize = 1 << 10

// A route is a slot of a place's objects, with the class or the place that it leads to.
type route struct {
	from, to uint32
	slot     Slot
}

func (r route) index() uint32 {
	return (r.from*0x9e3779b1 + r.to*0x85ebca6b + uint32(r.slot)*0xc2b2ae35) >> 22
}

// A link counts the objects that a route has given a place.
type link struct {
	route
	place        *Place
	count, bytes int64
	example      Address
	pending      []Address
	held         bool
}

// A crossing counts the references by a route to objects that had a place already.
type crossing struct {
	route
	key   referrerKey
	count int64
}

func newWorker(o *Owners) *worker {
	u := o.tracer.model.Universe
	w := &worker{Owners: o, tracer: o.tracer.fork(), reader: objects.NewReader(u), peer: objects.NewReader(u)}
	// Weaker references are put aside, so the tracer must not follow them.
	w.tracer.followFinal, w.tracer.weakest, w.tracer.classes = nil, oops.Strong, nil
	w.tracer.Problem, w.tracer.Problems = nil, 0
	w.visit = func(slot Slot, target Address) { w.reach(w.from, w.object, slot, target) }
	return w
}

func (w *worker) followAt(p *Place, addr Address) error {
	h, err := w.reader.Header(addr)
	if err != nil || h.Size == 0 {
		return w.tracer.note(err)
	}
	return w.follow(p, h)
}

// follow reaches for all that an object refers to, and goes on along a list.
func (w *worker) follow(p *Place, h objects.Header) (err error) {
	w.from = p
	for steps := 1; err == nil; steps++ {
		err = w.followOne(p, h)
		last := len(w.along) - 1
		if last < 0 || err != nil {
			break
		}
		next := w.along[last]
		w.along = w.along[:last]
		if h, err = w.reader.Header(next); err == nil && steps%blockSize == 0 {
			err = w.tracer.model.Err()
		}
	}
	return w.tracer.note(err)
}

func (w *worker) followOne(p *Place, h objects.Header) error {
	if h.Klass.Element == oops.Reference && h.Size>>h.Klass.ElementShift >= w.many() {
		w.putAside(&w.wide, offer{p, h.Address})
		return nil
	}
	if c, _ := w.tracer.class(h.Klass); c.Referent != 0 && c.Strength != oops.Weak {
		w.putAside(&w.weak[c.Strength], offer{p, h.Address})
	}
	w.object = h.Object
	return w.tracer.Each(w.reader, h, w.visit)
}

func (w *worker) putAside(list *[]offer, o offer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, o)
}

// reach gives a place to the target of a reference, or notes the reference if it has one.
func (w *worker) reach(from *Place, source oops.Object, slot Slot, target Address) {
	n := w.set.NodeOf(target)
	if n == 0 {
		return
	}
	if slot > 0 && source.Klass.IsArray() {
		slot = 0
	}
	if atomic.LoadUint32(&w.owner[n]) == 0 {
		h, err := w.header(target)
		if err != nil || h.Size == 0 {
			_ = w.tracer.note(err) // an interruption is met again
			return
		}
		l := w.linkTo(from, source, slot, h.Object)
		if w.claim(l, n, h) && !l.place.Kind.StartsName() {
			return
		}
	}
	if owner := atomic.LoadUint32(&w.owner[n]); owner != from.id {
		w.cross(route{from.id, owner, slot}, from, source)
	}
}

// header leaves the reader's window, and in a dump its record, as they are.
func (w *worker) header(addr Address) (objects.Header, error) {
	if w.tracer.model.Store != nil {
		return w.peer.Header(addr)
	}
	return w.reader.Header(addr)
}

func (w *worker) claim(l *link, n node, h objects.Header) bool {
	if !atomic.CompareAndSwapUint32(&w.owner[n], 0, l.place.id) {
		return false
	}
	l.count++
	l.bytes += int64(h.Size)
	l.example = min(cmp.Or(l.example, h.Address), h.Address)
	switch {
	case l.place.leaf:
	case l.place == w.from:
		w.along = append(w.along, h.Address)
	default:
		if !l.held {
			l.held, w.holding = true, append(w.holding, l)
		}
		if l.pending = append(l.pending, h.Address); len(l.pending) == blockSize {
			w.mu.Lock()
			w.enqueue(l)
			w.mu.Unlock()
		}
	}
	return true
}

func (w *worker) linkTo(from *Place, source oops.Object, slot Slot, target oops.Object) *link {
	r := route{from.id, uint32(target.Klass.Index), slot}
	l := &w.links[r.index()]
	// Two classes or loaders by one route need not have one place.
	if l.route == r && l.place != nil && l.place.Kind != Statics && l.place.Kind != Loader &&
		target.Klass.Variable != oops.Mirror {
		return l
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.settle(l)
	l.route, l.place = r, w.placeOf(target, w.stepOf(from, source, slot, target.Klass), from.Strength)
	return l
}

// stepOf needs the lock.
func (w *worker) stepOf(from *Place, source oops.Object, slot Slot, target *oops.Klass) step {
	field, declarer := slot.field(source)
	if source.Klass.IsArray() && slot >= 0 {
		field = ""
	}
	// A heap dump has in made-up fields what the VM holds for a class.
	if strings.HasPrefix(field, "<") && slot <= firstStaticSlot {
		field = vmSlot.Name(source)
	}
	return from.stepTo(target, w.traitsOf(target), field, declarer)
}

// placeOf needs the lock.
func (o *Owners) placeOf(object oops.Object, s step, strength oops.Strength) *Place {
	if object.Klass.Variable == oops.Mirror {
		if class, _ := object.Mirrored(); class != nil {
			return o.placeOfClass(object, class)
		}
	}
	if object.Is("java.lang.ClassLoader") {
		return o.placeOfLoader(object)
	}
	return o.placeFor(s, object.Klass, strength)
}

func (w *worker) cross(r route, from *Place, source oops.Object) {
	c := &w.crossings[r.index()]
	if c.route != r || c.count == 0 {
		w.mu.Lock()
		w.settleCrossing(c)
		c.route, c.key = r, referrerKey{from: from.collection(), to: w.places[r.to]}
		field, _ := r.slot.field(source)
		if _, isPayload := payloads[field]; r.slot < 0 || !from.collection().Collection ||
			!isPayload && from.Kind != Inside && !source.Klass.IsArray() {
			c.key.field = field
		}
		w.mu.Unlock()
	}
	c.count++
}

// settleCrossing, settle and enqueue need the lock.
func (w *worker) settleCrossing(c *crossing) {
	if c.count > 0 && c.key.to.Kind != Inside {
		w.referrers[c.key] += c.count
	}
	c.count = 0
}

func (w *worker) settle(l *link) {
	if l.count == 0 {
		return
	}
	p := l.place
	p.Count += l.count
	p.Bytes += l.bytes
	p.Example = min(cmp.Or(p.Example, l.example), l.example)
	l.count, l.bytes, l.example = 0, 0, 0
	w.enqueue(l)
}

func (w *worker) enqueue(l *link) {
	p := l.place
	switch len(l.pending) {
	case 0:
		return
	case blockSize:
		p.pending, l.pending = append(p.pending, l.pending), make([]Address, 0, blockSize)
	default:
		p.pending, l.pending = appendToBlocks(p.pending, l.pending...), l.pending[:0]
	}
	if !p.queued {
		p.queued = true
		heap.Push(&w.queue, p)
	}
}

// handOver queues what is pending. No worker may be running.
func (w *worker) handOver() {
	for _, l := range w.holding {
		l.held = false
		w.enqueue(l)
	}
	w.holding, w.from = w.holding[:0], nil
}

func (w *worker) flush() {
	for i := range tableSize {
		w.settle(&w.links[i])
		w.settleCrossing(&w.crossings[i])
	}
}
