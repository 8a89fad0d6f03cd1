// Package frontend turns bytecode into a graph. It inlines, folds constants and
// removes repeated checks and loads as it parses.
package frontend

import (
	"fmt"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/profile"
)

// A World is all that the compiler knows of the running VM. Given the same
// answers, it makes the same code. What is not resolved yet is nil or false.
type World interface {
	Known() *meta.Known
	Profile(*meta.Method) profile.Method
	// CodeSize returns the size of a method's compiled code, or 0.
	CodeSize(*meta.Method) int

	Class(holder *meta.Class, index classfile.Index) *meta.Class
	// Visible returns the class that a name already means to a holder's loader.
	Visible(holder *meta.Class, name string) *meta.Class
	ArrayOf(*meta.Class) *meta.Class
	Primitive(kind byte) *meta.Class
	Field(meta.Location) *meta.Field
	Call(meta.Location) (meta.Call, bool)
	Constant(holder *meta.Class, index classfile.Index) (obj.Value, bool)
	Select(receiver *meta.Class, m *meta.Method) *meta.Method
	Initialized(*meta.Class) bool
	Overridden(*meta.Method) bool

	// Read returns a field or an element of a constant object.
	Read(object obj.Ref, offset int32, kind byte) obj.Value
	// Keep returns a handle that lasts as long as a loader, the same one for the same object and loader.
	Keep(object obj.Ref, owner *meta.Loader) obj.Ref

	// Inline has the last word on a decision that the compiler proposes.
	Inline(proposed Decision) Decision
}

// A Decision says whether a call is inlined.
type Decision struct {
	// Depth is 1 for a call in the method being compiled.
	Depth  int
	At     meta.Location
	Callee *meta.Method
	Inline bool
	Reason string
	// Required is set if the callee cannot be inlined at all.
	Required bool
}

// A Request says what to compile.
type Request struct {
	Method *meta.Method
	// EntryBCI is the head of the loop at which the code is entered, or -1.
	EntryBCI int
	// EntryLocks is the number of objects that the frame has locked there.
	EntryLocks int
	// Cautious keeps the branches that the profile never saw, after code has been wrong too often.
	Cautious bool
}

// A Result is a graph and what it rests on.
type Result struct {
	Graph *ir.Graph
	// Decisions are in the order of the calls, a callee's after its own.
	Decisions []Decision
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
	shapes    map[*meta.Method]*shape
	numbering numbering
	constants map[constantKey]*ir.Node
	decisions []Decision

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
func (f *Frontend) Build(world World, request Request) (result *Result, err error) {
	f.reset()
	graph := &ir.Graph{Storage: &f.storage, AtLoop: request.EntryBCI >= 0, Cautious: request.Cautious}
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
