package ir

import "slices"

// removeBoxes leaves out each box that is only unboxed. States get a Virtual, which has the cache too.
func (g *Graph) removeBoxes() (changed bool) {
	needed := map[*Node]bool{}
	isUnboxing := func(n *Node) bool {
		return n.Op == Load && len(n.Args) == 1 && n.Args[0].Op == Box && n.Aux == n.Args[0].Aux
	}
	g.eachNode(func(user *Node) {
		for _, arg := range user.Args {
			if arg.Op == Box && !isUnboxing(user) {
				needed[arg] = true
			}
		}
	})
	for _, b := range g.Blocks {
		b.Nodes = slices.DeleteFunc(b.Nodes, func(n *Node) bool {
			switch {
			case isUnboxing(n):
				n.replacement = n.Args[0].Args[0]
			case n.Op == Box && !needed[n]:
				virtual := g.NewNode(Virtual, Reference, n.Args[:2]...)
				virtual.Class, virtual.Aux = n.Class, int64(n.ID)
				virtual.Fields = []Field{{int32(n.Aux), n.Memory}, {LowestCached(n.Memory), 'L'}}
				n.replacement = virtual
			}
			changed = changed || n.replacement != nil
			return n.replacement != nil
		})
	}
	return changed
}

// LowestCached returns the value of the first box in the class library's cache of a type (JLS 5.1.7).
func LowestCached(kind byte) int32 {
	if kind == 'C' {
		return 0
	}
	return -128
}
