package rt

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

// A Loader is the VM's side of a class loader.
type Loader struct {
	Data *layout.ClassLoaderData
	// Arena holds the metadata of its classes. It is nil for the boot loader.
	Arena *layout.Arena

	boot       bool
	name       string
	privileged bool
	modules    loaderModules

	mu      sync.RWMutex
	visible map[string]*Class // defined or initiated
	defined []*Class
	uses    []*Loader // kept alive by this one
}

// NewBootLoader makes the first loader.
func NewBootLoader() *Loader {
	l := newLoader("'bootstrap'", true)
	l.boot, layout.Shared.BootLoaderData = true, l.Data
	return l
}

// NewLoader makes the VM's side of a java.lang.ClassLoader. The caller serialises calls.
func NewLoader(object Ref, name string) *Loader {
	c := object.Class()
	l := newLoader(name, c.Name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader" && c.Loader.boot)
	l.Arena = &layout.Arena{}
	l.Data.Loader.Slot = l.Keep(object).Slot()
	return l
}

func newLoader(name string, privileged bool) *Loader {
	l := &Loader{Data: layout.New[layout.ClassLoaderData](), visible: map[string]*Class{}, name: name, privileged: privileged}
	l.modules.unnamed.loader = l
	l.Data.Peer, l.Data.Next = unsafe.Pointer(l), layout.Shared.LoaderData
	layout.Shared.LoaderData = l.Data
	return l
}

// Adopt links a finished class to its loader and its superclass. The caller serialises calls.
func (l *Loader) Adopt(c *Class) {
	l.mu.Lock()
	defer l.mu.Unlock()
	k := c.Klass
	k.NextLink, l.Data.Klasses = l.Data.Klasses, k
	l.defined = append(l.defined, c)
	if k.Super != nil {
		k.Sibling, k.Super.Subclass = k.Super.Subclass, k
	}
}

// LoaderOf returns the VM's side of a java.lang.ClassLoader.
func (t *Thread) LoaderOf(object Ref) *Loader {
	if object.Oop() == 0 {
		return t.VM.Boot
	}
	t.VM.hierarchy.Lock()
	defer t.VM.hierarchy.Unlock()
	data := object.Oop().Field(layout.Shared.LoaderDataOffset).Pointer()
	if *data == 0 {
		name := object.Class().ExternalName()
		if given := t.Get(object, "nameAndId").Ref(); given != Null {
			name = StringOf(given)
		}
		l := NewLoader(object, name)
		t.VM.loaders = append(t.VM.loaders, l)
		*data = layout.AddressOf(l.Data)
	}
	return (*Loader)(layout.At[layout.ClassLoaderData](*data).Peer)
}

// Object returns the java.lang.ClassLoader, which is Null for the boot loader.
func (l *Loader) Object() Ref { return Ref(l.Data.Loader.Slot) }

// Name returns the loader as messages show it.
func (l *Loader) Name() string { return l.name }

func (l *Loader) isBoot() bool { return l.boot }

// IsPrivileged reports whether the loader is one of the class library's own.
func (l *Loader) IsPrivileged() bool { return l.privileged }

// Keep returns a handle that lasts as long as the loader.
func (l *Loader) Keep(r Ref) Ref {
	if r.Oop() == 0 {
		return Null
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return Ref(layout.AddHandle(l.Arena, &l.Data.Handles, r.Oop()))
}

// Retain keeps another loader alive for as long as this one is.
func (l *Loader) Retain(other *Loader) {
	if other == l || other.isBoot() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.uses, other) {
		l.uses = append(l.uses, other)
		layout.AddHandle(l.Arena, &l.Data.Handles, other.Object().Oop())
	}
}

// Loaded returns the class that the loader has already given for a name, or nil.
func (l *Loader) Loaded(name string) *Class {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.visible[name]
}

// Classes returns the classes that the loader defined.
func (l *Loader) Classes() []*Class {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Clone(l.defined)
}

// record makes a class the loader's answer for its name, unless it has one, and returns the answer.
func (t *Thread) record(l *Loader, c *Class) *Class {
	answer, allowed := t.VM.constraints.admit(l, c)
	if !allowed {
		t.Throw(LinkageError, "loader constraint violation: loader %s wants to load class %s. A different class with the same name was previously loaded by %s.",
			l.Name(), c, answer.Loader.Name())
	}
	l.Retain(answer.Loader)
	return answer
}

// BootClass loads a class of the boot loader.
func (t *Thread) BootClass(name string) *Class { return t.LoadClass(t.VM.Boot, name) }

// LoadClass loads a class or an array type as resolution does.
func (t *Thread) LoadClass(l *Loader, name string) *Class {
	c := l.Loaded(name)
	if c != nil {
		return c
	}
	if thrown := t.Try(func() { c = t.FindClass(l, name) }); thrown != Null {
		if !t.IsA(thrown, ClassNotFoundException) {
			t.ThrowRef(thrown)
		}
		t.throwWithCause(NoClassDefFoundError, name, thrown)
	}
	if c == nil {
		t.Throw(NoClassDefFoundError, "%s", name)
	}
	return c
}

// FindClass asks a loader for a class. It returns nil if the loader neither gives one nor throws.
func (t *Thread) FindClass(l *Loader, name string) *Class {
	if c := l.Loaded(name); c != nil {
		return c
	}
	if strings.HasPrefix(name, "[") {
		return t.findArrayClass(l, name)
	}
	// Only the boot loader may define these, and any loader that is asked must delegate.
	if t.speculating && strings.HasPrefix(name, "java/") && t.VM.Boot.Loaded(name) != nil {
		return t.VM.Boot.Loaded(name)
	}
	t.requireJava()
	if l.isBoot() {
		data, source := t.VM.readBootClass(name)
		if data == nil {
			return nil
		}
		return t.DefineClass(Definition{Loader: l, Name: name, Bytes: data, Source: source, racing: true})
	}
	loader := l.Object()
	if t.Get(loader, "parallelLockMap").Ref() == Null {
		t.Lock(loader)
		defer t.Unlock(loader)
	}
	externalName := t.NewString(classfile.ExternalName(name))
	c := ClassOf(t.CallMethod(loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", externalName.Value()).Ref())
	if c == nil || c.Name != name || c.Primitive != 0 {
		return nil
	}
	return t.record(l, c)
}

func (t *Thread) findArrayClass(l *Loader, name string) *Class {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	var c *Class
	switch {
	case dimensions > classfile.MaxDimensions:
	case len(element) == 1 && element != "V" && strings.Contains(primitiveKinds, element):
		c = Primitive(element[0])
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && strings.HasSuffix(element, ";"):
		c = t.FindClass(l, classfile.ClassNameOf(element))
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c = t.ArrayOf(c)
	}
	return c
}

// TypeClass loads the type that a field descriptor, or "V", names.
func (t *Thread) TypeClass(l *Loader, descriptor string) *Class {
	if classfile.IsReference(descriptor) {
		return t.LoadClass(l, classfile.ClassNameOf(descriptor))
	}
	return Primitive(descriptor[0])
}
