// Package backend turns a graph into x86-64 code.
package backend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/jit/regalloc"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

type deferred struct {
	label *x86.Label
	emit  func()
}

// A Backend keeps memory from one compilation to the next. It serves one thread.
type Backend struct {
	x86.Assembler
	out       code.Output
	deferred  []deferred
	allocator regalloc.Allocator
	labels    ir.Slab[x86.Label]
	records   ir.Slab[int32]
}

func (b *Backend) reset() {
	b.Reset()
	b.out = code.Output{Code: &b.Assembler, Sites: b.out.Sites[:0], Data: b.out.Data[:0]}
	b.out.Data = append(b.out.Data, 0) // the empty list of references
	b.deferred = b.deferred[:0]
	b.labels.Reset()
	b.records.Reset()
}

type generator struct {
	*Backend
	graph   *ir.Graph
	stubs   *code.Stubs
	regs    *regalloc.Allocator
	labels  []x86.Label // by block
	records []int32     // by node: where the data last described a wide constant or a virtual object

	frameSizes []int // where the code has the frame's size
	lastExit   struct {
		site  layout.Site
		label *x86.Label
	}
	interpretedSize int32 // of the largest stack of frames that could replace this one
}

// Generate allocates registers and emits code, which lasts until the next call.
func (b *Backend) Generate(graph *ir.Graph) *code.Output {
	b.reset()
	g := &generator{Backend: b, graph: graph, stubs: code.Routines(), regs: &b.allocator}
	g.labels = b.labels.Take(len(graph.Blocks))
	g.records = b.records.Take(int(graph.Nodes))
	g.regs.Start(graph, g)
	stackCheck := g.prologue()
	for _, block := range graph.Blocks {
		g.regs.Enter(block)
		g.Bind(&g.labels[block.Index])
		for i, n := range block.Nodes {
			g.regs.Advance(i)
			g.emit(n)
		}
	}
	for _, d := range g.deferred {
		g.Bind(d.label)
		d.emit()
	}
	g.out.FrameSize = g.regs.FrameSize()
	g.out.StackNeeded = max(g.out.FrameSize, g.interpretedSize) + code.SavedRegistersSize
	for _, end := range g.frameSizes {
		g.Patch(end, g.out.FrameSize)
	}
	if !graph.AtLoop {
		g.Patch(stackCheck, -g.out.StackNeeded)
	}
	return &g.out
}

// prologue leaves a call to the interpreter if the stack is short, or a safepoint has made it seem so.
func (g *generator) prologue() (stackCheck int) {
	if !g.graph.AtLoop {
		const wide = 1 << 16 // to be patched
		g.Op(x86.Qword, x86.Lea, x86.R11, x86.At(x86.RSP, wide))
		stackCheck = g.Len()
		g.Arith(x86.Cmp, x86.Qword, x86.R11, code.StackLimit)
		g.JumpToIf(x86.Below, uintptr(g.stubs.Interpreter))
	}
	g.adjustStack(x86.Sub)
	g.out.FrameReady = int32(g.Len())
	return stackCheck
}

func (g *generator) adjustStack(op x86.ALU) {
	g.ArithWide(op, x86.Qword, x86.R(x86.RSP), 0)
	g.frameSizes = append(g.frameSizes, g.Len())
}

// outOfLine returns a label for code that goes after the method's. That code cannot use the allocation.
func (g *generator) outOfLine(emit func()) *x86.Label {
	label := new(x86.Label)
	g.deferred = append(g.deferred, deferred{label, emit})
	return label
}

func (g *generator) emit(n *ir.Node) {
	switch n.Op {
	case ir.Param:
		g.parameter(n)
	case ir.Load, ir.OrderedLoad:
		g.load(n)
	case ir.Store:
		g.store(n)
	case ir.CompareExchange, ir.Exchange, ir.ExchangeAdd:
		g.atomic(n)
	case ir.Fence:
		if n.Aux != 0 {
			g.Fence()
		}
	case ir.Test:
		g.materializeTest(n)
	case ir.Select:
		g.choose(n)
	case ir.Vector:
		g.vector(n)
	case ir.Box:
		g.box(n)
	case ir.Guard:
		test := g.prepareTest(n)
		test.jumpIf(n.Cond.Not(), g.exitLabel(n))
	case ir.Runtime, ir.Exit:
		g.request(n)
	case ir.New, ir.NewArray:
		g.allocate(n)
	case ir.Lock, ir.Unlock:
		g.lock(n)
	case ir.Poll:
		g.poll(n)
	case ir.Call:
		g.call(n)
	case ir.Routine:
		g.routine(n)
	case ir.Goto:
		g.jump(n.Block, n.Block.Succs[0])
	case ir.If:
		g.branch(n)
	case ir.Return:
		if len(n.Args) > 0 {
			g.regs.CopyTo(x86.R(x86.RAX), n.Args[0])
		}
		g.adjustStack(x86.Add)
		g.Return()
	case ir.Convert, ir.Reinterpret:
		g.convert(n)
	case ir.Compare:
		g.compare(n)
	default:
		if n.Kind.IsFloating() {
			g.floating(n)
		} else {
			g.integer(n)
		}
	}
}

func sizeOf(kind ir.Kind) x86.Size {
	if kind == ir.Int || kind == ir.Float {
		return x86.Dword
	}
	return x86.Qword
}

// receive moves a value from where the calling convention has it.
func (g *generator) receive(n *ir.Node, r x86.Reg, from x86.Operand) {
	if n.Kind == ir.Int {
		g.Op(x86.Dword, x86.Load, r, from)
	} else {
		g.Move(x86.R(r), from)
	}
}

// parameter relies on the parameters coming first, and in order.
func (g *generator) parameter(n *ir.Node) {
	if int(n.Aux) >= len(code.ArgumentRegisters) {
		g.receive(n, g.regs.Define(n), code.Argument(int(n.Aux)))
		return
	}
	from := code.ArgumentRegisters[n.Aux]
	to := from
	if n.Kind.IsFloating() {
		to = g.regs.Temporary(n.Kind)
	}
	g.regs.Assign(n, to)
	g.receive(n, to, x86.R(from))
}

// immediate returns a constant that an instruction can hold.
func immediate(v *ir.Node) (int32, bool) {
	return int32(v.Aux), v.Op == ir.Const && v.Aux == int64(int32(v.Aux)) && !v.Kind.IsFloating()
}

// Materialize makes a constant, and leaves the flags alone. An int has a zero upper half, as everywhere.
func (g *generator) Materialize(to x86.Operand, v *ir.Node) {
	bits := v.Aux
	if v.Kind == ir.Int {
		bits = int64(uint32(bits))
	}
	switch {
	case v.Op == ir.Thread:
		g.Move(to, x86.R(code.Thread))
	case v.Op == ir.Object:
		g.Move(to, x86.At(x86.NoReg, int32(bits)))
	case !to.Memory && !to.Base.IsVector():
		g.LoadImm(to.Base, bits)
	case !to.Memory && bits == 0:
		g.Op(x86.Dword, x86.XorVector, to.Base, to)
	case to.Memory && bits == int64(int32(bits)):
		g.StoreImm(x86.Qword, to, int32(bits))
	default:
		g.LoadImm(x86.R11, bits)
		g.Move(to, x86.R(x86.R11))
	}
}
