package rt

import (
	"fmt"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
)

// A resolution is the lasting outcome of resolving a symbolic reference.
type resolution struct {
	class    *Class
	field    *Field
	method   *Method
	appendix Ref // the extra argument of a method handle call
	constant Value
	failure  Ref
}

// attempt runs a resolver. A LinkageError is an outcome too, since later attempts must repeat it.
func (t *Thread) attempt(c *Class, resolver func() resolution) *resolution {
	defer t.Release(t.Mark())
	var outcome resolution
	if thrown := t.Try(func() { outcome = resolver() }); thrown != Null {
		if !t.IsA(thrown, LinkageError) {
			t.ThrowRef(thrown)
		}
		outcome.failure = c.Loader.Keep(thrown)
	}
	return &outcome
}

// settle returns the outcome that won, or throws its failure.
func (t *Thread) settle(outcome *resolution, first bool) *resolution {
	if outcome.failure == Null {
		return outcome
	}
	failure := outcome.failure
	if !first {
		t.requireJava()
		failure = t.shallowCopy(failure)
		t.CallMethod(failure, "fillInStackTrace", "()Ljava/lang/Throwable;")
		if cause := t.VM.Known.ThrowableCause; cause.Get(t, failure).Ref().Same(outcome.failure) {
			cause.Set(failure, failure.Value()) // a throwable without a cause points to itself
		}
	}
	t.ThrowRef(failure)
	return nil
}

func (t *Thread) resolve(p *Pool, index classfile.Index, resolver func() resolution) *resolution {
	entry := &p.Resolved[index]
	first := entry.Load() == nil && entry.CompareAndSwap(nil, t.attempt(p.Class, resolver))
	return t.settle(entry.Load(), first)
}

// ResolveClass resolves a Class entry of a class's constant pool.
func (t *Thread) ResolveClass(p *Pool, index classfile.Index) *Class {
	c := p.Class
	return t.resolve(p, index, func() resolution {
		name := p.File.Pool.ClassName(index)
		if name == p.File.Name {
			return resolution{class: c}
		}
		target := t.LoadClass(c.Loader, name)
		t.checkClassAccess(c, target)
		return resolution{class: target}
	}).class
}

// ResolveField links the field instruction at a location. It initialises no class.
func (t *Thread) ResolveField(at Location) *Field {
	c, p, code := at.Method.Class, at.Method.Pool, at.Method.File.Code.Bytes
	index, op := bytecode.PoolIndex(code, at.BCI), code[at.BCI]
	classIndex, name, descriptor := p.File.Pool.Ref(index)
	named := t.ResolveClass(p, classIndex)
	f := t.resolve(p, index, func() resolution { return resolution{field: t.linkField(c, named, name, descriptor)} }).field

	static := op == classfile.OpGetstatic || op == classfile.OpPutstatic
	kind, initializer := "non-static", classfile.ConstructorName
	if static {
		kind, initializer = "static", classfile.InitializerName
	}
	switch {
	case f.IsStatic() != static:
		t.Throw(IncompatibleClassChangeError, "Expected %s field %s.%s", kind, named, name)
	case !f.Flags.Has(classfile.Final) || op == classfile.OpGetstatic || op == classfile.OpGetfield:
	case f.Class != c:
		t.Throw(IllegalAccessError, "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class", kind, named, name, c)
	case p.File.Major >= classfile.Java9 && at.Method.Name != initializer:
		t.Throw(IllegalAccessError, "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ", kind, named, name, at.Method.Name, initializer)
	}
	return f
}

// linkField finds a field for a class, which may be nil to skip the checks.
func (t *Thread) linkField(from, named *Class, name, descriptor string) *Field {
	f := named.LookupField(name, descriptor)
	switch {
	case f == nil:
		t.Throw(NoSuchFieldError, "Class %s does not have member field '%s %s'", named, classfile.SourceType(descriptor), name)
	case from == nil:
	case !t.canAccess(from, named, f.Class, f.Flags):
		t.Throw(IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)", from, accessWords(f.Flags), f.Class, name, t.placesOf(from, f.Class))
	case from.Loader != f.Class.Loader:
		t.constrainLoaders(descriptor, from.Loader, f.Class.Loader, func(className string) string {
			return fmt.Sprintf("loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the current class, %s, "+
				"and the class loader %s for the field's defining %s, %s, have different Class objects for type %[2]s",
				name, classfile.ExternalName(className), from.Loader.Name(), from, f.Class.Loader.Name(), f.Class.kindName(), f.Class)
		})
	}
	return f
}

// A Dispatch says how a call finds the method to run.
type Dispatch uint8

// The ways to dispatch.
const (
	Static Dispatch = iota
	Direct          // on a receiver, with no selection
	ByVtable
	ByItable
)

// A Call is a linked invoke instruction.
type Call struct {
	Dispatch Dispatch
	Method   *Method
	// Named is the class that the instruction names, if it names one.
	Named *Class
	// Appendix is a last argument that the instruction adds, if it is not Null.
	Appendix Ref
}

// NeedsReceiverCheck reports whether an invokeinterface could reach its method
// through a receiver that lacks the named interface, since the itable knows only the
// declaring one. As in HotSpot, the methods of Object are exempt.
func (c Call) NeedsReceiverCheck() bool {
	return c.Method.Class.IsInterface() && (c.Dispatch == Direct || c.Method.Class != c.Named)
}

// DispatchOf says how a virtual call of a method goes.
func DispatchOf(m *Method) Dispatch {
	switch {
	case m.IsStatic():
		return Static
	case m.IsFinal():
		return Direct
	case m.Class.IsInterface():
		return ByItable
	}
	return ByVtable
}

// ResolveCall links the invoke instruction at a location. It initialises no class that the program names.
func (t *Thread) ResolveCall(at Location) Call {
	c, p, code := at.Method.Class, at.Method.Pool, at.Method.File.Code.Bytes
	index, op := bytecode.PoolIndex(code, at.BCI), code[at.BCI]
	if op == classfile.OpInvokedynamic {
		return t.resolveCallSite(at, index)
	}
	classIndex, name, descriptor := p.File.Pool.Ref(index)
	named := t.ResolveClass(p, classIndex)
	inInterface := p.File.Pool.Tag(index) == classfile.TagInterfaceMethodref
	polymorphic := !inInterface && isSignaturePolymorphic(named, name)
	if polymorphic && op == classfile.OpInvokestatic && !polymorphicDeclaration(named, name).IsStatic() {
		t.throwNoSuchMethod(named, name, descriptor) // its adapter is static, and would pass for the method
	}
	linked := t.resolve(p, index, func() resolution {
		if polymorphic {
			return t.linkPolymorphic(c, named, name, descriptor)
		}
		return resolution{method: t.linkMethod(c, named, name, descriptor, inInterface)}
	})
	m := linked.method
	if polymorphic && m.Class != named {
		return Call{Dispatch: Static, Method: m, Appendix: linked.appendix}
	}
	t.checkStatic(m, op == classfile.OpInvokestatic)
	if op == classfile.OpInvokespecial {
		return Call{Dispatch: Direct, Method: t.selectSpecial(c, named, m), Named: named}
	}
	return Call{Dispatch: DispatchOf(m), Method: m, Named: named}
}

func (t *Thread) checkStatic(m *Method, static bool) {
	if static && !m.IsStatic() {
		t.Throw(IncompatibleClassChangeError, "Expected static method '%s'", m)
	} else if !static && m.IsStatic() {
		t.Throw(IncompatibleClassChangeError, "Expecting non-static method '%s'", m)
	}
}

// linkMethod finds a method for a class, which may be nil to skip the checks.
func (t *Thread) linkMethod(from, named *Class, name, descriptor string, inInterface bool) *Method {
	if named.IsInterface() && !inInterface {
		t.Throw(IncompatibleClassChangeError, "Found interface %s, but class was expected", named)
	} else if inInterface && !named.IsInterface() {
		t.Throw(IncompatibleClassChangeError, "Found class %s, but interface was expected", named)
	}
	m := named.LookupMethod(name, descriptor)
	switch {
	case m == nil:
		t.throwNoSuchMethod(named, name, descriptor)
	case name == classfile.ConstructorName && m.Class != named:
		t.Throw(NoSuchMethodError, "%s: method '%s %s(%s)' not found", named, "void", name, classfile.SourceParameters(descriptor))
	case from == nil || named.IsArray() && name == "clone":
	case !t.canAccess(from, named, m.Class, m.Flags):
		t.Throw(IllegalAccessError, "class %s tried to access %smethod '%s' (%s)", from, accessWords(m.Flags), m, t.placesOf(from, m.Class))
	case from.Loader != m.Class.Loader:
		t.constrainLoaders(descriptor, from.Loader, m.Class.Loader, func(className string) string {
			return fmt.Sprintf("loader constraint violation: when resolving method '%s' the class loader %s of the current class, %s, "+
				"and the class loader %s for the method's defining class, %s, have different Class objects for the type %s used in the signature",
				m, from.Loader.Name(), from.Name, m.Class.Loader.Name(), m.Class.Name, className)
		})
	}
	return m
}

// selectSpecial finds what invokespecial runs: for a method of a superclass, the nearest override.
func (t *Thread) selectSpecial(from, named *Class, m *Method) *Method {
	start := named
	if from != nil && m.Name != classfile.ConstructorName && !named.IsInterface() && named != from && from.IsSubtypeOf(named) {
		start = from.Super
		m = start.LookupMethod(m.Name, m.Descriptor)
		t.checkStatic(m, false)
	}
	if m.Class.IsInterface() && m.Class != start {
		t.selectDefault(start, m) // for its complaint about a conflict
	}
	if m.IsAbstract() {
		t.Throw(AbstractMethodError, "'%s'", classfile.SourceMethod(named.Name, m.Name, m.Descriptor))
	}
	return m
}
