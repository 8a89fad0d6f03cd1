package rt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

// A Definition is a request to make a class.
type Definition struct {
	Loader *Loader
	// Name is what the class must be called, if it is not empty.
	Name string
	// Bytes are the class file, which the VM keeps.
	Bytes            []byte
	ProtectionDomain Ref
	Source           string
	Hidden           bool
	NestHost         *Class
	ClassData        Ref

	racing bool // another thread may be defining the same class, and either will do
}

// A pendingClass is one whose supertypes a thread is loading.
type pendingClass struct {
	loader *Loader
	name   string
}

var hiddenClasses atomic.Uint64

// DefineClass derives a class from a class file.
func (t *Thread) DefineClass(d Definition) *Class {
	t.checkMetaspace(d)
	defer t.Release(t.Mark())
	file := t.parse(d)
	c := NewClass(file, d.Loader)
	c.Hidden, c.Generated = d.Hidden, d.isGenerated()
	c.nestHost.Store(d.NestHost)
	if d.Hidden {
		c.Name = fmt.Sprintf("%s+0x%016x", cmp.Or(d.Name, file.Name), hiddenClasses.Add(1))
	} else if existing := d.Loader.Loaded(c.Name); existing != nil {
		return t.duplicate(d, existing)
	}
	t.loadSupertypes(c)
	overridden, err := c.build(!t.VM.Options.NoFinalization)
	t.throwRefusal(err)
	if t.VM.Known.Class == nil {
		t.VM.unmirrored = append(t.VM.unmirrored, c)
	} else {
		t.newMirror(c, d.ProtectionDomain, d.ClassData)
		t.checkSupertypeAccess(c)
	}
	for _, m := range overridden {
		m.Overridden.Store(true)
	}
	if t.VM.Compiler != nil {
		t.VM.Compiler.Overridden(t, overridden)
	}
	c.Klass.Instance().State = layout.Loaded
	if !d.Hidden {
		if winner := t.record(d.Loader, c); winner != c {
			return t.duplicate(d, winner)
		}
	}
	t.VM.adopt(c)
	t.VM.ClassCounts.Loaded.Add(1)
	if t.VM.Options.VerboseClass {
		fmt.Printf("[%.3fs][info][class,load] %s source: %s\n", t.VM.Uptime().Seconds(), c.ExternalName(), cmp.Or(d.Source, "__JVM_DefineClass__"))
	}
	return c
}

func (t *Thread) parse(d Definition) *classfile.Class {
	options := t.VM.Options
	trusted := d.Loader.isBoot() && !options.VerifyBoot
	file, err := classfile.Parse(d.Bytes, classfile.Options{Name: d.Name, Trusted: trusted, Preview: options.EnablePreview})
	t.throwRefusal(err)
	if d.Name != "" && d.Name != file.Name && !d.Hidden {
		t.Throw(NoClassDefFoundError, "%s (wrong name: %s)", d.Name, file.Name)
	}
	if !d.Loader.IsPrivileged() && strings.HasPrefix(file.Name, "java/") {
		t.Throw("java/lang/SecurityException", "Class loader (instance of): %s tried to load prohibited package name: %s",
			d.Loader.Object().Class().ExternalName(), classfile.ExternalName(classfile.PackageOf(file.Name)))
	}
	return file
}

func (t *Thread) duplicate(d Definition, existing *Class) *Class {
	if !d.racing {
		t.Throw(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s is in %s)",
			d.Loader.Name(), existing.kindName(), existing, existing, t.placeOf(existing))
	}
	return existing
}

func (t *Thread) loadSupertypes(c *Class) {
	pending := pendingClass{c.Loader, c.Name}
	if slices.Contains(t.loading, pending) {
		t.Throw(ClassCircularityError, "%s", c.Name)
	}
	t.loading = append(t.loading, pending)
	defer func() { t.loading = t.loading[:len(t.loading)-1] }()
	load := func(name string) *Class {
		if slices.Contains(t.loading, pendingClass{c.Loader, name}) {
			t.Throw(ClassCircularityError, "%s", name)
		}
		return t.LoadClass(c.Loader, name)
	}

	for _, index := range c.File.Interfaces {
		super := load(c.File.Pool.ClassName(index))
		if !super.IsInterface() {
			t.Throw(IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s is in %s)", c, super, super, t.placeOf(super))
		}
		c.Interfaces = append(c.Interfaces, super)
	}
	if c.File.SuperName == "" {
		return
	}
	switch c.Super = load(c.File.SuperName); {
	case c.Super.IsInterface():
		t.Throw(IncompatibleClassChangeError, "class %s has interface %s as super class", c, c.Super)
	case c.Super.Flags.Has(classfile.Final):
		t.Throw(IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c, c.Super)
	}
}

const referenceClass = "java/lang/ref/Reference"

var (
	specialKinds = map[string]layout.KlassKind{
		"java/lang/Class": layout.MirrorKind, "java/lang/ClassLoader": layout.ClassLoaderKind, referenceClass: layout.ReferenceKind,
	}
	referenceTypes = map[string]layout.ReferenceType{
		"java/lang/ref/SoftReference": layout.SoftReference, "java/lang/ref/WeakReference": layout.WeakReference,
		"java/lang/ref/FinalReference": layout.FinalReference, "java/lang/ref/PhantomReference": layout.PhantomReference,
	}
	klassVtables = [...]layout.Address{
		layout.InstanceKind: layout.VtableOf("InstanceKlass"), layout.ReferenceKind: layout.VtableOf("InstanceRefKlass"),
		layout.MirrorKind: layout.VtableOf("InstanceMirrorKlass"), layout.ClassLoaderKind: layout.VtableOf("InstanceClassLoaderKlass"),
		layout.TypeArrayKind: layout.VtableOf("TypeArrayKlass"), layout.ObjArrayKind: layout.VtableOf("ObjArrayKlass"),
	}
)

// build makes the class's metadata, and returns the methods that it overrides.
func (c *Class) build(finalization bool) (overridden []*Method, err error) {
	kind, strength, inherited := specialKinds[c.Name], referenceTypes[c.Name], 0
	if c.Super != nil {
		c.inheritInterfaces()
		super := c.Super.Klass.Instance()
		kind, strength, inherited = cmp.Or(kind, super.Kind), cmp.Or(strength, super.ReferenceType), len(c.Super.vtable)
	}
	c.newKlass(kind, inherited+len(c.File.Methods))
	k := c.Klass.Instance()
	k.ReferenceType, k.Constants, k.Interfaces = strength, layout.NewConstantPool(c.Loader.Arena, c.File, k), c.klassArray(c.Interfaces)
	c.declareMethods()
	if overridden, err = c.buildVtable(); err != nil {
		return nil, err
	}
	c.buildItable()
	c.setSupertypes(c.Super, c.allInterfaces, c.IsInterface())

	c.finalizable = c.Super != nil && c.Super.finalizable
	if finalize := c.DeclaredMethod("finalize", "()V"); finalize != nil {
		c.finalizable = len(finalize.File.Code.Bytes) != 1 && !finalize.IsStatic() && finalization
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

func (vm *VM) adopt(c *Class) {
	vm.hierarchy.Lock()
	defer vm.hierarchy.Unlock()
	c.Loader.Adopt(c)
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
