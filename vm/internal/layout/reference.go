package layout

// A reference in an object takes 4 bytes if the heap lies low enough: it is then the address, shifted right.
// Everywhere else, in frames, handles and threads, a reference is a whole address.

const (
	// NarrowShift is the logarithm of the alignment of objects.
	NarrowShift = 3
	// NarrowLimit is where a heap with narrow references must end.
	NarrowLimit Address = 1 << (32 + NarrowShift)
)

// These are set once, before there is any object or class.
var (
	NarrowReferences bool
	// ReferenceShift is the logarithm of the bytes that a reference takes in an object.
	ReferenceShift uint8 = 3
)

// UseNarrowReferences sets them.
func UseNarrowReferences(narrow bool) {
	if NarrowReferences, ReferenceShift, Shared.OopShift = narrow, 3, 0; narrow {
		ReferenceShift, Shared.OopShift = 2, NarrowShift
	}
}

// Narrow returns the 4-byte form of a reference.
func (o Oop) Narrow() uint32 { return uint32(o >> NarrowShift) }

// Widen is the inverse of Narrow.
func Widen(narrow uint32) Oop { return Oop(narrow) << NarrowShift }

// Reference reads a field or an element.
func (a Address) Reference() Oop {
	if NarrowReferences {
		return Widen(*a.U32())
	}
	return *a.Oop()
}

// SetReference writes one, without the collector's barrier.
func (a Address) SetReference(o Oop) {
	if NarrowReferences {
		*a.U32() = o.Narrow()
	} else {
		*a.Oop() = o
	}
}

// Ref reads a reference field.
func (o Oop) Ref(offset int32) Oop { return o.Field(offset).Reference() }

// Slot returns the address of an element in an array of references.
func (o Oop) Slot(index int) Address { return o.Element(int32(index), ReferenceShift) }
