package natives

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Runtime", table{
		"availableProcessors": availableProcessors,
		"freeMemory": func(t *rt.Thread, _ rt.Args) obj.Value {
			return obj.Long(int64(max(0, t.VM.Heap.Committed()-t.VM.Heap.Used())))
		},
		"totalMemory": func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(int64(t.VM.Heap.Committed())) },
		"maxMemory":   func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(int64(t.VM.Heap.Max())) },
		"gc": func(t *rt.Thread, _ rt.Args) obj.Value {
			if !t.VM.Options.DisableExplicitGC {
				t.Collect()
			}
			return obj.Void
		},
	})
	register("sun/rmi/transport/GC", table{"maxObjectInspectionAge": func(t *rt.Thread, _ rt.Args) obj.Value {
		return obj.Long(t.VM.Heap.SinceFull().Milliseconds())
	}})
	register("java/lang/Shutdown", table{
		"beforeHalt": nop,
		"halt0": func(t *rt.Thread, a rt.Args) obj.Value {
			t.Halt(int(a.Int(0)))
			return obj.Void
		},
	})
	register("jdk/internal/misc/VM", table{
		"initialize":               nop,
		"getRuntimeArguments":      runtimeArguments,
		"getNanoTimeAdjustment":    nanoTimeAdjustment,
		"latestUserDefinedLoader0": latestUserDefinedLoader,
	})
	register("jdk/internal/misc/PreviewFeatures", table{
		"isPreviewEnabled": func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Bool(t.VM.Options.EnablePreview) },
	})
	// There is no archive of classes, so these have nothing to do.
	register("jdk/internal/misc/CDS", table{
		"getCDSConfigStatus": returning(obj.Int(0)), "getRandomSeedForDumping": returning(obj.Long(0)),
		"initializeFromArchive": nop, "defineArchivedModules": nop, "logLambdaFormInvoker": nop,
		"needsClassInitBarrier0": returning(obj.Bool(false)),
	})
	register("jdk/internal/misc/ScopedMemoryAccess", table{"closeScope0": closeScope})
	register("jdk/internal/perf/Perf", table{
		"createLong":       createCounter,
		"highResCounter":   func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(int64(t.VM.Uptime())) },
		"highResFrequency": returning(obj.Long(int64(time.Second))),
	})
	register("jdk/internal/platform/CgroupMetrics", table{"isUseContainerSupport": returning(obj.Bool(true)), "isContainerized0": isContainerized})
	// The compiler has no vectors, so the Vector API runs its own Java code.
	register("jdk/internal/vm/vector/VectorSupport", table{
		"getMaxLaneCount": returning(obj.Int(-1)),
		"getCPUFeatures":  func(t *rt.Thread, _ rt.Args) obj.Value { return t.NewString("").Value() },
	})
	register("jdk/internal/vm/ForeignLinkerSupport", table{"isSupported0": returning(obj.Bool(false))})
	register("jdk/internal/vm/VMSupport", table{
		"getVMTemporaryDirectory": func(t *rt.Thread, _ rt.Args) obj.Value { return t.NewString("/tmp").Value() },
	})
}

// processors is read before the VM raises GOMAXPROCS, which starts at the cgroup's limit.
var processors = min(runtime.NumCPU(), runtime.GOMAXPROCS(0))

func availableProcessors(t *rt.Thread, _ rt.Args) obj.Value {
	return obj.Int(int32(cmp.Or(t.VM.Options.ActiveProcessorCount, processors)))
}

// isContainerized reports whether the process's control group limits its memory or its processors.
func isContainerized(t *rt.Thread, _ rt.Args) obj.Value {
	metrics := t.CallStatic("jdk/internal/platform/CgroupMetrics", "getInstance", "()Ljdk/internal/platform/Metrics;").Ref()
	limited := func(getter string) bool { return t.CallMethod(metrics, getter, "()J").Long() > 0 }
	return obj.Bool(metrics != obj.Null && (limited("getMemoryLimit") || limited("getCpuQuota")))
}

func runtimeArguments(t *rt.Thread, _ rt.Args) obj.Value {
	return rt.NewArrayOf(t, "java/lang/String", t.VM.Options.InputArguments, func(argument string) obj.Ref {
		return t.NewString(classfile.FromUTF8(argument))
	}).Value()
}

func nanoTimeAdjustment(_ *rt.Thread, a rt.Args) obj.Value {
	const farthest, outOfRange = 1 << 32, -1
	now := time.Now()
	seconds := now.Unix() - a.Long(0)
	if seconds >= farthest || seconds <= -farthest {
		return obj.Long(outOfRange)
	}
	return obj.Long(seconds*int64(time.Second) + int64(now.Nanosecond()))
}

func latestUserDefinedLoader(t *rt.Thread, _ rt.Args) obj.Value {
	for f := range t.Frames() {
		if loader := f.Method.Class.Loader; !loader.IsPrivileged() {
			return loader.Object().Value()
		}
	}
	return obj.Null.Value()
}

// createCounter gives a performance counter memory that no other process sees.
func createCounter(t *rt.Thread, a rt.Args) obj.Value {
	counter := layout.New[int64]()
	*counter = a.Long(4)
	return t.Construct("java/nio/DirectByteBuffer", "(JJ)V", obj.Long(int64(layout.AddressOf(counter))), obj.Long(layout.WordSize)).Value()
}

// closeScope waits until no thread is between checking that a shared arena is
// open and using its memory. The arena is already marked as closed.
func closeScope(t *rt.Thread, _ rt.Args) obj.Value {
	for busy := t.VM.Threads(); ; t.Block(func() { time.Sleep(20 * time.Microsecond) }) {
		t.AtSafepoint(func() {
			alive := t.VM.Threads()
			busy = slices.DeleteFunc(busy, func(other *rt.Thread) bool {
				return other == t || !slices.Contains(alive, other) || !inScopedAccess(other)
			})
		})
		if len(busy) == 0 {
			return obj.Void
		}
	}
}

func inScopedAccess(t *rt.Thread) bool {
	for f := range t.Frames() {
		if f.Method.Class.Name == "jdk/internal/misc/ScopedMemoryAccess" && strings.HasSuffix(f.Method.Name, "Internal") {
			return true
		}
	}
	return false
}
