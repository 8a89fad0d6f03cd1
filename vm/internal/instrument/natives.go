package instrument

import (
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// AddNatives adds the methods of InstrumentationImpl. Parameter 1 of most is the index of the agent.
func AddNatives(all rt.NativeTable) {
	of := func(a rt.Args) *agent { return allAgents()[a.Long(1)] }
	switching := func(k kind) rt.Native {
		return func(_ *rt.Thread, a rt.Args) obj.Value {
			of(a).hasTransformers[k].Store(a.Bool(2))
			return obj.Void
		}
	}
	all.Add(implementation, rt.NativeTable{
		"jarFile": func(t *rt.Thread, a rt.Args) obj.Value { return t.NewText(of(a).jar).Value() },
		"isModifiableClass0": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Bool(isModifiable(a.Class(2)))
		},
		"isRetransformClassesSupported0": func(_ *rt.Thread, a rt.Args) obj.Value { return obj.Bool(of(a).canRetransform) },
		"getObjectSize0": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Long(int64(a.NonNull(2).Oop().Size()))
		},
		"getAllLoadedClasses0":              func(t *rt.Thread, _ rt.Args) obj.Value { return mirrors(t, t.VM.Classes()) },
		"getInitiatedClasses0":              initiatedClasses,
		"setHasTransformers":                switching(once),
		"setHasRetransformableTransformers": switching(repeatedly),
		"retransformClasses0":               retransformClasses,
		"redefineClasses0":                  redefineClasses,
		"appendToClassLoaderSearch0":        appendToSearch,
		"setNativeMethodPrefixes": func(t *rt.Thread, a rt.Args) obj.Value {
			var prefixes []string
			for i := range a.NonNull(2).Len() {
				prefixes = append(prefixes, obj.StringOf(t.Element(a.Ref(2), i)))
			}
			of(a).prefixes[obj.Bool(a.Bool(3))].Store(&prefixes)
			return obj.Void
		},
		"loadAgent0": func(t *rt.Thread, a rt.Args) obj.Value {
			if _, err := load(t, obj.TextOf(a.NonNull(0)), inMainJar); err != nil {
				t.Throw(rt.InternalError, "agent load/agentmain failed")
			}
			return obj.Void
		},
	})
}

// mirrors holds each class before it allocates, which could unload some.
func mirrors(t *rt.Thread, classes []*meta.Class) obj.Value {
	held := make([]obj.Ref, len(classes))
	for i, c := range classes {
		held[i] = t.Local(c.Mirror().Oop())
	}
	return t.NewRefs(t.VM.Known.Class, held).Value()
}

func initiatedClasses(t *rt.Thread, a rt.Args) obj.Value {
	classes := t.LoaderOf(a.Ref(2)).Visible()
	for _, kind := range []byte(meta.PrimitiveKinds[:len(meta.PrimitiveKinds)-1]) {
		classes = append(classes, meta.Primitive(kind).ArrayClass.Load())
	}
	for i := 0; i < len(classes); i++ {
		if array := classes[i].ArrayClass.Load(); array != nil {
			classes = append(classes, array)
		}
	}
	return mirrors(t, classes)
}

func retransformClasses(t *rt.Thread, a rt.Args) obj.Value {
	classes := make([]*meta.Class, a.NonNull(2).Len())
	for i := range classes {
		if classes[i] = meta.ClassOf(t.Element(a.Ref(2), i)); classes[i] == nil {
			t.Throw(rt.NullPointerException, "")
		}
	}
	Redefine(t, classes, make([][]byte, len(classes)))
	return obj.Void
}

func redefineClasses(t *rt.Thread, a rt.Args) obj.Value {
	count := a.NonNull(2).Len()
	classes, files := make([]*meta.Class, count), make([][]byte, count)
	for i := range count {
		definition := t.Element(a.Ref(2), i)
		classes[i] = meta.ClassOf(t.Get(definition, "mClass").Ref())
		files[i] = append([]byte{}, obj.Elements[byte](t.Get(definition, "mClassFile").Ref())...)
	}
	Redefine(t, classes, files)
	return obj.Void
}

func appendToSearch(t *rt.Thread, a rt.Args) obj.Value {
	jar := obj.TextOf(a.NonNull(2))
	if a.Bool(3) {
		t.VM.AppendToBootPath(jar)
	} else if !appendToClassPath(t, jar) {
		t.Throw(rt.UnsupportedOperationException, "Not supported")
	}
	return obj.Void
}
