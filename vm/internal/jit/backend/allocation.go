package backend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/x86"
)

func (g *generator) allocate(n *ir.Node) {
	length := x86.NoReg
	if n.Op == ir.NewArray {
		length = g.regs.Use(n.Args[0])
	}
	g.bump(n, g.regs.Define(n), length)
}

// bump takes an object, or an array if there is a length, from the TLAB. Its memory is already zero.
func (g *generator) bump(n *ir.Node, object, length x86.Reg) {
	const end = x86.R11
	k, request, resume := n.Class.Klass, code.NewInstance, new(x86.Label)
	g.Move(x86.R(object), code.TLABTop)
	if length == x86.NoReg {
		g.Op(x86.Qword, x86.Lea, end, x86.At(object, k.InstanceSize()))
	} else { // a negative length is a huge one here
		request = code.NewArray
		roundedUp := x86.At(object, layout.ElementsOffset+layout.WordSize-1).Indexed(length, k.ElementShift())
		g.Op(x86.Qword, x86.Lea, end, roundedUp)
		g.ArithImm(x86.And, x86.Qword, x86.R(end), -layout.WordSize)
	}
	g.Arith(x86.Cmp, x86.Qword, end, code.TLABEnd)
	g.JumpIf(x86.Above, g.slowPath(n, request, length, object, resume))
	g.StoreImm(x86.Qword, x86.At(object, 0), layout.Unlocked)
	g.StoreImm(x86.Dword, x86.At(object, layout.KlassOffset), int32(k.Address()))
	if length != x86.NoReg {
		g.Store(x86.Dword, x86.At(object, layout.LengthOffset), length)
	}
	g.Move(code.TLABTop, x86.R(end))
	g.Move(x86.R(x86.RAX), code.ToNextTLAB)
	g.Prefetch(x86.At(end, 0).Indexed(x86.RAX, 0))
	g.Bind(resume)
}

// box does what the valueOf methods do.
func (g *generator) box(n *ir.Node) {
	var uncached, done x86.Label
	value, size := g.regs.Use(n.Args[0]), sizeOf(n.Args[0].Kind)
	object := g.regs.Define(n)
	g.Op(size, x86.Lea, x86.RAX, x86.At(value, -ir.LowestCached(n.Memory)))
	g.ArithImm(x86.Cmp, size, x86.R(x86.RAX), int32(n.Args[2].Aux))
	g.JumpIf(x86.AboveEqual, &uncached)
	g.Materialize(x86.R(object), n.Args[1])
	g.loadReference(object, x86.At(object, layout.ElementsOffset).Indexed(x86.RAX, layout.ReferenceShift))
	g.Jump(&done)
	g.Bind(&uncached)
	g.bump(n, object, x86.NoReg)
	g.Store(x86.Size(obj.SizeOf(n.Memory)), x86.At(object, int32(n.Aux)), value)
	g.Bind(&done)
}
