package rt

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
)

const javaBase = "java.base"

// A Module is the VM's side of a java.lang.Module.
type Module struct {
	Name, Version, Location string // Name is empty for an unnamed module

	object       Ref
	loader       *Loader
	open         bool
	reads        map[*Module]bool
	readsUnnamed bool
	exports      map[string]*export // by package
}

type export struct {
	toAll, toUnnamed bool
	to               map[*Module]bool
}

// modules is the state of the whole module system. Nothing allocates in the Java
// heap under its lock.
type modules struct {
	sync.RWMutex
	base Module
	// early are the classes made before there was an object for java.base.
	early    []*Class
	bootPath bootPath
}

type loaderModules struct {
	unnamed   Module
	named     []*Module // Module.module_entry holds the index plus one
	byPackage map[string]*Module
}

func (m *Module) String() string {
	if m.Name == "" {
		return "unnamed module"
	}
	return "module " + m.Name
}

func (t *Thread) assignModule(c *Class) {
	all, own, element := &t.VM.modules, &c.Loader.modules, c.Element()
	all.Lock()
	defer all.Unlock()
	switch c.Module = own.byPackage[element.Package()]; {
	case all.base.object == Null:
		all.base.Name, c.Module, all.early = javaBase, &all.base, append(all.early, c)
		return
	case element.Primitive != 0:
		c.Module = &all.base
	case c.Module == nil:
		c.Module = &own.unnamed
		if loader := c.Loader.Object(); own.unnamed.object == Null && loader != Null {
			own.unnamed.object = c.Loader.Keep(t.Get(loader, "unnamedModule").Ref())
		}
	}
	Set(c.Mirror(), "module", c.Module.object.Value())
}

// A ModuleDefinition is what Module.defineModule0 is given. Packages are in internal form.
type ModuleDefinition struct {
	Object            Ref
	Open              bool
	Version, Location string
	Packages          []string
}

// DefineModule makes a named module known, with the packages that its loader defines in it.
func (t *Thread) DefineModule(d ModuleDefinition) {
	nameObject := t.Get(d.Object, "name").Ref()
	if nameObject == Null {
		t.Throw(IllegalArgumentException, "Module name cannot be null")
	}
	name, loader := StringOf(nameObject), t.LoaderOf(t.Get(d.Object, "loader").Ref())
	if conflict := t.VM.modules.define(loader, name, loader.Keep(d.Object), d); conflict != "" {
		t.Throw(IllegalStateException, "%s", conflict)
	}
}

func (all *modules) define(loader *Loader, name string, object Ref, d ModuleDefinition) (conflict string) {
	own := &loader.modules
	all.Lock()
	defer all.Unlock()
	if slices.ContainsFunc(own.named, func(m *Module) bool { return m.Name == name }) {
		return fmt.Sprintf("Module %s is already defined", name)
	}
	exports := make(map[string]*export, len(d.Packages))
	for _, pkg := range d.Packages {
		if other := own.byPackage[pkg]; other != nil {
			return fmt.Sprintf("Package %s for module %s is already in another module, %s, defined to the class loader",
				classfile.ExternalName(pkg), name, other.Name)
		}
		exports[pkg] = &export{}
	}
	m := &Module{}
	if name == javaBase && all.base.object == Null {
		m = &all.base
		for _, c := range all.early {
			Set(c.Mirror(), "module", object.Value())
		}
		all.early = nil
	}
	*m = Module{Name: name, Version: d.Version, Location: d.Location, object: object, loader: loader, open: d.Open, exports: exports, reads: map[*Module]bool{}}
	if own.byPackage == nil {
		own.byPackage = map[string]*Module{}
	}
	for _, pkg := range d.Packages {
		own.byPackage[pkg] = m
	}
	own.named = append(own.named, m)
	Set(object, "module_entry", Long(int64(len(own.named))))
	return ""
}

// SetBootUnnamedModule names the module of the classes on the appended boot class path.
func (t *Thread) SetBootUnnamedModule(object Ref) {
	t.VM.Boot.modules.unnamed.object = t.VM.Boot.Keep(object)
}

// ModuleOf returns the Module of a java.lang.Module, and nil for null.
func (t *Thread) ModuleOf(object Ref) *Module {
	if object == Null {
		return nil
	}
	own := &t.LoaderOf(t.Get(object, "loader").Ref()).modules
	t.VM.modules.RLock()
	defer t.VM.modules.RUnlock()
	if entry := t.Get(object, "module_entry").Long(); entry != 0 {
		return own.named[entry-1]
	}
	return &own.unnamed
}

// AddReads lets a module read another, or all unnamed ones when that is nil.
func (vm *VM) AddReads(from, to *Module) {
	vm.modules.Lock()
	defer vm.modules.Unlock()
	if to == nil {
		from.readsUnnamed = true
	} else if from.Name != "" {
		from.reads[to] = true
	}
}

// An Audience is who a package is exported to: one module, or one of the two groups.
type Audience struct {
	Module          *Module
	All, AllUnnamed bool
}

// AddExports exports a package. It reports false when the module has no such package.
func (vm *VM) AddExports(from *Module, pkg string, to Audience) bool {
	vm.modules.Lock()
	defer vm.modules.Unlock()
	e := from.exports[pkg]
	if e == nil {
		return from.Name == ""
	}
	e.toAll, e.toUnnamed = e.toAll || to.All, e.toUnnamed || to.AllUnnamed
	if to.Module != nil {
		if e.to == nil {
			e.to = map[*Module]bool{}
		}
		e.to[to.Module] = true
	}
	return true
}

// forgetUnloaded drops what the modules of a live loader have granted to those of dead ones. It needs a safepoint.
func (own *loaderModules) forgetUnloaded() {
	dead := func(m *Module, _ bool) bool { return m.loader.Unloaded() }
	for _, m := range own.named {
		maps.DeleteFunc(m.reads, dead)
		for _, e := range m.exports {
			maps.DeleteFunc(e.to, dead)
		}
	}
}

// moduleAccessError says why c may not use a class that it can see, or is empty.
func (c *Class) moduleAccessError(all *modules, target *Class) string {
	from, to := c.Module, target.Module
	if from == to || c.inSamePackage(target) {
		return ""
	}
	all.RLock()
	defer all.RUnlock()
	var why string
	switch e := to.exports[target.Package()]; {
	case from.Name != "" && to != &all.base && !from.reads[to] && (to.Name != "" || !from.readsUnnamed):
		why = fmt.Sprintf("%s does not read %s", from, to)
	case e == nil, to.open, e.toAll, e.to[from], e.toUnnamed && from.Name == "":
		return ""
	default:
		why = fmt.Sprintf("%s does not export %s to %s", to, classfile.ExternalName(target.Package()), from)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", c.ExternalName(), from, target.ExternalName(), to, why)
}

// BootPackages returns the packages in which the boot loader has defined a class,
// each with where it came from.
func (vm *VM) BootPackages() map[string]string {
	vm.modules.RLock()
	packages := maps.Clone(vm.modules.bootPath.appendedPackages)
	vm.modules.RUnlock()
	if packages == nil {
		packages = map[string]string{}
	}
	for _, c := range vm.Boot.Classes() {
		if c.File != nil && c.Module != nil && strings.HasPrefix(c.Module.Location, "jrt:") {
			packages[c.Package()] = c.Module.Location
		}
	}
	return packages
}
