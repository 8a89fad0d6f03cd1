package oops

// A BasicType is the type of a field or an array's elements, as the first letter of its descriptor.
type BasicType byte

// The basic types. An array is a Reference too.
const (
	Boolean   BasicType = 'Z'
	Char      BasicType = 'C'
	Float     BasicType = 'F'
	Double    BasicType = 'D'
	Byte      BasicType = 'B'
	Short     BasicType = 'S'
	Int       BasicType = 'I'
	Long      BasicType = 'J'
	Reference BasicType = 'L'
)

// byCode has the types by the codes of the newarray instruction, which the VM uses too.
var byCode = map[byte]BasicType{4: Boolean, 5: Char, 6: Float, 7: Double, 8: Byte, 9: Short, 10: Int, 11: Long, 12: Reference}

var typeNames = map[BasicType]string{
	Boolean: "boolean", Char: "char", Float: "float", Double: "double",
	Byte: "byte", Short: "short", Int: "int", Long: "long", Reference: "reference",
}

// TypeOf returns the basic type of a descriptor, or 0.
func TypeOf(descriptor string) BasicType {
	switch {
	case descriptor == "":
		return 0
	case descriptor[0] == '[':
		return Reference
	case typeNames[BasicType(descriptor[0])] == "":
		return 0
	}
	return BasicType(descriptor[0])
}

// TypeWithCode returns the type that an operand of newarray stands for, or 0.
func TypeWithCode(code byte) BasicType { return byCode[code] }

// IsWide reports whether a value takes two of a frame's slots.
func (t BasicType) IsWide() bool { return t == Long || t == Double }

func (t BasicType) String() string { return typeNames[t] }

// SizeOf returns the bytes that a value takes in an object.
func (l *Layout) SizeOf(t BasicType) int {
	switch t {
	case Reference:
		return l.RefSize
	case Boolean, Byte:
		return 1
	case Char, Short:
		return 2
	case Int, Float:
		return 4
	}
	return 8
}
