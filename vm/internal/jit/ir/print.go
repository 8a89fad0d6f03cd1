package ir

import (
	"fmt"
	"math"
	"strings"

	"example.com/jvmsa/vm/internal/code"
)

// String prints the graph, a line for each block and node. Constants appear where they are used.
func (g *Graph) String() string {
	var out strings.Builder
	for _, b := range g.Blocks {
		fmt.Fprintf(&out, "%v:", b)
		if len(b.Preds) > 0 {
			fmt.Fprintf(&out, " from %s", joined(b.Preds, (*Block).String))
		}
		if b.Frequency != 0 {
			fmt.Fprintf(&out, " frequency %.3g", b.Frequency)
		}
		out.WriteByte('\n')
		b.eachNode(func(n *Node) { fmt.Fprintf(&out, "  %v\n", n) })
	}
	return out.String()
}

func (b *Block) String() string { return fmt.Sprint("b", b.Index) }

func joined[T any](list []T, text func(T) string) string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

var proofNames = [...]string{"nooverflow", "length", "notnull", "nocard", "catches"}

func (n *Node) String() string {
	var words []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(n.Kind != Void, "v%d:%c =", n.ID, n.Kind)
	add(true, "%v", n.Op)
	add(n.Memory != 0, "%c", n.Memory)
	add(n.Op.Is(Tests), "%v", n.Cond)
	add(n.Class != nil, "%v", n.Class)
	if n.Method != nil {
		add(true, "%v::%s", n.Method.Class, n.Method.Name)
	}
	if n.Routine != nil {
		add(true, "%s", n.Routine.Name)
	}
	add(len(n.Args) > 0, "%s", joined(n.Args, (*Node).name))
	add(n.Kernel != nil, "%v", n.Kernel)
	add(n.Shift != 0, "shift=%d", n.Shift)
	add(n.Aux != 0 || n.Op == Param, "%s=%d", operations[n.Op].aux, n.Aux)
	add(n.Bound != nil, "bound=%s", n.Bound.name())
	for i, name := range proofNames {
		add(n.Proofs.Has(1<<i), "%s", name)
	}
	add(n.Op.Is(Requests), "(%s)", code.RequestNames[n.Request])
	if n.Op.Is(EndsBlock) && n.Block != nil {
		add(len(n.Block.Successors()) > 0, "-> %s", joined(n.Block.Successors(), (*Block).String))
	}
	for state := n.State; state != nil; state = state.Caller {
		add(true, "%v", state)
	}
	return strings.Join(words, " ")
}

// name is how a value appears in a use.
func (n *Node) name() string {
	if n == nil {
		return "_"
	}
	switch n = n.resolved(); {
	case n.Op == Thread:
		return "thread"
	case n.Op == Object:
		return fmt.Sprintf("(a %v)", n.Type.Class)
	case n.Op == Virtual:
		return fmt.Sprintf("virtual%d{%s}", n.Aux, joined(n.Args, (*Node).name))
	case n.Op != Const:
		return fmt.Sprint("v", n.ID)
	case n.Kind == Reference:
		return "null"
	case n.Kind == Float:
		return fmt.Sprint(math.Float32frombits(uint32(n.Aux)), "F")
	case n.Kind == Double:
		return fmt.Sprint(math.Float64frombits(uint64(n.Aux)), "D")
	case n.Kind == Long:
		return fmt.Sprint(n.Aux, "L")
	}
	return fmt.Sprint(n.Aux)
}

func (s *State) String() string {
	return fmt.Sprintf("%s@%d[%s]", s.Method.Name, s.BCI, joined(s.Values, (*Node).name))
}
