package meta

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

func (c *Class) buildPrimitiveArray() {
	const shifts = "\x00\x01\x02\x03\x00\x01\x02\x03"
	i := strings.IndexByte(PrimitiveKinds, c.Component.Primitive)
	c.newKlass(layout.TypeArrayKind, len(c.Vtable))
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
	c.newKlass(layout.ObjArrayKind, len(c.Vtable))
	k := c.Klass.Array()
	k.LayoutHelper = layout.ArrayLayoutHelper(layout.ObjectType, layout.ReferenceShift)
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
	return Primitive(PrimitiveKinds[elementType-layout.BooleanType]).ArrayClass.Load()
}

// NewArrayClass builds an array type, but for its mirror. It calls arrayOf for the arrays of the component's supertypes.
func NewArrayClass(component *Class, known *Known, arrayOf func(*Class) *Class) *Class {
	c := &Class{
		Name: "[" + component.Descriptor(), Loader: component.Loader, Component: component, Super: known.Object,
		Flags:      component.Flags&classfile.Public | classfile.Abstract | classfile.Final,
		Interfaces: []*Class{known.Cloneable, known.Serializable}, Vtable: known.Object.Vtable,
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
