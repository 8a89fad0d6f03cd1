package natives

import (
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/reflect/Executable", table{
		"getParameters0": getParameters,
		"getTypeAnnotationBytes0": func(t *rt.Thread, a rt.Args) obj.Value {
			m := reflection.MethodOf(t, a.Ref(0))
			return reflection.Annotations(t, m.Pool, m.File.TypeAnnotations, classfile.TypeForm).Value()
		},
	})
	register("java/lang/reflect/Field", table{
		"getTypeAnnotationBytes0": func(t *rt.Thread, a rt.Args) obj.Value {
			f := reflection.FieldOf(t, a.Ref(0))
			return reflection.Annotations(t, f.Pool, f.File.TypeAnnotations, classfile.TypeForm).Value()
		},
	})
	register("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", table{"invoke0": invokeReflected})
	register("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", table{"newInstance0": constructReflected})
}

func getParameters(t *rt.Thread, a rt.Args) obj.Value {
	const className = "java/lang/reflect/Parameter"
	m, index := reflection.MethodOf(t, a.Ref(0)), int32(-1)
	if m.File.Parameters == nil {
		return obj.Null.Value()
	}
	return rt.NewArrayOf(t, className, m.File.Parameters, func(p classfile.Parameter) obj.Ref {
		if p.Name != 0 {
			checkConstant(t, meta.Constant{Pool: m.Pool, Index: p.Name}, classfile.TagUTF8)
		}
		index++
		return t.Construct(className, "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
			reflection.PoolString(t, m.Pool, p.Name).Value(), obj.Int(int32(p.Flags)), a.Value(0), obj.Int(index))
	}).Value()
}

func invokeReflected(t *rt.Thread, a rt.Args) obj.Value {
	m := reflection.MethodOf(t, a.Ref(0))
	t.Initialize(m.Class)
	call, values := t.Call, []obj.Value(nil)
	if !m.IsStatic() {
		if receiver := a.NonNull(1); !meta.IsInstance(receiver, m.Class) {
			t.Throw(rt.IllegalArgumentException, "object of type %s is not an instance of %s",
				meta.TypeOf(receiver).ExternalName(), m.Class.ExternalName())
		}
		call, values = t.CallVirtual, append(values, a.Value(1))
	}
	values = appendArguments(t, values, a.Ref(0), a.Ref(2))
	var result obj.Value
	wrapThrown(t, func() { result = call(m, values...) })
	return boxed(t, m.Result, result)
}

func constructReflected(t *rt.Thread, a rt.Args) obj.Value {
	m := reflection.MethodOf(t, a.Ref(0))
	object := t.Instantiate(m.Class).Value()
	values := appendArguments(t, []obj.Value{object}, a.Ref(0), a.Ref(1))
	wrapThrown(t, func() { t.Call(m, values...) })
	return object
}

func wrapThrown(t *rt.Thread, call func()) {
	if thrown := t.Try(call); thrown != obj.Null {
		t.ThrowRef(t.Construct("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", thrown.Value()))
	}
}

func appendArguments(t *rt.Thread, values []obj.Value, executable, given obj.Ref) []obj.Value {
	types, count := t.Get(executable, "parameterTypes").Ref(), 0
	if given != obj.Null {
		count = given.Len()
	}
	if count != types.Len() {
		t.Throw(rt.IllegalArgumentException, "wrong number of arguments: %d expected: %d", count, types.Len())
	}
	for i := range count {
		values = append(values, unboxed(t, t.Element(given, i), meta.ClassOf(t.Element(types, i)), "argument type mismatch"))
	}
	return values
}

func boxed(t *rt.Thread, kind byte, v obj.Value) obj.Value {
	switch kind {
	case 'V':
		return obj.Null.Value()
	case 'L':
		return v
	}
	return t.Box(kind, v).Value()
}

// unboxed converts an object to a type as reflection does.
func unboxed(t *rt.Thread, object obj.Ref, to *meta.Class, mismatch string) obj.Value {
	switch {
	case to.Primitive == 0 && object != obj.Null && !meta.IsInstance(object, to):
		t.Throw(rt.IllegalArgumentException, "%s", mismatch)
	case to.Primitive == 0:
		return object.Value()
	case object == obj.Null:
		t.Throw(rt.IllegalArgumentException, "")
	}
	kind, v := rt.Unbox(object)
	return widen(t, v, kind, to.Primitive)
}

var widenings = map[byte]string{'B': "SIJFD", 'S': "IJFD", 'C': "IJFD", 'I': "JFD", 'J': "FD", 'F': "D"}

func widen(t *rt.Thread, v obj.Value, from, to byte) obj.Value {
	switch {
	case from == to:
		return v
	case strings.IndexByte(widenings[from], to) < 0:
		t.Throw(rt.IllegalArgumentException, "argument type mismatch")
	case from == 'F':
		return obj.Double(float64(v.Float()))
	}
	whole := int64(v.Int())
	if from == 'J' {
		whole = v.Long()
	}
	switch to {
	case 'J':
		return obj.Long(whole)
	case 'F':
		return obj.Float(float32(whole))
	case 'D':
		return obj.Double(float64(whole))
	}
	return v
}
