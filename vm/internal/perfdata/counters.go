package perfdata

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
)

// counters is the process's one set. It is made beside the VM's start, and ready is closed once it has been.
var counters = struct {
	ready chan struct{}
	*area

	sampling  sync.Mutex
	gauges    []gauge
	lastCause text
}{ready: make(chan struct{})}

// A gauge is a counter that follows a figure of the VM.
type gauge struct {
	value *int64
	read  func(*sample) int64
}

// A sample has the figures that take some work to get.
type sample struct {
	heap.Usage
	heap.Stats
	compiler rt.CompilerWork
}

// Publish makes the counters, and keeps them current for ever. It is a goroutine of its own.
func Publish(vm *rt.VM) {
	const interval = 200 * time.Millisecond
	counters.area = newArea(vm.Options.UsePerfData && !vm.Options.PrivatePerfData)
	addFacts(vm)
	addHeap(vm)
	addRuntime(vm)
	refresh(vm)
	counters.accessible = 1
	close(counters.ready)
	if !vm.Options.UsePerfData {
		return
	}
	time.Sleep(interval)
	if counters.path != "" {
		removeStale(filepath.Dir(counters.path))
	}
	for ; ; time.Sleep(interval) {
		refresh(vm)
	}
}

// Collected updates the counters at the safepoint of a collection.
func Collected(vm *rt.VM, c rt.Collection) {
	<-counters.ready
	counters.lastCause.set(c.Cause)
	if vm.Options.UsePerfData {
		refresh(vm)
	}
}

// Remove deletes the file as the process ends.
func Remove() {
	if <-counters.ready; counters.path != "" {
		os.Remove(counters.path)
	}
}

// refresh writes only what has changed, so that an idle VM dirties no page.
func refresh(vm *rt.VM) {
	counters.sampling.Lock()
	defer counters.sampling.Unlock()
	now := sample{vm.Heap.Usage(), vm.Heap.Stats(), vm.CompilerWork()}
	for _, g := range counters.gauges {
		if value := g.read(&now); *g.value != value {
			*g.value = value
		}
	}
}

func fixed(name string, units unit, value int64) {
	*counters.add(name, units, constant, 0).I64() = value
}

func follow(name string, units unit, how variability, read func(*sample) int64) {
	counters.gauges = append(counters.gauges, gauge{counters.add(name, units, how, 0).I64(), read})
}

func addFacts(vm *rt.VM) {
	const longestText = 1024
	command, _ := vm.Options.Property("sun.java.command")
	classPath, _ := vm.Options.Property("java.class.path")
	attachable := "1"
	if vm.Options.DisableAttach {
		attachable = "0"
	}
	for name, value := range map[string]string{
		"sun.rt.javaCommand": command, "java.rt.vmArgs": strings.Join(vm.Options.InputArguments, " "), "java.rt.vmFlags": "",
		"sun.rt.jvmCapabilities":  attachable + strings.Repeat("0", 63),
		"java.property.java.home": vm.JDK.Home, "java.property.java.class.path": classPath,
		"java.property.java.version":    vm.JDK.Version,
		"java.property.java.vm.version": vm.JDK.Version, "java.property.java.vm.name": config.VMName,
		"java.property.java.vm.vendor": "jvmsa",
		"java.property.java.vm.info":   vm.Options.Mode(), "java.property.java.vm.specification.version": "25",
		"sun.gc.policy.name": "Copy:MSC", "sun.gc.cause": "No GC",
		"sun.gc.collector.0.name": "Copy", "sun.gc.collector.1.name": "MSC",
		"sun.gc.generation.0.name": "new", "sun.gc.generation.1.name": "old", "sun.gc.generation.1.space.0.name": "old",
		"sun.gc.generation.0.space.0.name": "eden", "sun.gc.generation.0.space.1.name": "s0",
		"sun.gc.generation.0.space.2.name": "s1",
	} {
		counters.addText(name, constant, min(len(value), longestText)).set(value)
	}
	fixed("sun.os.hrt.frequency", inHertz, int64(time.Second))
	fixed("sun.rt.createVmBeginTime", plain, vm.Started().UnixMilli())
}

func addHeap(vm *rt.VM) {
	const longestCause = 80
	counters.lastCause = counters.addText("sun.gc.lastCause", variable, longestCause)
	counters.lastCause.set("No GC")
	fixed("sun.gc.policy.tenuringThreshold", plain, heap.TenureAge)
	fixed("sun.gc.policy.maxTenuringThreshold", plain, heap.TenureAge)
	follow("sun.gc.policy.desiredSurvivorSize", inBytes, variable, func(s *sample) int64 { return int64(s.Survivor.Committed) })
	// The survivor spaces change places at each young collection.
	survivor := func(parity int64) func(*sample) heap.PoolUsage {
		return func(s *sample) heap.PoolUsage {
			if s.Stats.Young%2 == parity {
				return s.Survivor
			}
			return heap.PoolUsage{Committed: s.Survivor.Committed, Max: s.Survivor.Max}
		}
	}
	for name, of := range map[string]func(*sample) heap.PoolUsage{
		"generation.0":         func(s *sample) heap.PoolUsage { return s.Usage.Young() },
		"generation.0.space.0": func(s *sample) heap.PoolUsage { return s.Eden },
		"generation.0.space.1": survivor(0),
		"generation.0.space.2": survivor(1),
		"generation.1":         func(s *sample) heap.PoolUsage { return s.Old },
		"generation.1.space.0": func(s *sample) heap.PoolUsage { return s.Old },
		"metaspace": func(*sample) heap.PoolUsage {
			return heap.PoolUsage{
				Used: layout.MetaspaceUsage(), Committed: layout.MetaspaceCommitted(),
				Max: cmp.Or(int(vm.Options.MaxMetaspace), layout.MetaspaceSize),
			}
		},
	} {
		fixed("sun.gc."+name+".minCapacity", inBytes, 0)
		follow("sun.gc."+name+".used", inBytes, variable, func(s *sample) int64 { return int64(of(s).Used) })
		follow("sun.gc."+name+".capacity", inBytes, variable, func(s *sample) int64 { return int64(of(s).Committed) })
		follow("sun.gc."+name+".maxCapacity", inBytes, variable, func(s *sample) int64 { return int64(of(s).Max) })
	}
	follow("sun.gc.collector.0.invocations", inEvents, monotonic, func(s *sample) int64 { return s.Stats.Young })
	follow("sun.gc.collector.0.time", inTicks, monotonic, func(s *sample) int64 { return int64(s.YoungTime) })
	follow("sun.gc.collector.1.invocations", inEvents, monotonic, func(s *sample) int64 { return s.Full })
	follow("sun.gc.collector.1.time", inTicks, monotonic, func(s *sample) int64 { return int64(s.FullTime) })
}

func addRuntime(vm *rt.VM) {
	count := func(name string, units unit, total *atomic.Int64) {
		follow(name, units, monotonic, func(*sample) int64 { return total.Load() })
	}
	count("java.cls.loadedClasses", inEvents, &vm.ClassCounts.Loaded)
	count("java.cls.unloadedClasses", inEvents, &vm.ClassCounts.Unloaded)
	count("sun.cls.loadedBytes", inBytes, &vm.ClassCounts.LoadedBytes)
	count("sun.cls.unloadedBytes", inBytes, &vm.ClassCounts.UnloadedBytes)
	count("sun.rt.safepoints", inEvents, &vm.Safepoints.Count)
	count("sun.rt.safepointTime", inTicks, &vm.Safepoints.Total)
	count("sun.rt.safepointSyncTime", inTicks, &vm.Safepoints.Reaching)
	for _, name := range []string{
		"java.cls.sharedLoadedClasses", "java.cls.sharedUnloadedClasses",
		"sun.cls.sharedLoadedBytes", "sun.cls.sharedUnloadedBytes",
	} {
		fixed(name, inEvents, 0)
	}
	follow("java.threads.started", inEvents, monotonic, func(*sample) int64 { return vm.ThreadCounts.Started() })
	follow("java.threads.live", plain, variable, func(*sample) int64 { return vm.ThreadCounts.Live() })
	follow("java.threads.livePeak", plain, variable, func(*sample) int64 { return vm.ThreadCounts.Peak() })
	follow("java.ci.totalTime", inTicks, monotonic, func(s *sample) int64 { return int64(s.compiler.Time) })
	follow("sun.ci.totalCompiles", inEvents, monotonic, func(s *sample) int64 { return s.compiler.Compiled })
	follow("sun.ci.totalBailouts", inEvents, monotonic, func(s *sample) int64 { return s.compiler.Failed })
	follow("sun.ci.totalInvalidates", inEvents, monotonic, func(s *sample) int64 { return s.compiler.Invalidated })
}
