package jni

import (
	"math"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

func methodID(m *meta.Method) obj.Value { return obj.Value(layout.AddressOf(m.Arena)) }

func (a *arguments) method() *meta.Method {
	return meta.MethodOf(layout.At[layout.Method](a.pointer())).Latest()
}

func getMethodID(static bool) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		class, name, descriptor := a.class(t), a.text(), a.text()
		t.Initialize(class)
		m := class.LookupMethod(name, descriptor)
		if m == nil || m.IsStatic() != static || name[0] == '<' && m.Class != class {
			modifier := ""
			if static {
				modifier = "static "
			}
			t.Throw(rt.NoSuchMethodError, "%s%s.%s%s", modifier, class.Descriptor(), name, descriptor)
		}
		return methodID(m)
	}
}

func fromReflectedMethod(t *rt.Thread, a *arguments) obj.Value {
	m := reflection.MethodOf(t, a.nonNull(t))
	t.Initialize(m.Class)
	return methodID(m)
}

func toReflectedMethod(t *rt.Thread, a *arguments) obj.Value {
	a.word() // the class, which the id names too
	return reflection.NewMethod(t, a.method()).Value()
}

// A form is one of the three ways to pass a Java method's arguments.
type form int

const (
	variadic form = iota
	vaList
	array
	formCount
)

// read returns the receiver, if there is one, and the arguments that remain in a.
func (f form) read(t *rt.Thread, a *arguments, m *meta.Method, receiver obj.Ref) []obj.Value {
	checkStack(t, a)
	values := make([]obj.Value, len(m.Kinds))
	first := 0
	if !m.IsStatic() {
		values[0], first = receiver.Value(), 1
	}
	var list arguments
	switch f {
	case variadic:
		list = *a
	case vaList:
		list = *layout.At[arguments](a.pointer())
	case array:
		list = arguments{integerOffset: integerRegistersEnd, floatOffset: floatRegistersEnd, stack: a.pointer()}
	}
	for i := first; i < len(values); i++ {
		if m.Kinds[i] == 'F' && f != array {
			values[i] = obj.Float(float32(math.Float64frombits(list.floatWord())))
		} else {
			values[i] = list.value(m.Kinds[i])
		}
	}
	return values
}

func newObject(f form) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		object, constructor := t.Instantiate(a.class(t)), a.method()
		t.Call(constructor, f.read(t, a, constructor, object)...)
		return object.Value()
	}
}

func callMethod(f form) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		receiver, m := a.nonNull(t), a.method()
		if m.Name == classfile.ConstructorName {
			return t.Call(m, f.read(t, a, m, receiver)...)
		}
		return t.CallVirtual(m, f.read(t, a, m, receiver)...)
	}
}

func callNonvirtualMethod(f form) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		receiver, _, m := a.nonNull(t), a.word(), a.method()
		return t.Call(m, f.read(t, a, m, receiver)...)
	}
}

func callStaticMethod(f form) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		_, m := a.word(), a.method()
		return t.Call(m, f.read(t, a, m, obj.Null)...)
	}
}
