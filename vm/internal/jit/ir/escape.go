package ir

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/layout"
)

// An object that is only ever locked, or the base of loads and stores, need not exist. Its
// fields become values, and states get a Virtual from which to make and lock it after all.

// A Field is a part of a Virtual.
type Field struct {
	Offset int32
	Memory byte
}

// A scalar is an object that is being replaced by its fields.
type scalar struct {
	*Graph
	object *Node
	fields []Field
	// values are those of the fields at the current node. They are copied on change.
	values []*Node
	// states has the object as it is at the current node. It is nil before the object is made.
	states *substitution
}

// replaceObjects needs every use to be resolved. Replacing an object may free those that were in its fields.
func (g *Graph) replaceObjects() {
	const mostRounds = 4
	for range mostRounds {
		if g.removeBoxes() {
			g.removeDeadCode()
		}
		if !g.replaceUnescaped() {
			return
		}
		g.simplifyPhis()
		g.removeNeedlessGuards()
		g.removeDeadCode()
	}
}

// scalarOf returns nil unless a node makes a plain instance or a short array.
func (g *Graph) scalarOf(n *Node) *scalar {
	const longestArray = 8
	switch {
	case n.Op == New && n.Class.Klass.Kind == layout.InstanceKind:
		return &scalar{Graph: g, object: n}
	case n.Op == NewArray && n.Args[0].Op == Const && uint64(n.Args[0].Aux) <= longestArray:
		return &scalar{Graph: g, object: n, fields: []Field{{layout.LengthOffset, 'I'}}}
	}
	return nil
}

func (g *Graph) replaceUnescaped() (changed bool) {
	const mostObjects = 24
	candidates := map[*Node]*scalar{}
	var ordered []*Node
	g.eachNode(func(n *Node) {
		if s := g.scalarOf(n); s != nil {
			candidates[n], ordered = s, append(ordered, n)
		}
	})
	if len(ordered) == 0 {
		return false
	}
	g.eachNode(func(user *Node) {
		for i, arg := range user.Args {
			if arg.Op.Is(MayCollect) && candidates[arg] != nil && (i > 0 || !candidates[arg].accepts(user)) {
				delete(candidates, arg)
			}
		}
	})
	ordered = slices.DeleteFunc(ordered, func(n *Node) bool { return candidates[n] == nil })
	for _, n := range ordered[:min(len(ordered), mostObjects)] {
		candidates[n].replace()
	}
	return len(ordered) > 0
}

func (g *Graph) eachNode(f func(*Node)) {
	for _, b := range g.Blocks {
		b.eachNode(f)
	}
}

// accepts reports whether a node is a lock of the object, or a plain access of a field, which it notes.
func (s *scalar) accepts(n *Node) bool {
	switch {
	case n.Op == Lock, n.Op == Unlock:
		return true
	case n.Aux < layout.HeaderSize || n.Alias == AllMemory:
		return false
	case s.object.Op == NewArray && n.Aux != layout.LengthOffset && n.Shift != s.object.Class.Klass.ElementShift():
		return false // it covers several elements
	case n.Op == Load && len(n.Args) == 1:
	case n.Op == Store && len(n.Args) == 2:
		if value := n.Args[1]; n.Memory != 'Z' && n.Memory != byte(value.Kind) && value.Memory != n.Memory &&
			(value.Op != Const || value.Aux&^0x7f != 0) {
			return false // the store might drop bits
		}
	default:
		return false
	}
	if field := (Field{int32(n.Aux), n.Memory}); !slices.Contains(s.fields, field) {
		s.fields = append(s.fields, field)
	}
	return true
}

func (s *scalar) set(values []*Node) {
	if s.states != nil && slices.Equal(values, s.values) {
		return
	}
	var virtual *Node
	s.values, s.states = values, s.substitution(func(v *Node) *Node {
		if v != s.object {
			return v
		}
		if virtual == nil {
			virtual = s.NewNode(Virtual, Reference, values...)
			virtual.Class, virtual.Fields, virtual.Aux = s.object.Class, s.fields, int64(s.object.ID)
		}
		return virtual
	})
}

func (s *scalar) replace() {
	home := s.object.Block
	atEnd := map[*Block][]*Node{}
	phis := map[*Block][]*Node{}
	for _, b := range s.Blocks[home.Index:] {
		if _, reached := atEnd[b.Dominator]; b != home && !reached {
			continue
		}
		if b != home {
			phis[b] = s.enter(b, atEnd)
		}
		b.Nodes = slices.DeleteFunc(b.Nodes, s.visit)
		if atEnd[b] = s.values; b.LoopState != nil {
			b.LoopState = b.Nodes[0].State
		}
	}
	for b, merged := range phis {
		for i, phi := range merged {
			for _, pred := range b.Preds {
				phi.Args = append(phi.Args, atEnd[pred][i])
			}
		}
	}
}

// enter returns any phis that it makes, which have no arguments yet.
func (s *scalar) enter(b *Block, atEnd map[*Block][]*Node) (phis []*Node) {
	first := atEnd[b.Preds[0]]
	if b.LoopState == nil && !slices.ContainsFunc(b.Preds, func(pred *Block) bool {
		return !slices.Equal(atEnd[pred], first)
	}) {
		s.set(first)
		return nil
	}
	for _, value := range first {
		phis = append(phis, s.addPhi(b, value.Kind))
	}
	s.set(phis)
	return phis
}

// visit reports whether a node is no longer needed.
func (s *scalar) visit(n *Node) bool {
	if n == s.object {
		zeros := make([]*Node, len(s.fields))
		for i, field := range s.fields {
			zeros[i] = s.NewNode(Const, bytecode.KindOf(string(field.Memory)))
		}
		copy(zeros, n.Args) // the length of an array
		s.set(zeros)
		return true
	}
	if len(n.Args) == 0 || n.Args[0] != s.object {
		if s.states != nil {
			n.State = s.states.state(n.State)
		}
		return false
	}
	switch i := slices.Index(s.fields, Field{int32(n.Aux), n.Memory}); n.Op {
	case Load:
		n.replacement = s.values[i]
	case Store:
		values := slices.Clone(s.values)
		values[i] = n.Args[1]
		s.set(values)
	}
	return true
}

// removeNeedlessGuards drops checks of objects that have turned out to be new or constant.
func (g *Graph) removeNeedlessGuards() {
	for _, b := range g.Blocks {
		b.Nodes = slices.DeleteFunc(b.Nodes, func(n *Node) bool {
			if n.Op != Guard {
				return false
			}
			known := n.Args[0].resolved().Type
			switch n.Cond {
			case NotEqual:
				return known.NonNull && n.Args[1].Op == Const
			case Castable, InstanceOf:
				return known.Class != nil && known.Class.IsSubtypeOf(n.Class) && (known.NonNull || n.Cond == Castable)
			}
			return false
		})
	}
}
