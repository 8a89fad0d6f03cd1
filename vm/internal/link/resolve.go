package link

import (
	"fmt"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// attempt runs a resolver. A LinkageError is an outcome too, since later attempts must repeat it.
func attempt(t *rt.Thread, c *meta.Class, resolver func() meta.Resolution) *meta.Resolution {
	defer t.Release(t.Mark())
	var outcome meta.Resolution
	if thrown := t.Try(func() { outcome = resolver() }); thrown != obj.Null {
		if !t.IsA(thrown, rt.LinkageError) {
			t.ThrowRef(thrown)
		}
		outcome.Failure = c.Loader.Keep(thrown)
	}
	return &outcome
}

// settle returns the outcome that won, or throws its failure.
func settle(t *rt.Thread, outcome *meta.Resolution, first bool) *meta.Resolution {
	if outcome.Failure == obj.Null {
		return outcome
	}
	failure := outcome.Failure
	if !first {
		t.RequireJava()
		failure = t.ShallowCopy(failure)
		t.CallMethod(failure, "fillInStackTrace", "()Ljava/lang/Throwable;")
		if cause := t.VM.Known.ThrowableCause; cause.Get(t, failure).Ref().Same(outcome.Failure) {
			cause.Set(failure, failure.Value()) // a throwable without a cause points to itself
		}
	}
	t.ThrowRef(failure)
	return nil
}

func resolve(t *rt.Thread, p *meta.Pool, index classfile.Index, resolver func() meta.Resolution) *meta.Resolution {
	entry := &p.Resolved[index]
	first := entry.Load() == nil && entry.CompareAndSwap(nil, attempt(t, p.Class, resolver))
	return settle(t, entry.Load(), first)
}

// ResolveClass resolves a Class entry of a class's constant pool.
func ResolveClass(t *rt.Thread, p *meta.Pool, index classfile.Index) *meta.Class {
	c := p.Class
	return resolve(t, p, index, func() meta.Resolution {
		name := p.File.Pool.ClassName(index)
		if name == p.File.Name {
			return meta.Resolution{Class: c}
		}
		target := t.LoadClass(c.Loader, name)
		checkClassAccess(t, c, target)
		return meta.Resolution{Class: target}
	}).Class
}

// ResolveField links the field instruction at a location. It initialises no class.
func ResolveField(t *rt.Thread, at meta.Location) *meta.Field {
	c, p, code := at.Method.Class, at.Method.Pool, at.Method.File.Code.Bytes
	index, op := bytecode.PoolIndex(code, at.BCI), code[at.BCI]
	classIndex, name, descriptor := p.File.Pool.Ref(index)
	named := ResolveClass(t, p, classIndex)
	f := resolve(t, p, index, func() meta.Resolution {
		return meta.Resolution{Field: linkField(t, c, named, name, descriptor)}
	}).Field

	static := op == classfile.OpGetstatic || op == classfile.OpPutstatic
	kind, initializer := "non-static", classfile.ConstructorName
	if static {
		kind, initializer = "static", classfile.InitializerName
	}
	switch {
	case f.IsStatic() != static:
		t.Throw(rt.IncompatibleClassChangeError, "Expected %s field %s.%s", kind, named, name)
	case !f.Flags.Has(classfile.Final) || op == classfile.OpGetstatic || op == classfile.OpGetfield:
	case f.Class != c:
		t.Throw(rt.IllegalAccessError,
			"Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
			kind, named, name, c)
	case p.File.Major >= classfile.Java9 && at.Method.Name != initializer:
		t.Throw(rt.IllegalAccessError,
			"Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
			kind, named, name, at.Method.Name, initializer)
	}
	return f
}

// linkField finds a field for a class, which may be nil to skip the checks.
func linkField(t *rt.Thread, from, named *meta.Class, name, descriptor string) *meta.Field {
	f := named.LookupField(name, descriptor)
	switch {
	case f == nil:
		t.Throw(rt.NoSuchFieldError, "Class %s does not have member field '%s %s'",
			named, classfile.SourceType(descriptor), name)
	case from == nil:
	case !canAccess(t, from, named, f.Class, f.Flags):
		t.Throw(rt.IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)",
			from, accessWords(f.Flags), f.Class, name, t.PlacesOf(from, f.Class))
	case from.Loader != f.Class.Loader:
		t.ConstrainLoaders(descriptor, from.Loader, f.Class.Loader, func(className string) string {
			return fmt.Sprintf("loader constraint violation: when resolving field \"%s\" of type %s, "+
				"the class loader %s of the current class, %s, "+
				"and the class loader %s for the field's defining %s, %s, have different Class objects for type %[2]s",
				name, classfile.ExternalName(className), from.Loader.Name(),
				from, f.Class.Loader.Name(), f.Class.KindName(), f.Class)
		})
	}
	return f
}

// ResolveCall links the invoke instruction at a location. It initialises no class that the program names.
func ResolveCall(t *rt.Thread, at meta.Location) meta.Call {
	c, p, code := at.Method.Class, at.Method.Pool, at.Method.File.Code.Bytes
	index, op := bytecode.PoolIndex(code, at.BCI), code[at.BCI]
	if op == classfile.OpInvokedynamic {
		return resolveCallSite(t, at, index)
	}
	classIndex, name, descriptor := p.File.Pool.Ref(index)
	named := ResolveClass(t, p, classIndex)
	inInterface := p.File.Pool.Tag(index) == classfile.TagInterfaceMethodref
	polymorphic := !inInterface && meta.IsSignaturePolymorphic(named, name)
	if polymorphic && op == classfile.OpInvokestatic && !meta.PolymorphicDeclaration(named, name).IsStatic() {
		t.ThrowNoSuchMethod(named, name, descriptor) // its adapter is static, and would pass for the method
	}
	linked := resolve(t, p, index, func() meta.Resolution {
		if polymorphic {
			return linkPolymorphic(t, c, named, name, descriptor)
		}
		return meta.Resolution{Method: linkMethod(t, c, named, name, descriptor, inInterface)}
	})
	m := linked.Method.Latest()
	if polymorphic && m.Class != named {
		return meta.Call{Dispatch: meta.Static, Method: m, Appendix: linked.Appendix}
	}
	checkStatic(t, m, op == classfile.OpInvokestatic)
	if op == classfile.OpInvokespecial {
		return meta.Call{Dispatch: meta.Direct, Method: selectSpecial(t, c, named, m), Named: named}
	}
	return meta.Call{Dispatch: meta.DispatchOf(m), Method: m, Named: named}
}

func checkStatic(t *rt.Thread, m *meta.Method, static bool) {
	if static && !m.IsStatic() {
		t.Throw(rt.IncompatibleClassChangeError, "Expected static method '%s'", m)
	} else if !static && m.IsStatic() {
		t.Throw(rt.IncompatibleClassChangeError, "Expecting non-static method '%s'", m)
	}
}

// linkMethod finds a method for a class, which may be nil to skip the checks.
func linkMethod(t *rt.Thread, from, named *meta.Class, name, descriptor string, inInterface bool) *meta.Method {
	if named.IsInterface() && !inInterface {
		t.Throw(rt.IncompatibleClassChangeError, "Found interface %s, but class was expected", named)
	} else if inInterface && !named.IsInterface() {
		t.Throw(rt.IncompatibleClassChangeError, "Found class %s, but interface was expected", named)
	}
	m := named.LookupMethod(name, descriptor)
	switch {
	case m == nil:
		t.ThrowNoSuchMethod(named, name, descriptor)
	case name == classfile.ConstructorName && m.Class != named:
		t.Throw(rt.NoSuchMethodError, "%s: method '%s %s(%s)' not found",
			named, "void", name, classfile.SourceParameters(descriptor))
	case from == nil || named.IsArray() && name == "clone":
	case !canAccess(t, from, named, m.Class, m.Flags):
		t.Throw(rt.IllegalAccessError, "class %s tried to access %smethod '%s' (%s)",
			from, accessWords(m.Flags), m, t.PlacesOf(from, m.Class))
	case from.Loader != m.Class.Loader:
		t.ConstrainLoaders(descriptor, from.Loader, m.Class.Loader, func(className string) string {
			return fmt.Sprintf("loader constraint violation: when resolving method '%s' "+
				"the class loader %s of the current class, %s, "+
				"and the class loader %s for the method's defining class, %s, "+
				"have different Class objects for the type %s used in the signature",
				m, from.Loader.Name(), from.Name, m.Class.Loader.Name(), m.Class.Name, className)
		})
	}
	return m
}

// selectSpecial finds what invokespecial runs: for a method of a superclass, the nearest override.
func selectSpecial(t *rt.Thread, from, named *meta.Class, m *meta.Method) *meta.Method {
	start := named
	if from != nil && m.Name != classfile.ConstructorName && !named.IsInterface() && named != from && from.IsSubtypeOf(named) {
		start = from.Super
		m = start.LookupMethod(m.Name, m.Descriptor)
		checkStatic(t, m, false)
	}
	if m.Class.IsInterface() && m.Class != start {
		t.SelectDefault(start, m) // for its complaint about a conflict
	}
	if m.IsAbstract() {
		t.Throw(rt.AbstractMethodError, "'%s'", classfile.SourceMethod(named.Name, m.Name, m.Descriptor))
	}
	return m
}
