package ir

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/layout"
)

// An object that is only ever the base of loads and stores need not exist. Its
// fields become values, and states get a Virtual from which to make it after all.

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
	values    []*Node
	virtual   *Node
	rewritten map[*State]*State
}

// replaceObjects needs every use to be resolved.
func (g *Graph) replaceObjects() {
	const mostObjects = 24
	candidates := map[*Node]*scalar{}
	var ordered []*Node
	g.eachNode(func(n *Node) {
		if n.Op == New && n.Class.Klass.Kind == layout.InstanceKind {
			candidates[n], ordered = &scalar{Graph: g, object: n}, append(ordered, n)
		}
	})
	if len(ordered) == 0 {
		return
	}
	g.eachNode(func(user *Node) {
		for i, arg := range user.Args {
			if arg.Op == New && candidates[arg] != nil && (i > 0 || !candidates[arg].accepts(user)) {
				delete(candidates, arg)
			}
		}
	})
	ordered = slices.DeleteFunc(ordered, func(n *Node) bool { return candidates[n] == nil })
	for _, n := range ordered[:min(len(ordered), mostObjects)] {
		candidates[n].replace()
	}
	if len(ordered) > 0 {
		g.simplifyPhis()
		g.removeNeedlessGuards()
	}
}

func (g *Graph) eachNode(f func(*Node)) {
	for _, b := range g.Blocks {
		b.eachNode(f)
	}
}

// accepts reports whether a node is a plain access of a field of the object, and notes the field.
func (s *scalar) accepts(n *Node) bool {
	switch {
	case n.Aux < layout.HeaderSize || n.Alias == AllMemory:
		return false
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
	if !slices.Equal(values, s.values) || s.rewritten == nil {
		s.values, s.virtual, s.rewritten = values, nil, map[*State]*State{}
	}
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
		phi := s.NewNode(Phi, value.Kind)
		phi.Block, phis = b, append(phis, phi)
	}
	b.Phis = append(b.Phis, phis...)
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
		s.set(zeros)
		return true
	}
	if len(n.Args) == 0 || n.Args[0] != s.object {
		if s.rewritten != nil {
			n.State = s.rewrite(n.State)
		}
		return false
	}
	if i := slices.Index(s.fields, Field{int32(n.Aux), n.Memory}); n.Op == Load {
		n.replacement = s.values[i]
	} else {
		values := slices.Clone(s.values)
		values[i] = n.Args[1]
		s.set(values)
	}
	return true
}

func (s *scalar) rewrite(state *State) *State {
	if state == nil {
		return nil
	}
	if done := s.rewritten[state]; done != nil {
		return done
	}
	result, caller := state, s.rewrite(state.Caller)
	if caller != state.Caller || slices.Contains(state.Values, s.object) {
		if s.virtual == nil {
			s.virtual = s.NewNode(Virtual, Reference, s.values...)
			s.virtual.Class, s.virtual.Fields, s.virtual.Aux = s.object.Class, s.fields, int64(s.object.ID)
		}
		result = state.with(caller, func(v *Node) *Node {
			if v == s.object {
				return s.virtual
			}
			return v
		})
	}
	s.rewritten[state] = result
	return result
}

// with returns a copy of the state that has another caller, and each live value replaced.
func (s *State) with(caller *State, replace func(*Node) *Node) *State {
	state := &State{
		Method: s.Method, BCI: s.BCI, Caller: caller, Values: slices.Clone(s.Values), Locals: s.Locals, Stack: s.Stack,
	}
	for i, v := range state.Values {
		if v != nil {
			state.Values[i] = replace(v)
		}
	}
	return state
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
