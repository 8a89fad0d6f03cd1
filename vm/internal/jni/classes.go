package jni

import (
	"bytes"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func defineClass(t *rt.Thread, a *arguments) obj.Value {
	name, loader := a.text(), t.LoaderOf(a.ref())
	data := a.pointer()
	return t.DefineClass(rt.Definition{
		Loader: loader, Name: name, Bytes: bytes.Clone(data.Bytes(max(0, a.int()))),
	}).Mirror().Value()
}

func findClass(t *rt.Thread, a *arguments) obj.Value {
	name := a.text()
	if name == "" || strings.Contains(name, ".") {
		t.Throw(rt.NoClassDefFoundError, "%s", name)
	}
	if len(name) > 2 && name[0] == 'L' && strings.HasSuffix(name, ";") { // HotSpot takes a descriptor too
		name = classfile.ClassNameOf(name)
	}
	class := t.LoadClass(callerLoader(t), name)
	t.Initialize(class)
	return class.Mirror().Value()
}

// callerLoader is the loader of the running native method. In JNI_OnLoad it is
// that of the class which loads the library.
func callerLoader(t *rt.Thread) *meta.Loader {
	const libraries = "jdk/internal/loader/NativeLibraries"
	for f := range t.Frames() {
		if class := f.Method.Class; class.Name != libraries {
			return class.Loader
		}
		return meta.ClassOf(t.CallStatic(libraries, "getFromClass", "()Ljava/lang/Class;").Ref()).Loader
	}
	return t.LoaderOf(t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").Ref())
}

func getSuperclass(t *rt.Thread, a *arguments) obj.Value {
	if class := a.class(t); class.Super != nil && !class.IsInterface() {
		return class.Super.Mirror().Value()
	}
	return obj.Null.Value()
}

func isAssignableFrom(t *rt.Thread, a *arguments) obj.Value {
	return obj.Bool(a.class(t).IsSubtypeOf(a.class(t)))
}

func allocObject(t *rt.Thread, a *arguments) obj.Value { return t.Instantiate(a.class(t)).Value() }
func getObjectClass(t *rt.Thread, a *arguments) obj.Value {
	return meta.TypeOf(a.nonNull(t)).Mirror().Value()
}

func isInstanceOf(t *rt.Thread, a *arguments) obj.Value {
	object := a.ref()
	return obj.Bool(object == obj.Null || meta.IsInstance(object, a.class(t)))
}

func getModule(t *rt.Thread, a *arguments) obj.Value {
	return t.CallMethod(a.nonNull(t), "getModule", "()Ljava/lang/Module;")
}

func isVirtualThread(t *rt.Thread, a *arguments) obj.Value {
	return obj.Bool(t.IsA(a.ref(), "java/lang/BaseVirtualThread"))
}

// nativeMethod is JNINativeMethod.
type nativeMethod struct {
	name, descriptor layout.Address
	function         uintptr
}

func registerNatives(t *rt.Thread, a *arguments) obj.Value {
	class, list := a.class(t), a.pointer()
	for _, entry := range unsafeSlice[nativeMethod](list, a.int()) {
		name, descriptor := goString(entry.name), goString(entry.descriptor)
		switch m := behindWrapper(t, class.LookupMethod(name, descriptor)); {
		case m == nil:
			t.Throw(rt.NoSuchMethodError, "Method %s.%s%s name or signature does not match",
				class.ExternalName(), name, descriptor)
		case !m.IsNative():
			t.Throw(rt.NoSuchMethodError, "Method '%s' is not declared as native",
				classfile.SourceMethod(class.Name, name, descriptor))
		case entry.function == 0:
			rt.Bind(m, nil)
		default:
			rt.Bind(m, bind(m, entry.function))
		}
	}
	return obj.Int(0)
}

func unregisterNatives(t *rt.Thread, a *arguments) obj.Value {
	for _, m := range a.class(t).Methods {
		if m.IsNative() {
			rt.Bind(m, nil)
		}
	}
	return obj.Int(0)
}

func monitorEnter(t *rt.Thread, a *arguments) obj.Value {
	t.Lock(a.nonNull(t))
	return obj.Int(0)
}

func monitorExit(t *rt.Thread, a *arguments) obj.Value {
	t.Unlock(a.nonNull(t))
	return obj.Int(0)
}

// behindWrapper returns the native method that an agent has wrapped in m, or else m.
func behindWrapper(t *rt.Thread, m *meta.Method) *meta.Method {
	if m == nil || m.IsNative() {
		return m
	}
	for _, other := range m.Class.Methods {
		if other.IsNative() && other.Descriptor == m.Descriptor && t.VM.NativeName(other) == m.Name {
			return other
		}
	}
	return m
}
