package rt

import (
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
)

// SizeOf returns the bytes that a field or an element of a kind takes.
func SizeOf(kind byte) int {
	switch kind {
	case 'Z', 'B':
		return 1
	case 'C', 'S':
		return 2
	case 'I', 'F':
		return 4
	}
	return layout.WordSize
}

// LoadValue reads a field or an element.
func (t *Thread) LoadValue(at layout.Address, kind byte) Value {
	if kind == 'L' {
		return t.Local(*at.Oop()).Value()
	}
	return loadPrimitive(kind, at)
}

func loadPrimitive(kind byte, at layout.Address) Value {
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

// StringLength is String.length.
func StringLength(s Ref) int {
	latin1, units := stringContent(s)
	return len(latin1) + len(units)
}
