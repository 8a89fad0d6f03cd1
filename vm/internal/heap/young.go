package heap

import (
	"sync/atomic"
	"time"

	"example.com/jvmsa/vm/internal/layout"
)

// TenureAge is the number of young collections after which an object is promoted, at the latest.
const TenureAge = 3

// Age has the next young collection promote an object. The world must be stopped.
func Age(o oop) {
	if mark := o.Mark(); *mark&layout.LockMask != layout.HasMonitor {
		*mark = *mark&^(layout.AgeMask<<layout.AgeShift) | TenureAge<<layout.AgeShift
	}
}

// IsOld reports whether young collections leave an object where it is.
func (h *Heap) IsOld(o oop) bool { return address(o) < h.Eden.Bottom }

// A scavenger is a worker that copies live young objects. It works depth first, which keeps
// an object near those that it points to.
type scavenger struct {
	*worker
	heap *Heap
	discovered
	batch
	youngStart, toStart, toSize oop
	tenureAge                   uint64
	survivors, promoted         copyBuffer
	survivorsAreFull            bool
}

// worthHelping is the pause from which helpers save more than it takes to wake them.
var worthHelping = time.Millisecond

func (h *Heap) scavenge(roots Roots) {
	grow(&h.To, h.toRegion(), h.To.Bottom.Plus(h.edenSize/4))
	count := h.workers
	if h.lastYoungPause < worthHelping {
		count = 1
	}
	workers, scavengers := h.newCrew(count), make([]*scavenger, count)
	for i, w := range workers {
		scavengers[i] = &scavenger{
			worker: w, heap: h, tenureAge: h.tenureAge(),
			youngStart: oop(h.Eden.Bottom), toStart: oop(h.To.Bottom), toSize: oop(h.To.End - h.To.Bottom),
			survivors: copyBuffer{space: &h.To}, promoted: copyBuffer{space: &h.Old},
		}
	}
	s, oldTop := scavengers[0], h.Old.Top
	together(workers, func(i int) {
		if i == 0 {
			visitAllRoots(roots, s.keepRoot)
		}
		scavengers[i].scanOld(oldTop)
		scavengers[i].drain()
	})
	for _, helper := range scavengers[1:] {
		s.adopt(&helper.discovered)
	}
	s.process(s)
	for _, each := range scavengers {
		h.close(&each.survivors)
		h.close(&each.promoted)
	}
	h.Eden.Top, h.From.Top = h.Eden.Bottom, h.From.Bottom
	h.From, h.To = h.To, h.From
}

// tenureAge is lower where much survives, since copying that again and again would be most of a pause.
func (h *Heap) tenureAge() uint64 {
	if h.From.Used() > h.edenSize/16 {
		return 1
	}
	return TenureAge
}

func (s *scavenger) condemned(o oop) bool { return o >= s.youngStart && o-s.toStart >= s.toSize }

func (s *scavenger) survivor(o oop) oop {
	if !s.condemned(o) {
		return o
	}
	if mark := *o.Mark(); mark&layout.LockMask == layout.Forwarded {
		return oop(mark &^ layout.LockMask)
	}
	return 0
}

// evacuate copies an object. Of workers that do so at once, the one that first notes where wins.
func (s *scavenger) evacuate(o oop) oop {
	mark := atomic.LoadUint64(o.Mark())
	if mark&layout.LockMask == layout.Forwarded {
		return oop(mark &^ layout.LockMask)
	}
	size, buffer, to, aged := o.Size(), &s.survivors, address(0), mark+1<<layout.AgeShift
	staysYoung := mark&layout.LockMask != layout.HasMonitor && mark>>layout.AgeShift&layout.AgeMask < s.tenureAge
	if staysYoung && !s.survivorsAreFull {
		to = s.heap.roomFor(buffer, size)
		s.survivorsAreFull = to == 0 && size <= largestBuffered
	}
	if to == 0 {
		buffer, aged = &s.promoted, mark
		to = s.heap.roomFor(buffer, size)
	}
	copyObject(to, o, size)
	*to.U64() = aged
	if s.alone {
		*o.Mark() = uint64(to) | layout.Forwarded
	} else if !atomic.CompareAndSwapUint64(o.Mark(), mark, uint64(to)|layout.Forwarded) {
		s.heap.undo(buffer, to, size)
		return s.survivor(o)
	}
	if buffer == &s.promoted {
		s.heap.starts.record(to, to.Plus(size))
	}
	if oop(to).Klass().Kind != layout.TypeArrayKind {
		s.push(taskFor(oop(to)))
	}
	return oop(to)
}

// copyObject leaves out the mark word.
func copyObject(to address, o oop, size int) {
	const small = 6 * layout.WordSize
	if size > small {
		copy(to.Bytes(size), address(o).Bytes(size))
		return
	}
	for offset := layout.WordSize; offset < size; offset += layout.WordSize {
		*to.Plus(offset).U64() = *address(o).Plus(offset).U64()
	}
}

func (s *scavenger) keepRoot(slot *oop) {
	if s.condemned(*slot) {
		*slot = s.evacuate(*slot)
	}
}

func (s *scavenger) keep(slot address) {
	o := slot.Reference()
	if s.condemned(o) {
		o = s.evacuate(o)
		slot.SetReference(o)
	}
	if o >= s.youngStart && oop(slot) < s.youngStart {
		MarkCard(slot)
	}
}

// keepSoon is keep for a slot that is not null, by the end of the next drain.
func (s *scavenger) keepSoon(slot address) {
	if s.add(slot) {
		s.flush()
	}
}

func (s *scavenger) flush() {
	for _, slot := range s.fetch() {
		s.keep(slot)
	}
}

func (s *scavenger) nextTask() task {
	if s.count == 0 {
		s.flush()
	}
	return s.pop()
}

func (s *scavenger) keepAll(first, end address) {
	for slot, size := first, address(1)<<layout.ReferenceShift; slot < end; slot += size {
		if slot.Reference() >= s.youngStart {
			s.keepSoon(slot)
		}
	}
}

func (s *scavenger) drain() {
	for t := s.nextTask(); t != 0; t = s.nextTask() {
		o := t.object()
		if k := o.Klass(); k.Kind != layout.ObjArrayKind {
			s.scanInstance(o, k, true)
			continue
		}
		first, end, rest := t.elements()
		if rest != 0 {
			s.push(rest)
		}
		s.keepAll(first, end)
	}
}

func (s *scavenger) scanInstance(o oop, k *layout.Klass, mayDiscover bool) {
	for _, offset := range k.References.Values() {
		if o.Ref(offset) >= s.youngStart {
			s.keepSoon(o.Field(offset))
		}
	}
	switch k.Kind {
	case layout.MirrorKind:
		s.keepAll(staticReferences(o))
	case layout.ReferenceKind:
		if slot := referent(o); !mayDiscover || !s.condemned(slot.Reference()) || !s.discover(o) {
			s.keep(slot)
		}
	}
}
