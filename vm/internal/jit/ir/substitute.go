package ir

import "slices"

// A substitution copies states and virtual objects with some values replaced. It shares what does not change.
type substitution struct {
	graph    *Graph
	replace  func(*Node) *Node
	states   map[*State]*State
	virtuals map[*Node]*Node
}

func (g *Graph) substitution(replace func(*Node) *Node) *substitution {
	return &substitution{g, replace, map[*State]*State{}, map[*Node]*Node{}}
}

func (s *substitution) value(v *Node) *Node {
	if v == nil {
		return nil
	}
	if v = v.resolved(); v.Op != Virtual {
		return s.replace(v)
	}
	if s.virtuals[v] == nil {
		s.virtuals[v] = v
		if fields, changed := s.values(v.Args); changed {
			s.virtuals[v] = s.graph.copyOf(v, fields)
		}
	}
	return s.virtuals[v]
}

func (s *substitution) values(old []*Node) (values []*Node, changed bool) {
	values = old
	for i, v := range old {
		if replaced := s.value(v); replaced != v {
			if !changed {
				values, changed = slices.Clone(old), true
			}
			values[i] = replaced
		}
	}
	return values, changed
}

func (s *substitution) state(old *State) *State {
	if old == nil || s.states[old] != nil {
		return s.states[old]
	}
	state, caller := old, s.state(old.Caller)
	if values, changed := s.values(old.Values); changed || caller != old.Caller {
		state = &State{
			Method: old.Method, BCI: old.BCI, Caller: caller, Values: slices.Clone(values),
			Locals: old.Locals, Stack: old.Stack,
		}
	}
	s.states[old] = state
	return state
}

// copyOf makes a node like another, with other arguments and in no block.
func (g *Graph) copyOf(original *Node, args []*Node) *Node {
	n := g.NewNode(original.Op, original.Kind, args...)
	id, args := n.ID, n.Args
	*n = *original
	n.ID, n.Args, n.Block, n.Bound = id, args, nil, nil
	return n
}
