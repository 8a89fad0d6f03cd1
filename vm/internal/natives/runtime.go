package natives

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Runtime", table{
		"availableProcessors": availableProcessors,
		"freeMemory": func(t *rt.Thread, _ rt.Args) rt.Value {
			return rt.Long(int64(max(0, t.VM.Heap.Committed()-t.VM.Heap.Used())))
		},
		"totalMemory": func(t *rt.Thread, _ rt.Args) rt.Value { return rt.Long(int64(t.VM.Heap.Committed())) },
		"maxMemory":   func(t *rt.Thread, _ rt.Args) rt.Value { return rt.Long(int64(t.VM.Heap.Max())) },
		"gc": func(t *rt.Thread, _ rt.Args) rt.Value {
			if !t.VM.Options.DisableExplicitGC {
				t.Collect()
			}
			return rt.Void
		},
	})
	register("java/lang/Shutdown", table{
		"beforeHalt": nop,
		"halt0": func(t *rt.Thread, a rt.Args) rt.Value {
			t.Halt(int(a.Int(0)))
			return rt.Void
		},
	})
	register("jdk/internal/misc/VM", table{
		"initialize":               nop,
		"getRuntimeArguments":      runtimeArguments,
		"getNanoTimeAdjustment":    nanoTimeAdjustment,
		"latestUserDefinedLoader0": latestUserDefinedLoader,
	})
	register("jdk/internal/misc/PreviewFeatures", table{
		"isPreviewEnabled": func(t *rt.Thread, _ rt.Args) rt.Value { return rt.Bool(t.VM.Options.EnablePreview) },
	})
	// There is no archive of classes, so these have nothing to do.
	register("jdk/internal/misc/CDS", table{
		"getCDSConfigStatus": returning(rt.Int(0)), "getRandomSeedForDumping": returning(rt.Long(0)),
		"initializeFromArchive": nop, "defineArchivedModules": nop, "logLambdaFormInvoker": nop,
		"needsClassInitBarrier0": returning(rt.Bool(false)),
	})
	register("jdk/internal/misc/ScopedMemoryAccess", table{"closeScope0": closeScope})
	register("jdk/internal/perf/Perf", table{
		"createLong":       createCounter,
		"highResCounter":   func(t *rt.Thread, _ rt.Args) rt.Value { return rt.Long(int64(t.VM.Uptime())) },
		"highResFrequency": returning(rt.Long(int64(time.Second))),
	})
	register("jdk/internal/platform/CgroupMetrics", table{"isUseContainerSupport": returning(rt.Bool(true)), "isContainerized0": isContainerized})
	// The compiler has no vectors, so the Vector API runs its own Java code.
	register("jdk/internal/vm/vector/VectorSupport", table{
		"getMaxLaneCount": returning(rt.Int(-1)),
		"getCPUFeatures":  func(t *rt.Thread, _ rt.Args) rt.Value { return t.NewString("").Value() },
	})
	register("jdk/internal/vm/ForeignLinkerSupport", table{"isSupported0": returning(rt.Bool(false))})
	register("jdk/internal/vm/VMSupport", table{
		"getVMTemporaryDirectory": func(t *rt.Thread, _ rt.Args) rt.Value { return t.NewString("/tmp").Value() },
	})
}

// processors is read before the VM raises GOMAXPROCS, which starts at the cgroup's limit.
var processors = min(runtime.NumCPU(), runtime.GOMAXPROCS(0))

func availableProcessors(t *rt.Thread, _ rt.Args) rt.Value {
	return rt.Int(int32(cmp.Or(t.VM.Options.ActiveProcessorCount, processors)))
}

// isContainerized reports whether the process's control group limits its memory or its processors.
func isContainerized(t *rt.Thread, _ rt.Args) rt.Value {
	metrics := t.CallStatic("jdk/internal/platform/CgroupMetrics", "getInstance", "()Ljdk/internal/platform/Metrics;").Ref()
	limited := func(getter string) bool { return t.CallMethod(metrics, getter, "()J").Long() > 0 }
	return rt.Bool(metrics != rt.Null && (limited("getMemoryLimit") || limited("getCpuQuota")))
}

func runtimeArguments(t *rt.Thread, _ rt.Args) rt.Value {
	return rt.NewArrayOf(t, "java/lang/String", t.VM.Options.InputArguments, func(argument string) rt.Ref {
		return t.NewString(classfile.FromUTF8(argument))
	}).Value()
}

func nanoTimeAdjustment(_ *rt.Thread, a rt.Args) rt.Value {
	const farthest, outOfRange = 1 << 32, -1
	now := time.Now()
	seconds := now.Unix() - a.Long(0)
	if seconds >= farthest || seconds <= -farthest {
		return rt.Long(outOfRange)
	}
	return rt.Long(seconds*int64(time.Second) + int64(now.Nanosecond()))
}

func latestUserDefinedLoader(t *rt.Thread, _ rt.Args) rt.Value {
	for f := range t.Frames() {
		if loader := f.Method.Class.Loader; !loader.IsPrivileged() {
			return loader.Object().Value()
		}
	}
	return rt.Null.Value()
}

// createCounter gives a performance counter memory that no other process sees.
func createCounter(t *rt.Thread, a rt.Args) rt.Value {
	counter := layout.New[int64]()
	*counter = a.Long(4)
	return t.Construct("java/nio/DirectByteBuffer", "(JJ)V", rt.Long(int64(layout.AddressOf(counter))), rt.Long(layout.WordSize)).Value()
}

// closeScope waits until no thread is between checking that a shared arena is
// open and using its memory. The arena is already marked as closed.
func closeScope(t *rt.Thread, _ rt.Args) rt.Value {
	for busy := t.VM.Threads(); ; t.Block(func() { time.Sleep(20 * time.Microsecond) }) {
		t.AtSafepoint(func() {
			alive := t.VM.Threads()
			busy = slices.DeleteFunc(busy, func(other *rt.Thread) bool {
				return other == t || !slices.Contains(alive, other) || !inScopedAccess(other)
			})
		})
		if len(busy) == 0 {
			return rt.Void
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
