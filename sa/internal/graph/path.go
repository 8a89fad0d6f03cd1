package graph

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

// A search has a shortest path to each node that it has reached.
type search struct {
	*Live
	arena arena
	// from is one more than the node that each was reached from.
	from, queue []node
}

// searchUntil ends at a goal, unless that is 0. It starts from frames only when all other roots are done, since what
// a frame holds is most often only in use there, and is kept by something else. The search must be closed.
func (l *Live) searchUntil(goal node) (*search, error) {
	s := &search{Live: l}
	if err := fits(3*l.Count+l.references, fmt.Sprintf("the graph of %d objects", l.Count)); err != nil {
		return s, err
	}
	g, err := l.edges(&s.arena)
	if err != nil {
		return s, err
	}
	if s.from, s.queue = allocate[node](&s.arena, g.nodes()), allocate[node](&s.arena, g.nodes()); s.arena.err != nil {
		return s, s.arena.err
	}
	head, tail := 0, 0
	reach := func(from, next node) {
		if s.from[next] == 0 && next != 0 {
			s.from[next], s.queue[tail] = from+1, next
			tail++
		}
	}
	for _, inFrames := range []bool{false, true} {
		for _, root := range l.tracer.roots.Roots {
			if (root.Kind == roots.Stack || root.Kind == roots.JNILocal) == inFrames {
				reach(0, l.NodeOf(root.Object))
			}
		}
		for ; head < tail && s.from[goal] == 0; head++ {
			for _, next := range g.of(s.queue[head]) {
				reach(s.queue[head], next)
			}
		}
	}
	s.arena.free(g.first, g.targets)
	return s, nil
}

func (s *search) pathTo(goal node) (path []Address) {
	for n := goal; n != 0 && s.from[n] != 0; n = s.from[n] - 1 {
		path = append(path, s.addressOf(n))
	}
	slices.Reverse(path)
	return path
}

// Path returns a shortest chain of objects from a root's to the one at addr, or nil if there is none.
func (l *Live) Path(addr Address) ([]Address, error) {
	goal := l.NodeOf(addr)
	if goal == 0 {
		return nil, nil
	}
	s, err := l.searchUntil(goal)
	defer s.arena.close()
	if err != nil {
		return nil, err
	}
	return s.pathTo(goal), nil
}

// A Way is the objects whose paths pass the same classes and fields, however often they go along a list or down a tree.
type Way struct {
	Count, Bytes int64
	// Example is the path to one of them.
	Example []Address
}

// A turn is the last step of a way.
type turn struct {
	// before is 0 at a root.
	before node
	class  *oops.Klass
	slot   Slot
	// holder tells apart the classes, and the roots that are not of one method.
	holder string
}

// A merger gives each node on a path its way. Ways count from 1.
type merger struct {
	*search
	way     []node
	turns   []turn
	known   map[turn]node
	holders map[Address]string
}

// Ways merges the paths to a class's instances. It returns the most used ways up to a limit, and a count of all instances.
func (l *Live) Ways(class *oops.Klass, limit int) (ways []Way, instances int64, err error) {
	s, err := l.searchUntil(0)
	defer s.arena.close()
	if err != nil {
		return nil, 0, err
	}
	clear(s.queue)
	m := merger{search: s, way: s.queue, turns: make([]turn, 1), known: map[turn]node{}, holders: map[Address]string{}}
	for _, root := range slices.Backward(l.tracer.roots.Roots) {
		m.holders[root.Object] = string(root.Kind) + root.Holder
	}
	type use struct {
		Way
		example node
	}
	var uses []use
	progress := l.tracer.Progress("merging paths")
	err = heap.Each(l.tracer.model.Universe, l.Set, progress, func(_ *heap.Reader, o heap.Header) error {
		if o.Klass != class {
			return nil
		}
		n := l.NodeOf(o.Address)
		way, err := m.wayTo(n)
		uses = append(uses, make([]use, max(0, int(way)+1-len(uses)))...)
		u := &uses[way]
		u.Count, u.Bytes, u.example, instances = u.Count+1, u.Bytes+int64(o.Size), cmp.Or(u.example, n), instances+1
		return err
	})
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(b.Count, a.Count) })
	for _, u := range uses[:min(limit, len(uses))] {
		if u.Example = s.pathTo(u.example); len(u.Example) > 0 {
			ways = append(ways, u.Way)
		}
	}
	return ways, instances, err
}

func (m *merger) wayTo(goal node) (node, error) {
	trail := make([]node, 0, 16)
	n := goal
	for ; n != 0 && m.way[n] == 0 && m.from[n] != 0; n = m.from[n] - 1 {
		trail = append(trail, n)
	}
	var holder oops.Object
	var err error
	if n != 0 && len(trail) > 0 {
		holder, err = m.tracer.model.Object(m.addressOf(n))
	}
	for _, next := range slices.Backward(trail) {
		o, objectErr := m.tracer.model.Object(m.addressOf(next))
		if err := cmp.Or(err, objectErr); err != nil {
			return 0, err
		}
		m.way[next], n, holder = m.extend(m.way[n], holder, o), next, o
	}
	return m.way[goal], nil
}

// extend goes back to an earlier way where a step only repeats one.
func (m *merger) extend(way node, holder, o oops.Object) node {
	const longestRepeat = 6
	t := turn{before: way, class: o.Klass}
	switch {
	case o.Klass.Variable == oops.Mirror:
		t.holder = o.Address.String()
	case holder.IsNull():
		t.holder = m.holders[o.Address]
	case holder.Klass == o.Klass:
		return way
	}
	if !holder.IsNull() && !holder.Klass.IsArray() {
		t.slot, _ = m.tracer.slotTo(holder, o.Address)
	}
	if known := m.known[t]; known != 0 {
		return known
	}
	// The JDK's collections recur on a path without its going round.
	mayRepeat := !jdkClass.MatchString(o.Klass.Name)
	for earlier, i := way, 0; mayRepeat && earlier != 0 && i < longestRepeat; earlier, i = m.turns[earlier].before, i+1 {
		if then := m.turns[earlier]; (turn{way, then.class, then.slot, then.holder}) == t &&
			m.turns[then.before].class == holder.Klass {
			m.known[t] = earlier
			return earlier
		}
	}
	m.known[t], m.turns = node(len(m.turns)), append(m.turns, t)
	return m.known[t]
}
