package natives

import (
	"bytes"
	"maps"
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/ClassLoader", table{
		"defineClass0":       defineForLookup,
		"defineClass1":       defineFromArray,
		"defineClass2":       defineFromBuffer,
		"findBootstrapClass": findBootstrapClass,
		"findLoadedClass0": func(t *rt.Thread, a rt.Args) obj.Value {
			if a.Ref(1) == obj.Null {
				return obj.Null.Value()
			}
			return mirrorOrNull(t.LoaderOf(a.Ref(0)).Loaded(internalName(a.Ref(1))))
		},
		"retrieveDirectives": retrieveDirectives,
	})
	register("jdk/internal/loader/BootLoader", table{
		"getSystemPackageNames": func(t *rt.Thread, _ rt.Args) obj.Value {
			return t.NewStrings(slices.Sorted(maps.Keys(t.VM.BootPackages()))).Value()
		},
		"getSystemPackageLocation": func(t *rt.Thread, a rt.Args) obj.Value {
			if location, ok := t.VM.BootPackages()[obj.StringOf(a.NonNull(0))]; ok {
				return t.NewString(classfile.FromUTF8(location)).Value()
			}
			return obj.Null.Value()
		},
		"setBootLoaderUnnamedModule0": func(t *rt.Thread, a rt.Args) obj.Value {
			t.VM.Boot.SetUnnamedModule(a.NonNull(0))
			return obj.Void
		},
	})
	register("jdk/internal/misc/Unsafe", table{
		"defineClass0": func(t *rt.Thread, a rt.Args) obj.Value {
			return t.DefineClass(definition(t, a.Ref(5), a.Ref(1), classBytes(t, a, 2), a.Ref(6))).Mirror().Value()
		},
	})
}

// classBytes copies the range given by an array, an offset and a length.
func classBytes(t *rt.Thread, a rt.Args, first int) []byte {
	array, start, length := a.NonNull(first), int(a.Int(first+1)), int(a.Int(first+2))
	if start < 0 || length < 0 || start+length > array.Len() {
		t.Throw(rt.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
			start, start+length, array.Len())
	}
	return bytes.Clone(obj.Elements[byte](array)[start : start+length])
}

func definition(t *rt.Thread, loader, name obj.Ref, data []byte, domain obj.Ref) rt.Definition {
	return rt.Definition{Loader: t.LoaderOf(loader), Name: internalName(name), Bytes: data, ProtectionDomain: domain}
}

func defineWithSource(t *rt.Thread, a rt.Args, data []byte) obj.Value {
	d := definition(t, a.Ref(0), a.Ref(1), data, a.Ref(5))
	d.Source = obj.StringOf(a.Ref(6))
	return t.DefineClass(d).Mirror().Value()
}

func defineFromArray(t *rt.Thread, a rt.Args) obj.Value {
	return defineWithSource(t, a, classBytes(t, a, 2))
}

func defineFromBuffer(t *rt.Thread, a rt.Args) obj.Value {
	start := layout.Address(t.Get(a.NonNull(2), "address").Long() + int64(a.Int(3)))
	return defineWithSource(t, a, bytes.Clone(start.Bytes(int(a.Int(4)))))
}

// The flags of MethodHandles.Lookup's definitions.
const (
	nestmateClass = 1 << iota
	hiddenClass
)

func defineForLookup(t *rt.Thread, a rt.Args) obj.Value {
	lookup, flags := a.Class(1), a.Int(8)
	d := definition(t, a.Ref(0), a.Ref(2), classBytes(t, a, 3), a.Ref(6))
	d.Source, d.Hidden, d.ClassData = lookup.ExternalName(), flags&hiddenClass != 0, a.Ref(9)
	if flags&nestmateClass != 0 {
		d.NestHost = link.NestHost(t, lookup)
	}
	c := t.DefineClass(d)
	if a.Bool(7) {
		t.Initialize(c)
	} else {
		t.Link(c)
	}
	return c.Mirror().Value()
}

func findBootstrapClass(t *rt.Thread, a rt.Args) obj.Value {
	if a.Ref(0) == obj.Null || !classfile.IsClassName(internalName(a.Ref(0))) {
		return obj.Null.Value()
	}
	return mirrorOrNull(t.FindClass(t.VM.Boot, internalName(a.Ref(0))))
}

func retrieveDirectives(t *rt.Thread, _ rt.Args) obj.Value {
	assertions := &t.VM.Options.Assertions
	directives := t.New(t.BootClass("java/lang/AssertionStatusDirectives"))
	fill := func(namesField, enabledField string, rules []config.AssertionRule) {
		names := rt.NewArrayOf(t, "java/lang/String", rules, func(rule config.AssertionRule) obj.Ref {
			return t.NewString(rule.Name)
		})
		enabled := t.NewArray(t.ArrayOf(meta.Primitive('Z')), len(rules))
		for i, rule := range rules {
			obj.Elements[bool](enabled)[i] = rule.Enabled
		}
		meta.SetField(directives, namesField, names.Value())
		meta.SetField(directives, enabledField, enabled.Value())
	}
	fill("classes", "classEnabled", assertions.Classes)
	fill("packages", "packageEnabled", assertions.Packages)
	meta.SetField(directives, "deflt", obj.Bool(assertions.User))
	return directives.Value()
}
