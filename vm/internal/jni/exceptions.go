package jni

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func throw(t *rt.Thread, a *arguments) obj.Value {
	t.SetPending(a.ref())
	return obj.Int(0)
}

func throwNew(t *rt.Thread, a *arguments) obj.Value {
	class, message := a.class(t), a.pointer()
	thrown := t.Instantiate(class)
	descriptor, values := "()V", []obj.Value{thrown.Value()}
	if message != 0 {
		descriptor, values = "(Ljava/lang/String;)V", append(values, t.NewString(goString(message)).Value())
	}
	constructor := class.DeclaredMethod(classfile.ConstructorName, descriptor)
	if constructor == nil {
		t.Throw(rt.NoSuchMethodError, "'%s'", classfile.SourceMethod(class.Name, classfile.ConstructorName, descriptor))
	}
	t.Call(constructor, values...)
	t.ThrowRef(thrown)
	return obj.Void
}

func exceptionCheck(t *rt.Thread, _ *arguments) obj.Value { return obj.Bool(t.Java.Pending != 0) }

func exceptionOccurred(t *rt.Thread, _ *arguments) obj.Value { return t.Pending().Value() }

func exceptionClear(t *rt.Thread, _ *arguments) obj.Value {
	t.SetPending(obj.Null)
	return obj.Void
}

func exceptionDescribe(t *rt.Thread, a *arguments) obj.Value {
	defer t.Release(t.Mark())
	if thrown := exceptionOccurred(t, a).Ref(); thrown != obj.Null {
		t.SetPending(obj.Null)
		t.Describe(thrown)
	}
	return obj.Void
}

func fatalError(_ *rt.Thread, a *arguments) obj.Value {
	fatal.Error("FATAL ERROR in native method: " + a.text())
	return obj.Void
}
