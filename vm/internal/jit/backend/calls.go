package backend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/routine"
	"example.com/jvmsa/vm/internal/x86"
)

// target holds the method of a call that names none, while the arguments are moved.
const target = x86.R10

// passArguments also gives up the registers that the callee will not keep.
func (g *generator) passArguments(n *ir.Node, survives func(x86.Reg) bool) {
	g.regs.Pass(n.Args, survives, func(i int) x86.Operand {
		switch {
		case n.Op == ir.Call && n.Method == nil && i == len(n.Args)-1:
			return x86.R(target)
		case takesList(n):
		case i < len(code.ArgumentRegisters):
			return x86.R(code.ArgumentRegisters[i])
		}
		return code.Argument(i)
	})
}

func (g *generator) takeResult(n *ir.Node) {
	if n.Kind != ir.Void && g.regs.Outlives(n) {
		g.receive(n, g.regs.Define(n), x86.R(x86.RAX))
	}
}

func takesList(n *ir.Node) bool { return n.Op == ir.Routine && len(n.Args) > routine.MostArguments }

func (g *generator) routine(n *ir.Node) {
	g.passArguments(n, code.SurvivesRoutine)
	if takesList(n) {
		g.Op(x86.Qword, x86.Lea, code.ArgumentRegisters[0], code.Argument(0))
	}
	g.LoadImm(x86.RAX, int64(uintptr(n.Routine.Entry)))
	g.CallTo(uintptr(g.stubs.Routine))
	g.takeResult(n)
}

func (g *generator) call(n *ir.Node) {
	g.passArguments(n, func(x86.Reg) bool { return false })
	switch {
	case n.Method == nil:
		g.Move(x86.R(x86.RAX), x86.R(target))
	case n.Dispatch == meta.ByVtable:
		g.Op(x86.Dword, x86.Load, x86.RAX, x86.At(code.ArgumentRegisters[0], layout.KlassOffset))
		g.Move(x86.R(x86.RAX), x86.At(x86.RAX, int32(layout.VtableOffset)+n.Method.Arena.Index*layout.WordSize))
	default:
		g.LoadImm(x86.RAX, int64(layout.AddressOf(n.Method.Arena)))
	}
	if n.Dispatch == meta.ByItable {
		g.CallTo(uintptr(g.stubs.Interface))
	} else {
		g.CallThrough(x86.At(x86.RAX, code.EntryOffset))
	}
	site := g.describe(n, code.AtCall)
	site.Operand, site.Catches = uint32(n.Kind.Slots()), n.Proofs.Has(ir.Catches)
	g.record(site)
	g.takeResult(n)
}
