package natives

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Class", table{
		"forName0":          forName,
		"getPrimitiveClass": getPrimitiveClass,
		"isInstance":        func(_ *rt.Thread, a rt.Args) obj.Value { return obj.Bool(meta.IsInstance(a.Ref(1), a.Class(0))) },
		"isAssignableFrom":  func(_ *rt.Thread, a rt.Args) obj.Value { return obj.Bool(a.Class(1).IsSubtypeOf(a.Class(0))) },
		"isHidden":          func(_ *rt.Thread, a rt.Args) obj.Value { return obj.Bool(a.Class(0).Hidden) },
		"isRecord0":         ofClassFile(func(_ *rt.Thread, c *meta.Class) obj.Value { return obj.Bool(c.File.Record != nil) }),
		"initClassName":     initClassName,
		"getSuperclass":     getSuperclass,
		"getInterfaces0": func(t *rt.Thread, a rt.Args) obj.Value {
			return reflection.NewMirrors(t, a.Class(0).Interfaces).Value()
		},
		"getGenericSignature0": ofClassFile(func(t *rt.Thread, c *meta.Class) obj.Value {
			return reflection.PoolString(t, c.Pool, c.File.Signature).Value()
		}),
		"getRawAnnotations": ofClassFile(func(t *rt.Thread, c *meta.Class) obj.Value {
			return reflection.Annotations(t, c.Pool, c.File.Annotations, classfile.DeclarationForm).Value()
		}),
		"getRawTypeAnnotations": ofClassFile(func(t *rt.Thread, c *meta.Class) obj.Value {
			return reflection.Annotations(t, c.Pool, c.File.TypeAnnotations, classfile.TypeForm).Value()
		}),
		"getConstantPool":    ofClassFile(getConstantPool),
		"getDeclaredFields0": getDeclaredFields,
		"getDeclaredMethods0": getDeclaredExecutables("java/lang/reflect/Method",
			func(name string) bool { return name[0] != '<' }),
		"getDeclaredConstructors0": getDeclaredExecutables("java/lang/reflect/Constructor", func(name string) bool {
			return name == classfile.ConstructorName
		}),
		"getRecordComponents0":    ofClassFile(getRecordComponents),
		"desiredAssertionStatus0": desiredAssertionStatus,
		"getClassFileVersion0":    getClassFileVersion,
		"getClassAccessFlagsRaw0": getClassAccessFlags,
	})
	register("jdk/internal/reflect/Reflection", table{
		"getCallerClass":      func(t *rt.Thread, _ rt.Args) obj.Value { return mirrorOrNull(t.Caller()) },
		"getClassAccessFlags": getClassAccessFlags,
		"areNestMates": func(t *rt.Thread, a rt.Args) obj.Value {
			return obj.Bool(link.NestHost(t, a.Class(0)) == link.NestHost(t, a.Class(1)))
		},
	})
}

// ofClassFile makes a native that gives null or false for arrays and primitives.
func ofClassFile(native func(*rt.Thread, *meta.Class) obj.Value) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		if c := a.Class(0); c.File != nil {
			return native(t, c)
		}
		return obj.Null.Value()
	}
}

func mirrorOrNull(c *meta.Class) obj.Value {
	if c == nil {
		return obj.Null.Value()
	}
	return c.Mirror().Value()
}

func internalName(name obj.Ref) string { return strings.ReplaceAll(obj.StringOf(name), ".", "/") }

func forName(t *rt.Thread, a rt.Args) obj.Value {
	if given := obj.StringOf(a.NonNull(0)); strings.Contains(given, "/") {
		t.Throw(rt.ClassNotFoundException, "%s", given)
	}
	name := internalName(a.Ref(0))
	var c *meta.Class
	if classfile.IsClassName(name) {
		c = t.FindClass(t.LoaderOf(a.Ref(2)), name)
	}
	if c == nil {
		t.Throw(rt.ClassNotFoundException, "%s", name)
	}
	if a.Bool(1) {
		t.Initialize(c)
	}
	return c.Mirror().Value()
}

func getPrimitiveClass(t *rt.Thread, a rt.Args) obj.Value {
	name := obj.StringOf(a.NonNull(0))
	for _, kind := range "ZBCSIJFDV" {
		if classfile.SourceType(string(kind)) == name {
			return meta.Primitive(byte(kind)).Mirror().Value()
		}
	}
	t.Throw(rt.ClassNotFoundException, "%s", name)
	return obj.Void
}

func initClassName(t *rt.Thread, a rt.Args) obj.Value {
	name := t.Intern(a.Class(0).ExternalName()).Value()
	meta.SetField(a.Ref(0), "name", name)
	return name
}

func getSuperclass(_ *rt.Thread, a rt.Args) obj.Value {
	if c := a.Class(0); !c.IsInterface() {
		return mirrorOrNull(c.Super)
	}
	return obj.Null.Value()
}

func getDeclaredFields(t *rt.Thread, a rt.Args) obj.Value {
	c := a.Class(0)
	t.Link(c)
	fields := slices.DeleteFunc(slices.Clone(c.Fields), func(f *meta.Field) bool {
		return f.Injected || a.Bool(1) && !f.Flags.Has(classfile.Public)
	})
	return rt.NewArrayOf(t, "java/lang/reflect/Field", fields, func(f *meta.Field) obj.Ref {
		return reflection.NewField(t, f)
	}).Value()
}

func getDeclaredExecutables(className string, wanted func(name string) bool) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		c := a.Class(0)
		t.Link(c)
		methods := slices.DeleteFunc(slices.Clone(c.Methods), func(m *meta.Method) bool {
			return !wanted(m.Name) || a.Bool(1) && !m.Flags.Has(classfile.Public)
		})
		return rt.NewArrayOf(t, className, methods, func(m *meta.Method) obj.Ref { return reflection.NewMethod(t, m) }).Value()
	}
}

func getRecordComponents(t *rt.Thread, c *meta.Class) obj.Value {
	const className = "java/lang/reflect/RecordComponent"
	if c.File.Record == nil {
		return obj.Null.Value()
	}
	pool := c.Pool
	return rt.NewArrayOf(t, className, pool.File.Record, func(component classfile.RecordComponent) obj.Ref {
		name, descriptor := pool.File.Pool.UTF8(component.Name), pool.File.Pool.UTF8(component.Descriptor)
		object := t.New(t.BootClass(className))
		meta.SetField(object, "clazz", c.Mirror().Value())
		meta.SetField(object, "name", t.Intern(name).Value())
		meta.SetField(object, "type", t.TypeClass(c.Loader, descriptor).Mirror().Value())
		if accessor := c.LookupMethod(name, "()"+descriptor); accessor != nil {
			meta.SetField(object, "accessor", reflection.NewMethod(t, accessor).Value())
		}
		meta.SetField(object, "signature", reflection.PoolString(t, pool, component.Signature).Value())
		meta.SetField(object, "annotations",
			reflection.Annotations(t, pool, component.Annotations, classfile.DeclarationForm).Value())
		meta.SetField(object, "typeAnnotations",
			reflection.Annotations(t, pool, component.TypeAnnotations, classfile.TypeForm).Value())
		return object
	}).Value()
}

func desiredAssertionStatus(t *rt.Thread, a rt.Args) obj.Value {
	c := a.Class(0)
	return obj.Bool(c.File != nil && t.VM.Options.Assertions.Enabled(c.ExternalName(), c.Loader == t.VM.Boot))
}

func getClassFileVersion(_ *rt.Thread, a rt.Args) obj.Value {
	if file := a.Class(0).File; file != nil {
		return obj.Int(int32(file.Minor)<<16 | int32(file.Major))
	}
	return obj.Int(classfile.Java25)
}

func getClassAccessFlags(_ *rt.Thread, a rt.Args) obj.Value {
	switch c := a.Class(0); {
	case c.File != nil:
		return obj.Int(int32(c.File.Flags))
	case c.IsArray():
		return obj.Int(0)
	}
	return obj.Int(int32(classfile.Public | classfile.Final | classfile.Abstract))
}
