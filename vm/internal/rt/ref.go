package rt

import (
	"math"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
)

// A Ref is a handle, the same as a jobject: the tagged address of a slot that the
// collector keeps current.
type Ref layout.Address

// Null is the Ref of no object.
const Null Ref = 0

// Slot returns the address without its tag.
func (r Ref) Slot() layout.Address { return layout.Address(r &^ layout.TagMask) }

// Kind returns the tag.
func (r Ref) Kind() thread.HandleKind { return thread.HandleKind(r & layout.TagMask) }

// Oop returns the object, which stays where it is until the next allocation, call or wait.
func (r Ref) Oop() layout.Oop {
	if r == Null {
		return 0
	}
	return *r.Slot().Oop()
}

// Class returns the object's class.
func (r Ref) Class() *Class { return ClassOfKlass(r.Oop().Klass()) }

// Same reports whether two handles lead to one object.
func (r Ref) Same(other Ref) bool { return r.Oop() == other.Oop() }

// Len returns the length of an array.
func (r Ref) Len() int { return int(r.Oop().Length()) }

// IsA is instanceof.
func (r Ref) IsA(c *Class) bool {
	return r.Oop() != 0 && c.Klass != nil && r.Oop().Klass().IsSubtypeOf(c.Klass)
}

// Value wraps the handle.
func (r Ref) Value() Value { return Value(r) }

// Local returns a handle that lasts until the running native method returns.
func (t *Thread) Local(o layout.Oop) Ref {
	if o == 0 {
		return Null
	}
	return Ref(t.NewLocal(o))
}

// DeleteLocal lets go of a local handle early.
func (t *Thread) DeleteLocal(r Ref) {
	area := &t.Java.Handles
	if slot := r.Slot(); slot >= area.Bottom && slot < area.Top {
		*slot.Oop() = 0
	}
	for area.Top > t.handleFloor && *(area.Top - layout.WordSize).Oop() == 0 {
		area.Top -= layout.WordSize
	}
}

// A HandleMark is a point to which local handles can be released.
type HandleMark struct{ top, floor layout.Address }

// Mark starts a scope of local handles.
func (t *Thread) Mark() HandleMark {
	mark := HandleMark{t.Java.Handles.Top, t.handleFloor}
	t.handleFloor = mark.top
	return mark
}

// Release deletes the local handles made since a mark.
func (t *Thread) Release(mark HandleMark) { t.Java.Handles.Top, t.handleFloor = mark.top, mark.floor }

// NewGlobal returns a handle that lasts until it is deleted.
func (vm *VM) NewGlobal(r Ref) Ref { return newTagged(&vm.globals, r, layout.GlobalTag) }

// NewWeak returns a handle that does not keep its object alive.
func (vm *VM) NewWeak(r Ref) Ref { return newTagged(&vm.weaks, r, layout.WeakTag) }

func newTagged(storage *thread.Storage, r, tag Ref) Ref {
	if r.Oop() == 0 {
		return Null
	}
	return Ref(storage.New(r.Oop())) | tag
}

// DeleteHandle frees a global or a weak handle.
func (vm *VM) DeleteHandle(r Ref) {
	switch r.Kind() {
	case thread.GlobalHandle:
		vm.globals.Delete(r.Slot())
	case thread.WeakHandle:
		vm.weaks.Delete(r.Slot())
	}
}

// A Value is any Java value, the same as a jvalue. A reference is a Ref.
type Value uint64

// Void is what a void method returns.
const Void Value = 0

// Int wraps an int or a smaller integer.
func Int(i int32) Value { return Value(i) }

// Long wraps a long.
func Long(l int64) Value { return Value(l) }

// Float wraps a float.
func Float(f float32) Value { return Value(math.Float32bits(f)) }

// Double wraps a double.
func Double(d float64) Value { return Value(math.Float64bits(d)) }

// Bool wraps a boolean.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

func (v Value) Int() int32      { return int32(v) }
func (v Value) Long() int64     { return int64(v) }
func (v Value) Bool() bool      { return uint8(v) != 0 }
func (v Value) Float() float32  { return math.Float32frombits(uint32(v)) }
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }
func (v Value) Ref() Ref        { return Ref(v) }

// Bits returns a value of a kind as a stack slot holds it. A reference becomes an Oop.
func (v Value) Bits(kind byte) uint64 {
	switch kind {
	case 'L':
		return uint64(v.Ref().Oop())
	case 'Z':
		return uint64(Bool(v.Bool()))
	case 'B':
		return uint64(int8(v))
	case 'C':
		return uint64(uint16(v))
	case 'S':
		return uint64(int16(v))
	}
	return uint64(v)
}

// valueOf is the inverse of Bits.
func (t *Thread) valueOf(bits uint64, kind byte) Value {
	if kind == 'L' {
		return t.Local(layout.Oop(bits)).Value()
	}
	return primitiveValue(bits, kind)
}

// primitiveValue drops the half of a slot that a 32-bit value leaves undefined.
func primitiveValue(bits uint64, kind byte) Value {
	switch kind {
	case 'J', 'D':
		return Value(bits)
	case 'F':
		return Value(uint32(bits))
	case 'V':
		return Void
	}
	return Int(int32(bits))
}

// KindOf returns the first letter of a descriptor, with 'L' for arrays too.
func KindOf(descriptor string) byte {
	if descriptor[0] == '[' {
		return 'L'
	}
	return descriptor[0]
}

// SlotsOf returns the stack slots that a value of a kind takes.
func SlotsOf(kind byte) int {
	switch kind {
	case 'V':
		return 0
	case 'J', 'D':
		return 2
	}
	return 1
}

// Top returns the first slot after a mark.
func (m HandleMark) Top() layout.Address { return m.top }
