package natives

import (
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/reflect/Executable", table{
		"getParameters0": getParameters,
		"getTypeAnnotationBytes0": func(t *rt.Thread, a rt.Args) rt.Value {
			return t.BytesOrNull(t.ReflectedMethod(a.Ref(0)).File.TypeAnnotations).Value()
		},
	})
	register("java/lang/reflect/Field", table{
		"getTypeAnnotationBytes0": func(t *rt.Thread, a rt.Args) rt.Value {
			return t.BytesOrNull(t.ReflectedField(a.Ref(0)).File.TypeAnnotations).Value()
		},
	})
	register("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", table{"invoke0": invokeReflected})
	register("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", table{"newInstance0": constructReflected})
}

func getParameters(t *rt.Thread, a rt.Args) rt.Value {
	const className = "java/lang/reflect/Parameter"
	m, index := t.ReflectedMethod(a.Ref(0)), int32(-1)
	if m.File.Parameters == nil {
		return rt.Null.Value()
	}
	return rt.NewArrayOf(t, className, m.File.Parameters, func(p classfile.Parameter) rt.Ref {
		if p.Name != 0 {
			checkConstant(t, m.Class, int32(p.Name), classfile.TagUTF8)
		}
		index++
		return t.Construct(className, "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
			t.PoolString(m.Class, p.Name).Value(), rt.Int(int32(p.Flags)), a.Value(0), rt.Int(index))
	}).Value()
}

func invokeReflected(t *rt.Thread, a rt.Args) rt.Value {
	m := t.ReflectedMethod(a.Ref(0))
	t.Initialize(m.Class)
	call, values := t.Call, []rt.Value(nil)
	if !m.IsStatic() {
		if receiver := a.NonNull(1); !receiver.IsA(m.Class) {
			t.Throw(rt.IllegalArgumentException, "object of type %s is not an instance of %s", receiver.Class().ExternalName(), m.Class.ExternalName())
		}
		call, values = t.CallVirtual, append(values, a.Value(1))
	}
	values = appendArguments(t, values, a.Ref(0), a.Ref(2))
	var result rt.Value
	wrapThrown(t, func() { result = call(m, values...) })
	return boxed(t, m.Result, result)
}

func constructReflected(t *rt.Thread, a rt.Args) rt.Value {
	m := t.ReflectedMethod(a.Ref(0))
	object := t.Instantiate(m.Class).Value()
	values := appendArguments(t, []rt.Value{object}, a.Ref(0), a.Ref(1))
	wrapThrown(t, func() { t.Call(m, values...) })
	return object
}

func wrapThrown(t *rt.Thread, call func()) {
	if thrown := t.Try(call); thrown != rt.Null {
		t.ThrowRef(t.Construct("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", thrown.Value()))
	}
}

func appendArguments(t *rt.Thread, values []rt.Value, executable, given rt.Ref) []rt.Value {
	types, count := t.Get(executable, "parameterTypes").Ref(), 0
	if given != rt.Null {
		count = given.Len()
	}
	if count != types.Len() {
		t.Throw(rt.IllegalArgumentException, "wrong number of arguments: %d expected: %d", count, types.Len())
	}
	for i := range count {
		values = append(values, unboxed(t, t.Element(given, i), rt.ClassOf(t.Element(types, i)), "argument type mismatch"))
	}
	return values
}

func boxed(t *rt.Thread, kind byte, v rt.Value) rt.Value {
	switch kind {
	case 'V':
		return rt.Null.Value()
	case 'L':
		return v
	}
	return t.Box(kind, v).Value()
}

// unboxed converts an object to a type as reflection does.
func unboxed(t *rt.Thread, object rt.Ref, to *rt.Class, mismatch string) rt.Value {
	switch {
	case to.Primitive == 0 && object != rt.Null && !object.IsA(to):
		t.Throw(rt.IllegalArgumentException, "%s", mismatch)
	case to.Primitive == 0:
		return object.Value()
	case object == rt.Null:
		t.Throw(rt.IllegalArgumentException, "")
	}
	kind, v := rt.Unbox(object)
	return widen(t, v, kind, to.Primitive)
}

var widenings = map[byte]string{'B': "SIJFD", 'S': "IJFD", 'C': "IJFD", 'I': "JFD", 'J': "FD", 'F': "D"}

func widen(t *rt.Thread, v rt.Value, from, to byte) rt.Value {
	switch {
	case from == to:
		return v
	case strings.IndexByte(widenings[from], to) < 0:
		t.Throw(rt.IllegalArgumentException, "argument type mismatch")
	case from == 'F':
		return rt.Double(float64(v.Float()))
	}
	whole := int64(v.Int())
	if from == 'J' {
		whole = v.Long()
	}
	switch to {
	case 'J':
		return rt.Long(whole)
	case 'F':
		return rt.Float(float32(whole))
	case 'D':
		return rt.Double(float64(whole))
	}
	return v
}
