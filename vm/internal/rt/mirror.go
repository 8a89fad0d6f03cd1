package rt

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

// primitiveKinds are in the order of newarray's operand, with void last.
const primitiveKinds = "ZCFDBSIJV"

// newMirror makes the java.lang.Class of a class, with its static fields.
func (t *Thread) newMirror(c *Class, protectionDomain, classData Ref) {
	known, shared := &t.VM.Known, layout.Shared
	words, references := shared.MirrorStaticsOffset/layout.WordSize, int32(0)
	if c.File != nil {
		c.layOutStatics()
		words, references = words+c.Klass.Instance().StaticWords, int32(c.Klass.Instance().StaticReferences)
	}
	o := t.Allocate(known.Class.Klass, int(words)*layout.WordSize)
	*o.Field(shared.MirrorSizeOffset).I32(), *o.Field(shared.MirrorStaticCountOffset).I32() = words, references
	c.SetMirror(t.Local(o))
	set := func(name string, v Value) { known.Class.Field(name).Set(c.Mirror(), v) }
	set("classLoader", c.Loader.Object().Value())
	set("modifiers", Value(c.Modifiers()))
	set("primitive", Bool(c.Primitive != 0))
	set("protectionDomain", protectionDomain.Value())
	set("classData", classData.Value())
	if c.IsArray() {
		set("componentType", c.Component.Mirror().Value())
	}
	t.assignModule(c)
}

// ArrayOf returns the type of arrays of a class.
func (t *Thread) ArrayOf(component *Class) *Class {
	if array := component.array.Load(); array != nil {
		return array
	}
	defer t.Release(t.Mark())
	known := &t.VM.Known
	c := NewArrayClass(component, known, t.ArrayOf)
	t.newMirror(c, Null, Null)
	if !component.array.CompareAndSwap(nil, c) {
		return component.array.Load()
	}
	*component.Mirror().Oop().Field(layout.Shared.MirrorArrayKlassOffset).Pointer() = c.Klass.Address()
	if component.IsArray() {
		component.Klass.Array().Higher = c.Klass
	} else if component.Klass != nil {
		component.Klass.Instance().ArrayKlass = c.Klass
	}
	t.VM.adopt(c)
	return c
}

func (c *Class) buildPrimitiveArray() {
	const shifts = "\x00\x01\x02\x03\x00\x01\x02\x03"
	i := strings.IndexByte(primitiveKinds, c.Component.Primitive)
	c.newKlass(layout.TypeArrayKind, len(c.vtable))
	c.Klass.LayoutHelper, c.Klass.Array().Dimension = layout.ArrayLayoutHelper(uint8(layout.BooleanType+i), shifts[i]), 1
	c.setSupertypes(c.Super, c.Interfaces, false)
}

// buildReferenceArray makes the array a subtype of the arrays of its component's supertypes.
func (c *Class) buildReferenceArray(arrayOf func(*Class) *Class) {
	component := c.Component
	parent, others := c.Super, slices.Clone(c.Interfaces)
	if primaries := component.Klass.Primary[:]; component != c.Super {
		for _, address := range slices.Backward(primaries) {
			if address != 0 && address != component.Klass.Address() {
				parent = arrayOf(ClassOfKlass(address.Klass()))
				break
			}
		}
	}
	for _, address := range component.Klass.Secondary.Values() {
		if address != component.Klass.Address() {
			others = append(others, arrayOf(ClassOfKlass(address.Klass())))
		}
	}
	c.newKlass(layout.ObjArrayKind, len(c.vtable))
	k := c.Klass.Array()
	k.LayoutHelper = layout.ArrayLayoutHelper(layout.ObjectType, 3)
	k.Dimension, k.Element, k.Bottom = 1, component.Klass, component.Klass
	if component.IsArray() {
		lower := component.Klass.Array()
		k.Dimension, k.Lower = lower.Dimension+1, component.Klass
		if lower.Bottom != nil {
			k.Bottom = lower.Bottom
		}
	}
	c.setSupertypes(parent, others, component.Klass.SuperCheckOffset == layout.SecondaryCheck)
}

// PrimitiveArray returns the array type for an operand of newarray.
func PrimitiveArray(elementType int) *Class {
	return Primitive(primitiveKinds[elementType-layout.BooleanType]).array.Load()
}

// NewArrayClass builds an array type, but for its mirror. It calls arrayOf for the arrays of the component's supertypes.
func NewArrayClass(component *Class, known *Known, arrayOf func(*Class) *Class) *Class {
	c := &Class{
		Name: "[" + component.Descriptor(), Loader: component.Loader, Component: component, Super: known.Object,
		Flags:      component.Flags&classfile.Public | classfile.Abstract | classfile.Final,
		Interfaces: []*Class{known.Cloneable, known.Serializable}, vtable: known.Object.vtable,
	}
	c.allInterfaces = c.Interfaces
	if component.Primitive != 0 {
		c.buildPrimitiveArray()
	} else {
		c.buildReferenceArray(arrayOf)
	}
	c.publishVtable()
	c.buildItable()
	return c
}
