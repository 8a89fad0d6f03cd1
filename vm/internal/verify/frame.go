package verify

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
)

// A frame is the types before an instruction. Locals past the end of the slice are top.
type frame struct {
	locals, stack []value
	// constructing holds until a constructor has called another.
	constructing bool
}

func (f *frame) clone() *frame {
	return &frame{slices.Clone(f.locals), slices.Clone(f.stack), f.constructing}
}

func (f *frame) copyFrom(other *frame) {
	*f = frame{append(f.locals[:0], other.locals...), append(f.stack[:0], other.stack...), other.constructing}
}

func (f *frame) local(slot int) value {
	if slot < len(f.locals) {
		return f.locals[slot]
	}
	return top
}

func (f *frame) replace(old, replacement value) {
	for _, slots := range [][]value{f.locals, f.stack} {
		for i := range slots {
			if slots[i] == old {
				slots[i] = replacement
			}
		}
	}
}

func appendValue(slots []value, t value) []value {
	if t.isWide() {
		return append(slots, t, secondHalf)
	}
	return append(slots, t)
}

func (v *verifier) entryFrame() *frame {
	f := &frame{constructing: v.method.Name == cf.ConstructorName && v.class.Name != cf.ObjectClass}
	if f.constructing {
		f.locals = append(f.locals, uninitializedThis)
	} else if !v.method.Flags.Has(cf.Static) {
		f.locals = append(f.locals, object(v.class.Name))
	}
	for parameter := range cf.ParameterTypes(v.method.Descriptor) {
		f.locals = appendValue(f.locals, valueOf(parameter))
	}
	return f
}

// handlerFrame returns the frame in which a handler would start. It shares the locals.
func (v *verifier) handlerFrame(h cf.Handler, constructing bool) *frame {
	if v.method.Code.MaxStack == 0 {
		v.fail("Operand stack overflow")
	}
	return &frame{v.locals, []value{v.caughtBy(h)}, constructing}
}

func (v *verifier) push(t value) {
	if v.stack = appendValue(v.stack, t); len(v.stack) > int(v.method.Code.MaxStack) {
		v.fail("Operand stack overflow")
	}
}

func (v *verifier) popSlot() value {
	if len(v.stack) == 0 {
		v.fail("Operand stack underflow")
	}
	t := v.stack[len(v.stack)-1]
	v.stack = v.stack[:len(v.stack)-1]
	return t
}

const badOperand = "Bad type on operand stack"

func (v *verifier) pop(want value) value {
	if want.isWide() && v.popSlot() != secondHalf {
		v.fail(badOperand)
	}
	t := v.popSlot()
	if !v.assignable(t, want) {
		v.fail(badOperand)
	}
	return t
}

// popKind accepts any reference, initialised or not, for bytecode.Reference.
func (v *verifier) popKind(kind bytecode.Kind) value {
	if kind != bytecode.Reference {
		return v.pop(primitive(kind))
	}
	t := v.popSlot()
	if !t.isReference() {
		v.fail(badOperand)
	}
	return t
}

func (v *verifier) shuffle(op cf.Opcode, s bytecode.Shuffle) {
	base := len(v.stack) - s.Take
	if base < 0 {
		v.fail("Operand stack underflow")
	}
	// The slots move as one or two groups, and no group may split a long or a double.
	cut := base
	if op >= cf.OpDup {
		cut += s.Put[0]
	}
	if v.stack[base] == secondHalf || v.stack[cut] == secondHalf || slices.Contains(v.stack[base:], top) {
		v.fail(badOperand)
	}
	if v.stack = bytecode.Apply(s, v.stack); len(v.stack) > int(v.method.Code.MaxStack) {
		v.fail("Operand stack overflow")
	}
}

func (v *verifier) accessLocal(access bytecode.Access, kind bytecode.Kind, slot int) {
	if slot+kind.Slots() > int(v.method.Code.MaxLocals) {
		v.fail("Illegal local variable number")
	}
	if access == bytecode.Store {
		v.store(slot, v.popKind(kind))
		return
	}
	t := v.local(slot)
	if kind == bytecode.Reference && !t.isReference() || kind != bytecode.Reference && t != primitive(kind) ||
		t.isWide() && v.local(slot+1) != secondHalf {
		v.fail("Bad local variable type")
	}
	if access == bytecode.Load {
		v.push(t)
	}
}

func (v *verifier) store(slot int, t value) {
	v.setLocal(slot, t)
	if t.isWide() {
		v.setLocal(slot+1, secondHalf)
	}
}

func (v *verifier) setLocal(slot int, t value) {
	for len(v.locals) <= slot {
		v.locals = append(v.locals, top)
	}
	switch old := v.locals[slot]; {
	case old.isWide() && slot+1 < len(v.locals):
		v.locals[slot+1] = top
	case old == secondHalf:
		v.locals[slot-1] = top
	}
	v.locals[slot] = t
}
