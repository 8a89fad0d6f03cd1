package meta

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/obj"
)

const JavaBase = "java.base"

// A Module is the VM's side of a java.lang.Module.
type Module struct {
	Name, Version, Location string // Name is empty for an unnamed module

	Object       obj.Ref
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

// Modules is the state of the whole module system. Nothing allocates in the Java
// heap under its lock.
type Modules struct {
	mu   sync.RWMutex
	base Module
	// early are the classes made before there was an object for java.base.
	early []*Class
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

// A ModuleDefinition is what Module.defineModule0 is given. Packages are in internal form.
type ModuleDefinition struct {
	Object            obj.Ref
	Open              bool
	Version, Location string
	Packages          []string
}

// Define makes a named module known, or says what stands in the way.
func (all *Modules) Define(loader *Loader, name string, object obj.Ref, d ModuleDefinition) (conflict string) {
	own := &loader.modules
	all.mu.Lock()
	defer all.mu.Unlock()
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
	if name == JavaBase && all.base.Object == obj.Null {
		m = &all.base
		for _, c := range all.early {
			SetField(c.Mirror(), "module", object.Value())
		}
		all.early = nil
	}
	*m = Module{
		Name: name, Version: d.Version, Location: d.Location, Object: object, loader: loader,
		open: d.Open, exports: exports, reads: map[*Module]bool{},
	}
	if own.byPackage == nil {
		own.byPackage = map[string]*Module{}
	}
	for _, pkg := range d.Packages {
		own.byPackage[pkg] = m
	}
	own.named = append(own.named, m)
	SetField(object, "module_entry", obj.Long(int64(len(own.named))))
	return ""
}

// An Audience is who a package is exported to: one module, or one of the two groups.
type Audience struct {
	Module          *Module
	All, AllUnnamed bool
}

// ForgetUnloadedModules drops what the modules of a live loader have granted to those of dead ones. It needs a safepoint.
func (l *Loader) ForgetUnloadedModules() {
	own := &l.modules
	dead := func(m *Module, _ bool) bool { return m.loader.Unloaded() }
	for _, m := range own.named {
		maps.DeleteFunc(m.reads, dead)
		for _, e := range m.exports {
			maps.DeleteFunc(e.to, dead)
		}
	}
}

// ModuleAccessError says why c may not use a class that it can see, or is empty.
func (c *Class) ModuleAccessError(all *Modules, target *Class) string {
	from, to := c.Module, target.Module
	if from == to || c.InSamePackage(target) {
		return ""
	}
	all.mu.RLock()
	defer all.mu.RUnlock()
	var why string
	switch e := to.exports[target.Package()]; {
	case from.Name != "" && to != &all.base && !from.reads[to] && (to.Name != "" || !from.readsUnnamed):
		why = fmt.Sprintf("%s does not read %s", from, to)
	case e == nil, to.open, e.toAll, e.to[from], e.toUnnamed && from.Name == "":
		return ""
	default:
		why = fmt.Sprintf("%s does not export %s to %s", to, classfile.ExternalName(target.Package()), from)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s",
		c.ExternalName(), from, target.ExternalName(), to, why)
}

// Assign puts a class that has its mirror into its module.
func (all *Modules) Assign(t obj.Holder, c *Class) {
	own, element := &c.Loader.modules, c.Element()
	all.mu.Lock()
	defer all.mu.Unlock()
	switch c.Module = own.byPackage[element.Package()]; {
	case all.base.Object == obj.Null:
		all.base.Name, c.Module, all.early = JavaBase, &all.base, append(all.early, c)
		return
	case element.Primitive != 0:
		c.Module = &all.base
	case c.Module == nil:
		c.Module = all.unnamedOf(t, c.Loader)
	}
	SetField(c.Mirror(), "module", c.Module.Object.Value())
}

func (all *Modules) unnamedOf(t obj.Holder, l *Loader) *Module {
	unnamed := &l.modules.unnamed
	if loader := l.Object(); unnamed.Object == obj.Null && loader != obj.Null {
		unnamed.Object = l.Keep(LibraryField(loader, "unnamedModule").Get(t, loader).Ref())
	}
	return unnamed
}

// SetUnnamedModule gives the boot loader, which has no object to ask, its unnamed module.
func (l *Loader) SetUnnamedModule(object obj.Ref) { l.modules.unnamed.Object = l.Keep(object) }

// Numbered returns the module of a loader that a java.lang.Module's module_entry names.
func (all *Modules) Numbered(l *Loader, entry int64) *Module {
	all.mu.RLock()
	defer all.mu.RUnlock()
	if entry != 0 {
		return l.modules.named[entry-1]
	}
	return &l.modules.unnamed
}

// OfPackage returns the named module in which a loader defines a package, or nil. Until java.base is defined, it has all.
func (all *Modules) OfPackage(l *Loader, pkg string) *Module {
	all.mu.RLock()
	defer all.mu.RUnlock()
	if all.base.Object == obj.Null {
		return &earlyBase
	}
	return l.modules.byPackage[pkg]
}

var earlyBase = Module{Name: JavaBase}

// AddReads lets a module read another, or all unnamed ones when that is nil.
func (all *Modules) AddReads(from, to *Module) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if to == nil {
		from.readsUnnamed = true
	} else if from.Name != "" {
		from.reads[to] = true
	}
}

// AddExports exports a package. It reports false when the module has no such package.
func (all *Modules) AddExports(from *Module, pkg string, to Audience) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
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
