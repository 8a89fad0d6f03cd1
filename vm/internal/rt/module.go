package rt

import (
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// DefineModule makes a named module known, with the packages that its loader defines in it.
func (t *Thread) DefineModule(d meta.ModuleDefinition) {
	nameObject := t.Get(d.Object, "name").Ref()
	if nameObject == obj.Null {
		t.Throw(IllegalArgumentException, "Module name cannot be null")
	}
	name, loader := obj.StringOf(nameObject), t.LoaderOf(t.Get(d.Object, "loader").Ref())
	if conflict := t.VM.Modules.Define(loader, name, loader.Keep(d.Object), d); conflict != "" {
		t.Throw(IllegalStateException, "%s", conflict)
	}
}

// ModuleOf returns the Module of a java.lang.Module, and nil for null.
func (t *Thread) ModuleOf(object obj.Ref) *meta.Module {
	if object == obj.Null {
		return nil
	}
	return t.VM.Modules.Numbered(t.LoaderOf(t.Get(object, "loader").Ref()), t.Get(object, "module_entry").Long())
}

// LoadModule adds a module of the JDK that the program was started without.
func (t *Thread) LoadModule(name string) {
	t.CallStatic("jdk/internal/module/Modules", "loadModule",
		"(Ljava/lang/String;)Ljava/lang/Module;", t.NewString(name).Value())
}
