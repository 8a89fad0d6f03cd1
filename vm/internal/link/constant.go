package link

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// ResolveConstant returns what ldc loads. A reference lasts as long as the class.
func ResolveConstant(t *rt.Thread, p *meta.Pool, index classfile.Index) obj.Value {
	c := p.Class
	switch pool := &p.File.Pool; pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return t.Literal(pool, index)
	case classfile.TagClass:
		return ResolveClass(t, p, index).Mirror().Value()
	}
	return resolve(t, p, index, func() meta.Resolution {
		var object obj.Ref
		switch pool := &p.File.Pool; pool.Tag(index) {
		case classfile.TagString:
			object = t.Intern(pool.Text(index))
		case classfile.TagMethodType:
			object = methodType(t, c, pool.Text(index))
		case classfile.TagMethodHandle:
			object = methodHandle(t, p, index)
		default:
			_, _, descriptor := pool.Dynamic(index)
			if object = dynamicConstant(t, p, index); !classfile.IsReference(descriptor) {
				_, unboxed := rt.Unbox(object)
				return meta.Resolution{Constant: unboxed}
			}
		}
		return meta.Resolution{Constant: c.Loader.Keep(object).Value()}
	}).Constant
}

// accessibleType returns the mirror of a type that a class names in a descriptor.
func accessibleType(t *rt.Thread, c *meta.Class, descriptor string) obj.Ref {
	target := t.TypeClass(c.Loader, descriptor)
	checkClassAccess(t, c, target)
	return target.Mirror()
}

func methodType(t *rt.Thread, c *meta.Class, descriptor string) obj.Ref {
	var parameters []obj.Ref
	for parameter := range classfile.ParameterTypes(descriptor) {
		parameters = append(parameters, accessibleType(t, c, parameter))
	}
	result := accessibleType(t, c, classfile.ReturnType(descriptor))
	return t.CallStatic(meta.LinkerClass, "findMethodHandleType",
		"("+meta.ClassType+"["+meta.ClassType+")Ljava/lang/invoke/MethodType;",
		result.Value(), t.NewRefs(t.VM.Known.Class, parameters).Value()).Ref()
}

func methodHandle(t *rt.Thread, p *meta.Pool, index classfile.Index) obj.Ref {
	c := p.Class
	kind, member := p.File.Pool.MethodHandle(index)
	classIndex, name, descriptor := p.File.Pool.Ref(member)
	named := ResolveClass(t, p, classIndex)
	var memberType obj.Ref
	if kind <= classfile.RefPutStatic {
		memberType = accessibleType(t, c, descriptor)
	} else {
		if named.IsInterface() != (p.File.Pool.Tag(member) == classfile.TagInterfaceMethodref) {
			t.Throw(rt.IncompatibleClassChangeError,
				"Inconsistent constant pool data in classfile for class %s: "+
					"method '%s' is referred to by the wrong kind of entry",
				c, classfile.SourceMethod(named.Name, name, descriptor))
		}
		memberType = methodType(t, c, descriptor)
	}
	return t.CallStatic(meta.LinkerClass, "linkMethodHandleConstant",
		"("+meta.ClassType+"I"+meta.ClassType+meta.StringType+meta.ObjectType+")Ljava/lang/invoke/MethodHandle;",
		c.Mirror().Value(), obj.Int(int32(kind)), named.Mirror().Value(), t.Intern(name).Value(), memberType.Value()).Ref()
}

// bootstrapArguments returns the first five arguments of both linking upcalls:
// the caller, the bootstrap method, the name, the type and the static arguments.
func bootstrapArguments(t *rt.Thread, p *meta.Pool, index classfile.Index) []obj.Value {
	c := p.Class
	number, name, descriptor := p.File.Pool.Dynamic(index)
	bootstrap := p.File.Bootstraps[number]
	method := ResolveConstant(t, p, bootstrap.Method)
	var typeArgument obj.Ref
	if descriptor[0] == '(' {
		typeArgument = methodType(t, c, descriptor)
	} else {
		typeArgument = accessibleType(t, c, descriptor)
	}
	var statics []obj.Ref
	for _, argument := range bootstrap.Arguments {
		v := ResolveConstant(t, p, argument)
		if kind := obj.KindOf(bytecode.ConstantType(&p.File.Pool, argument)); kind != 'L' {
			v = t.Box(kind, v).Value()
		}
		statics = append(statics, v.Ref())
	}
	return []obj.Value{
		c.Mirror().Value(), method, t.Intern(name).Value(), typeArgument.Value(), t.NewRefs(t.VM.Known.Object, statics).Value(),
	}
}

func dynamicConstant(t *rt.Thread, p *meta.Pool, index classfile.Index) obj.Ref {
	pending := meta.PendingConstant{Pool: p, Index: index}
	if slices.Contains(t.Resolving, pending) {
		t.ThrowStackOverflow()
	}
	arguments := func() []obj.Value {
		t.Resolving = append(t.Resolving, pending)
		defer func() { t.Resolving = t.Resolving[:len(t.Resolving)-1] }()
		return bootstrapArguments(t, p, index)
	}()
	return t.CallStatic(meta.LinkerClass, "linkDynamicConstant",
		"("+strings.Repeat(meta.ObjectType, 5)+")"+meta.ObjectType, arguments...).Ref()
}

// resolveCallSite links an invokedynamic, each of which is a call site of its own.
func resolveCallSite(t *rt.Thread, at meta.Location, index classfile.Index) meta.Call {
	c, p := at.Method.Class, at.Method.Pool
	outcome, linked := p.CallSites.Load(at)
	if !linked {
		outcome, linked = p.CallSites.LoadOrStore(at, attempt(t, c, func() meta.Resolution {
			t.RequireJava()
			return linkAdapter(t, c, "linkCallSite", strings.Repeat(meta.ObjectType, 5), bootstrapArguments(t, p, index)...)
		}))
	}
	site := settle(t, outcome.(*meta.Resolution), !linked)
	return meta.Call{Dispatch: meta.Static, Method: site.Method.Latest(), Appendix: site.Appendix}
}

// linkAdapter makes an upcall that returns a static method and stores its appendix in an array.
func linkAdapter(t *rt.Thread, c *meta.Class, upcall, parameters string, arguments ...obj.Value) meta.Resolution {
	appendix := t.NewObjectArray(t.VM.Known.Object, 1)
	member := t.CallStatic(meta.LinkerClass, upcall, "("+parameters+"["+meta.ObjectType+")"+meta.MemberNameType,
		append(arguments, appendix.Value())...).Ref()
	adapter := MemberTarget(t.VM, member.Oop())
	t.Initialize(adapter.Class)
	return meta.Resolution{Method: adapter, Appendix: c.Loader.Keep(t.Element(appendix, 0))}
}
