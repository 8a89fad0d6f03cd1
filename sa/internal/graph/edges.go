package graph

import (
	"math"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
)

// An adjacency has the edges of every node in one array.
type adjacency struct{ first, targets []node }

func (g adjacency) nodes() int       { return len(g.first) - 1 }
func (g adjacency) of(n node) []node { return g.targets[g.first[n]:g.first[n+1]] }

// edges reads the live objects again, to number their references.
func (l *Live) edges(a *arena) (adjacency, error) {
	if max(l.references, l.Count+2) >= math.MaxUint32 {
		return adjacency{}, debugger.Errorf(debugger.Unsupported, "the heap has %d references, and the limit is %d",
			l.references, math.MaxUint32)
	}
	g := adjacency{first: allocate[node](a, l.Count+2), targets: allocate[node](a, l.references)}
	if a.err != nil {
		return g, a.err
	}
	// Each chunk gets room for the references that the marking counted in it. What is left over leads to node 0.
	count := 0
	for _, root := range l.tracer.roots.Roots {
		g.targets[count] = l.NodeOf(root.Object)
		count++
	}
	for _, c := range l.chunks {
		c.nextEdge, c.endEdge = count, count+c.references
		count += c.references
	}
	g.first[l.Count+1] = node(count)
	return g, l.eachNode("linking", func() nodeVisitor {
		// The marking has noted the problems, and this copy's are dropped.
		tracer := l.tracer.fork()
		return func(r *heap.Reader, o heap.Header, c *chunk, n node) error {
			g.first[n] = node(c.nextEdge)
			return tracer.Each(r, o, func(_ Slot, addr Address) {
				if c.nextEdge < c.endEdge {
					g.targets[c.nextEdge] = l.NodeOf(addr)
					c.nextEdge++
				}
			})
		}
	})
}

type nodeVisitor func(*heap.Reader, heap.Header, *chunk, node) error

// eachNode walks the live objects side by side, with a visitor from newVisitor for each goroutine.
func (l *Live) eachNode(task string, newVisitor func() nodeVisitor) error {
	visitors := make([]heap.Visitor, heap.Walkers())
	for i := range visitors {
		visit := newVisitor()
		// The padding keeps this off the cache line of another goroutine's.
		at := &struct {
			chunk *chunk
			node  node
			_     [128]byte
		}{}
		visitors[i] = func(r *heap.Reader, o heap.Header) error {
			if at.node++; at.chunk == nil || o.Address-at.chunk.start >= chunkSize {
				at.chunk, _, _ = l.locate(o.Address, false)
				at.node = l.NodeOf(o.Address)
			}
			return visit(r, o, at.chunk, at.node)
		}
	}
	return heap.Each(l.tracer.model.Universe, l.Set, l.tracer.Progress(task), visitors...)
}
