package natives

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Class", table{
		"forName0":          forName,
		"getPrimitiveClass": getPrimitiveClass,
		"isInstance":        func(_ *rt.Thread, a rt.Args) rt.Value { return rt.Bool(a.Ref(1).IsA(a.Class(0))) },
		"isAssignableFrom":  func(_ *rt.Thread, a rt.Args) rt.Value { return rt.Bool(a.Class(1).IsSubtypeOf(a.Class(0))) },
		"isHidden":          func(_ *rt.Thread, a rt.Args) rt.Value { return rt.Bool(a.Class(0).Hidden) },
		"isRecord0":         ofClassFile(func(_ *rt.Thread, c *rt.Class) rt.Value { return rt.Bool(c.File.Record != nil) }),
		"initClassName":     initClassName,
		"getSuperclass":     getSuperclass,
		"getInterfaces0":    func(t *rt.Thread, a rt.Args) rt.Value { return t.NewMirrors(a.Class(0).Interfaces).Value() },
		"getGenericSignature0": ofClassFile(func(t *rt.Thread, c *rt.Class) rt.Value {
			return t.PoolString(c, c.File.Signature).Value()
		}),
		"getRawAnnotations": ofClassFile(func(t *rt.Thread, c *rt.Class) rt.Value {
			return t.BytesOrNull(c.File.Annotations).Value()
		}),
		"getRawTypeAnnotations": ofClassFile(func(t *rt.Thread, c *rt.Class) rt.Value {
			return t.BytesOrNull(c.File.TypeAnnotations).Value()
		}),
		"getConstantPool":          ofClassFile(getConstantPool),
		"getDeclaredFields0":       getDeclaredFields,
		"getDeclaredMethods0":      getDeclaredExecutables("java/lang/reflect/Method", func(name string) bool { return name[0] != '<' }),
		"getDeclaredConstructors0": getDeclaredExecutables("java/lang/reflect/Constructor", func(name string) bool { return name == classfile.ConstructorName }),
		"getRecordComponents0":     ofClassFile(getRecordComponents),
		"desiredAssertionStatus0":  desiredAssertionStatus,
		"getClassFileVersion0":     getClassFileVersion,
		"getClassAccessFlagsRaw0":  getClassAccessFlags,
	})
	register("jdk/internal/reflect/Reflection", table{
		"getCallerClass":      func(t *rt.Thread, _ rt.Args) rt.Value { return mirrorOrNull(t.Caller()) },
		"getClassAccessFlags": getClassAccessFlags,
		"areNestMates": func(t *rt.Thread, a rt.Args) rt.Value {
			return rt.Bool(t.NestHost(a.Class(0)) == t.NestHost(a.Class(1)))
		},
	})
}

// ofClassFile makes a native that gives null or false for arrays and primitives.
func ofClassFile(native func(*rt.Thread, *rt.Class) rt.Value) rt.Native {
	return func(t *rt.Thread, a rt.Args) rt.Value {
		if c := a.Class(0); c.File != nil {
			return native(t, c)
		}
		return rt.Null.Value()
	}
}

func mirrorOrNull(c *rt.Class) rt.Value {
	if c == nil {
		return rt.Null.Value()
	}
	return c.Mirror().Value()
}

func internalName(name rt.Ref) string { return strings.ReplaceAll(rt.StringOf(name), ".", "/") }

func forName(t *rt.Thread, a rt.Args) rt.Value {
	if given := rt.StringOf(a.NonNull(0)); strings.Contains(given, "/") {
		t.Throw(rt.ClassNotFoundException, "%s", given)
	}
	name := internalName(a.Ref(0))
	var c *rt.Class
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

func getPrimitiveClass(t *rt.Thread, a rt.Args) rt.Value {
	name := rt.StringOf(a.NonNull(0))
	for _, kind := range "ZBCSIJFDV" {
		if classfile.SourceType(string(kind)) == name {
			return rt.Primitive(byte(kind)).Mirror().Value()
		}
	}
	t.Throw(rt.ClassNotFoundException, "%s", name)
	return rt.Void
}

func initClassName(t *rt.Thread, a rt.Args) rt.Value {
	name := t.Intern(a.Class(0).ExternalName()).Value()
	rt.Set(a.Ref(0), "name", name)
	return name
}

func getSuperclass(_ *rt.Thread, a rt.Args) rt.Value {
	if c := a.Class(0); !c.IsInterface() {
		return mirrorOrNull(c.Super)
	}
	return rt.Null.Value()
}

func getDeclaredFields(t *rt.Thread, a rt.Args) rt.Value {
	c := a.Class(0)
	t.Link(c)
	fields := slices.DeleteFunc(slices.Clone(c.Fields), func(f *rt.Field) bool {
		return f.Injected || a.Bool(1) && !f.Flags.Has(classfile.Public)
	})
	return rt.NewArrayOf(t, "java/lang/reflect/Field", fields, t.ReflectField).Value()
}

func getDeclaredExecutables(className string, wanted func(name string) bool) rt.Native {
	return func(t *rt.Thread, a rt.Args) rt.Value {
		c := a.Class(0)
		t.Link(c)
		methods := slices.DeleteFunc(slices.Clone(c.Methods), func(m *rt.Method) bool {
			return !wanted(m.Name) || a.Bool(1) && !m.Flags.Has(classfile.Public)
		})
		return rt.NewArrayOf(t, className, methods, t.ReflectMethod).Value()
	}
}

func getRecordComponents(t *rt.Thread, c *rt.Class) rt.Value {
	const className = "java/lang/reflect/RecordComponent"
	if c.File.Record == nil {
		return rt.Null.Value()
	}
	return rt.NewArrayOf(t, className, c.File.Record, func(component classfile.RecordComponent) rt.Ref {
		name, descriptor := c.File.Pool.UTF8(component.Name), c.File.Pool.UTF8(component.Descriptor)
		object := t.New(t.BootClass(className))
		rt.Set(object, "clazz", c.Mirror().Value())
		rt.Set(object, "name", t.Intern(name).Value())
		rt.Set(object, "type", t.TypeClass(c.Loader, descriptor).Mirror().Value())
		if accessor := c.LookupMethod(name, "()"+descriptor); accessor != nil {
			rt.Set(object, "accessor", t.ReflectMethod(accessor).Value())
		}
		rt.Set(object, "signature", t.PoolString(c, component.Signature).Value())
		rt.Set(object, "annotations", t.BytesOrNull(component.Annotations).Value())
		rt.Set(object, "typeAnnotations", t.BytesOrNull(component.TypeAnnotations).Value())
		return object
	}).Value()
}

func desiredAssertionStatus(t *rt.Thread, a rt.Args) rt.Value {
	c := a.Class(0)
	return rt.Bool(c.File != nil && t.VM.Options.Assertions.Enabled(c.ExternalName(), c.Loader == t.VM.Boot))
}

func getClassFileVersion(_ *rt.Thread, a rt.Args) rt.Value {
	if file := a.Class(0).File; file != nil {
		return rt.Int(int32(file.Minor)<<16 | int32(file.Major))
	}
	return rt.Int(classfile.Java25)
}

func getClassAccessFlags(_ *rt.Thread, a rt.Args) rt.Value {
	switch c := a.Class(0); {
	case c.File != nil:
		return rt.Int(int32(c.File.Flags))
	case c.IsArray():
		return rt.Int(0)
	}
	return rt.Int(int32(classfile.Public | classfile.Final | classfile.Abstract))
}
