package rt

import (
	"hash/crc32"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
)

// This file lets another run of the same program find a class or a method again.

// A LoaderKind names a loader that every run has. Each is the parent of the next.
type LoaderKind int8

// The kinds.
const (
	BootLoader LoaderKind = iota
	PlatformLoader
	AppLoader
	OtherLoader
)

// LoaderKindNames are by LoaderKind.
var LoaderKindNames = []string{"boot", "platform", "app", "other"}

func (k LoaderKind) String() string { return LoaderKindNames[k] }

// Kind says which loader this is.
func (l *Loader) Kind() LoaderKind {
	switch {
	case l.isBoot():
		return BootLoader
	case l.privileged:
		return PlatformLoader
	case l.Object().Class().Name == "jdk/internal/loader/ClassLoaders$AppClassLoader" && l.Object().Class().Loader.isBoot():
		return AppLoader
	}
	return OtherLoader
}

// BuiltInLoader returns the loader of a kind other than OtherLoader.
func (t *Thread) BuiltInLoader(kind LoaderKind) *Loader {
	if kind == BootLoader {
		return t.VM.Boot
	}
	field := map[LoaderKind]string{PlatformLoader: "PLATFORM_LOADER", AppLoader: "APP_LOADER"}[kind]
	return t.LoaderOf(t.BootClass("jdk/internal/loader/ClassLoaders").Field(field).Get(t, Null).Ref())
}

// Checksum tells versions of a class file apart.
func (c *Class) Checksum() uint32 {
	if c.checksum.Load() == 0 {
		c.checksum.Store(crc32.ChecksumIEEE(c.File.Bytes()))
	}
	return c.checksum.Load()
}

// KnownNestHost returns the nest host if that has been settled, or nil.
func (c *Class) KnownNestHost() *Class { return c.nestHost.Load() }

// HandleIntrinsic returns invokeBasic or a linkTo method with one shape of arguments, or nil.
func (vm *VM) HandleIntrinsic(c *Class, name, descriptor string) *Method {
	if declared := polymorphicDeclaration(c, name); declared != nil && handleIntrinsics[name] != NoIntrinsic && classfile.IsMethodDescriptor(descriptor) {
		return vm.intrinsic(declared, descriptor)
	}
	return nil
}

// isGenerated reports whether a class was made at run time. The source of any other is a URL, or the boot path.
func (d *Definition) isGenerated() bool {
	return d.Hidden || !d.racing && !strings.Contains(d.Source, ":")
}
