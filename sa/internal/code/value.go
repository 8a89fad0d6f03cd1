package code

import (
	"math/bits"

	"example.com/jvmsa/sa/internal/stream"
)

// A ValueKind says how compiled code keeps a value.
type ValueKind int

// The kinds of value.
const (
	Unavailable ValueKind = iota // dead, or kept in a way that is not followed
	Located                      // in a stack slot or a register
	Constant                     // Bits
	ConstantOop                  // Bits is an index for OopSlot, and 0 is null
	Scalarized                   // never allocated; Bits is the index of its class's mirror
)

// A Value is a local variable, or the owner of a lock, in a compiled frame.
type Value struct {
	Kind ValueKind
	Bits uint64
	Location
}

// A Location is a register, or a place in the frame.
type Location struct {
	InRegister bool
	// Register is the VM's number for it, and Offset counts bytes from the stack pointer.
	Register, Offset int
	Content          Content
}

// Content says what a location holds.
type Content int

// The contents that differ in how they are read.
const (
	Number Content = iota
	Oop
	NarrowOop
)

// contentCodes are the VM's numbers for what a location holds.
type contentCodes struct {
	Invalid   int `vm:"Location::invalid"`
	Oop       int `vm:"Location::oop"`
	NarrowOop int `vm:"Location::narrowoop"`
}

// The tags of values in the stream.
const (
	tagLocation = iota
	tagInt
	tagOop
	tagLong
	tagDouble
	tagObject
	tagObjectID
	tagBoxObject
	tagMarker
	tagObjectMerge
)

// maxObjectNesting bounds the recursion over objects inside objects.
const maxObjectNesting = 256

type valueDecoder struct {
	*stream.Reader
	point Point
	// objects are those that the compiler took apart, by id. They are read when one is first named.
	objects map[int]Value
	depth   int
}

func (p Point) decoder(offset int) *valueDecoder {
	return &valueDecoder{Reader: p.reader(offset), point: p}
}

func (d *valueDecoder) value() Value {
	switch tag := d.Uint(); tag {
	case tagLocation:
		return d.location()
	case tagInt:
		return Value{Kind: Constant, Bits: uint64(d.Int())}
	case tagOop:
		return Value{Kind: ConstantOop, Bits: uint64(d.Uint())}
	case tagLong:
		return Value{Kind: Constant, Bits: uint64(uint32(d.Int())) | uint64(d.Int())<<32}
	case tagDouble:
		return Value{Kind: Constant, Bits: d.double()}
	case tagObject, tagBoxObject, tagObjectMerge:
		return d.object(tag)
	case tagObjectID:
		return d.named(d.Uint())
	case tagMarker:
	default:
		d.Fail("has a value of an unknown kind")
	}
	return Value{}
}

// double reads two halves, each with its bits reversed so that it compresses.
func (d *valueDecoder) double() uint64 {
	return uint64(bits.Reverse32(uint32(d.Uint())))<<32 | uint64(bits.Reverse32(uint32(d.Uint())))
}

func (d *valueDecoder) location() Value {
	const typeMask, inRegister, offsetShift, slotSize = 0xf, 0x10, 5, 4
	word, codes := d.Uint(), d.point.compiled.blob.cache.contents
	v := Value{Kind: Located, Location: Location{
		InRegister: word&inRegister != 0, Register: word >> offsetShift, Offset: word >> offsetShift * slotSize,
	}}
	switch word & typeMask {
	case codes.Invalid:
		return Value{}
	case codes.Oop:
		v.Content = Oop
	case codes.NarrowOop:
		v.Content = NarrowOop
	}
	return v
}

func (d *valueDecoder) object(tag int) Value {
	if d.depth++; d.depth > maxObjectNesting {
		d.Fail("nests objects too deeply")
		return Value{}
	}
	defer func() { d.depth-- }()
	id, v := d.Uint(), Value{}
	if tag == tagObjectMerge {
		// A selector and a pointer, which choose among the objects that follow.
		d.value()
		d.value()
	} else {
		// Newer VMs put a flag here. It is a raw 0 or 1, which the class's tag never is.
		if d.Peek() <= 1 {
			d.Byte()
		}
		v = Value{Kind: Scalarized, Bits: d.value().Bits}
		if d.point.compiled.blob.cache.valueClasses {
			d.value() // the properties of an array, or whether a value is null
		}
	}
	for range d.Count() {
		d.value()
	}
	if d.objects == nil {
		d.objects = map[int]Value{}
	}
	d.objects[id] = v
	return v
}

func (d *valueDecoder) named(id int) Value {
	if d.objects == nil && d.point.objects != 0 {
		pool := d.point.decoder(d.point.objects)
		pool.objects = map[int]Value{}
		for range pool.Count() {
			pool.value()
		}
		if d.objects = pool.objects; pool.Err() != nil {
			d.Fail("has a damaged list of objects")
		}
	}
	return d.objects[id]
}
