package heap

import "example.com/jvmsa/vm/internal/layout"

// overhangs has, for each stripe that a live object reaches into from before, the end of that object.
type overhangs struct {
	bottom address
	ends   []address
}

func (o overhangs) at(a address) *address { return &o.ends[(a-o.bottom)/stripeSize] }

// A marker is a worker that finds live objects and loaders.
type marker struct {
	*worker
	markBitmap
	overhangs
	discovered
	batch
}

func (h *Heap) mark(roots Roots, clearSoft bool) overhangs {
	ends := overhangs{h.all.Bottom, make([]address, (h.all.End-h.all.Bottom)/stripeSize)}
	workers := h.newCrew(h.workers)
	markers := make([]*marker, len(workers))
	for i, w := range workers {
		markers[i] = &marker{worker: w, markBitmap: h.marks, overhangs: ends, discovered: discovered{clearSoft: clearSoft}}
	}
	m := markers[0]
	together(workers, func(i int) {
		if i == 0 {
			m.keepLoader(layout.Shared.BootLoaderData)
			roots.VisitRoots(m.keepRoot, func(k *layout.Klass) { m.keepLoader(k.LoaderData) })
			visitGlobalRoots(m.keepRoot)
		}
		markers[i].drain()
	})
	for _, helper := range markers[1:] {
		m.adopt(&helper.discovered)
	}
	m.process(m)
	for link := &layout.Shared.LoaderData; *link != nil; {
		if data := *link; data.Marked {
			data.Marked, link = false, &data.Next
		} else {
			*link = data.Next
			roots.Unload(data)
		}
	}
	return ends
}

func (m *marker) survivor(o oop) oop {
	if m.marked(o) {
		return o
	}
	return 0
}

func (m *marker) keepRoot(slot *oop) { m.reach(*slot) }

func (m *marker) keep(slot address) { m.reach(slot.Reference()) }

// keepSoon is keep, by the end of the next drain.
func (m *marker) keepSoon(slot address, _ oop) {
	if m.add(slot) {
		m.flush()
	}
}

func (m *marker) flush() {
	unmarked := 0
	for _, slot := range m.slots[:m.size] { // without a branch, so that these reads overlap too
		o := address(slot.Reference())
		m.slots[unmarked] = slot
		unmarked += int(^*m.word(o) >> bitOf(o) & 1)
	}
	m.size = unmarked
	for _, slot := range m.fetch() {
		m.keep(slot)
	}
}

func (m *marker) nextTask() task {
	if m.count == 0 {
		m.flush()
	}
	return m.pop()
}

func (m *marker) reach(o oop) {
	if m.marked(o) {
		return
	}
	start, end := address(o), address(o).Plus(o.Size())
	if !m.set(start, end, m.alone) {
		return
	}
	for border := start | (stripeSize - 1) + 1; border < end; border += stripeSize {
		*m.at(border) = end
	}
	if o.Klass().Kind != layout.TypeArrayKind {
		m.push(taskFor(o))
	}
}

// keepLoader may be done by two workers at once, to no harm.
func (m *marker) keepLoader(data *layout.ClassLoaderData) {
	if data != nil && !data.Marked {
		data.Marked = true
		data.Handles.Visit(m.keepRoot)
	}
}

func (m *marker) drain() {
	keep := m.keepSoon
	for t := m.nextTask(); t != 0; t = m.nextTask() {
		o := t.object()
		k := o.Klass()
		m.keepLoader(k.LoaderData)
		switch k.Kind {
		case layout.ObjArrayKind:
			first, end, rest := t.elements()
			if rest != 0 {
				m.push(rest)
			}
			visitRun(first, end, keep)
			continue
		case layout.MirrorKind:
			if mirrored := o.MirroredKlass(); mirrored != nil {
				m.keepLoader(mirrored.LoaderData)
			}
		case layout.ClassLoaderKind:
			m.keepLoader(layout.At[layout.ClassLoaderData](*o.Field(layout.Shared.LoaderDataOffset).Pointer()))
		case layout.ReferenceKind:
			if weak := referent(o).Reference(); weak != 0 && !m.marked(weak) && !m.discover(o) {
				m.keep(referent(o))
			}
		}
		visitFields(o, keep)
	}
}
