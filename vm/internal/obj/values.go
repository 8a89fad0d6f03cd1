package obj

import (
	"math"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
)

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

func (v Value) Int() int32 { return int32(v) }

func (v Value) Long() int64 { return int64(v) }

func (v Value) Bool() bool { return uint8(v) != 0 }

func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

func (v Value) Ref() Ref { return Ref(v) }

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

// PrimitiveValue drops the half of a slot that a 32-bit value leaves undefined.
func PrimitiveValue(bits uint64, kind byte) Value {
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

// SizeOf returns the bytes that a field or an element of a kind takes.
func SizeOf(kind byte) int {
	switch kind {
	case 'Z', 'B':
		return 1
	case 'C', 'S':
		return 2
	case 'I', 'F':
		return 4
	case 'L':
		return 1 << layout.ReferenceShift
	}
	return layout.WordSize
}

func LoadPrimitive(kind byte, at layout.Address) Value {
	switch kind {
	case 'Z':
		return Value(*at.U8())
	case 'B':
		return Value(*at.I8())
	case 'C':
		return Value(*at.U16())
	case 'S':
		return Value(*at.I16())
	case 'I':
		return Value(*at.I32())
	case 'F':
		return Value(*at.U32())
	}
	return Value(*at.U64())
}

// StoreValue writes a field or an element.
func StoreValue(at layout.Address, kind byte, v Value) {
	switch kind {
	case 'L':
		heap.Store(at, v.Ref().Oop())
	case 'Z', 'B':
		*at.U8() = uint8(v)
	case 'C', 'S':
		*at.U16() = uint16(v)
	case 'I', 'F':
		*at.U32() = uint32(v)
	default:
		*at.U64() = uint64(v)
	}
}

// A Holder makes local handles. A thread is one.
type Holder interface{ Local(layout.Oop) Ref }

// Load reads a field or an element.
func Load(t Holder, at layout.Address, kind byte) Value {
	if kind == 'L' {
		return t.Local(at.Reference()).Value()
	}
	return LoadPrimitive(kind, at)
}
