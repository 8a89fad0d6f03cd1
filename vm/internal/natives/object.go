package natives

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Object", table{
		"getClass":  func(_ *rt.Thread, a rt.Args) rt.Value { return a.Ref(0).Class().Mirror().Value() },
		"hashCode":  identityHash,
		"clone":     func(t *rt.Thread, a rt.Args) rt.Value { return t.Clone(a.Ref(0)).Value() },
		"notify":    func(t *rt.Thread, a rt.Args) rt.Value { t.Notify(a.Ref(0), false); return rt.Void },
		"notifyAll": func(t *rt.Thread, a rt.Args) rt.Value { t.Notify(a.Ref(0), true); return rt.Void },
	})
	register("java/lang/String", table{
		"intern": func(t *rt.Thread, a rt.Args) rt.Value { return t.InternString(a.Ref(0)).Value() },
	})
	sameBits := func(_ *rt.Thread, a rt.Args) rt.Value { return a.Value(0) }
	register("java/lang/Float", table{"floatToRawIntBits": sameBits, "intBitsToFloat": sameBits})
	register("java/lang/Double", table{"doubleToRawLongBits": sameBits, "longBitsToDouble": sameBits})

	register("java/lang/Throwable", table{
		"fillInStackTrace": func(t *rt.Thread, a rt.Args) rt.Value { t.FillInStackTrace(a.Ref(0)); return a.Value(0) },
	})
	register("java/lang/NullPointerException", table{"getExtendedNPEMessage": extendedNullMessage})
	register("java/lang/StackTraceElement", table{"initStackTraceElements": initStackTraceElements})

	referent := func(a rt.Args) *layout.Oop { return a.Ref(0).Oop().Field(layout.Shared.ReferentOffset).Oop() }
	refersTo := func(_ *rt.Thread, a rt.Args) rt.Value { return rt.Bool(*referent(a) == a.Ref(1).Oop()) }
	clearReferent := func(_ *rt.Thread, a rt.Args) rt.Value { *referent(a) = 0; return rt.Void }
	register("java/lang/ref/PhantomReference", table{"refersTo0": refersTo, "clear0": clearReferent})
	register("java/lang/ref/Reference", table{
		"refersTo0":                       refersTo,
		"clear0":                          clearReferent,
		"hasReferencePendingList":         func(*rt.Thread, rt.Args) rt.Value { return rt.Bool(layout.Shared.PendingReferences != 0) },
		"waitForReferencePendingList":     func(t *rt.Thread, _ rt.Args) rt.Value { t.AwaitPendingReferences(); return rt.Void },
		"getAndClearReferencePendingList": takePendingReferences,
	})
	register("java/lang/ref/Finalizer", table{
		"isFinalizationEnabled": func(t *rt.Thread, _ rt.Args) rt.Value { return rt.Bool(!t.VM.Options.NoFinalization) },
		"reportComplete":        nop,
	})
}

func identityHash(t *rt.Thread, a rt.Args) rt.Value { return rt.Int(t.IdentityHash(a.Ref(0))) }

func extendedNullMessage(t *rt.Thread, a rt.Args) rt.Value {
	if message := t.NullMessage(a.Ref(0)); message != "" {
		return t.NewString(message).Value()
	}
	return rt.Null.Value()
}

func initStackTraceElements(t *rt.Thread, a rt.Args) rt.Value {
	elements, locations := a.NonNull(0), rt.Locations(a.NonNull(1))
	if elements.Len() != len(locations) {
		t.Throw(rt.IndexOutOfBoundsException, "")
	}
	for i, at := range locations {
		t.FillStackTraceElement(t.Element(elements, i), at)
	}
	return rt.Void
}

func takePendingReferences(t *rt.Thread, _ rt.Args) rt.Value {
	list := t.Local(layout.Shared.PendingReferences)
	layout.Shared.PendingReferences = 0
	return list.Value()
}
