package reflection

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// MethodOf returns the method of a Method or a Constructor.
func MethodOf(t *rt.Thread, object obj.Ref) *meta.Method {
	return meta.ClassOf(t.Get(object, "clazz").Ref()).Methods[t.Get(object, "slot").Int()]
}

// FieldOf returns the field of a Field.
func FieldOf(t *rt.Thread, object obj.Ref) *meta.Field {
	return meta.ClassOf(t.Get(object, "clazz").Ref()).Fields[t.Get(object, "slot").Int()]
}

// NewField makes a java.lang.reflect.Field.
func NewField(t *rt.Thread, f *meta.Field) obj.Ref {
	object := newMember(t, "java/lang/reflect/Field", f.Pool, f.Slot, &f.File.Member)
	meta.SetField(object, "name", t.Intern(f.Name).Value())
	meta.SetField(object, "type", t.TypeClass(f.Class.Loader, f.Descriptor).Mirror().Value())
	meta.SetField(object, "trustedFinal", obj.Bool(f.TrustedFinal()))
	return object
}

// NewMethod makes a java.lang.reflect.Method or Constructor.
func NewMethod(t *rt.Thread, m *meta.Method) obj.Ref {
	var object obj.Ref
	if m.Name == classfile.ConstructorName {
		object = newMember(t, "java/lang/reflect/Constructor", m.Pool, m.Slot, &m.File.Member)
	} else {
		object = newMember(t, "java/lang/reflect/Method", m.Pool, m.Slot, &m.File.Member)
		meta.SetField(object, "name", t.Intern(m.Name).Value())
		meta.SetField(object, "returnType", t.TypeClass(m.Class.Loader, classfile.ReturnType(m.Descriptor)).Mirror().Value())
		meta.SetField(object, "annotationDefault",
			Annotations(t, m.Pool, m.File.AnnotationDefault, classfile.DefaultForm).Value())
	}
	var parameters, exceptions []*meta.Class
	for descriptor := range classfile.ParameterTypes(m.Descriptor) {
		parameters = append(parameters, t.TypeClass(m.Class.Loader, descriptor))
	}
	for _, i := range m.File.Exceptions {
		exceptions = append(exceptions, link.ResolveClass(t, m.Pool, i))
	}
	meta.SetField(object, "parameterTypes", NewMirrors(t, parameters).Value())
	meta.SetField(object, "exceptionTypes", NewMirrors(t, exceptions).Value())
	meta.SetField(object, "parameterAnnotations",
		Annotations(t, m.Pool, m.File.ParameterAnnotations, classfile.ParameterForm).Value())
	return object
}

func newMember(t *rt.Thread, className string, pool *meta.Pool, slot int, member *classfile.Member) obj.Ref {
	object := t.New(t.BootClass(className))
	meta.SetField(object, "clazz", pool.Class.Mirror().Value())
	meta.SetField(object, "slot", obj.Int(int32(slot)))
	meta.SetField(object, "modifiers", obj.Int(int32(member.Flags)))
	meta.SetField(object, "signature", PoolString(t, pool, member.Signature).Value())
	meta.SetField(object, "annotations", Annotations(t, pool, member.Annotations, classfile.DeclarationForm).Value())
	return object
}

// PoolString returns a UTF8 constant of a class, and null for index 0.
func PoolString(t *rt.Thread, pool *meta.Pool, i classfile.Index) obj.Ref {
	if i == 0 {
		return obj.Null
	}
	return t.NewString(pool.File.Pool.UTF8(i))
}

// Annotations returns the bytes of an attribute as the class library parses them, and null for nil.
func Annotations(t *rt.Thread, pool *meta.Pool, attribute []byte, form classfile.AnnotationForm) obj.Ref {
	if attribute == nil {
		return obj.Null
	}
	return t.NewBytes(pool.ForReflection(attribute, form))
}

// NewMirrors makes a Class[].
func NewMirrors(t *rt.Thread, classes []*meta.Class) obj.Ref {
	return rt.NewArrayOf(t, "java/lang/Class", classes, (*meta.Class).Mirror)
}
