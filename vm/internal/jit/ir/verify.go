package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify returns the first way in which the graph is not well formed. It works
// dominance out afresh, since the blocks' own record of it may be what is wrong.
func (g *Graph) Verify() error {
	v := verifier{Graph: g, dominators: make([]int, len(g.Blocks)), order: map[*Node]int{}}
	for i, b := range g.Blocks {
		if err := v.checkBlock(i, b); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
	}
	for _, b := range g.Blocks {
		for _, n := range slices.Concat(b.Phis, b.Nodes) {
			if err := errors.Join(checkForm(n), v.checkUses(n)); err != nil {
				return fmt.Errorf("%v: %v: %w", b, n, err)
			}
		}
	}
	return nil
}

type verifier struct {
	*Graph
	dominators []int         // the nearest of each block
	order      map[*Node]int // in its block, where all phis come first
}

func (v *verifier) has(b *Block) bool { return b.Index < len(v.Blocks) && v.Blocks[b.Index] == b }

func (v *verifier) checkBlock(index int, b *Block) error {
	switch {
	case b.Index != index:
		return fmt.Errorf("it is in place %d", index)
	case len(b.Nodes) == 0 || !b.Last().Op.Is(EndsBlock):
		return errors.New("it has no end")
	case len(b.Successors()) != map[Op]int{Goto: 1, If: 2}[b.Last().Op]:
		return fmt.Errorf("its %v has %d successors", b.Last().Op, len(b.Successors()))
	case index > 0 && (len(b.Preds) == 0 || b.Preds[0].Index >= index):
		return errors.New("its first predecessor does not come before it")
	}
	for i, n := range slices.Concat(b.Phis, b.Nodes) {
		_, repeated := v.order[n]
		misplaced := n.Op.Is(Constant) || (n.Op == Phi) != (i < len(b.Phis)) || n.Op.Is(EndsBlock) && n != b.Last()
		if repeated || misplaced || n.Block != b {
			return fmt.Errorf("%v does not belong there", n)
		}
		v.order[n] = i
	}
	return v.checkEdges(b)
}

func (v *verifier) checkEdges(b *Block) error {
	for _, succ := range b.Successors() {
		if !v.has(succ) || !slices.Contains(succ.Preds, b) {
			return fmt.Errorf("its successor %v does not know it", succ)
		}
	}
	for i, pred := range b.Preds {
		switch {
		case !v.has(pred) || !slices.Contains(pred.Successors(), b) || slices.Index(b.Preds, pred) != i:
			return fmt.Errorf("its predecessor %v does not lead to it once", pred)
		case i == 0:
			v.dominators[b.Index] = pred.Index
		case pred.Index < b.Index:
			for !v.dominates(v.dominators[b.Index], pred.Index) {
				v.dominators[b.Index] = v.dominators[v.dominators[b.Index]]
			}
		}
	}
	for _, succ := range b.Successors() {
		if succ.Index <= b.Index && !v.dominates(succ.Index, b.Index) {
			return fmt.Errorf("it enters the loop of %v from the side", succ)
		}
	}
	return nil
}

func (v *verifier) dominates(block, other int) bool {
	for other > block {
		other = v.dominators[other]
	}
	return other == block
}

// checkForm holds a node against the table of operations.
func checkForm(n *Node) error {
	form := operations[n.Op]
	differs := func(arg *Node) bool { return arg.Kind != n.Kind }
	switch {
	case len(n.Args) < form.least || len(n.Args) > form.most || n.Op == Phi && len(n.Args) != len(n.Block.Preds):
		return fmt.Errorf("it has %d arguments", len(n.Args))
	case slices.Contains(n.Args, nil):
		return errors.New("an argument is missing")
	case n.Op.Is(Uniform) && slices.ContainsFunc(n.Args, differs),
		n.Op.Is(Shifts) && (differs(n.Args[0]) || n.Args[1].Kind != Int),
		n.Op.Is(Tests) && len(n.Args) > 1 && n.Args[0].Kind != n.Args[1].Kind,
		n.Op == Select && slices.ContainsFunc(n.Args[2:], differs):
		return errors.New("an argument has the wrong kind")
	case n.Op.Is(HasState) != (n.State != nil):
		return errors.New("it must have a state if, and only if, the runtime can see it")
	case n.Op.Is(Accesses) && n.Memory == 0:
		return errors.New("it does not say what it accesses")
	case form.aux == "" && n.Aux != 0:
		return errors.New("its number means nothing")
	}
	return nil
}

func (v *verifier) checkUses(n *Node) error {
	for i, arg := range n.Args {
		user := n
		if n.Op == Phi && i < len(n.Block.Preds) {
			user = n.Block.Preds[i].Last()
		}
		if arg != nil && (arg.Op == Virtual || !v.available(arg, user)) {
			return fmt.Errorf("%s is not available", arg.name())
		}
	}
	for state := n.State; state != nil; state = state.Caller {
		for _, value := range state.Values {
			if value != nil && !v.available(value, n) {
				return fmt.Errorf("%s is not available to its state", value.name())
			}
		}
	}
	return nil
}

// available reports whether a value has been computed on every path to a node.
func (v *verifier) available(value, user *Node) bool {
	value = value.resolved()
	order, placed := v.order[value]
	switch {
	case value.IsConstant():
		return true
	case value.Op == Virtual:
		return !slices.ContainsFunc(value.Args, func(field *Node) bool { return !v.available(field, user) })
	case !placed || value.Kind == Void:
		return false
	case value.Block == user.Block:
		return order < v.order[user]
	}
	return v.dominates(value.Block.Index, user.Block.Index)
}
