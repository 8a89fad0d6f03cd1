package meta

import (
	"cmp"
	"slices"
	"unsafe"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

const ReferenceClass = "java/lang/ref/Reference"

var (
	specialKinds = map[string]layout.KlassKind{
		"java/lang/Class": layout.MirrorKind, "java/lang/ClassLoader": layout.ClassLoaderKind,
		ReferenceClass: layout.ReferenceKind,
	}
	referenceTypes = map[string]layout.ReferenceType{
		"java/lang/ref/SoftReference": layout.SoftReference, "java/lang/ref/WeakReference": layout.WeakReference,
		"java/lang/ref/FinalReference": layout.FinalReference, "java/lang/ref/PhantomReference": layout.PhantomReference,
	}
	klassVtables = [...]layout.Address{
		layout.InstanceKind: layout.VtableOf("InstanceKlass"), layout.ReferenceKind: layout.VtableOf("InstanceRefKlass"),
		layout.MirrorKind:      layout.VtableOf("InstanceMirrorKlass"),
		layout.ClassLoaderKind: layout.VtableOf("InstanceClassLoaderKlass"),
		layout.TypeArrayKind:   layout.VtableOf("TypeArrayKlass"), layout.ObjArrayKind: layout.VtableOf("ObjArrayKlass"),
	}
)

// Build makes the class's metadata, and returns the methods that it overrides.
func (c *Class) Build(finalization bool) (overridden []*Method, err error) {
	kind, strength, inherited := specialKinds[c.Name], referenceTypes[c.Name], 0
	if c.Super != nil {
		c.inheritInterfaces()
		super := c.Super.Klass.Instance()
		kind, strength, inherited = cmp.Or(kind, super.Kind), cmp.Or(strength, super.ReferenceType), len(c.Super.Vtable)
	}
	c.newKlass(kind, inherited+len(c.File.Methods))
	k := c.Klass.Instance()
	k.ReferenceType = strength
	k.Constants = layout.NewConstantPool(c.Loader.Arena, c.File, k)
	k.Interfaces = c.klassArray(c.Interfaces)
	declared := make([]*classfile.Method, len(c.File.Methods))
	for i := range declared {
		declared[i] = &c.File.Methods[i]
	}
	c.declareMethods(declared)
	if overridden, err = c.buildVtable(); err != nil {
		return nil, err
	}
	c.buildItable()
	c.setSupertypes(c.Super, c.allInterfaces, c.IsInterface())

	c.Finalizable = c.Super != nil && c.Super.Finalizable
	if finalize := c.DeclaredMethod("finalize", "()V"); finalize != nil {
		c.Finalizable = len(finalize.File.Code.Bytes) != 1 && !finalize.IsStatic() && finalization
	}
	c.declareFields()
	c.layOutInstance()
	return overridden, nil
}

func (c *Class) newKlass(kind layout.KlassKind, vtableRoom int) {
	k := c.Loader.Arena.Allocate(int(layout.VtableOffset) + vtableRoom*layout.WordSize).Klass()
	k.Vtable, k.Kind, k.Access.Flags = klassVtables[kind], kind, uint16(c.Flags)
	k.Name, k.LoaderData, k.Peer = layout.NewSymbol(c.Loader.Arena, c.Name), c.Loader.Data, unsafe.Pointer(c)
	if c.Super != nil {
		k.Super = c.Super.Klass
	}
	c.Klass = k
}

func (c *Class) klassArray(classes []*Class) *layout.Array[layout.Address] {
	addresses := make([]layout.Address, len(classes))
	for i, c := range classes {
		addresses[i] = c.Klass.Address()
	}
	return layout.NewArray(c.Loader.Arena, addresses)
}

// setSupertypes prepares subtype tests. A class near the root has a fixed place
// in the display of each subclass; any other type is found by a search.
func (c *Class) setSupertypes(parent *Class, others []*Class, searched bool) {
	k, depth := c.Klass, 0
	secondary := slices.Clone(others)
	if parent != nil {
		k.Primary = parent.Klass.Primary
		depth = slices.Index(k.Primary[:], 0)
		for _, address := range parent.Klass.Secondary.Values() {
			if super := ClassOfKlass(address.Klass()); !slices.Contains(secondary, super) {
				secondary = append(secondary, super)
			}
		}
	}
	if searched || depth < 0 {
		k.SuperCheckOffset, secondary = layout.SecondaryCheck, append(secondary, c)
	} else {
		k.Primary[depth] = k.Address()
		k.SuperCheckOffset = uint32(layout.AddressOf(&k.Primary[depth]) - k.Address())
	}
	k.Secondary = c.klassArray(secondary)
}

// NewClass starts a class. Its supertypes are to be set, and then it is built.
func NewClass(file *classfile.Class, l *Loader) *Class {
	c := &Class{Name: file.Name, File: file, Flags: file.Flags, Loader: l}
	c.Pool = newPool(c, file)
	return c
}

func (c *Class) inheritInterfaces() {
	c.allInterfaces = slices.Clone(c.Super.allInterfaces)
	for _, direct := range c.Interfaces {
		for _, super := range append([]*Class{direct}, direct.allInterfaces...) {
			if !slices.Contains(c.allInterfaces, super) {
				c.allInterfaces = append(c.allInterfaces, super)
			}
		}
	}
}
