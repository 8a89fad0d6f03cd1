package natives

import (
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/management"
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
				t.Collect("System.gc()")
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
		"getRuntimeArguments":      management.RuntimeArguments,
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
	register("jdk/internal/platform/CgroupMetrics", table{
		"isUseContainerSupport": func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Bool(t.VM.Options.UseContainerSupport) },
		"isContainerized0":      isContainerized,
	})
	// The compiler has no vectors, so the Vector API runs its own Java code.
	register("jdk/internal/vm/vector/VectorSupport", table{
		"getMaxLaneCount": returning(obj.Int(-1)),
		"getCPUFeatures":  func(t *rt.Thread, _ rt.Args) obj.Value { return t.NewString("").Value() },
	})
	register("jdk/internal/vm/VMSupport", table{
		"initAgentProperties":     initAgentProperties,
		"getVMTemporaryDirectory": func(t *rt.Thread, _ rt.Args) obj.Value { return t.NewString("/tmp").Value() },
	})
}

func availableProcessors(t *rt.Thread, _ rt.Args) obj.Value {
	return obj.Int(int32(t.VM.Options.Processors()))
}

// isContainerized reports whether the process's control group limits its memory or its processors.
func isContainerized(*rt.Thread, rt.Args) obj.Value {
	machine := config.ThisMachine()
	return obj.Bool(machine.MemoryLimit > 0 || machine.ProcessorLimit > 0)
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

// closeScope waits until no thread is between checking that a shared arena is
// open and using its memory. The arena is already marked as closed.
func closeScope(t *rt.Thread, _ rt.Args) obj.Value {
	for busy := t.VM.Threads(); ; t.Block(func() { time.Sleep(20 * time.Microsecond) }) {
		t.AtSafepoint("CloseScopedMemory", func() {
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

func initAgentProperties(t *rt.Thread, a rt.Args) obj.Value {
	command, _ := t.VM.Options.Property("sun.java.command")
	for key, value := range map[string]string{
		"sun.java.command": command, "sun.jvm.flags": "", "sun.jvm.args": strings.Join(t.VM.Options.InputArguments, " "),
	} {
		t.CallMethod(a.NonNull(0), "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
			t.NewString(key).Value(), t.NewText(value).Value())
	}
	return a.Value(0)
}
