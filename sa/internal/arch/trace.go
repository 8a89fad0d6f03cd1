package arch

import "maps"

// A Path is one way that code could run on, reduced to what it does to its frame.
type Path struct {
	PC, SP, FP, Link Address
	// Constant is the last that was put in a register, and ConstantIn that register's number.
	Constant   Address
	ConstantIn int
	Memory     Memory

	// stored has what the path has written of FP and Link.
	stored map[Address]Address
}

// Load reads a word as the path has left it.
func (p *Path) Load(addr Address) Address {
	if value, ok := p.stored[addr]; ok {
		return value
	}
	return p.Memory.Word(addr)
}

// Store notes a write, which is never made.
func (p *Path) Store(addr, value Address) { p.stored[addr] = value }

// A Flow is where an instruction leads. The path's PC is past it.
type Flow struct {
	Kind   FlowKind
	Target Address
}

// A FlowKind is a way on from an instruction.
type FlowKind int

// The kinds of flow.
const (
	Next FlowKind = iota
	Branch
	Jump
	// Indirect is a jump by a table or a register, and Far one by a register that stands for a Jump to other code.
	Indirect
	Far
	Call
	Return
	// Lost is for a trap, and for a change to the stack pointer that cannot be followed.
	Lost
)

// Code is what is traced.
type Code struct {
	Contains func(pc Address) bool
	// FrameAt returns the size of the frame when a call returns to an address, or 0 if that is not recorded.
	FrameAt func(pc Address) int
	// Dispatches marks a stub, whose indirect jump goes to the method that was called.
	Dispatches bool
	// MaxInstructions bounds the search.
	MaxInstructions int
}

// Trace finds the caller of running code by reading ahead. Generated code has no unwind tables, but every path through
// it comes to a return, where the stack pointer is the caller's, or to a recorded call, where the frame is whole.
// Failing those, it is not sure, and returns the caller at any jump to other code, which has given up its frame as a rule.
func (r *Registers) Trace(code Code, m Memory) (callers []Frame, sure bool) {
	start := Path{
		PC: r.PC(), SP: r.SP(), FP: r.FP(), Link: r.Get(r.arch.Link),
		ConstantIn: None, Memory: m, stored: map[Address]Address{},
	}
	seen := map[Address]bool{}
	for pending := []Path{start}; len(pending) > 0 && len(seen) < code.MaxInstructions; {
		last := len(pending) - 1
		p, flow := &pending[last], Flow{Kind: Far}
		inside := code.Contains(p.PC)
		switch {
		case seen[p.PC]:
			flow.Kind = Lost
		case inside:
			seen[p.PC] = true
			flow = r.arch.Step(p)
		}
		switch {
		case flow.Kind == Return, code.Dispatches && inside && (flow.Kind == Indirect || flow.Kind == Far):
			return []Frame{r.returned(p)}, true
		case flow.Kind == Call:
			if size := code.FrameAt(p.PC); size > 0 {
				sp := p.SP + Address(size)
				return []Frame{FrameAt(r.Unsigned(p.Load(sp-WordSize)), sp, p.Load(sp-2*WordSize))}, true
			}
			p.Link = 0
		case flow.Kind == Jump:
			p.PC = flow.Target
		case flow.Kind == Branch:
			taken := *p
			taken.PC, taken.stored = flow.Target, maps.Clone(p.stored)
			pending = append(pending[:last], taken, *p)
		case flow.Kind == Far && callers == nil:
			callers, pending = []Frame{r.returned(p)}, pending[:last]
		case flow.Kind != Next:
			pending = pending[:last]
		}
	}
	return callers, false
}

// returned is the caller of a path that has no frame.
func (r *Registers) returned(p *Path) Frame {
	if r.arch.Link != None {
		return FrameAt(r.Unsigned(p.Link), p.SP, p.FP)
	}
	return FrameAt(p.Load(p.SP), p.SP+WordSize, p.FP)
}
