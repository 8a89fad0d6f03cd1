package rt

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
)

// The class library links method handles and dynamic constants. The VM hands it the parts.
const (
	linkerClass    = "java/lang/invoke/MethodHandleNatives"
	objectType     = "Ljava/lang/Object;"
	classType      = "Ljava/lang/Class;"
	stringType     = "Ljava/lang/String;"
	memberNameType = "Ljava/lang/invoke/MemberName;"
)

// ResolveConstant returns what ldc loads. A reference lasts as long as the class.
func (t *Thread) ResolveConstant(p *Pool, index classfile.Index) Value {
	c := p.Class
	switch pool := &p.File.Pool; pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return t.Literal(pool, index)
	case classfile.TagClass:
		return t.ResolveClass(p, index).Mirror().Value()
	}
	return t.resolve(p, index, func() resolution {
		var object Ref
		switch pool := &p.File.Pool; pool.Tag(index) {
		case classfile.TagString:
			object = t.Intern(pool.Text(index))
		case classfile.TagMethodType:
			object = t.methodType(c, pool.Text(index))
		case classfile.TagMethodHandle:
			object = t.methodHandle(p, index)
		default:
			_, _, descriptor := pool.Dynamic(index)
			if object = t.dynamicConstant(p, index); !classfile.IsReference(descriptor) {
				_, unboxed := Unbox(object)
				return resolution{constant: unboxed}
			}
		}
		return resolution{constant: c.Loader.Keep(object).Value()}
	}).constant
}

// accessibleType returns the mirror of a type that a class names in a descriptor.
func (t *Thread) accessibleType(c *Class, descriptor string) Ref {
	target := t.TypeClass(c.Loader, descriptor)
	t.checkClassAccess(c, target)
	return target.Mirror()
}

func (t *Thread) methodType(c *Class, descriptor string) Ref {
	var parameters []Ref
	for parameter := range classfile.ParameterTypes(descriptor) {
		parameters = append(parameters, t.accessibleType(c, parameter))
	}
	result := t.accessibleType(c, classfile.ReturnType(descriptor))
	return t.CallStatic(linkerClass, "findMethodHandleType", "("+classType+"["+classType+")Ljava/lang/invoke/MethodType;",
		result.Value(), t.NewRefs(t.VM.Known.Class, parameters).Value()).Ref()
}

func (t *Thread) methodHandle(p *Pool, index classfile.Index) Ref {
	c := p.Class
	kind, member := p.File.Pool.MethodHandle(index)
	classIndex, name, descriptor := p.File.Pool.Ref(member)
	named := t.ResolveClass(p, classIndex)
	var memberType Ref
	if kind <= classfile.RefPutStatic {
		memberType = t.accessibleType(c, descriptor)
	} else {
		if named.IsInterface() != (p.File.Pool.Tag(member) == classfile.TagInterfaceMethodref) {
			t.Throw(IncompatibleClassChangeError, "Inconsistent constant pool data in classfile for class %s: method '%s' is referred to by the wrong kind of entry",
				c, classfile.SourceMethod(named.Name, name, descriptor))
		}
		memberType = t.methodType(c, descriptor)
	}
	return t.CallStatic(linkerClass, "linkMethodHandleConstant", "("+classType+"I"+classType+stringType+objectType+")Ljava/lang/invoke/MethodHandle;",
		c.Mirror().Value(), Int(int32(kind)), named.Mirror().Value(), t.Intern(name).Value(), memberType.Value()).Ref()
}

// bootstrapArguments returns the first five arguments of both linking upcalls:
// the caller, the bootstrap method, the name, the type and the static arguments.
func (t *Thread) bootstrapArguments(p *Pool, index classfile.Index) []Value {
	c := p.Class
	number, name, descriptor := p.File.Pool.Dynamic(index)
	bootstrap := p.File.Bootstraps[number]
	method := t.ResolveConstant(p, bootstrap.Method)
	var typeArgument Ref
	if descriptor[0] == '(' {
		typeArgument = t.methodType(c, descriptor)
	} else {
		typeArgument = t.accessibleType(c, descriptor)
	}
	var statics []Ref
	for _, argument := range bootstrap.Arguments {
		v := t.ResolveConstant(p, argument)
		if kind := KindOf(bytecode.ConstantType(&p.File.Pool, argument)); kind != 'L' {
			v = t.Box(kind, v).Value()
		}
		statics = append(statics, v.Ref())
	}
	return []Value{c.Mirror().Value(), method, t.Intern(name).Value(), typeArgument.Value(), t.NewRefs(t.VM.Known.Object, statics).Value()}
}

// A pendingConstant is a dynamic constant whose arguments a thread is resolving.
type pendingConstant struct {
	pool  *Pool
	index classfile.Index
}

func (t *Thread) dynamicConstant(p *Pool, index classfile.Index) Ref {
	pending := pendingConstant{p, index}
	if slices.Contains(t.resolving, pending) {
		t.ThrowStackOverflow()
	}
	arguments := func() []Value {
		t.resolving = append(t.resolving, pending)
		defer func() { t.resolving = t.resolving[:len(t.resolving)-1] }()
		return t.bootstrapArguments(p, index)
	}()
	return t.CallStatic(linkerClass, "linkDynamicConstant", "("+strings.Repeat(objectType, 5)+")"+objectType, arguments...).Ref()
}

// resolveCallSite links an invokedynamic, each of which is a call site of its own.
func (t *Thread) resolveCallSite(at Location, index classfile.Index) Call {
	c, p := at.Method.Class, at.Method.Pool
	outcome, linked := p.CallSites.Load(at)
	if !linked {
		outcome, linked = p.CallSites.LoadOrStore(at, t.attempt(c, func() resolution {
			t.requireJava()
			return t.linkAdapter(c, "linkCallSite", strings.Repeat(objectType, 5), t.bootstrapArguments(p, index)...)
		}))
	}
	site := t.settle(outcome.(*resolution), !linked)
	return Call{Dispatch: Static, Method: site.method, Appendix: site.appendix}
}

// linkAdapter makes an upcall that returns a static method and stores its appendix in an array.
func (t *Thread) linkAdapter(c *Class, upcall, parameters string, arguments ...Value) resolution {
	appendix := t.NewObjectArray(t.VM.Known.Object, 1)
	member := t.CallStatic(linkerClass, upcall, "("+parameters+"["+objectType+")"+memberNameType, append(arguments, appendix.Value())...).Ref()
	adapter := t.VM.MemberTarget(member.Oop())
	t.Initialize(adapter.Class)
	return resolution{method: adapter, appendix: c.Loader.Keep(t.Element(appendix, 0))}
}
