package graph

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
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

// Mark finds what is reachable. It finishes with one chunk of the heap before
// it turns to the next, so that a live target is read in large blocks.
func (t *Tracer) Mark() (*Live, error) {
	live := &Live{Set: &Set{}, tracer: t}
	var queue []*chunk
	var current *chunk
	reach := func(addr Address) {
		live.references++
		c, word, bit := live.locate(addr, false)
		if c == nil {
			// A wrong reference must not cost a chunk.
			if _, err := t.model.Memory.Bytes(addr, 1); err == nil {
				c, word, bit = live.locate(addr, true)
			}
		}
		switch {
		case c == nil:
			_ = t.note(noObject(addr)) // it is no interruption
		case c.bits[word]&bit == 0:
			if c.bits[word] |= bit; len(c.pending) == 0 && c != current {
				queue = append(queue, c)
			}
			c.pending = append(c.pending, uint32(addr-c.start))
		}
	}
	for _, root := range t.roots.Roots {
		reach(root.Object)
	}
	r, progress := heap.NewReader(t.model.Universe), t.Progress("marking")
	var marked, used int64
	spaces, _ := t.model.Heap.Spaces() // only for the progress
	for _, space := range spaces {
		used += int64(space.Used)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		current = queue[0]
		before := live.references
		for traced, filled := 0, false; len(current.pending) > 0; traced++ {
			if !filled && traced+len(current.pending) >= worthAWindow {
				r.Fill(current.span())
				filled = true
			}
			last := len(current.pending) - 1
			addr := current.start + Address(current.pending[last])
			current.pending = current.pending[:last]
			size, err := live.trace(r, addr, reach)
			if err != nil {
				return nil, err
			}
			marked += int64(size)
		}
		current.references += live.references - before
		current.pending, current = nil, nil
		progress(marked, used)
	}
	live.number()
	return live, t.model.Memory.Err()
}

func (l *Live) trace(r *heap.Reader, addr Address, reach func(Address)) (int, error) {
	h, err := r.Header(addr)
	if err == nil && h.Size > 0 {
		return h.Size, l.tracer.Each(r, h, reach)
	}
	c, word, bit := l.locate(addr, false)
	if c.bits[word] &^= bit; err == nil {
		err = noObject(addr)
	}
	return 0, l.tracer.note(err)
}

func noObject(addr Address) error {
	return debugger.Errorf(debugger.Corrupt, "a reference leads to %v, where there is no object", addr)
}
