package bytecode

import (
	"slices"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// maxFlowCells bounds the instructions times the local variables of a method that is analysed.
const maxFlowCells = 1 << 28

type site struct {
	method *oops.Method
	bci    int
}

// flowCache remembers the answer for each site, since a deep stack repeats a few.
type flowCache struct{ sync.Map }

// ReferenceLocals says which local variables hold a reference when a method is
// at an instruction: those whose last store, on every path there, was of one.
// The collector decides the same way, and updates no others.
func ReferenceLocals(m *oops.Method, bci int) ([]bool, error) {
	cache, _ := types.Once(m.Universe().DB, func(*types.Database) (*flowCache, error) { return &flowCache{}, nil })
	if known, ok := cache.Load(site{m, bci}); ok {
		return known.([]bool), nil
	}
	locals, err := analyse(m, bci)
	if err == nil {
		cache.Store(site{m, bci}, locals)
	}
	return locals, err
}

func analyse(m *oops.Method, bci int) ([]bool, error) {
	entry := parameters(m)
	if m.IsNative() {
		return entry, nil
	}
	code, err := Decode(m)
	if err != nil {
		return nil, err
	}
	tables, err := m.Tables()
	if err != nil {
		return nil, err
	}
	if len(code)*len(entry) > maxFlowCells {
		return nil, debugger.Errorf(debugger.Unsupported, "%v is too large to tell its references from its numbers", m)
	}
	f := flow{code: code, handlers: tables.Handlers, before: make([][]bool, len(code))}
	f.solve(entry)
	if i, found := f.index(bci); found {
		return f.before[i], nil
	}
	return nil, debugger.Errorf(debugger.Corrupt, "%v has no instruction at index %d", m, bci)
}

type flow struct {
	code     []Instruction
	handlers []oops.Handler
	// before is the state on reaching each instruction. States are shared, and never changed.
	before  [][]bool
	pending []int
}

// solve spreads the state on entry along every path, until nothing changes.
func (f *flow) solve(entry []bool) {
	// A subroutine starts by storing its return address, with the instruction that stores references.
	subroutines := map[int]bool{}
	for _, in := range f.code {
		if in.Op.callsSubroutine() {
			subroutines[in.Targets[0]] = true
		}
	}
	for f.merge(0, entry); len(f.pending) > 0; {
		i := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		in := f.code[i]
		for _, handler := range f.handlers {
			if handler.Start <= in.BCI && in.BCI < handler.End {
				f.merge(handler.Target, f.before[i])
			}
		}
		after := afterStore(in, f.before[i], subroutines[in.BCI])
		for _, target := range in.Targets {
			f.merge(target, after)
		}
		if in.Op.callsSubroutine() {
			if first, found := f.index(in.Targets[0]); found {
				after = afterStore(f.code[first], after, true)
			}
		}
		if in.Op.fallsThrough() {
			f.merge(in.BCI+len(in.Bytes), after)
		}
	}
}

func (f *flow) index(bci int) (int, bool) {
	return slices.BinarySearchFunc(f.code, bci, func(in Instruction, bci int) int { return in.BCI - bci })
}

func (f *flow) merge(bci int, state []bool) {
	i, found := f.index(bci)
	if !found {
		return
	}
	if old := f.before[i]; old != nil {
		state = slices.Clone(state)
		for slot := range state {
			state[slot] = state[slot] && old[slot]
		}
		if slices.Equal(state, old) {
			return
		}
	}
	f.before[i], f.pending = state, append(f.pending, i)
}

func afterStore(in Instruction, before []bool, ofReturnAddress bool) []bool {
	kind, slot, ok := in.store()
	if !ok {
		return before
	}
	after := slices.Clone(before)
	for _, written := range in.writes() {
		if written < len(after) {
			after[written] = written == slot && kind == referenceStore && !ofReturnAddress
		}
	}
	return after
}

func parameters(m *oops.Method) []bool {
	locals := make([]bool, m.Slots())
	for _, p := range m.Parameters() {
		if p.Slot < len(locals) {
			locals[p.Slot] = p.Type == oops.Reference
		}
	}
	return locals
}
