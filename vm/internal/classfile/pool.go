package classfile

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// An Index names a constant pool entry.
type Index uint16

// A Tag is the kind of a constant pool entry.
type Tag uint8

// The tags. TagNone marks entry 0 and the slot after a long or a double.
const (
	TagNone               Tag = 0
	TagUTF8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// Loadable reports whether ldc or a bootstrap method can take such an entry.
func (t Tag) Loadable() bool {
	return t >= TagInteger && t <= TagString || t >= TagMethodHandle && t <= TagDynamic
}

// A RefKind is the behaviour of a method handle.
type RefKind uint8

// The kinds of method handle.
const (
	RefGetField RefKind = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// A Pool is a constant pool. Parse has checked every index inside it and in the
// Class; for any other index, ask Tag before calling an accessor.
type Pool struct {
	data    []byte
	tags    []Tag
	offsets []uint32 // in data, of the bytes after each tag
}

// Len returns the number of slots, counting slot 0.
func (p *Pool) Len() int { return len(p.tags) }

// Tag returns the kind of an entry, or TagNone when there is no such entry.
func (p *Pool) Tag(i Index) Tag {
	if int(i) >= len(p.tags) {
		return TagNone
	}
	return p.tags[i]
}

func (p *Pool) body(i Index) []byte { return p.data[p.offsets[i]:] }

// Operand returns the index held by a Class, String or MethodType entry.
func (p *Pool) Operand(i Index) Index { return Index(binary.BigEndian.Uint16(p.body(i))) }

// Operands returns the two numbers held by a member reference, a NameAndType
// or a dynamic entry.
func (p *Pool) Operands(i Index) (first, second Index) {
	both := binary.BigEndian.Uint32(p.body(i))
	return Index(both >> 16), Index(both)
}

// UTF8 returns the text of a UTF8 entry, and "" for index 0.
func (p *Pool) UTF8(i Index) string {
	if i == 0 {
		return ""
	}
	body := p.body(i)
	text := body[2 : 2+int(binary.BigEndian.Uint16(body))]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Int returns the value of an Integer entry, or the bits of a Float entry.
func (p *Pool) Int(i Index) int32 { return int32(binary.BigEndian.Uint32(p.body(i))) }

// Long returns the value of a Long entry, or the bits of a Double entry.
func (p *Pool) Long(i Index) int64 { return int64(binary.BigEndian.Uint64(p.body(i))) }

// Float returns the value of a Float entry.
func (p *Pool) Float(i Index) float32 { return math.Float32frombits(uint32(p.Int(i))) }

// Double returns the value of a Double entry.
func (p *Pool) Double(i Index) float64 { return math.Float64frombits(uint64(p.Long(i))) }

// ClassName returns the name in a Class entry. An array's name is a descriptor.
func (p *Pool) ClassName(i Index) string { return p.UTF8(p.Operand(i)) }

// Text returns the text of a String entry or the descriptor of a MethodType entry.
func (p *Pool) Text(i Index) string { return p.UTF8(p.Operand(i)) }

// NameAndType returns the parts of a NameAndType entry.
func (p *Pool) NameAndType(i Index) (name, descriptor string) {
	n, d := p.Operands(i)
	return p.UTF8(n), p.UTF8(d)
}

// Ref returns the parts of a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Ref(i Index) (class Index, name, descriptor string) {
	class, nameAndType := p.Operands(i)
	name, descriptor = p.NameAndType(nameAndType)
	return class, name, descriptor
}

// Dynamic returns the parts of a Dynamic or InvokeDynamic entry. bootstrap
// indexes Class.Bootstraps.
func (p *Pool) Dynamic(i Index) (bootstrap int, name, descriptor string) {
	b, name, descriptor := p.Ref(i)
	return int(b), name, descriptor
}

// MethodHandle returns the parts of a MethodHandle entry.
func (p *Pool) MethodHandle(i Index) (kind RefKind, ref Index) {
	body := p.body(i)
	return RefKind(body[0]), Index(binary.BigEndian.Uint16(body[1:]))
}
