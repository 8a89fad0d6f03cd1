package management

import (
	"cmp"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const (
	helperClass  = "sun/management/ManagementFactoryHelper"
	poolClass    = "java/lang/management/MemoryPoolMXBean"
	managerClass = "java/lang/management/MemoryManagerMXBean"
	usageClass   = "java/lang/management/MemoryUsage"
)

// A poolID is an index into pools.
type poolID int

const (
	eden poolID = iota
	survivor
	old
	metaspace
	codeCache
	poolCount
)

type usages [poolCount]heap.PoolUsage

type pool struct {
	name                  string
	bean                  obj.Ref
	peak, afterCollection heap.PoolUsage
	// usage watches the pool all the time, and collection as each of its collections ends.
	usage, collection sensor
}

type manager struct {
	name  string
	pools []poolID
	// action is what a collector's notifications say. Other managers have none.
	action   string
	bean     obj.Ref
	notifies bool
	last     *collection
}

// memory has the names of HotSpot's serial collector, which dashboards know. Nothing waits for a safepoint under its lock.
var memory = struct {
	sync.Mutex
	pools    [poolCount]pool
	managers []*manager
}{
	pools: [...]pool{
		{name: "Eden Space"}, {name: "Survivor Space"}, {name: "Tenured Gen"}, {name: "Metaspace"}, {name: "CodeCache"},
	},
	managers: []*manager{
		young, full,
		{name: "Metaspace Manager", pools: []poolID{metaspace}},
		{name: "CodeCacheManager", pools: []poolID{codeCache}},
	},
}

var (
	young    = &manager{name: "Copy", pools: []poolID{eden, survivor}, action: "end of minor GC"}
	full     = &manager{name: "MarkSweepCompact", pools: []poolID{eden, survivor, old}, action: "end of major GC"}
	allPools = []poolID{eden, survivor, old, metaspace, codeCache}
)

func addMemory(all table) {
	all.Add("sun/management/MemoryImpl", table{
		"getMemoryPools0":    func(t *rt.Thread, _ rt.Args) obj.Value { return poolBeans(t, allPools) },
		"getMemoryManagers0": func(t *rt.Thread, _ rt.Args) obj.Value { return managerBeans(t, memory.managers) },
		"getMemoryUsage0":    totalUsage,
		"setVerboseGC":       settingVerbose(1, "gc"),
	})
	all.Add("sun/management/MemoryManagerImpl", table{
		"getMemoryPools0": func(t *rt.Thread, a rt.Args) obj.Value { return poolBeans(t, managerOf(t, a.Ref(0)).pools) },
	})
	all.Add("sun/management/MemoryPoolImpl", table{
		"getUsage0":       readingPool(func(_ *pool, now heap.PoolUsage) heap.PoolUsage { return now }),
		"getPeakUsage0":   readingPool(func(p *pool, _ heap.PoolUsage) heap.PoolUsage { return p.peak }),
		"resetPeakUsage0": readingPool(func(p *pool, now heap.PoolUsage) heap.PoolUsage { p.peak = now; return now }),
		"getCollectionUsage0": func(t *rt.Thread, a rt.Args) obj.Value {
			if poolOf(t, a.Ref(0)) > old {
				return obj.Null.Value()
			}
			return readingPool(func(p *pool, now heap.PoolUsage) heap.PoolUsage {
				return cmp.Or(p.afterCollection, heap.PoolUsage{Max: now.Max})
			})(t, a)
		},
		"getMemoryManagers0": func(t *rt.Thread, a rt.Args) obj.Value {
			id := poolOf(t, a.Ref(0))
			return managerBeans(t, slices.DeleteFunc(slices.Clone(memory.managers), func(m *manager) bool {
				return !slices.Contains(m.pools, id)
			}))
		},
		"setPoolUsageSensor":      settingSensor(func(p *pool) *sensor { return &p.usage }),
		"setPoolCollectionSensor": settingSensor(func(p *pool) *sensor { return &p.collection }),
		"setUsageThreshold0":      settingThreshold(func(p *pool) *sensor { return &p.usage }),
		"setCollectionThreshold0": settingThreshold(func(p *pool) *sensor { return &p.collection }),
	})
}

func beanName(t *rt.Thread, bean obj.Ref) string { return obj.StringOf(t.Get(bean, "name").Ref()) }

func poolOf(t *rt.Thread, bean obj.Ref) poolID {
	name := beanName(t, bean)
	return poolID(slices.IndexFunc(allPools, func(id poolID) bool { return memory.pools[id].name == name }))
}

func managerOf(t *rt.Thread, bean obj.Ref) *manager {
	name := beanName(t, bean)
	return memory.managers[slices.IndexFunc(memory.managers, func(m *manager) bool { return m.name == name })]
}

// once returns the one bean of a pool or a manager, and makes it if there is none.
func once(t *rt.Thread, bean *obj.Ref, create func() obj.Ref) obj.Ref {
	if *bean == obj.Null {
		made := create()
		memory.Lock()
		defer memory.Unlock()
		if *bean == obj.Null {
			*bean = t.VM.Boot.Keep(made)
		}
	}
	return *bean
}

func poolBeans(t *rt.Thread, ids []poolID) obj.Value {
	supported := func(is bool) obj.Value { return obj.Long(obj.Bool(is).Long() - 1) } // a threshold of 0, or unknownAmount
	return rt.NewArrayOf(t, poolClass, ids, func(id poolID) obj.Ref {
		return once(t, &memory.pools[id].bean, func() obj.Ref {
			return t.CallStatic(helperClass, "createMemoryPool", "(Ljava/lang/String;ZJJ)L"+poolClass+";",
				t.NewString(memory.pools[id].name).Value(), obj.Bool(id <= old),
				supported(id >= old), supported(id <= old)).Ref()
		})
	}).Value()
}

func managerBeans(t *rt.Thread, managers []*manager) obj.Value {
	const extended = "com/sun/management/internal/GarbageCollectorExtImpl"
	return rt.NewArrayOf(t, managerClass, managers, func(m *manager) obj.Ref {
		return once(t, &m.bean, func() obj.Ref {
			className := extended
			if m.action == "" {
				className = "sun/management/MemoryManagerImpl"
			} else if t.FindClass(t.VM.Boot, extended) == nil { // without the module jdk.management
				className = "sun/management/GarbageCollectorImpl"
			}
			return t.Construct(className, "(Ljava/lang/String;)V", t.NewString(m.name).Value())
		})
	}).Value()
}

func usagesOf(vm *rt.VM, h heap.Usage, metaspaceUsed int) usages {
	committed, limit := layout.MetaspaceCommitted(), unknownAmount
	if vm.Options.MaxMetaspace != 0 {
		limit = max(int(vm.Options.MaxMetaspace), committed)
	}
	return usages{h.Eden, h.Survivor, h.Old, {Used: metaspaceUsed, Committed: committed, Max: limit}, code.Usage()}
}

func currentUsages(vm *rt.VM) usages { return usagesOf(vm, vm.Heap.Usage(), layout.MetaspaceUsage()) }

// notePeaks needs the lock.
func notePeaks(now usages) {
	for id, usage := range now {
		peak := &memory.pools[id].peak
		*peak = heap.PoolUsage{
			Used: max(peak.Used, usage.Used), Committed: max(peak.Committed, usage.Committed), Max: usage.Max,
		}
		if usage.Max != unknownAmount {
			peak.Max = max(peak.Max, peak.Committed)
		}
	}
}

// readingPool makes a native method that returns a MemoryUsage, which it chooses under the lock.
func readingPool(choose func(p *pool, now heap.PoolUsage) heap.PoolUsage) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		id, now := poolOf(t, a.Ref(0)), currentUsages(t.VM)
		memory.Lock()
		notePeaks(now)
		chosen := choose(&memory.pools[id], now[id])
		memory.Unlock()
		return newUsage(t, 0, chosen).Value()
	}
}

func newUsage(t *rt.Thread, initial int64, u heap.PoolUsage) obj.Ref {
	return t.Construct(usageClass, "(JJJJ)V", obj.Long(initial), obj.Long(int64(u.Used)),
		obj.Long(int64(max(u.Used, u.Committed))), obj.Long(int64(u.Max)))
}

func totalUsage(t *rt.Thread, a rt.Args) obj.Value {
	if h := t.VM.Heap; a.Bool(1) {
		return newUsage(t, t.VM.Options.InitialHeap, heap.PoolUsage{
			Used: min(h.Used(), h.Max()), Committed: h.Committed(), Max: h.Max(),
		}).Value()
	}
	now := currentUsages(t.VM)
	classes, compiled := now[metaspace], now[codeCache]
	return newUsage(t, 0, heap.PoolUsage{
		Used: classes.Used + compiled.Used, Committed: classes.Committed + compiled.Committed, Max: unknownAmount,
	}).Value()
}
