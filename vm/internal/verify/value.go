package verify

import (
	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
)

// A tag is a class of verification types. The first nine are as stack maps encode them.
type tag uint8

const (
	tagTop tag = iota
	tagInt
	tagFloat
	tagDouble
	tagLong
	tagNull
	tagUninitializedThis
	tagObject
	tagUninitialized
	tagSecondHalf // of a long or a double
)

// A value is the verification type of one slot.
type value struct {
	tag  tag
	site uint16 // the new instruction of an uninitialised object
	name string // as in a Class constant
}

var (
	top               = value{}
	integer           = value{tag: tagInt}
	null              = value{tag: tagNull}
	uninitializedThis = value{tag: tagUninitializedThis}
	secondHalf        = value{tag: tagSecondHalf}
	anyObject         = object(cf.ObjectClass)
	throwable         = object("java/lang/Throwable")
)

func object(name string) value { return value{tag: tagObject, name: name} }

func primitive(kind bytecode.Kind) value {
	switch kind {
	case bytecode.Long:
		return value{tag: tagLong}
	case bytecode.Float:
		return value{tag: tagFloat}
	case bytecode.Double:
		return value{tag: tagDouble}
	}
	return integer
}

func valueOf(descriptor string) value {
	if cf.IsReference(descriptor) {
		return object(cf.ClassNameOf(descriptor))
	}
	return primitive(bytecode.KindOf(descriptor))
}

func (t value) isWide() bool      { return t.tag == tagLong || t.tag == tagDouble }
func (t value) isArray() bool     { return t.tag == tagObject && t.name[0] == '[' }
func (t value) isReference() bool { return t.tag >= tagNull && t.tag <= tagUninitialized }

func (t value) holdsReferences() bool { return t.isArray() && cf.IsReference(t.name[1:]) }
func (t value) element() value        { return valueOf(t.name[1:]) }
func (t value) array() value          { return object("[" + cf.DescriptorOf(t.name)) }

func (v *verifier) load(name string) Type {
	class, err := v.hierarchy.Load(name)
	if err != nil {
		panic(refusal{err})
	}
	return class
}

// assignable loads classes only where HotSpot does, since programs depend on
// optional classes staying unloaded.
func (v *verifier) assignable(from, to value) bool {
	switch {
	case from == to || to == top:
		return true
	case to.tag != tagObject:
		return false
	case from.tag != tagObject:
		return from == null
	case to == anyObject:
		return true
	case to.isArray():
		return from.holdsReferences() && to.holdsReferences() && v.assignable(from.element(), to.element())
	}
	target := v.load(to.name)
	if from.isArray() {
		return to.name == "java/lang/Cloneable" || to.name == "java/io/Serializable"
	}
	return target.IsInterface() || extends(v.load(from.name), target.Name())
}

func extends(class Type, ancestor string) bool {
	for ; class != nil; class = class.Super() {
		if class.Name() == ancestor {
			return true
		}
	}
	return false
}

// join returns the most specific type that two values share.
func (v *verifier) join(a, b value) value {
	switch {
	case a == b, a.tag == tagObject && b == null:
		return a
	case a == null && b.tag == tagObject:
		return b
	case a.tag != tagObject || b.tag != tagObject:
		return top
	case a.holdsReferences() && b.holdsReferences():
		return v.join(a.element(), b.element()).array()
	case a.isArray() || b.isArray() || a == anyObject || b == anyObject:
		return anyObject
	}
	class := v.load(a.name)
	if class.IsInterface() {
		return anyObject
	}
	for other := v.load(b.name); class != nil; class = class.Super() {
		if extends(other, class.Name()) {
			return object(class.Name())
		}
	}
	return anyObject
}
