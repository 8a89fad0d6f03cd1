// Package bytecode says what instructions do to a frame, and analyses verified
// methods with that.
package bytecode

import (
	"encoding/binary"
	"strings"

	cf "example.com/jvmsa/vm/internal/classfile"
)

// A Kind is what a slot can hold. The values are descriptor letters.
type Kind byte

// The kinds.
const (
	Void      Kind = 'V'
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'L'
)

// KindOf returns the kind of a field descriptor or of "V".
func KindOf(descriptor string) Kind {
	switch descriptor[0] {
	case 'Z', 'B', 'C', 'S':
		return Int
	case '[':
		return Reference
	}
	return Kind(descriptor[0])
}

// IsFloating reports whether the kind is Float or Double.
func (k Kind) IsFloating() bool { return k == Float || k == Double }

// Slots returns the number of slots that a value takes.
func (k Kind) Slots() int {
	switch k {
	case Void:
		return 0
	case Long, Double:
		return 2
	}
	return 1
}

// typedOrder is the order of the members of each family of typed opcodes.
var typedOrder = [...]Kind{Int, Long, Float, Double, Reference, Int, Int, Int}

// An Effect is what an instruction takes from the operand stack, deepest first,
// and what it leaves there.
type Effect struct {
	Operands []Kind
	Result   Kind
}

// FixedEffect returns the effect of an opcode, unless that depends on a local
// variable index or a constant, or the opcode only moves slots.
func FixedEffect(op cf.Opcode) (effect Effect, ok bool) { return effects[op], effects[op].Result != 0 }

var effects = func() (table [256]Effect) {
	// Each run gives the effects of consecutive opcodes.
	for first, run := range map[cf.Opcode]string{
		cf.OpNop:     ":V :L :I :I :I :I :I :I :I :J :J :F :F :F :D :D :I :I",
		cf.OpIaload:  "LI:I LI:J LI:F LI:D LI:L LI:I LI:I LI:I",
		cf.OpIastore: "LII:V LIJ:V LIF:V LID:V LIL:V LII:V LII:V LII:V",
		cf.OpIadd: strings.Repeat("II:I JJ:J FF:F DD:D ", 5) + "I:I J:J F:F D:D " +
			strings.Repeat("II:I JI:J ", 3) + strings.Repeat("II:I JJ:J ", 3) + ":V",
		cf.OpI2l:         "I:J I:F I:D J:I J:F J:D F:I F:J F:D D:I D:J D:F I:I I:I I:I JJ:I FF:I FF:I DD:I DD:I",
		cf.OpIfeq:        strings.Repeat("I:V ", 6) + strings.Repeat("II:V ", 6) + "LL:V LL:V :V",
		cf.OpTableswitch: "I:V I:V I:V J:V F:V D:V L:V :V",
		cf.OpNew:         ":L I:L I:L L:I L:V L:L L:I L:V L:V",
		cf.OpIfnull:      "L:V L:V :V",
	} {
		for i, text := range strings.Fields(run) {
			operands, result, _ := strings.Cut(text, ":")
			table[int(first)+i] = Effect{[]Kind(operands), Kind(result[0])}
		}
	}
	return table
}()

// A Shuffle takes slots from the stack and puts some of them back.
type Shuffle struct {
	Take int
	Put  []int // indexes among the slots taken, deepest first
}

var shuffles = [...]Shuffle{
	{1, nil}, {2, nil}, {1, []int{0, 0}}, {2, []int{1, 0, 1}}, {3, []int{2, 0, 1, 2}},
	{2, []int{0, 1, 0, 1}}, {3, []int{1, 2, 0, 1, 2}}, {4, []int{2, 3, 0, 1, 2, 3}}, {2, []int{1, 0}},
}

// ShuffleOf describes the opcodes from pop to swap.
func ShuffleOf(op cf.Opcode) (shuffle Shuffle, ok bool) {
	if op < cf.OpPop || op > cf.OpSwap {
		return Shuffle{}, false
	}
	return shuffles[op-cf.OpPop], true
}

// Apply returns a stack after a shuffle, reusing its memory.
func Apply[Slot any](s Shuffle, stack []Slot) []Slot {
	var taken [4]Slot
	base := len(stack) - s.Take
	copy(taken[:], stack[base:])
	stack = stack[:base]
	for _, i := range s.Put {
		stack = append(stack, taken[i])
	}
	return stack
}

// An Access says what an instruction does with a local variable.
type Access uint8

// The accesses.
const (
	NoAccess Access = iota
	Load
	Store
	Increment
)

// LocalAccess decodes a load, a store or an iinc, in any of its forms.
func LocalAccess(code []byte, bci int) (access Access, kind Kind, slot int) {
	op := code[bci]
	switch {
	case op >= cf.OpIload0 && op <= cf.OpAload3:
		return Load, typedOrder[(op-cf.OpIload0)/4], int(op-cf.OpIload0) % 4
	case op >= cf.OpIstore0 && op <= cf.OpAstore3:
		return Store, typedOrder[(op-cf.OpIstore0)/4], int(op-cf.OpIstore0) % 4
	case op == cf.OpWide:
		op, slot = code[bci+1], int(binary.BigEndian.Uint16(code[bci+2:]))
	case bci+1 < len(code):
		slot = int(code[bci+1])
	}
	switch {
	case op >= cf.OpIload && op <= cf.OpAload:
		return Load, typedOrder[op-cf.OpIload], slot
	case op >= cf.OpIstore && op <= cf.OpAstore:
		return Store, typedOrder[op-cf.OpIstore], slot
	case op == cf.OpIinc:
		return Increment, Int, slot
	}
	return NoAccess, Void, 0
}

// PoolIndex returns the constant that the instruction at bci names.
func PoolIndex(code []byte, bci int) cf.Index {
	if code[bci] == cf.OpLdc {
		return cf.Index(code[bci+1])
	}
	return cf.Index(binary.BigEndian.Uint16(code[bci+1:]))
}

// ConstantType returns the descriptor of what ldc makes of a loadable constant.
func ConstantType(pool *cf.Pool, i cf.Index) string {
	if pool.Tag(i) == cf.TagDynamic {
		_, _, descriptor := pool.Dynamic(i)
		return descriptor
	}
	return constantTypes[pool.Tag(i)]
}

var constantTypes = [...]string{
	cf.TagInteger: "I", cf.TagFloat: "F", cf.TagLong: "J", cf.TagDouble: "D",
	cf.TagClass: "Ljava/lang/Class;", cf.TagString: "Ljava/lang/String;",
	cf.TagMethodHandle: "Ljava/lang/invoke/MethodHandle;", cf.TagMethodType: "Ljava/lang/invoke/MethodType;",
}

// StackEffect returns the slots that an instruction pops and the value that it
// pushes. The instruction is not a shuffle, a load or a store.
func StackEffect(pool *cf.Pool, code []byte, bci int) (pops int, result Kind) {
	op := cf.Opcode(code[bci])
	if effect, ok := FixedEffect(op); ok {
		for _, kind := range effect.Operands {
			pops += kind.Slots()
		}
		return pops, effect.Result
	}
	switch op {
	case cf.OpWide:
		return 0, Void
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W:
		return 0, KindOf(ConstantType(pool, PoolIndex(code, bci)))
	case cf.OpMultianewarray:
		return int(code[bci+3]), Reference
	case cf.OpGetfield, cf.OpPutfield, cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokeinterface:
		pops = 1
	}
	_, _, descriptor := pool.Ref(PoolIndex(code, bci))
	switch op {
	case cf.OpGetstatic, cf.OpGetfield:
		return pops, KindOf(descriptor)
	case cf.OpPutstatic, cf.OpPutfield:
		return pops + cf.Slots(descriptor), Void
	}
	return pops + cf.ParameterSlots(descriptor), KindOf(cf.ReturnType(descriptor))
}
