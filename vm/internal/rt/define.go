package rt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/vmlog"
)

// A Definition is a request to make a class.
type Definition struct {
	Loader *meta.Loader
	// Name is what the class must be called, if it is not empty.
	Name string
	// Bytes are the class file, which the VM keeps.
	Bytes            []byte
	ProtectionDomain obj.Ref
	Source           string
	Hidden           bool
	NestHost         *meta.Class
	ClassData        obj.Ref

	racing bool // another thread may be defining the same class, and either will do
}

// A pendingClass is one whose supertypes a thread is loading.
type pendingClass struct {
	loader *meta.Loader
	name   string
}

var hiddenClasses atomic.Uint64

// DefineClass derives a class from a class file.
func (t *Thread) DefineClass(d Definition) *meta.Class {
	t.CheckMetaspace(d)
	defer t.Release(t.Mark())
	untransformed := t.VM.Agents.Transform(t, &d)
	file := t.Parse(d)
	c := meta.NewClass(file, d.Loader)
	c.Hidden, c.Generated = d.Hidden, d.isGenerated()
	c.Untransformed = untransformed
	c.Host.Store(d.NestHost)
	if d.Hidden {
		c.Name = fmt.Sprintf("%s+0x%016x", cmp.Or(d.Name, file.Name), hiddenClasses.Add(1))
	} else if existing := d.Loader.Loaded(c.Name); existing != nil {
		return t.duplicate(d, existing)
	}
	t.loadSupertypes(c)
	overridden, err := c.Build(!t.VM.Options.NoFinalization)
	t.throwRefusal(err)
	if t.VM.Known.Class == nil {
		t.VM.unmirrored = append(t.VM.unmirrored, c)
	} else {
		t.newMirror(c, d.ProtectionDomain, d.ClassData)
		t.checkSupertypeAccess(c)
	}
	for i, m := range overridden {
		overridden[i] = m.Latest()
		overridden[i].Overridden.Store(true)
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
	t.VM.ClassCounts.LoadedBytes.Add(int64(len(d.Bytes)))
	if t.VM.Log.On(vmlog.ClassLoad) {
		t.VM.Log.Printf(vmlog.ClassLoad, "%s source: %s", c, cmp.Or(d.Source, "__JVM_DefineClass__"))
	}
	return c
}

// Parse reads the class file of a definition, or throws.
func (t *Thread) Parse(d Definition) *classfile.Class {
	options := t.VM.Options
	trusted := d.Loader.IsBoot() && !options.VerifyBoot
	file, err := classfile.Parse(d.Bytes, classfile.Options{Name: d.Name, Trusted: trusted, Preview: options.EnablePreview})
	t.throwRefusal(err)
	if d.Name != "" && d.Name != file.Name && !d.Hidden {
		t.Throw(NoClassDefFoundError, "%s (wrong name: %s)", d.Name, file.Name)
	}
	if !d.Loader.IsPrivileged() && strings.HasPrefix(file.Name, "java/") {
		t.Throw("java/lang/SecurityException", "Class loader (instance of): %s tried to load prohibited package name: %s",
			meta.TypeOf(d.Loader.Object()).ExternalName(), classfile.ExternalName(classfile.PackageOf(file.Name)))
	}
	return file
}

func (t *Thread) duplicate(d Definition, existing *meta.Class) *meta.Class {
	if !d.racing {
		t.Throw(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s is in %s)",
			d.Loader.Name(), existing.KindName(), existing, existing, t.placeOf(existing))
	}
	return existing
}

func (t *Thread) loadSupertypes(c *meta.Class) {
	pending := pendingClass{c.Loader, c.Name}
	if slices.Contains(t.loading, pending) {
		t.Throw(ClassCircularityError, "%s", c.Name)
	}
	t.loading = append(t.loading, pending)
	defer func() { t.loading = t.loading[:len(t.loading)-1] }()
	load := func(name string) *meta.Class {
		if slices.Contains(t.loading, pendingClass{c.Loader, name}) {
			t.Throw(ClassCircularityError, "%s", name)
		}
		return t.LoadClass(c.Loader, name)
	}

	for _, index := range c.File.Interfaces {
		super := load(c.File.Pool.ClassName(index))
		if !super.IsInterface() {
			t.Throw(IncompatibleClassChangeError,
				"class %s can not implement %s, because it is not an interface (%s is in %s)",
				c, super, super, t.placeOf(super))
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

func (vm *VM) adopt(c *meta.Class) {
	vm.hierarchy.Lock()
	defer vm.hierarchy.Unlock()
	c.Loader.Adopt(c)
}

func (t *Thread) checkSupertypeAccess(c *meta.Class) {
	for _, super := range append([]*meta.Class{c.Super}, c.Interfaces...) {
		relation, verb := "superclass", "inherit from sealed class"
		if super.IsInterface() {
			relation, verb = "superinterface", "implement sealed interface"
			if c.IsInterface() {
				verb = "extend sealed interface"
			}
		}
		if !super.Permits(c) {
			t.Throw(IncompatibleClassChangeError, "class %s cannot %s %s", c, verb, super)
		}
		if !c.MaySee(super) {
			if super.KindName() == "abstract class" {
				relation = "abstract superclass"
			}
			t.Throw(IllegalAccessError, "class %s cannot access its %s %s (%s)", c, relation, super, t.PlacesOf(c, super))
		}
		if problem := c.ModuleAccessError(&t.VM.Modules, super); problem != "" {
			t.Throw(IllegalAccessError, "%s access check failed: %s", relation, problem)
		}
	}
}

// isGenerated reports whether a class was made at run time. The source of any other is a URL, or the boot path.
func (d *Definition) isGenerated() bool {
	return d.Hidden || !d.racing && !strings.Contains(d.Source, ":")
}
