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
func (t *Thread) ResolveConstant(c *Class, index classfile.Index) Value {
	switch pool := &c.File.Pool; pool.Tag(index) {
	case classfile.TagInteger:
		return Int(pool.Int(index))
	case classfile.TagFloat:
		return Value(uint32(pool.Int(index)))
	case classfile.TagLong, classfile.TagDouble:
		return Long(pool.Long(index))
	case classfile.TagClass:
		return t.ResolveClass(c, index).mirror.Value()
	}
	return t.resolve(c, index, func() resolution {
		var object Ref
		switch pool := &c.File.Pool; pool.Tag(index) {
		case classfile.TagString:
			object = t.Intern(pool.Text(index))
		case classfile.TagMethodType:
			object = t.methodType(c, pool.Text(index))
		case classfile.TagMethodHandle:
			object = t.methodHandle(c, index)
		default:
			_, _, descriptor := pool.Dynamic(index)
			if object = t.dynamicConstant(c, index); !classfile.IsReference(descriptor) {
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
	return target.mirror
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

func (t *Thread) methodHandle(c *Class, index classfile.Index) Ref {
	kind, member := c.File.Pool.MethodHandle(index)
	classIndex, name, descriptor := c.File.Pool.Ref(member)
	named := t.ResolveClass(c, classIndex)
	var memberType Ref
	if kind <= classfile.RefPutStatic {
		memberType = t.accessibleType(c, descriptor)
	} else {
		if named.IsInterface() != (c.File.Pool.Tag(member) == classfile.TagInterfaceMethodref) {
			t.Throw(IncompatibleClassChangeError, "Inconsistent constant pool data in classfile for class %s: method '%s' is referred to by the wrong kind of entry",
				c, classfile.SourceMethod(named.Name, name, descriptor))
		}
		memberType = t.methodType(c, descriptor)
	}
	return t.CallStatic(linkerClass, "linkMethodHandleConstant", "("+classType+"I"+classType+stringType+objectType+")Ljava/lang/invoke/MethodHandle;",
		c.mirror.Value(), Int(int32(kind)), named.mirror.Value(), t.Intern(name).Value(), memberType.Value()).Ref()
}

// bootstrapArguments returns the first five arguments of both linking upcalls:
// the caller, the bootstrap method, the name, the type and the static arguments.
func (t *Thread) bootstrapArguments(c *Class, index classfile.Index) []Value {
	number, name, descriptor := c.File.Pool.Dynamic(index)
	bootstrap := c.File.Bootstraps[number]
	method := t.ResolveConstant(c, bootstrap.Method)
	var typeArgument Ref
	if descriptor[0] == '(' {
		typeArgument = t.methodType(c, descriptor)
	} else {
		typeArgument = t.accessibleType(c, descriptor)
	}
	var statics []Ref
	for _, argument := range bootstrap.Arguments {
		v := t.ResolveConstant(c, argument)
		if kind := KindOf(bytecode.ConstantType(&c.File.Pool, argument)); kind != 'L' {
			v = t.Box(kind, v).Value()
		}
		statics = append(statics, v.Ref())
	}
	return []Value{c.mirror.Value(), method, t.Intern(name).Value(), typeArgument.Value(), t.NewRefs(t.VM.Known.Object, statics).Value()}
}

// A pendingConstant is a dynamic constant whose arguments a thread is resolving.
type pendingConstant struct {
	class *Class
	index classfile.Index
}

func (t *Thread) dynamicConstant(c *Class, index classfile.Index) Ref {
	pending := pendingConstant{c, index}
	if slices.Contains(t.resolving, pending) {
		t.ThrowStackOverflow()
	}
	arguments := func() []Value {
		t.resolving = append(t.resolving, pending)
		defer func() { t.resolving = t.resolving[:len(t.resolving)-1] }()
		return t.bootstrapArguments(c, index)
	}()
	return t.CallStatic(linkerClass, "linkDynamicConstant", "("+strings.Repeat(objectType, 5)+")"+objectType, arguments...).Ref()
}

// resolveCallSite links an invokedynamic, each of which is a call site of its own.
func (t *Thread) resolveCallSite(at Location, index classfile.Index) Call {
	c := at.Method.Class
	outcome, linked := c.callSites.Load(at)
	if !linked {
		outcome, linked = c.callSites.LoadOrStore(at, t.attempt(c, func() resolution {
			t.requireJava()
			return t.linkAdapter(c, "linkCallSite", strings.Repeat(objectType, 5), t.bootstrapArguments(c, index)...)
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
