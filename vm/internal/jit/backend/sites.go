package backend

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// describe records where the node's state is now and, if the frame goes on, where its references are.
func (g *generator) describe(n *ir.Node, request code.Request) layout.Site {
	site := layout.Site{Request: request, Scope: g.encodeScope(n.State)}
	if n.Class != nil {
		site.Operand = uint32(n.Class.Klass.Address())
	}
	if request >= code.Exceptional {
		return site // nothing collects before the interpreter has the frame
	}
	data := &g.out.Data
	site.References, *data = int32(len(*data)), append(*data, 0)
	for place := range g.regs.References(n) {
		*data = append(*data, offsetOf(place))
	}
	(*data)[site.References] = int32(len(*data)) - site.References - 1
	return site
}

// encodeScope shares the state's last record if nothing has moved since.
func (g *generator) encodeScope(state *ir.State) int32 {
	if state == nil {
		return -1
	}
	var buffer [64]int32
	record := append(buffer[:0], int32(layout.AddressOf(state.Method.Arena)), int32(state.BCI), g.encodeScope(state.Caller),
		int32(state.Locals), int32(state.Stack), int32(len(state.Values)-state.Locals-state.Stack))
	for _, v := range state.Values {
		record = append(record, g.locationOf(v))
	}
	if state.Encoded == 0 {
		size := int32(0)
		for s := state; s != nil; s = s.Caller {
			size += s.Method.InterpretedFrameSize()
		}
		g.interpretedSize = max(g.interpretedSize, size)
	}
	return g.share(&state.Encoded, record)
}

// share returns the index of a record: the last one, if that is the same.
func (g *generator) share(last *int32, record []int32) int32 {
	if *last == 0 || !slices.Equal(g.out.Data[*last:][:len(record)], record) {
		*last, g.out.Data = int32(len(g.out.Data)), append(g.out.Data, record...)
	}
	return *last
}

func (g *generator) encodeObject(v *ir.Node) int32 {
	record := []int32{int32(v.Class.Klass.Address()), int32(v.Aux), int32(len(v.Fields))}
	for i, field := range v.Fields {
		record = append(record, field.Offset, int32(field.Memory), g.locationOf(v.Args[i]))
	}
	return g.share(&g.records[v.ID], record)
}

func (g *generator) locationOf(v *ir.Node) int32 {
	switch {
	case v == nil:
		return 0
	case v.Op == ir.Virtual:
		return -g.encodeObject(v)<<2 | layout.WideConstant
	case v.Op == ir.Object:
		return int32(v.Aux) | layout.InHandle
	case v.Op == ir.Const && v.Aux == int64(int32(v.Aux)<<2>>2):
		return int32(v.Aux)<<2 | layout.SmallConstant
	case v.Op == ir.Const:
		if g.records[v.ID] == 0 {
			g.records[v.ID] = int32(len(g.out.Data))
			g.out.Data = append(g.out.Data, int32(v.Aux), int32(v.Aux>>32))
		}
		return g.records[v.ID]<<2 | layout.WideConstant
	}
	return offsetOf(g.regs.Resting(v)) | layout.InFrame
}

// offsetOf returns where, from the stack pointer, the runtime finds a slot or a saved register.
func offsetOf(place x86.Operand) int32 {
	if place.Memory {
		return place.Offset
	}
	return code.SavedRegister(place.Base)
}

// record makes the end of the code so far a site.
func (g *generator) record(site layout.Site) {
	site.Offset = int32(g.Len())
	g.out.Sites = append(g.out.Sites, site)
}

func (g *generator) callRuntime(site layout.Site) {
	g.CallTo(uintptr(g.stubs.Request))
	g.record(site)
}

// exitLabel returns where a guard goes when it fails. The guards of one instruction usually share it.
func (g *generator) exitLabel(n *ir.Node) *x86.Label {
	site := g.describe(n, n.Request)
	if site != g.lastExit.site {
		g.lastExit.site, g.lastExit.label = site, g.outOfLine(func() { g.callRuntime(site) })
	}
	return g.lastExit.label
}

// slowPath returns a label that makes a request and comes back to resume. The
// argument and the result may be NoReg. The node's registers must all be chosen.
func (g *generator) slowPath(n *ir.Node, request code.Request, argument, result x86.Reg, resume *x86.Label) *x86.Label {
	site := g.describe(n, request)
	return g.outOfLine(func() {
		if argument != x86.NoReg {
			g.Move(x86.R(x86.RAX), x86.R(argument))
		}
		g.callRuntime(site)
		if result != x86.NoReg {
			g.Move(x86.R(result), x86.R(x86.RAX))
		}
		g.Jump(resume)
	})
}

func (g *generator) request(n *ir.Node) {
	if len(n.Args) > 0 {
		g.regs.CopyTo(x86.R(x86.RAX), n.Args[0])
	}
	g.callRuntime(g.describe(n, n.Request))
	g.takeResult(n)
}

func (g *generator) poll(n *ir.Node) {
	resume := new(x86.Label)
	g.ArithImm(x86.Cmp, x86.Dword, code.PollWord, 0)
	g.JumpIf(x86.NotEqual, g.slowPath(n, code.Poll, x86.NoReg, x86.NoReg, resume))
	g.Bind(resume)
}

func (g *generator) lock(n *ir.Node) {
	object, resume := g.regs.Use(n.Args[0]), new(x86.Label)
	stub, request := g.stubs.Lock, code.Lock
	if n.Op == ir.Unlock {
		stub, request = g.stubs.Unlock, code.Unlock
	}
	g.Move(x86.R(x86.R11), x86.R(object))
	g.CallTo(uintptr(stub))
	g.JumpIf(x86.NotEqual, g.slowPath(n, request, object, x86.NoReg, resume))
	g.Bind(resume)
}
