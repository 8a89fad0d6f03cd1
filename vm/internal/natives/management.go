package natives

import (
	"os"
	"time"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// unknownAmount is how java.lang.management says that a figure is not available.
const unknownAmount = -1

const (
	managementHelper = "sun/management/ManagementFactoryHelper"
	poolBean         = "java/lang/management/MemoryPoolMXBean"
	managerBean      = "java/lang/management/MemoryManagerMXBean"

	edenPool, survivorPool, oldPool = "Eden Space", "Survivor Space", "Tenured Gen"
	youngCollector, fullCollector   = "Copy", "MarkCompact"
)

func init() {
	register("sun/management/VMManagementImpl", table{
		"getVersion0":               func(t *rt.Thread, _ rt.Args) obj.Value { return t.NewString("4.0").Value() },
		"initOptionalSupportFields": declareManagementSupport,
		"getProcessId":              func(*rt.Thread, rt.Args) obj.Value { return obj.Int(int32(os.Getpid())) },
		"getVmArguments0":           runtimeArguments,
		"getStartupTime":            func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(time.Now().Add(-t.VM.Uptime()).UnixMilli()) },
		"getUptime0":                func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(t.VM.Uptime().Milliseconds()) },
		"getAvailableProcessors":    availableProcessors,
		"getVerboseClass":           func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Bool(t.VM.Options.VerboseClass) },
		"getVerboseGC":              func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Bool(t.VM.Options.VerboseGC) },
		"getTotalClassCount":        func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(t.VM.ClassCounts.Loaded.Load()) },
		"getUnloadedClassCount":     func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(t.VM.ClassCounts.Unloaded.Load()) },
	})
	register("sun/management/ClassLoadingImpl", table{"setVerboseClass": func(t *rt.Thread, a rt.Args) obj.Value {
		t.VM.Options.VerboseClass = a.Bool(0)
		return obj.Void
	}})
	register("sun/management/MemoryImpl", table{
		"getMemoryPools0":    memoryPools,
		"getMemoryManagers0": memoryManagers,
		"getMemoryUsage0":    totalUsage,
		"setVerboseGC": func(t *rt.Thread, a rt.Args) obj.Value {
			t.VM.Options.VerboseGC = a.Bool(1)
			return obj.Void
		},
	})
	register("sun/management/MemoryManagerImpl", table{"getMemoryPools0": memoryPools})
	register("sun/management/MemoryPoolImpl", table{
		"getUsage0": poolUsage, "getMemoryManagers0": memoryManagers, "getCollectionUsage0": returning(obj.Null.Value()),
		"getPeakUsage0": func(t *rt.Thread, _ rt.Args) obj.Value {
			t.Throw(rt.UnsupportedOperationException, "this VM does not track the peak usage of a pool")
			return obj.Void
		},
	})
	register("sun/management/GarbageCollectorImpl", table{
		"getCollectionCount": func(t *rt.Thread, a rt.Args) obj.Value {
			count, _ := collectorWork(t, a.Ref(0))
			return obj.Long(count)
		},
		"getCollectionTime": func(t *rt.Thread, a rt.Args) obj.Value {
			_, spent := collectorWork(t, a.Ref(0))
			return obj.Long(spent.Milliseconds())
		},
	})
}

func declareManagementSupport(t *rt.Thread, _ rt.Args) obj.Value {
	for _, feature := range []string{"currentThreadCpuTime", "otherThreadCpuTime", "objectMonitorUsage", "synchronizerUsage", "threadAllocatedMemory"} {
		t.BootClass("sun/management/VMManagementImpl").Field(feature+"Support").Set(obj.Null, obj.Bool(true))
	}
	return obj.Void
}

func memoryPools(t *rt.Thread, _ rt.Args) obj.Value {
	return rt.NewArrayOf(t, poolBean, []string{edenPool, survivorPool, oldPool}, func(name string) obj.Ref {
		return t.CallStatic(managementHelper, "createMemoryPool", "(Ljava/lang/String;ZJJ)L"+poolBean+";",
			t.NewString(name).Value(), obj.Bool(true), obj.Long(unknownAmount), obj.Long(unknownAmount)).Ref()
	}).Value()
}

func memoryManagers(t *rt.Thread, _ rt.Args) obj.Value {
	return rt.NewArrayOf(t, managerBean, []string{youngCollector, fullCollector}, func(name string) obj.Ref {
		return t.Construct("sun/management/GarbageCollectorImpl", "(Ljava/lang/String;)V", t.NewString(name).Value())
	}).Value()
}

func beanName(t *rt.Thread, bean obj.Ref) string { return obj.StringOf(t.Get(bean, "name").Ref()) }

func collectorWork(t *rt.Thread, bean obj.Ref) (count int64, spent time.Duration) {
	stats := t.VM.Heap.Stats()
	if beanName(t, bean) == youngCollector {
		return stats.Young, stats.YoungTime
	}
	return stats.Full, stats.FullTime
}

func newUsage(t *rt.Thread, used, committed, limit int) obj.Value {
	return t.Construct("java/lang/management/MemoryUsage", "(JJJJ)V",
		obj.Long(unknownAmount), obj.Long(int64(used)), obj.Long(int64(max(used, committed))), obj.Long(int64(limit))).Value()
}

func totalUsage(t *rt.Thread, a rt.Args) obj.Value {
	if h := t.VM.Heap; a.Bool(1) {
		return newUsage(t, min(h.Used(), h.Max()), h.Committed(), h.Max())
	}
	return newUsage(t, layout.MetaspaceUsage(), 0, unknownAmount)
}

func poolUsage(t *rt.Thread, a rt.Args) obj.Value {
	h := t.VM.Heap
	space := map[string]layout.Space{edenPool: h.Eden, survivorPool: h.From, oldPool: h.Old}[beanName(t, a.Ref(0))]
	return newUsage(t, space.Used(), int(space.End-space.Bottom), unknownAmount)
}
