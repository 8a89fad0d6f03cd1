package natives

import "example.com/jvmsa/vm/internal/rt"

func init() {
	register("java/lang/Module", table{
		"defineModule0": defineModule,
		"addReads0": func(t *rt.Thread, a rt.Args) rt.Value {
			t.VM.AddReads(t.ModuleOf(a.NonNull(0)), t.ModuleOf(a.Ref(1)))
			return rt.Void
		},
		"addExports0": func(t *rt.Thread, a rt.Args) rt.Value {
			return addExports(t, a, rt.Audience{Module: t.ModuleOf(a.NonNull(2))})
		},
		"addExportsToAll0":        func(t *rt.Thread, a rt.Args) rt.Value { return addExports(t, a, rt.Audience{All: true}) },
		"addExportsToAllUnnamed0": func(t *rt.Thread, a rt.Args) rt.Value { return addExports(t, a, rt.Audience{AllUnnamed: true}) },
	})
}

func defineModule(t *rt.Thread, a rt.Args) rt.Value {
	d := rt.ModuleDefinition{Object: a.NonNull(0), Open: a.Bool(1), Version: rt.StringOf(a.Ref(2)), Location: rt.StringOf(a.Ref(3))}
	for i, packages := 0, a.Ref(4); packages != rt.Null && i < packages.Len(); i++ {
		d.Packages = append(d.Packages, internalName(t.Element(packages, i)))
	}
	t.DefineModule(d)
	return rt.Void
}

func addExports(t *rt.Thread, a rt.Args, to rt.Audience) rt.Value {
	from, pkg := t.ModuleOf(a.NonNull(0)), internalName(a.NonNull(1))
	if !t.VM.AddExports(from, pkg, to) {
		t.Throw(rt.IllegalArgumentException, "package %s not found in from_module %s", pkg, from.Name)
	}
	return rt.Void
}
