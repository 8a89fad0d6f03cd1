package backend

import (
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/x86"
)

// address returns the memory that a node's first arguments name.
func (g *generator) address(n *ir.Node, values int) x86.Operand {
	place := x86.At(g.regs.Use(n.Args[0]), int32(n.Aux))
	if len(n.Args)-values > 1 {
		place = place.Indexed(g.regs.Use(n.Args[1]), n.Shift)
	}
	return place
}

func scalar(kind ir.Kind, opcode x86.Opcode) x86.Opcode {
	if kind == ir.Float {
		return x86.Single | opcode
	}
	return x86.Double | opcode
}

var extensions = map[byte]x86.Opcode{'Z': x86.ZeroExtend8, 'B': x86.SignExtend8, 'C': x86.ZeroExtend16, 'S': x86.SignExtend16}

func (g *generator) load(n *ir.Node) {
	from := g.address(n, 0)
	switch to := g.regs.Define(n, n.Args...); n.Memory {
	case 'F', 'D':
		g.Op(x86.Dword, scalar(n.Kind, x86.ScalarLoad), to, from)
	case 'L':
		g.loadReference(to, from)
	case 'I', 'J', ir.Root:
		g.Op(x86.Size(obj.SizeOf(n.Memory)), x86.Load, to, from)
	default:
		g.Op(x86.Dword, extensions[n.Memory], to, from)
	}
}

func (g *generator) loadReference(to x86.Reg, from x86.Operand) {
	g.Op(1<<layout.ReferenceShift, x86.Load, to, from)
	g.widen(to)
}

func (g *generator) widen(r x86.Reg) {
	if layout.NarrowReferences {
		g.ShiftImm(x86.Left, x86.Qword, r, layout.NarrowShift)
	}
}

// asStored returns a register with a value as an access keeps it. For a narrow reference, that is the scratch one.
func (g *generator) asStored(n *ir.Node, value, scratch x86.Reg) x86.Reg {
	if n.Memory != 'L' || !layout.NarrowReferences {
		return value
	}
	g.Move(x86.R(scratch), x86.R(value))
	g.ShiftImm(x86.RightUnsigned, x86.Qword, scratch, layout.NarrowShift)
	return scratch
}

func (g *generator) store(n *ir.Node) {
	to, value, size := g.address(n, 1), n.Args[len(n.Args)-1], x86.Size(obj.SizeOf(n.Memory))
	if constant, ok := immediate(value); ok {
		g.StoreImm(size, to, constant)
		return
	}
	if from := g.regs.Use(value); from.IsVector() {
		g.Op(x86.Dword, scalar(value.Kind, x86.ScalarStore), from, to)
	} else {
		g.Store(size, to, g.asStored(n, from, x86.RAX))
	}
	if n.Memory == 'L' && !n.Proofs.Has(ir.NoCardMark) {
		heap.EmitMarkCard(&g.Assembler, to, x86.R11)
	}
}

func (g *generator) atomic(n *ir.Node) {
	size, last := x86.Size(obj.SizeOf(n.Memory)), n.Args[len(n.Args)-1]
	var place x86.Operand
	if n.Op == ir.CompareExchange {
		place = g.address(n, 2)
		replacement := g.regs.Use(last)
		g.regs.CopyTo(x86.R(x86.RAX), n.Args[len(n.Args)-2])
		g.asStored(n, x86.RAX, x86.RAX)
		g.Op(size, x86.LockedCompareExchange, g.asStored(n, replacement, x86.R11), place)
	} else {
		place = g.address(n, 1)
		opcode := x86.Exchange
		if n.Op == ir.ExchangeAdd {
			opcode = x86.LockedExchangeAdd
		}
		g.regs.CopyTo(x86.R(x86.RAX), last)
		g.Op(size, opcode, g.asStored(n, x86.RAX, x86.RAX), place)
	}
	if n.Kind == ir.Reference {
		g.widen(x86.RAX)
		heap.EmitMarkCard(&g.Assembler, place, x86.R11)
	}
	g.receive(n, g.regs.Define(n), x86.R(x86.RAX))
}
