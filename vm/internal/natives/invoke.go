package natives

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	fieldOffset := func(t *rt.Thread, a rt.Args) obj.Value { return t.VM.Known.MemberIndex.Get(t, a.NonNull(0)) }
	register("java/lang/invoke/MethodHandleNatives", table{
		"init":    initMember,
		"resolve": resolveMember,
		"expand": func(t *rt.Thread, a rt.Args) obj.Value {
			link.ExpandMember(t, a.NonNull(0))
			return obj.Void
		},
		"objectFieldOffset": fieldOffset,
		"staticFieldOffset": fieldOffset,
		"staticFieldBase": func(t *rt.Thread, a rt.Args) obj.Value {
			return t.VM.Known.MemberClass.Get(t, a.NonNull(0))
		},
		"getMemberVMInfo":           memberInfo,
		"setCallSiteTargetNormal":   setCallSiteTarget,
		"setCallSiteTargetVolatile": setCallSiteTarget,
		"getNamedCon":               nop,
	})
}

func initMember(t *rt.Thread, a rt.Args) obj.Value {
	member, reflected := a.NonNull(0), a.NonNull(1)
	if meta.TypeOf(reflected).Name == "java/lang/reflect/Field" {
		link.InitFieldMember(t, member, reflection.FieldOf(t, reflected), false)
	} else if m := reflection.MethodOf(t, reflected); !m.IsSignaturePolymorphic() {
		t.Link(m.Class)
		link.InitMethodMember(t, member, m, m.Class, meta.DispatchOf(m))
	}
	return obj.Void
}

func resolveMember(t *rt.Thread, a rt.Args) obj.Value {
	member, caller, speculative := a.NonNull(0), meta.ClassOf(a.Ref(1)), a.Bool(3)
	if speculative && !link.MemberExists(t, member) {
		return obj.Null.Value()
	}
	if thrown := t.Try(func() { link.ResolveMember(t, member, caller) }); thrown != obj.Null {
		if speculative && t.IsA(thrown, rt.LinkageError) {
			return obj.Null.Value()
		}
		t.ThrowRef(thrown)
	}
	return member.Value()
}

// memberInfo serves an assertion, which wants a dispatch index that is not negative exactly when there is dispatch.
func memberInfo(t *rt.Thread, a rt.Args) obj.Value {
	member, known := a.NonNull(0), &t.VM.Known
	index, target := known.MemberIndex.Get(t, member), known.MemberClass.Get(t, member).Ref()
	if kind := link.MemberKind(known.MemberFlags.Get(t, member).Int()); kind > classfile.RefPutStatic {
		index, target = obj.Long(-1), member
		if kind == classfile.RefInvokeVirtual || kind == classfile.RefInvokeInterface {
			index = obj.Long(int64(link.MemberTarget(t.VM, member.Oop()).Arena.Index))
		}
	}
	return t.NewRefs(known.Object, []obj.Ref{t.Box('J', index), target}).Value()
}

func setCallSiteTarget(t *rt.Thread, a rt.Args) obj.Value {
	t.BootClass("java/lang/invoke/CallSite").Field("target").Set(a.NonNull(0), a.Value(1))
	fence()
	return obj.Void
}
