package frontend

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
)

// A shape is a method's control flow from one entry.
type shape struct {
	code []byte
	// handlers are those that are compiled.
	handlers []cf.Handler
	// slots are the locals and the operands.
	locals, slots int
	// blocks are in reverse postorder, as near to that of the code as it allows.
	blocks   []*codeBlock
	starting []*codeBlock // by the ordinal of the first instruction
	// live has, for each instruction and local, the kind as which it may yet be read, or 0.
	// A long or a double is in the second of its locals.
	live    []ir.Kind
	ordinal []int32 // of the instruction at each bci
	// tangled means that a loop has two entries.
	tangled bool
}

type codeBlock struct {
	index       int
	start, last int          // the first and the last instruction
	succs       []*codeBlock // without handlers
	preds       []*codeBlock
	visited     bool
	// These are set for the head of a loop.
	body     map[*codeBlock]bool
	assigned []bool
}

func (f *Frontend) shapeOf(m *meta.Method) *shape {
	s := f.shapes[m]
	if s == nil {
		s = newShape(m, 0, nil)
		f.shapes[m] = s
	}
	return s
}

// shapeFor has the handlers, unless they would give a loop a second entry.
func (f *Frontend) shapeFor(m *meta.Method, entry int, handlers []cf.Handler) *shape {
	if len(handlers) > 0 {
		if s := newShape(m, entry, handlers); !s.tangled {
			return s
		}
	}
	if entry == 0 {
		return f.shapeOf(m)
	}
	return newShape(m, entry, nil)
}

func newShape(m *meta.Method, entry int, handlers []cf.Handler) *shape {
	body := &m.File.Code
	s := &shape{code: body.Bytes, handlers: handlers, locals: int(body.MaxLocals)}
	s.ordinal = make([]int32, len(body.Bytes)+1)
	s.slots = s.locals + int(body.MaxStack)
	var instructions []int
	for bci := 0; bci < len(s.code); bci += cf.InstructionLength(s.code, bci) {
		s.ordinal[bci], instructions = int32(len(instructions)), append(instructions, bci)
	}
	s.ordinal[len(s.code)] = int32(len(instructions)) // dead code may fall off the end
	s.starting = make([]*codeBlock, len(instructions)+1)
	s.markBlock(entry)
	for _, handler := range handlers {
		s.markBlock(int(handler.Target))
	}
	for _, bci := range instructions {
		if s.endsBlock(bci) {
			for target := range cf.Successors(s.code, bci) {
				s.markBlock(target)
			}
		}
	}
	s.order(s.blockAt(entry))
	slices.Reverse(s.blocks)
	for i, b := range s.blocks {
		b.index = i
	}
	for _, b := range s.blocks {
		s.findLoop(b)
	}
	s.findLiveLocals(instructions, body.Handlers)
	return s
}

func (s *shape) markBlock(bci int) {
	if s.blockAt(bci) == nil {
		s.starting[s.ordinal[bci]] = &codeBlock{start: bci}
	}
}

// blockAt returns the block that starts with an instruction, or nil.
func (s *shape) blockAt(bci int) *codeBlock { return s.starting[s.ordinal[bci]] }

func (s *shape) endsBlock(bci int) bool {
	op := cf.Opcode(s.code[bci])
	return op.IsBranch() || !op.FallsThrough()
}

func (s *shape) order(b *codeBlock) {
	b.visited, b.last = true, b.start
	for !s.endsBlock(b.last) && s.blockAt(b.last+cf.InstructionLength(s.code, b.last)) == nil {
		b.last += cf.InstructionLength(s.code, b.last)
	}
	follow := func(target int) *codeBlock {
		succ := s.blockAt(target)
		if succ.preds = append(succ.preds, b); !succ.visited {
			s.order(succ)
		}
		return succ
	}
	for bci := b.start; bci <= b.last && len(s.handlers) > 0; bci += cf.InstructionLength(s.code, bci) {
		for _, handler := range s.handlersAt(bci) {
			follow(int(handler.Target))
		}
	}
	for _, target := range slices.Backward(slices.Compact(slices.Sorted(cf.Successors(s.code, b.last)))) {
		b.succs = append(b.succs, follow(target))
	}
	s.blocks = append(s.blocks, b)
}

// handlersAt returns those that an instruction has an edge to.
func (s *shape) handlersAt(bci int) (covering []cf.Handler) {
	for _, handler := range s.handlers {
		if op := s.code[max(bci, 0)]; handler.Covers(bci) &&
			(op == cf.OpAthrow || op >= cf.OpInvokevirtual && op <= cf.OpInvokedynamic) {
			covering = append(covering, handler)
		}
	}
	return covering
}

func (s *shape) findLoop(head *codeBlock) {
	work := slices.DeleteFunc(slices.Clone(head.preds), func(pred *codeBlock) bool { return pred.index < head.index })
	if len(work) == 0 {
		return
	}
	head.body, head.assigned = map[*codeBlock]bool{head: true}, make([]bool, s.locals)
	for len(work) > 0 {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !head.body[b] {
			s.tangled = s.tangled || b.index < head.index
			head.body[b], work = true, append(work, b.preds...)
		}
	}
	for b := range head.body {
		for bci := b.start; bci <= b.last; bci += cf.InstructionLength(s.code, bci) {
			if access, kind, slot := bytecode.LocalAccess(s.code, bci); access == bytecode.Store ||
				access == bytecode.Increment {
				head.assigned[slot], head.assigned[slot+kind.Slots()-1] = true, true
			}
		}
	}
}

func (s *shape) liveAt(bci int) []ir.Kind { return s.live[int(s.ordinal[bci])*s.locals:][:s.locals] }

func (s *shape) findLiveLocals(instructions []int, handlers []cf.Handler) {
	s.live = make([]ir.Kind, len(instructions)*s.locals)
	now := make([]ir.Kind, s.locals)
	include := func(bci int) {
		for i, kind := range s.liveAt(bci) {
			if kind != 0 && now[i] == 0 {
				now[i] = kind
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, bci := range slices.Backward(instructions) {
			clear(now)
			for succ := range cf.Successors(s.code, bci) {
				if succ < len(s.code) {
					include(succ)
				}
			}
			switch access, kind, slot := bytecode.LocalAccess(s.code, bci); access {
			case bytecode.Store:
				now[slot], now[slot+kind.Slots()-1] = 0, 0
			case bytecode.Load, bytecode.Increment:
				now[slot+kind.Slots()-1] = kind
			}
			for _, handler := range handlers {
				if bci >= int(handler.Start) && bci < int(handler.End) {
					include(int(handler.Target))
				}
			}
			for i, kind := range s.liveAt(bci) {
				if kind == 0 && now[i] != 0 {
					s.liveAt(bci)[i], changed = now[i], true
				}
			}
		}
	}
}
