package ir

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

// A sketch builds a graph by hand.
type sketch struct {
	*Graph
	block *Block
}

func newSketch() *sketch {
	g := &Graph{Storage: new(Storage)}
	return &sketch{g, g.NewBlock()}
}

func (s *sketch) add(op Op, kind Kind, args ...*Node) *Node {
	n := s.NewNode(op, kind, args...)
	s.Append(s.block, n)
	return n
}

func (s *sketch) param(kind Kind) *Node {
	n := s.add(Param, kind)
	n.Aux = int64(len(s.block.Nodes) - 1)
	return n
}

func (s *sketch) int(value int64) *Node {
	n := s.NewNode(Const, Int)
	n.Aux = value
	return n
}

func state(values ...*Node) *State {
	return &State{Method: &meta.Method{Name: "m"}, Values: values, Locals: len(values)}
}

func (s *sketch) access(op Op, kind Kind, offset int64, alias uint32, args ...*Node) *Node {
	n := s.add(op, kind, args...)
	n.Memory, n.Aux, n.Alias = 'I', offset, alias
	return n
}

func (s *sketch) length(array *Node) *Node {
	n := s.access(Load, Int, layout.LengthOffset, 0, array)
	n.Proofs = ArrayLength
	return n
}

func (s *sketch) guard(cond Cond, x, y *Node, live ...*Node) *Node {
	n := s.add(Guard, Void, x, y)
	n.Cond, n.Request, n.State = cond, code.Exceptional, state(live...)
	return n
}

// follow starts a block that some others lead to, each by its first free way out.
func (s *sketch) follow(preds ...*Block) *Block {
	s.block = s.NewBlock(preds...)
	for _, pred := range preds {
		pred.Succs[len(pred.Successors())] = s.block
	}
	return s.block
}

func (s *sketch) phi(args ...*Node) *Node {
	n := s.NewNode(Phi, args[0].Kind, args...)
	n.Block, s.block.Phis = s.block, append(s.block.Phis, n)
	return n
}

// count builds for (i = first; i < bound; i++) body(i), and goes on after it.
func (s *sketch) count(first, bound *Node, body func(i *Node)) {
	s.add(Goto, Void)
	header := s.follow(s.block)
	i := s.phi(first)
	header.LoopState = state(i)
	s.add(Poll, Void).State = header.LoopState
	s.add(If, Void, i, bound).Cond = Less
	s.follow(header)
	body(i)
	next := s.add(Add, Int, i, s.int(1))
	next.Proofs, i.Args = NoOverflow, append(i.Args, next)
	s.add(Goto, Void)
	s.block.Succs[0], header.Preds = header, append(header.Preds, s.block)
	s.follow(header)
}

// diamond builds x < y ? yes() : no(), and returns the phi.
func (s *sketch) diamond(x, y *Node, yes, no func() *Node) *Node {
	s.add(If, Void, x, y).Cond = Less
	top := s.block
	var ends []*Block
	var values []*Node
	for _, side := range []func() *Node{yes, no} {
		s.follow(top)
		values = append(values, side())
		s.add(Goto, Void)
		ends = append(ends, s.block)
	}
	s.follow(ends...)
	return s.phi(values...)
}

// expect runs some passes, verifies the graph around each, and compares its printed form.
func (s *sketch) expect(t *testing.T, want string, passes ...func(*Graph)) {
	t.Helper()
	for i := 0; ; i++ {
		if err := s.Verify(); err != nil {
			t.Fatalf("after %d passes: %v\n%v", i, err, s.Graph)
		}
		if i == len(passes) {
			break
		}
		passes[i](s.Graph)
	}
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), s.String()); diff != "" {
		t.Errorf("-want +got\n%s\n%v", diff, s.Graph)
	}
}

func TestEveryOperationIsInTheTable(t *testing.T) {
	seen := map[string]bool{"": true}
	for op := range opCount {
		if seen[op.String()] {
			t.Errorf("operation %d is named %q", op, op)
		}
		if seen[op.String()] = true; op.Is(Clobbers|HasState|EndsBlock) && !op.Is(Effect) {
			t.Errorf("%v could be moved or dropped", op)
		}
	}
}

func TestVerifyFindsEachFault(t *testing.T) {
	type parts struct {
		*sketch
		x, sum, phi *Node
	}
	for want, spoil := range map[string]func(parts){
		"v3 is not available":        func(p parts) { p.block.Last().Args[0] = p.sum },
		"not available to its state": func(p parts) { p.block.Nodes[0].State.Values[0] = p.sum },
		"b2: its predecessor":        func(p parts) { p.Blocks[2].Preds = append(p.Blocks[2].Preds, p.Blocks[1]) },
		"does not know it":           func(p parts) { p.block.Preds = p.block.Preds[:1] },
		"it has 1 arguments":         func(p parts) { p.phi.Args = p.phi.Args[:1] },
		"the wrong kind":             func(p parts) { p.sum.Kind = Long },
		"must have a state":          func(p parts) { p.block.Nodes[0].State = nil },
		"means nothing":              func(p parts) { p.sum.Aux = 1 },
		"it has no end":              func(p parts) { p.block.Nodes = p.block.Nodes[:1] },
		"does not belong there":      func(p parts) { p.sum.Block = p.block },
		"from the side": func(p parts) {
			p.block.Last().Op, p.block.Succs[0], p.Blocks[1].Preds = Goto, p.Blocks[1], []*Block{p.Blocks[0], p.block}
		},
	} {
		p := parts{sketch: newSketch()}
		p.x = p.param(Int)
		p.phi = p.diamond(p.x, p.int(0), func() *Node { p.sum = p.add(Add, Int, p.x, p.x); return p.sum }, func() *Node { return p.x })
		p.guard(NotEqual, p.phi, p.x, p.phi)
		p.add(Return, Void, p.phi)
		if err := p.Verify(); err != nil {
			t.Fatal(err)
		}
		spoil(p)
		if err := p.Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
