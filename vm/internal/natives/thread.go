package natives

import (
	"iter"
	"time"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/snapshot"
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/thread"
	"example.com/jvmsa/vm/internal/vthread"
)

func init() {
	const firstThreadID = 4 // after the main thread's
	nextThreadID := layout.NewSlice([]int64{firstThreadID})
	register("java/lang/Thread", table{
		"currentThread":        func(t *rt.Thread, _ rt.Args) obj.Value { return t.Current().Value() },
		"currentCarrierThread": func(t *rt.Thread, _ rt.Args) obj.Value { return t.Object().Value() },
		"setCurrentThread":     func(t *rt.Thread, a rt.Args) obj.Value { t.SetCurrent(a.Ref(1)); return obj.Void },
		"scopedValueCache":     func(t *rt.Thread, _ rt.Args) obj.Value { return t.Local(t.Java.ScopedValueCache).Value() },
		"setScopedValueCache": func(t *rt.Thread, a rt.Args) obj.Value {
			t.Java.ScopedValueCache = a.Ref(0).Oop()
			return obj.Void
		},
		"holdsLock":      func(t *rt.Thread, a rt.Args) obj.Value { return obj.Bool(t.HoldsLock(a.NonNull(0))) },
		"yield0":         func(t *rt.Thread, _ rt.Args) obj.Value { t.Block(thread.Yield); return obj.Void },
		"sleepNanos0":    func(t *rt.Thread, a rt.Args) obj.Value { t.Sleep(time.Duration(a.Long(0))); return obj.Void },
		"start0":         func(t *rt.Thread, a rt.Args) obj.Value { t.StartThread(a.Ref(0)); return obj.Void },
		"interrupt0":     interrupt,
		"setNativeName":  setNativeName,
		"getThreads":     allThreads,
		"getStackTrace0": stackTraceOfThread,
		"dumpThreads":    dumpThreads,

		"getNextThreadIdOffset":          returning(obj.Value(nextThreadID)),
		"findScopedValueBindings":        findScopedValueBindings,
		"ensureMaterializedForStackWalk": nop,
		"setPriority0":                   setPriority,
		"clearInterruptEvent":            nop,
	})
	register("jdk/internal/misc/Unsafe", table{"park": park, "unpark": unpark})

	register("java/lang/VirtualThread", table{
		"takeVirtualThreadListToUnblock": takeUnblocked,
		"postPinnedEvent":                nop,
		"notifyJvmtiStart":               nop,
		"notifyJvmtiEnd":                 nop,
		"notifyJvmtiMount":               nop,
		"notifyJvmtiUnmount":             nop,
		"notifyJvmtiDisableSuspend":      nop,
	})
	register("jdk/internal/vm/ThreadSnapshot", table{
		"create": func(t *rt.Thread, a rt.Args) obj.Value { return snapshot.ForJava(t, a.NonNull(0)).Value() },
	})
	register("jdk/internal/vm/ContinuationSupport", table{"isSupported0": returning(obj.Bool(true))})
	register("jdk/internal/vm/Continuation", table{
		"pin":       func(t *rt.Thread, _ rt.Args) obj.Value { return addPins(t, 1) },
		"unpin":     func(t *rt.Thread, _ rt.Args) obj.Value { return addPins(t, -1) },
		"isPinned0": func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Int(int32(vthread.Pinned(t))) },
	})
}

func interrupt(t *rt.Thread, a rt.Args) obj.Value {
	if target := t.VM.Running(a.Ref(0)); target != nil {
		target.Interrupt()
	}
	return obj.Void
}

func setNativeName(t *rt.Thread, a rt.Args) obj.Value {
	if t.VM.Running(a.Ref(0)) == t {
		t.SetNativeName(obj.StringOf(a.Ref(1)))
	}
	return obj.Void
}

// setPriority only records it: Linux gives an ordinary process no use for priorities.
func setPriority(t *rt.Thread, a rt.Args) obj.Value {
	holder := t.VM.Known.ThreadHolder.Get(t, a.Ref(0)).Ref()
	meta.SetField(holder, "priority", a.Value(1))
	return obj.Void
}

func park(t *rt.Thread, a rt.Args) obj.Value {
	absolute, when := a.Bool(1), a.Long(2)
	const longest = thread.Forever - 1 // it still counts as a timed wait
	switch {
	case absolute:
		t.Park(min(time.Until(time.UnixMilli(when)), longest))
	case when == 0:
		t.Park(thread.Forever)
	default:
		t.Park(min(time.Duration(when), longest))
	}
	return obj.Void
}

func unpark(t *rt.Thread, a rt.Args) obj.Value {
	if meta.IsInstance(a.Ref(1), t.VM.Known.Thread) {
		if target := t.VM.Running(a.Ref(1)); target != nil {
			target.Permit.Signal()
		}
	}
	return obj.Void
}

func allThreads(t *rt.Thread, _ rt.Args) obj.Value {
	var objects []obj.Ref
	for _, other := range t.VM.Threads() {
		if object := t.Local(other.Java.Carrier); !other.Hidden && object != obj.Null && t.VM.Running(object) == other {
			objects = append(objects, object)
		}
	}
	return t.NewRefs(t.VM.Known.Thread, objects).Value()
}

// traceOf returns the stack of a live platform thread or a mounted virtual one. It needs a safepoint.
func traceOf(t *rt.Thread, object obj.Ref) (locations []meta.Location, found bool) {
	var frames iter.Seq[stack.Frame]
	for _, other := range t.VM.Threads() {
		if other.Object().Same(object) {
			frames = other.CarrierFrames()
		} else if other.Current().Same(object) {
			frames = other.Frames()
		}
	}
	if frames == nil {
		return nil, false
	}
	for frame := range frames {
		if !frame.Method.Hidden {
			locations = append(locations, frame.Location)
		}
		if limit := t.VM.Options.MaxJavaStackTraceDepth; limit > 0 && len(locations) == limit {
			break
		}
	}
	t.KeepLoaded(locations)
	return locations, true
}

func stackTraceOfThread(t *rt.Thread, a rt.Args) obj.Value {
	var locations []meta.Location
	var found bool
	t.AtSafepoint("ThreadDump", func() { locations, found = traceOf(t, a.Ref(0)) })
	if !found {
		return obj.Null.Value()
	}
	return reflection.NewStackTrace(t, locations).Value()
}

func dumpThreads(t *rt.Thread, a rt.Args) obj.Value {
	threads := a.NonNull(0)
	traces, found := make([][]meta.Location, threads.Len()), make([]bool, threads.Len())
	t.AtSafepoint("ThreadDump", func() {
		for i := range traces {
			traces[i], found[i] = traceOf(t, t.Element(threads, i))
		}
	})
	result := t.NewObjectArray(t.BootClass("[Ljava/lang/StackTraceElement;"), len(traces))
	for i, trace := range traces {
		if found[i] {
			t.SetElement(result, i, reflection.NewStackTrace(t, trace))
		}
	}
	return result.Value()
}

// findScopedValueBindings recovers the innermost bindings after a StackOverflowError.
func findScopedValueBindings(t *rt.Thread, _ rt.Args) obj.Value {
	for frame := range t.Frames() {
		m := frame.Method
		if m.Name == "runWith" && (m.Class == t.VM.Known.Thread || m.Class.Name == "java/lang/ScopedValue$Carrier") {
			if bindings := frame.Reference(1); bindings != 0 {
				return t.Local(bindings).Value()
			}
		}
	}
	return obj.Null.Value()
}

func takeUnblocked(t *rt.Thread, _ rt.Args) obj.Value {
	object := vthread.NextUnblocked(t)
	meta.SetField(object, "onWaitingList", obj.Bool(true))
	return object.Value()
}

func addPins(t *rt.Thread, step int32) obj.Value {
	continuation := t.VM.Known.Thread.Field("cont").Get(t, t.Object()).Ref()
	if continuation != obj.Null {
		count := meta.TypeOf(continuation).Field("pin_count").Address(continuation).I32()
		if *count+step < 0 {
			t.Throw(rt.IllegalStateException, "Not pinned")
		}
		*count += step
	}
	return obj.Void
}
