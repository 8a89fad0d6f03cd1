package jni

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/rt"
)

func throw(t *rt.Thread, a *arguments) rt.Value {
	t.SetPending(a.ref())
	return rt.Int(0)
}

func throwNew(t *rt.Thread, a *arguments) rt.Value {
	class, message := a.class(t), a.pointer()
	thrown := t.Instantiate(class)
	descriptor, values := "()V", []rt.Value{thrown.Value()}
	if message != 0 {
		descriptor, values = "(Ljava/lang/String;)V", append(values, t.NewString(goString(message)).Value())
	}
	constructor := class.DeclaredMethod(classfile.ConstructorName, descriptor)
	if constructor == nil {
		t.Throw(rt.NoSuchMethodError, "'%s'", classfile.SourceMethod(class.Name, classfile.ConstructorName, descriptor))
	}
	t.Call(constructor, values...)
	t.ThrowRef(thrown)
	return rt.Void
}

func exceptionCheck(t *rt.Thread, _ *arguments) rt.Value { return rt.Bool(t.Java.Pending != 0) }

func exceptionOccurred(t *rt.Thread, _ *arguments) rt.Value { return t.Pending().Value() }

func exceptionClear(t *rt.Thread, _ *arguments) rt.Value {
	t.SetPending(rt.Null)
	return rt.Void
}

func exceptionDescribe(t *rt.Thread, a *arguments) rt.Value {
	defer t.Release(t.Mark())
	if thrown := exceptionOccurred(t, a).Ref(); thrown != rt.Null {
		t.SetPending(rt.Null)
		t.Describe(thrown)
	}
	return rt.Void
}

func fatalError(_ *rt.Thread, a *arguments) rt.Value {
	fatal.Error("FATAL ERROR in native method: " + a.text())
	return rt.Void
}
