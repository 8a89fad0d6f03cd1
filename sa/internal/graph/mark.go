package graph

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// worthAWindow is how many objects in a chunk make one large read cheaper than small ones.
const worthAWindow = 16

// Live is the objects that the roots reach.
type Live struct {
	*Set
	tracer *Tracer
	// references counts those that were followed, the roots among them.
	references int
}

// A marker finishes with one chunk of the heap before it turns to the next, so that a live target is read in large blocks.
type marker struct {
	*Live
	reader  *heap.Reader
	queue   []*chunk
	current *chunk
	// marked and used count bytes, for the progress.
	marked, used int64
	progress     heap.Progress
}

// Mark finds what is reachable. It drops the guessed roots that prove wrong.
func (t *Tracer) Mark() (*Live, error) {
	m := marker{Live: &Live{Set: &Set{}, tracer: t}, reader: heap.NewReader(t.model.Universe), progress: t.Progress("marking")}
	m.used = t.model.Used()
	var finalizable []Address
	t.followFinal = func(referent Address) bool {
		finalizable = append(finalizable, referent)
		m.references++ // room for its edge
		return false
	}
	if err := m.markRoots(false); err != nil {
		return nil, err
	}
	m.dropUnsoundGuesses(m.reader)
	if err := m.markRoots(true); err != nil {
		return nil, err
	}
	if err := m.markDying(&finalizable); err != nil {
		return nil, err
	}
	m.number()
	return m.Live, t.model.Err()
}

func (m *marker) markRoots(guessed bool) error {
	for _, root := range m.tracer.roots.Roots {
		if root.Guessed == guessed {
			m.reach(0, root.Object)
		}
	}
	return m.drain()
}

// markDying adds what only the finalizers keep. Their references to other objects are no edges, or
// nothing would retain an object with a finalizer but the roots.
func (m *marker) markDying(finalizable *[]Address) error {
	var dying *Set
	for len(*finalizable) > 0 {
		referents := *finalizable
		*finalizable = nil
		for _, referent := range referents {
			if m.Has(referent) {
				continue
			}
			if dying == nil {
				dying = &Set{}
			}
			m.reach(0, referent)
			if m.Has(referent) {
				dying.Add(referent)
			}
		}
		if err := m.drain(); err != nil {
			return err
		}
	}
	m.tracer.followFinal = func(referent Address) bool { return !m.Has(referent) || dying != nil && dying.Has(referent) }
	return nil
}

func (m *marker) reach(_ Slot, addr Address) {
	m.references++
	c, word, bit := m.locate(addr, false)
	if c == nil {
		// A wrong reference must not cost a chunk.
		if m.tracer.model.MayHold(addr) {
			c, word, bit = m.locate(addr, true)
		}
	}
	switch {
	case c == nil:
		_ = m.tracer.note(m.tracer.noObject(addr)) // it is no interruption
	case c.bits[word]&bit == 0:
		if c.bits[word] |= bit; len(c.pending) == 0 && c != m.current {
			m.queue = append(m.queue, c)
		}
		c.pending = append(c.pending, uint32(addr-c.start))
	}
}

func (m *marker) drain() error {
	reach := m.reach
	for ; len(m.queue) > 0; m.queue = m.queue[1:] {
		current, before := m.queue[0], m.references
		m.current = current
		for traced, filled := 0, false; len(current.pending) > 0; traced++ {
			if !filled && traced+len(current.pending) >= worthAWindow {
				m.reader.Fill(current.span())
				m.reader.Prefetch()
				filled = true
			}
			last := len(current.pending) - 1
			addr := current.start + Address(current.pending[last])
			current.pending = current.pending[:last]
			size, err := m.trace(m.reader, addr, reach)
			if err != nil {
				return err
			}
			m.marked += int64(size)
		}
		current.references += m.references - before
		current.pending, m.current = nil, nil
		m.progress(m.marked, m.used)
		if err := m.tracer.model.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (l *Live) trace(r *heap.Reader, addr Address, reach Visit) (int, error) {
	h, err := r.Header(addr)
	if err == nil && h.Size > 0 {
		return h.Size, l.tracer.Each(r, h, reach)
	}
	c, word, bit := l.locate(addr, false)
	if c.bits[word] &^= bit; err == nil {
		err = l.tracer.noObject(addr)
	}
	return 0, l.tracer.note(err)
}

func (t *Tracer) noObject(addr Address) error {
	if t.model.Store != nil {
		return oops.ErrAbsent
	}
	return debugger.Errorf(debugger.Corrupt, "a reference leads to %v, where there is no object", addr)
}

// Tracer returns the one that found the objects.
func (l *Live) Tracer() *Tracer { return l.tracer }
