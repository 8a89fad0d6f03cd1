package meta

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// A Class is a class, an interface, an array type or a primitive type.
type Class struct {
	Name       string
	File       *classfile.Class // nil for array and primitive types
	Pool       *Pool            // of File
	Flags      classfile.Flags
	Loader     *Loader
	Module     *Module
	Super      *Class
	Interfaces []*Class
	Component  *Class // of an array type
	Primitive  byte   // the descriptor of a primitive type
	Hidden     bool
	// Untransformed is the class file before the transformers that can run again, if they changed it.
	Untransformed []byte
	Generated     bool // at run time, as hidden classes and proxies are
	Fields        []*Field
	Methods       []*Method
	Klass         *layout.Klass // nil for a primitive type

	mirror        obj.Ref
	Vtable        []*Method
	allInterfaces []*Class
	fieldsEnd     int32 // the offset after the last instance field
	Finalizable   bool
	history       *history // nil until the class is redefined
	checksum      atomic.Uint32
	ArrayClass    atomic.Pointer[Class]
	Host          atomic.Pointer[Class]

	InitLock  sync.Mutex
	InitDone  chan struct{} // closed when the initialiser has ended
	InitError obj.Ref
}

// ClassOfKlass returns the runtime's side of a class.
func ClassOfKlass(k *layout.Klass) *Class { return (*Class)(k.Peer) }

// ClassOf returns the class that a java.lang.Class stands for, or nil for Null.
func ClassOf(mirror obj.Ref) *Class {
	o := mirror.Oop()
	if o == 0 {
		return nil
	}
	if k := o.MirroredKlass(); k != nil {
		return ClassOfKlass(k)
	}
	for _, kind := range []byte(PrimitiveKinds) {
		if primitives[kind].mirror.Oop() == o {
			return primitives[kind]
		}
	}
	panic("a java.lang.Class that the VM did not make")
}

// Mirror returns the class's java.lang.Class.
func (c *Class) Mirror() obj.Ref { return c.mirror }

func (c *Class) IsArray() bool { return c.Component != nil }

func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

func (c *Class) String() string { return c.ExternalName() }

// IsSubtypeOf reports whether a value of this type is assignable to other.
func (c *Class) IsSubtypeOf(other *Class) bool {
	return c == other || c.Klass != nil && other.Klass != nil && c.Klass.IsSubtypeOf(other.Klass)
}

// Element returns what is left of an array type without its dimensions.
func (c *Class) Element() *Class {
	for c.IsArray() {
		c = c.Component
	}
	return c
}

// ExternalName returns what Class.getName does.
func (c *Class) ExternalName() string {
	name := classfile.ExternalName(c.Name)
	if c.Element().Hidden {
		plus := strings.LastIndexByte(name, '+')
		return name[:plus] + "/" + name[plus+1:]
	}
	return name
}

// Descriptor returns the type as a field descriptor.
func (c *Class) Descriptor() string {
	if c.Primitive != 0 {
		return string(c.Primitive)
	}
	return classfile.DescriptorOf(c.Name)
}

// Package returns the package of the class, or of an array's elements.
func (c *Class) Package() string { return classfile.PackageOf(c.Element().Name) }

func (c *Class) InSamePackage(other *Class) bool {
	return c.Loader == other.Loader && c.Package() == other.Package()
}

// Modifiers returns what Class.getModifiers does.
func (c *Class) Modifiers() classfile.Flags {
	if c.IsArray() {
		const access = classfile.Public | classfile.Protected | classfile.Private
		return c.Component.Modifiers()&access | classfile.Abstract | classfile.Final
	}
	if c.File != nil {
		for _, inner := range c.File.InnerClasses {
			if inner.Inner != 0 && c.File.Pool.ClassName(inner.Inner) == c.File.Name {
				return inner.Flags &^ classfile.Super
			}
		}
	}
	return c.Flags &^ classfile.Super
}

// Field finds a field by its name alone, in the class or a superclass.
func (c *Class) Field(name string) *Field {
	for ; c != nil; c = c.Super {
		for _, f := range c.Fields {
			if f.Name == name {
				return f
			}
		}
	}
	return nil
}

// LookupField finds a field as resolution does.
func (c *Class) LookupField(name, descriptor string) *Field {
	for ; c != nil; c = c.Super {
		for _, f := range c.Fields {
			if f.Name == name && f.Descriptor == descriptor && !f.Injected {
				return f
			}
		}
		for _, super := range c.Interfaces {
			if f := super.LookupField(name, descriptor); f != nil {
				return f
			}
		}
	}
	return nil
}

// DeclaredMethod finds a method in the class itself.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	for _, m := range c.Methods {
		if m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// LookupMethod finds a method as resolution does.
func (c *Class) LookupMethod(name, descriptor string) *Method {
	for holder := c; holder != nil; holder = holder.Super {
		m := holder.DeclaredMethod(name, descriptor)
		// An interface has only the public instance methods of Object.
		if m != nil && (holder == c || !c.IsInterface() || m.Flags.Has(classfile.Public) && !m.IsStatic()) {
			return m
		}
	}
	candidates := c.MaximallySpecific(name, descriptor)
	if concrete := WithoutAbstract(candidates); len(concrete) == 1 {
		return concrete[0]
	}
	if len(candidates) > 0 {
		return candidates[0]
	}
	return nil
}

// MaximallySpecific returns the superinterface methods that no other hides.
func (c *Class) MaximallySpecific(name, descriptor string) []*Method {
	var found []*Method
	for _, super := range c.allInterfaces {
		if m := super.DeclaredMethod(name, descriptor); m != nil && !m.Flags.Has(classfile.Private|classfile.Static) {
			found = append(found, m)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(m *Method) bool {
		return slices.ContainsFunc(found, func(other *Method) bool { return other != m && other.Class.IsSubtypeOf(m.Class) })
	})
}

func WithoutAbstract(methods []*Method) []*Method {
	return slices.DeleteFunc(slices.Clone(methods), (*Method).IsAbstract)
}

// KindName returns "class", "abstract class" or "interface", for messages.
func (c *Class) KindName() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.Has(classfile.Abstract) && !c.IsArray():
		return "abstract class"
	}
	return "class"
}

var primitives [128]*Class

// Primitive returns the class of a primitive type or of void, given its descriptor.
func Primitive(kind byte) *Class { return primitives[kind] }

// NewPrimitive makes that class.
func NewPrimitive(kind byte, boot *Loader) *Class {
	const flags = classfile.Public | classfile.Final | classfile.Abstract
	primitives[kind] = &Class{Name: classfile.SourceType(string(kind)), Primitive: kind, Loader: boot, Flags: flags}
	return primitives[kind]
}

// SetMirror gives the class its java.lang.Class.
func (c *Class) SetMirror(mirror obj.Ref) {
	c.mirror = c.Loader.Keep(mirror)
	if c.Klass != nil {
		*mirror.Oop().Field(layout.Shared.MirrorKlassOffset).Pointer(), c.Klass.Mirror.Slot = c.Klass.Address(), c.mirror.Slot()
	}
}

// State returns how far the class has come.
func (c *Class) State() layout.ClassState {
	if c.File == nil {
		return layout.FullyInitialized
	}
	return c.Klass.Instance().State
}

// Initialized reports whether the class's initialiser has returned.
func (c *Class) Initialized() bool { return c.State() == layout.FullyInitialized }

// PrimitiveKinds are in the order of newarray's operand, with void last.
const PrimitiveKinds = "ZCFDBSIJV"

// TypeOf returns the object's class.
func TypeOf(r obj.Ref) *Class { return ClassOfKlass(r.Oop().Klass()) }

// IsInstance is instanceof.
func IsInstance(r obj.Ref, c *Class) bool {
	return r.Oop() != 0 && c.Klass != nil && r.Oop().Klass().IsSubtypeOf(c.Klass)
}
