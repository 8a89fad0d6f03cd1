package rt

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// LoaderOf returns the VM's side of a java.lang.ClassLoader.
func (t *Thread) LoaderOf(object obj.Ref) *meta.Loader {
	if object.Oop() == 0 {
		return t.VM.Boot
	}
	t.VM.hierarchy.Lock()
	defer t.VM.hierarchy.Unlock()
	data := object.Oop().Field(layout.Shared.LoaderDataOffset).Pointer()
	if *data == 0 {
		name := meta.TypeOf(object).ExternalName()
		if given := t.Get(object, "nameAndId").Ref(); given != obj.Null {
			name = obj.StringOf(given)
		}
		l := meta.NewLoader(object, name)
		t.VM.loaders = append(t.VM.loaders, l)
		*data = layout.AddressOf(l.Data)
	}
	return (*meta.Loader)(layout.At[layout.ClassLoaderData](*data).Peer)
}

// record makes a class the loader's answer for its name, unless it has one, and returns the answer.
func (t *Thread) record(l *meta.Loader, c *meta.Class) *meta.Class {
	answer, allowed := t.VM.constraints.Admit(l, c)
	if !allowed {
		t.Throw(LinkageError, "loader constraint violation: loader %s wants to load class %s. "+
			"A different class with the same name was previously loaded by %s.",
			l.Name(), c, answer.Loader.Name())
	}
	l.Retain(answer.Loader)
	return answer
}

// BootClass loads a class of the boot loader.
func (t *Thread) BootClass(name string) *meta.Class { return t.LoadClass(t.VM.Boot, name) }

// LoadClass loads a class or an array type as resolution does.
func (t *Thread) LoadClass(l *meta.Loader, name string) *meta.Class {
	c := l.Loaded(name)
	if c != nil {
		return c
	}
	if thrown := t.Try(func() { c = t.FindClass(l, name) }); thrown != obj.Null {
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
func (t *Thread) FindClass(l *meta.Loader, name string) *meta.Class {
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
	t.RequireJava()
	if l.IsBoot() {
		data, source := t.VM.readBootClass(name)
		if data == nil {
			return nil
		}
		return t.DefineClass(Definition{Loader: l, Name: name, Bytes: data, Source: source, racing: true})
	}
	loader := l.Object()
	if t.Get(loader, "parallelLockMap").Ref() == obj.Null {
		t.Lock(loader)
		defer t.Unlock(loader)
	}
	externalName := t.NewString(classfile.ExternalName(name))
	c := meta.ClassOf(t.CallMethod(loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", externalName.Value()).Ref())
	if c == nil || c.Name != name || c.Primitive != 0 {
		return nil
	}
	return t.record(l, c)
}

func (t *Thread) findArrayClass(l *meta.Loader, name string) *meta.Class {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	var c *meta.Class
	switch {
	case dimensions > classfile.MaxDimensions:
	case len(element) == 1 && element != "V" && strings.ContainsAny(element, meta.PrimitiveKinds):
		c = meta.Primitive(element[0])
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && strings.HasSuffix(element, ";"):
		c = t.FindClass(l, classfile.ClassNameOf(element))
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c = t.ArrayOf(c)
	}
	return c
}

// TypeClass loads the type that a field descriptor, or "V", names.
func (t *Thread) TypeClass(l *meta.Loader, descriptor string) *meta.Class {
	if classfile.IsReference(descriptor) {
		return t.LoadClass(l, classfile.ClassNameOf(descriptor))
	}
	return meta.Primitive(descriptor[0])
}

// ConstrainLoaders requires two loaders to agree on each class in a field or method descriptor.
func (t *Thread) ConstrainLoaders(descriptor string, a, b *meta.Loader, what func(className string) string) {
	if a == b {
		return
	}
	types := []string{descriptor}
	if descriptor[0] == '(' {
		types = append(slices.Collect(classfile.ParameterTypes(descriptor)), classfile.ReturnType(descriptor))
	}
	for _, descriptor := range types {
		element := strings.TrimLeft(descriptor, "[")
		if element[0] != 'L' {
			continue
		}
		if name := classfile.ClassNameOf(element); !t.VM.constraints.Add(name, a, b) {
			t.Throw(LinkageError, "%s", what(classfile.ExternalName(name)))
		}
	}
}

// BuiltInLoader returns the loader of a kind other than OtherLoader.
func (t *Thread) BuiltInLoader(kind meta.LoaderKind) *meta.Loader {
	if kind == meta.BootLoader {
		return t.VM.Boot
	}
	field := map[meta.LoaderKind]string{meta.PlatformLoader: "PLATFORM_LOADER", meta.AppLoader: "APP_LOADER"}[kind]
	return t.LoaderOf(t.BootClass("jdk/internal/loader/ClassLoaders").Field(field).Get(t, obj.Null).Ref())
}

// Loaders returns the loaders that have not been unloaded. They last until the next safepoint.
func (vm *VM) Loaders() []*meta.Loader {
	vm.hierarchy.Lock()
	defer vm.hierarchy.Unlock()
	return slices.Clone(vm.loaders)
}

// Classes returns the classes and the array types of those loaders.
func (vm *VM) Classes() (classes []*meta.Class) {
	for _, l := range vm.Loaders() {
		classes = append(classes, l.Classes()...)
	}
	return classes
}
