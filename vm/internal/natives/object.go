package natives

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Object", table{
		"getClass":  func(_ *rt.Thread, a rt.Args) obj.Value { return meta.TypeOf(a.Ref(0)).Mirror().Value() },
		"hashCode":  identityHash,
		"clone":     func(t *rt.Thread, a rt.Args) obj.Value { return t.Clone(a.Ref(0)).Value() },
		"notify":    func(t *rt.Thread, a rt.Args) obj.Value { t.Notify(a.Ref(0), false); return obj.Void },
		"notifyAll": func(t *rt.Thread, a rt.Args) obj.Value { t.Notify(a.Ref(0), true); return obj.Void },
	})
	register("java/lang/String", table{
		"intern": func(t *rt.Thread, a rt.Args) obj.Value { return t.InternString(a.Ref(0)).Value() },
	})
	sameBits := func(_ *rt.Thread, a rt.Args) obj.Value { return a.Value(0) }
	register("java/lang/Float", table{"floatToRawIntBits": sameBits, "intBitsToFloat": sameBits})
	register("java/lang/Double", table{"doubleToRawLongBits": sameBits, "longBitsToDouble": sameBits})

	register("java/lang/Throwable", table{
		"fillInStackTrace": func(t *rt.Thread, a rt.Args) obj.Value { t.FillInStackTrace(a.Ref(0)); return a.Value(0) },
	})
	register("java/lang/NullPointerException", table{"getExtendedNPEMessage": extendedNullMessage})
	register("java/lang/StackTraceElement", table{"initStackTraceElements": initStackTraceElements})

	referent := func(a rt.Args) layout.Address { return a.Ref(0).Oop().Field(layout.Shared.ReferentOffset) }
	refersTo := func(_ *rt.Thread, a rt.Args) obj.Value { return obj.Bool(referent(a).Reference() == a.Ref(1).Oop()) }
	clearReferent := func(_ *rt.Thread, a rt.Args) obj.Value { referent(a).SetReference(0); return obj.Void }
	register("java/lang/ref/PhantomReference", table{"refersTo0": refersTo, "clear0": clearReferent})
	register("java/lang/ref/Reference", table{
		"refersTo0": refersTo,
		"clear0":    clearReferent,
		"hasReferencePendingList": func(*rt.Thread, rt.Args) obj.Value {
			return obj.Bool(layout.Shared.PendingReferences != 0)
		},
		"waitForReferencePendingList": func(t *rt.Thread, _ rt.Args) obj.Value {
			t.AwaitPendingReferences()
			return obj.Void
		},
		"getAndClearReferencePendingList": takePendingReferences,
	})
	register("java/lang/ref/Finalizer", table{
		"isFinalizationEnabled": func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Bool(!t.VM.Options.NoFinalization) },
		"reportComplete":        nop,
	})
}

func identityHash(t *rt.Thread, a rt.Args) obj.Value { return obj.Int(t.IdentityHash(a.Ref(0))) }

func extendedNullMessage(t *rt.Thread, a rt.Args) obj.Value {
	if message := t.NullMessage(a.Ref(0)); message != "" {
		return t.NewString(message).Value()
	}
	return obj.Null.Value()
}

func initStackTraceElements(t *rt.Thread, a rt.Args) obj.Value {
	elements, locations := a.NonNull(0), rt.Locations(a.NonNull(1))
	if elements.Len() != len(locations) {
		t.Throw(rt.IndexOutOfBoundsException, "")
	}
	for i, at := range locations {
		reflection.FillStackTraceElement(t, t.Element(elements, i), at)
	}
	return obj.Void
}

func takePendingReferences(t *rt.Thread, _ rt.Args) obj.Value {
	list := t.Local(layout.Shared.PendingReferences)
	layout.Shared.PendingReferences = 0
	return list.Value()
}
