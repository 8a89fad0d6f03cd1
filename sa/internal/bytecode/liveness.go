package bytecode

import (
	"slices"
	"sync"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

type variableSite struct {
	site
	slot int
}

type livenessCache struct{ sync.Map }

// IsLive reports whether a method can still read a local variable from an instruction on.
// A compiler is free to drop the value of one that is not.
func IsLive(m *oops.Method, bci, slot int) (bool, error) {
	cache, _ := types.Once(m.Universe().DB, func(*types.Database) (*livenessCache, error) { return &livenessCache{}, nil })
	key := variableSite{site{m, bci}, slot}
	if known, ok := cache.Load(key); ok {
		return known.(bool), nil
	}
	code, err := Decode(m)
	if err != nil {
		return false, err
	}
	tables, err := m.Tables()
	if err != nil {
		return false, err
	}
	live := reachesRead(flow{code: code, handlers: tables.Handlers}, bci, slot)
	cache.Store(key, live)
	return live, nil
}

// reachesRead searches for a path to a read of a slot that passes no store to it.
// It follows neither a subroutine's return nor what comes after its call, and so errs towards dead.
func reachesRead(f flow, bci, slot int) bool {
	seen := make([]bool, len(f.code))
	for pending := []int{bci}; len(pending) > 0; {
		last := len(pending) - 1
		i, found := f.index(pending[last])
		pending = pending[:last]
		if !found || seen[i] {
			continue
		}
		seen[i] = true
		in := f.code[i]
		if read, ok := in.reads(); ok && read == slot {
			return true
		}
		if slices.Contains(in.writes(), slot) {
			continue
		}
		for _, handler := range f.handlers {
			if handler.Start <= in.BCI && in.BCI < handler.End && in.Op.mayThrow() {
				pending = append(pending, handler.Target)
			}
		}
		pending = append(pending, in.Targets...)
		if in.Op.fallsThrough() && !in.Op.callsSubroutine() {
			pending = append(pending, in.BCI+len(in.Bytes))
		}
	}
	return false
}

// mayThrow is true of the instructions that surely can (JVMS 6.5): those on arrays, fields, methods and objects.
func (op Op) mayThrow() bool {
	return op > aload3 && op < istore || op > astore3 && op <= sastore || op >= getstatic && op < wide
}

// reads returns the first slot of the variable that an instruction loads.
func (in Instruction) reads() (slot int, ok bool) {
	switch {
	case in.Op >= iload && in.Op <= aload, in.Op == iinc:
		return in.slot(), true
	case in.Op >= iload0 && in.Op <= aload3:
		return int(in.Op-iload0) % 4, true
	}
	return 0, false
}

// writes returns the slots that an instruction stores to.
func (in Instruction) writes() []int {
	switch kind, slot, ok := in.store(); {
	case !ok:
		return nil
	case kind == longStore || kind == doubleStore:
		return []int{slot, slot + 1}
	default:
		return []int{slot}
	}
}

// Each group of stores has its kinds in one order.
const (
	longStore      = 1
	doubleStore    = 3
	referenceStore = 4
)

func (in Instruction) store() (kind, slot int, ok bool) {
	switch {
	case in.Op >= istore && in.Op <= astore:
		return int(in.Op - istore), in.slot(), true
	case in.Op >= istore0 && in.Op <= astore3:
		return int(in.Op-istore0) / 4, int(in.Op-istore0) % 4, true
	}
	return 0, 0, false
}
