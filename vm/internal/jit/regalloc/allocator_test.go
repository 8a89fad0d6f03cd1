package regalloc

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/x86"
)

// contents says which value each place has.
type contents map[x86.Operand]*ir.Node

// A machine follows the allocator's moves, and checks that each value is where the allocator says.
type machine struct {
	*Allocator
	t *testing.T
	contents
	atEntry map[*ir.Block]contents
}

func (m *machine) Move(to, from x86.Operand)                     { m.contents[to] = m.contents[from] }
func (m *machine) Materialize(to x86.Operand, constant *ir.Node) { m.contents[to] = constant }

func (m *machine) expect(place x86.Operand, v *ir.Node) {
	if m.t.Helper(); m.contents[place] != v {
		m.t.Fatalf("%+v has %v, and not %v\n%v", place, m.contents[place], v, m.graph)
	}
}

func (m *machine) run(n *ir.Node) {
	switch n.Op {
	case ir.Call:
		placeOf := func(i int) x86.Operand { return x86.R([]x86.Reg{x86.RDI, x86.RSI, x86.RDX}[i]) }
		m.Pass(n.Args, func(x86.Reg) bool { return false }, placeOf)
		for i, v := range n.Args {
			m.expect(placeOf(i), v)
		}
		maps.DeleteFunc(m.contents, func(place x86.Operand, _ *ir.Node) bool { return !place.Memory })
	case ir.Goto, ir.If:
		for _, succ := range n.Block.Successors() {
			m.follow(n.Block, succ)
		}
	default:
		var places []x86.Operand
		for i, v := range n.Args {
			if i == 0 {
				places = append(places, x86.R(m.Use(v)))
			} else {
				places = append(places, m.Operand(v))
			}
		}
		result := m.Define(n, n.Args[:min(len(n.Args), 1)]...)
		for i, v := range n.Args {
			m.expect(places[i], v)
		}
		m.contents[x86.R(result)] = n
	}
}

// follow checks that an edge leaves each value where its target will look.
func (m *machine) follow(from, to *ir.Block) {
	before := maps.Clone(m.contents)
	m.Parallel(m.MovesFor(from, to))
	m.atEntry[to] = contents{}
	for _, h := range m.blocks[to.Index].entry {
		source, places := h.value, []x86.Operand{}
		if source.Op == ir.Phi && source.Block == to {
			source = source.Args[slices.Index(to.Preds, from)]
		}
		if h.reg != x86.NoReg {
			places = append(places, x86.R(h.reg))
		}
		if h.inSlot {
			places = append(places, m.slotOf(h.value))
		}
		for _, place := range places {
			m.expect(place, source)
			m.atEntry[to][place] = h.value
		}
	}
	m.contents = before
}

// A generator makes a random graph, with more values alive than there are registers.
type generator struct {
	*rand.Rand
	*ir.Graph
	block  *ir.Block
	values []*ir.Node // that are available
}

func (g *generator) value() *ir.Node {
	if len(g.values) == 0 || g.IntN(10) == 0 {
		return g.NewNode(ir.Const, ir.Long)
	}
	return g.values[g.IntN(len(g.values))]
}

func (g *generator) add(op ir.Op, kind ir.Kind, args ...*ir.Node) *ir.Node {
	n := g.NewNode(op, kind, args...)
	g.Append(g.block, n)
	return n
}

func (g *generator) follow(preds ...*ir.Block) {
	g.block = g.NewBlock(preds...)
	for _, pred := range preds {
		pred.Succs[len(pred.Successors())] = g.block
	}
}

// side builds a block that ends in a jump, and returns values for some phis.
func (g *generator) side(from *ir.Block, depth int) (end *ir.Block, values [5]*ir.Node) {
	available := len(g.values)
	g.follow(from)
	g.statements(depth - 1)
	for i := range values {
		values[i] = g.value()
	}
	g.add(ir.Goto, ir.Void)
	g.values = g.values[:available]
	return g.block, values
}

func (g *generator) phi(args ...*ir.Node) {
	phi := g.NewNode(ir.Phi, ir.Long, args...)
	phi.Block, g.block.Phis = g.block, append(g.block.Phis, phi)
}

func (g *generator) statements(depth int) {
	for range 12 {
		switch choice := g.IntN(12); {
		case choice == 0:
			g.add(ir.Call, ir.Void, g.value(), g.value(), g.value())
		case choice == 1 && depth > 0:
			g.branch(depth)
		case choice == 2 && depth > 0:
			g.loop(depth)
		default:
			g.values = append(g.values, g.add(ir.Sub, ir.Long, g.value(), g.value()))
		}
	}
}

func (g *generator) branch(depth int) {
	top := g.add(ir.If, ir.Void).Block
	left, leftValues := g.side(top, depth)
	right, rightValues := g.side(top, depth)
	g.follow(left, right)
	for i := range leftValues {
		g.phi(leftValues[i], rightValues[i])
	}
	g.values = append(g.values, g.block.Phis...)
}

func (g *generator) loop(depth int) {
	g.follow(g.add(ir.Goto, ir.Void).Block)
	header := g.block
	for range 5 {
		g.phi(g.value())
	}
	g.values = append(g.values, header.Phis...)
	g.add(ir.If, ir.Void)
	latch, values := g.side(header, depth)
	latch.Succs[0], header.Preds = header, append(header.Preds, latch)
	for i, phi := range header.Phis {
		phi.Args = append(phi.Args, values[i])
	}
	g.follow(header)
}

func TestEveryValueIsWhereItIsLookedFor(t *testing.T) {
	var allocator Allocator
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), Graph: &ir.Graph{Storage: new(ir.Storage)}}
			g.block = g.NewBlock()
			g.statements(3)
			g.add(ir.Return, ir.Long)
			m := &machine{Allocator: &allocator, t: t, atEntry: map[*ir.Block]contents{g.Blocks[0]: {}}}
			m.Start(g.Graph, m)
			for _, b := range g.Blocks {
				m.Enter(b)
				m.contents = maps.Clone(m.atEntry[b])
				for i, n := range b.Nodes {
					m.Advance(i)
					m.run(n)
				}
			}
		})
	}
}
