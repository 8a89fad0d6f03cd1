package bytecode

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// Operands say which slots of the operand stack hold a reference, from the bottom up.
type Operands struct {
	// Before is the stack on reaching an instruction, and Kept is what the instruction leaves of it.
	Before, Kept []bool
}

type operandCache struct{ sync.Map }

// ReferenceOperands types the operand stack at an instruction.
func ReferenceOperands(m *oops.Method, bci int) (Operands, error) {
	cache, _ := types.Once(m.Universe().DB, func(*types.Database) (*operandCache, error) { return &operandCache{}, nil })
	if known, ok := cache.Load(site{m, bci}); ok {
		return known.(Operands), nil
	}
	code, err := restore(m)
	if err != nil {
		return Operands{}, err
	}
	tables, err := m.Tables()
	if err != nil {
		return Operands{}, err
	}
	operands, err := operandsAt(flow{code: code, handlers: tables.Handlers}, m.Pool, bci)
	if err == nil {
		cache.Store(site{m, bci}, operands)
	}
	return operands, err
}

// constants is what typing needs of a constant pool.
type constants interface {
	MemberDescriptor(index int) (string, error)
	Tags() ([]byte, error)
}

// operandsAt follows one path to an instruction. Every other gives the same stack (JVMS 4.9.2).
func operandsAt(f flow, pool constants, bci int) (Operands, error) {
	type arrival struct {
		bci   int
		stack []bool
	}
	pending := []arrival{{bci: 0}}
	for _, handler := range f.handlers {
		pending = append(pending, arrival{handler.Target, []bool{true}})
	}
	for seen := make([]bool, len(f.code)); len(pending) > 0; pending = pending[1:] {
		i, found := f.index(pending[0].bci)
		if !found || seen[i] {
			continue
		}
		seen[i] = true
		in, before := f.code[i], pending[0].stack
		e, err := in.effect(pool)
		if err != nil {
			return Operands{}, err
		}
		if e.pops > len(before) {
			break
		}
		if in.BCI == bci {
			return Operands{Before: before, Kept: before[:len(before)-e.pops]}, nil
		}
		after := e.apply(before)
		for _, target := range in.Targets {
			pending = append(pending, arrival{target, after})
		}
		if in.Op.callsSubroutine() {
			after = before
		}
		if in.Op.fallsThrough() {
			pending = append(pending, arrival{in.BCI + len(in.Bytes), after})
		}
	}
	return Operands{}, debugger.Errorf(debugger.Corrupt, "no sound path leads to the instruction at index %d", bci)
}

// An effect is what an instruction does to the operand stack.
type effect struct {
	pops int
	// pushes has a letter for each slot: n for a number, r for a reference, or a to d for a copy of one that was popped.
	pushes string
}

func (e effect) apply(before []bool) []bool {
	kept, popped := before[:len(before)-e.pops], before[len(before)-e.pops:]
	after := slices.Clone(kept)
	for _, kind := range e.pushes {
		after = append(after, kind == 'r' || kind <= 'd' && popped[kind-'a'])
	}
	return after
}

// effects has the number of slots popped and then those pushed, in the order of the opcodes (JVMS 6.5).
// Where that depends on the instruction's operands, it has only the part that does not.
var effects = strings.Fields(`
	0 0r 0n 0n 0n 0n 0n 0n 0n 0nn 0nn 0n 0n 0n 0nn 0nn 0n 0n 0 0 0nn
	0n 0nn 0n 0nn 0r 0n 0n 0n 0n 0nn 0nn 0nn 0nn 0n 0n 0n 0n 0nn 0nn 0nn 0nn 0r 0r 0r 0r
	2n 2nn 2n 2nn 2r 2n 2n 2n
	1 2 1 2 1 1 1 1 1 2 2 2 2 1 1 1 1 2 2 2 2 1 1 1 1
	3 4 3 4 3 3 3 3
	1 2 1aa 2bab 3cabc 2abab 3bcabc 4cdabcd 2ba
	2n 4nn 2n 4nn 2n 4nn 2n 4nn 2n 4nn 2n 4nn 2n 4nn 2n 4nn 2n 4nn 2n 4nn
	1n 2nn 1n 2nn 2n 3nn 2n 3nn 2n 3nn 2n 4nn 2n 4nn 2n 4nn 0
	1nn 1n 1nn 2n 2n 2nn 1n 1nn 1nn 2n 2nn 2n 1n 1n 1n 4n 2n 2n 4n 4n
	1 1 1 1 1 1 2 2 2 2 2 2 2 2
	0 0n 0 1 1 1 2 1 2 1 0
	0 0 1 1 1 1 0 1 0
	0r 1r 1r 1n 1 1r 1n 1 1
	0 0r 1 1 0 0n`)

func (in Instruction) effect(pool constants) (effect, error) {
	e := effect{pops: int(effects[in.Op][0] - '0'), pushes: effects[in.Op][1:]}
	var err error
	switch {
	case in.Op == multianewarray:
		e.pops = int(in.Bytes[3])
	case in.Op == ldc, in.Op == ldcW:
		e.pushes, err = in.constantKind(pool)
	case in.Op >= getstatic && in.Op <= invokedynamic:
		var descriptor string
		descriptor, err = pool.MemberDescriptor(int(binary.BigEndian.Uint16(in.Bytes[1:])))
		taken, given, _ := strings.Cut(strings.TrimPrefix(descriptor, "("), ")")
		if in.Op == getstatic || in.Op == getfield {
			taken, given = "", descriptor
		}
		e.pops, e.pushes = e.pops+len(slotKinds(taken)), slotKinds(given)
	}
	return e, err
}

func (in Instruction) constantKind(pool constants) (string, error) {
	_, index := in.operands()
	tags, err := pool.Tags()
	if err != nil || index >= len(tags) {
		return "n", err
	}
	// HotSpot quickens the loading of a dynamic constant only if it is a reference (Rewriter::maybe_rewrite_ldc).
	quickened := in.stored == fastAldc || in.stored == fastAldcW
	if tag := tags[index]; tag == tagInteger || tag == tagFloat || tag == tagDynamic && !quickened {
		return "n", nil
	}
	return "r", nil
}

// slotKinds has a letter for each slot that a list of descriptors takes.
func slotKinds(descriptors string) (kinds string) {
	for _, t := range oops.TypesOf(descriptors) {
		switch {
		case t == oops.Reference:
			kinds += "r"
		case t.IsWide():
			kinds += "nn"
		default:
			kinds += "n"
		}
	}
	return kinds
}
