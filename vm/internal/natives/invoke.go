package natives

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	fieldOffset := func(t *rt.Thread, a rt.Args) rt.Value { return t.VM.Known.MemberIndex.Get(t, a.NonNull(0)) }
	register("java/lang/invoke/MethodHandleNatives", table{
		"init":                      initMember,
		"resolve":                   resolveMember,
		"expand":                    func(t *rt.Thread, a rt.Args) rt.Value { t.ExpandMember(a.NonNull(0)); return rt.Void },
		"objectFieldOffset":         fieldOffset,
		"staticFieldOffset":         fieldOffset,
		"staticFieldBase":           func(t *rt.Thread, a rt.Args) rt.Value { return t.VM.Known.MemberClass.Get(t, a.NonNull(0)) },
		"getMemberVMInfo":           memberInfo,
		"setCallSiteTargetNormal":   setCallSiteTarget,
		"setCallSiteTargetVolatile": setCallSiteTarget,
		"getNamedCon":               nop,
	})
}

func initMember(t *rt.Thread, a rt.Args) rt.Value {
	member, reflected := a.NonNull(0), a.NonNull(1)
	if reflected.Class().Name == "java/lang/reflect/Field" {
		t.InitFieldMember(member, t.ReflectedField(reflected), false)
	} else if m := t.ReflectedMethod(reflected); !m.IsSignaturePolymorphic() {
		t.Link(m.Class)
		t.InitMethodMember(member, m, m.Class, rt.DispatchOf(m))
	}
	return rt.Void
}

func resolveMember(t *rt.Thread, a rt.Args) rt.Value {
	member, caller, speculative := a.NonNull(0), rt.ClassOf(a.Ref(1)), a.Bool(3)
	if speculative && !t.MemberExists(member) {
		return rt.Null.Value()
	}
	if thrown := t.Try(func() { t.ResolveMember(member, caller) }); thrown != rt.Null {
		if speculative && t.IsA(thrown, rt.LinkageError) {
			return rt.Null.Value()
		}
		t.ThrowRef(thrown)
	}
	return member.Value()
}

// memberInfo serves an assertion, which wants a dispatch index that is not negative exactly when there is dispatch.
func memberInfo(t *rt.Thread, a rt.Args) rt.Value {
	member, known := a.NonNull(0), &t.VM.Known
	index, target := known.MemberIndex.Get(t, member), known.MemberClass.Get(t, member).Ref()
	if kind := rt.MemberKind(known.MemberFlags.Get(t, member).Int()); kind > classfile.RefPutStatic {
		index, target = rt.Long(-1), member
		if kind == classfile.RefInvokeVirtual || kind == classfile.RefInvokeInterface {
			index = rt.Long(int64(t.VM.MemberTarget(member.Oop()).Arena.Index))
		}
	}
	return t.NewRefs(known.Object, []rt.Ref{t.Box('J', index), target}).Value()
}

func setCallSiteTarget(t *rt.Thread, a rt.Args) rt.Value {
	t.BootClass("java/lang/invoke/CallSite").Field("target").Set(a.NonNull(0), a.Value(1))
	fence()
	return rt.Void
}
