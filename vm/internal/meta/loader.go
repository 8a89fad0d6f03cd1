package meta

import (
	"maps"
	"slices"
	"sync"
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// Kind says which loader this is.
func (l *Loader) Kind() LoaderKind {
	switch {
	case l.IsBoot():
		return BootLoader
	case l.privileged:
		return PlatformLoader
	case TypeOf(l.Object()).Name == "jdk/internal/loader/ClassLoaders$AppClassLoader" && TypeOf(l.Object()).Loader.IsBoot():
		return AppLoader
	}
	return OtherLoader
}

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
func NewLoader(object obj.Ref, name string) *Loader {
	c := TypeOf(object)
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

// Object returns the java.lang.ClassLoader, which is Null for the boot loader.
func (l *Loader) Object() obj.Ref { return obj.Ref(l.Data.Loader.Slot) }

// Name returns the loader as messages show it.
func (l *Loader) Name() string { return l.name }

func (l *Loader) IsBoot() bool { return l.boot }

// IsPrivileged reports whether the loader is one of the class library's own.
func (l *Loader) IsPrivileged() bool { return l.privileged }

// Keep returns a handle that lasts as long as the loader.
func (l *Loader) Keep(r obj.Ref) obj.Ref {
	if r.Oop() == 0 {
		return obj.Null
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return obj.Ref(layout.AddHandle(l.Arena, &l.Data.Handles, r.Oop()))
}

// Retain keeps another loader alive for as long as this one is.
func (l *Loader) Retain(other *Loader) {
	if other == l || other.IsBoot() {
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

// Visible returns the classes that the loader has defined or initiated.
func (l *Loader) Visible() []*Class {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Collect(maps.Values(l.visible))
}

// Classes returns the classes that the loader defined.
func (l *Loader) Classes() []*Class {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Clone(l.defined)
}

// Unloaded reports whether the loader has died.
func (l *Loader) Unloaded() bool { return l.Data.Peer == nil }
