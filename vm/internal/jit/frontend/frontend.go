// Package frontend turns bytecode into a graph. It inlines, folds constants and
// removes repeated checks and loads as it parses.
package frontend

import (
	"fmt"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/routine"
)

// A Result is a graph and what it rests on.
type Result struct {
	Graph *ir.Graph
	// Decisions are in the order of the calls, a callee's after its own.
	Decisions []compilation.Decision
	// Final are the methods that the code assumes are not overridden.
	Final []*meta.Method
	// Initialized are the classes that the code assumes are.
	Initialized []*meta.Class
	// EntryLocals are the locals that code entered at a loop takes, before the frame's locks.
	EntryLocals []int
}

// A Refusal is why a method is not compiled.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) { panic(Refusal(fmt.Sprintf(format, args...))) }

// A Frontend keeps analyses and memory from one compilation to the next. It serves one thread.
type Frontend struct {
	// Features are those of the processor that the code may use.
	Features routine.Features

	shapes    map[*meta.Method]*shape
	numbering numbering
	constants map[constantKey]*ir.Node
	decisions []compilation.Decision

	storage  ir.Storage
	parsers  ir.Slab[parser]
	edges    ir.Slab[edge]
	arrivals ir.Slab[[]edge]
	facts    ir.Slab[ir.Fact]
}

func (f *Frontend) reset() {
	const mostShapes = 1 << 14
	if len(f.shapes) == 0 || len(f.shapes) > mostShapes {
		f.shapes, f.constants = map[*meta.Method]*shape{}, map[constantKey]*ir.Node{}
	}
	clear(f.constants)
	f.decisions = f.decisions[:0]
	f.numbering.reset()
	f.storage.Reset()
	f.parsers.Reset()
	f.edges.Reset()
	f.arrivals.Reset()
	f.facts.Reset()
}

// Build parses a method. The result lasts until the next call. Its error is a Refusal.
func (f *Frontend) Build(world compilation.World, request compilation.Request) (result *Result, err error) {
	f.reset()
	graph := &ir.Graph{Storage: &f.storage, AtLoop: request.EntryBCI >= 0, Cautious: request.Cautious}
	graph.Vectors = f.Features&routine.AVX2 != 0
	b := &builder{Frontend: f, Request: request, world: world, known: world.Known(), graph: graph}
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case Refusal:
			result, err = nil, problem
		default:
			panic(problem)
		}
	}()
	b.parseRoot()
	b.result.Graph, b.result.Decisions = b.graph, f.decisions
	return &b.result, nil
}
