package natives

import (
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Module", table{
		"defineModule0": defineModule,
		"addReads0": func(t *rt.Thread, a rt.Args) obj.Value {
			t.VM.Modules.AddReads(t.ModuleOf(a.NonNull(0)), t.ModuleOf(a.Ref(1)))
			return obj.Void
		},
		"addExports0": func(t *rt.Thread, a rt.Args) obj.Value {
			return addExports(t, a, meta.Audience{Module: t.ModuleOf(a.NonNull(2))})
		},
		"addExportsToAll0": func(t *rt.Thread, a rt.Args) obj.Value {
			return addExports(t, a, meta.Audience{All: true})
		},
		"addExportsToAllUnnamed0": func(t *rt.Thread, a rt.Args) obj.Value {
			return addExports(t, a, meta.Audience{AllUnnamed: true})
		},
	})
}

func defineModule(t *rt.Thread, a rt.Args) obj.Value {
	d := meta.ModuleDefinition{
		Object: a.NonNull(0), Open: a.Bool(1), Version: obj.StringOf(a.Ref(2)), Location: obj.StringOf(a.Ref(3)),
	}
	for i, packages := 0, a.Ref(4); packages != obj.Null && i < packages.Len(); i++ {
		d.Packages = append(d.Packages, internalName(t.Element(packages, i)))
	}
	t.DefineModule(d)
	return obj.Void
}

func addExports(t *rt.Thread, a rt.Args, to meta.Audience) obj.Value {
	from, pkg := t.ModuleOf(a.NonNull(0)), internalName(a.NonNull(1))
	if !t.VM.Modules.AddExports(from, pkg, to) {
		t.Throw(rt.IllegalArgumentException, "package %s not found in from_module %s", pkg, from.Name)
	}
	return obj.Void
}
