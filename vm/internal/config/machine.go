package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Settle sizes the heap, as `java` does, from the flags and from what the machine and the container have.
func (o *Options) Settle(m Machine) {
	const smallHeap, granule = 126 << 20, 2 << 20
	// Narrow references reach 32 GB. Classes and code take the first 2, and the collector's spaces up to 1 more.
	const largestNarrowHeap = 29 << 30
	memory := m.Memory
	if o.Given("MaxRAM") {
		memory = o.MaxRAM
	} else if o.UseContainerSupport && m.MemoryLimit > 0 {
		memory = min(memory, m.MemoryLimit)
	}
	share := func(percent float64) int64 {
		return (int64(float64(memory)*percent/100) + granule - 1) &^ (granule - 1)
	}
	if o.MaxHeap == 0 {
		if o.MaxHeap = share(o.MinRAMPercentage); o.MaxHeap >= smallHeap {
			o.MaxHeap = max(share(o.MaxRAMPercentage), smallHeap)
		}
		o.MaxHeap, o.Flag("MaxHeapSize").Origin = max(o.MaxHeap, o.InitialHeap, 4*granule), Ergonomic
	}
	if o.NarrowReferences && o.MaxHeap > largestNarrowHeap {
		o.NarrowReferences, o.Flag("UseCompressedOops").Origin = false, Ergonomic
	}
	if o.CollectorThreads <= 0 {
		const mostThreads = 16 // beyond which they wait for memory, and for the list of tasks
		o.CollectorThreads, o.Flag("ParallelGCThreads").Origin = min(o.Processors(), mostThreads), Ergonomic
	}
	if o.InitialHeap == 0 && o.Given("InitialRAMPercentage") {
		o.InitialHeap, o.Flag("InitialHeapSize").Origin = min(share(o.InitialRAMPercentage), o.MaxHeap), Ergonomic
	}
}

// Processors returns the number that Runtime.availableProcessors does.
func (o *Options) Processors() int {
	if o.ActiveProcessorCount > 0 {
		return o.ActiveProcessorCount
	}
	if m := ThisMachine(); o.UseContainerSupport && m.ProcessorLimit > 0 {
		return min(runtime.NumCPU(), m.ProcessorLimit)
	}
	return runtime.NumCPU()
}

// A Machine has memory, and a control group with limits. A limit of 0 is none.
type Machine struct {
	Memory, MemoryLimit int64
	ProcessorLimit      int
}

// ThisMachine is read once.
var ThisMachine = sync.OnceValue(func() Machine {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info) // it fails only for a bad pointer
	m := Machine{Memory: int64(info.Totalram) * int64(info.Unit)}
	m.readLimits(func(path string) string {
		text, _ := os.ReadFile(path) // no such file, no limit
		return strings.TrimSpace(string(text))
	})
	return m
})

// readLimits finds the tightest limits from the process's control groups up to their roots; see cgroups(7).
// In a container the groups between may be missing, since its own is mounted as the root.
func (m *Machine) readLimits(read func(path string) string) {
	for line := range strings.Lines(read("/proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		controllers := strings.Split(fields[1], ",")
		for group := filepath.Join("/", fields[2]); ; group = filepath.Dir(group) {
			file := func(name string) string { return read(filepath.Join("/sys/fs/cgroup", fields[1], group, name)) }
			switch {
			case fields[1] == "": // version 2
				quota, period, _ := strings.Cut(file("cpu.max"), " ")
				m.limitProcessors(quota, period)
				m.limitMemory(file("memory.max"))
			case slices.Contains(controllers, "memory"):
				m.limitMemory(file("memory.limit_in_bytes"))
			case slices.Contains(controllers, "cpu"):
				m.limitProcessors(file("cpu.cfs_quota_us"), file("cpu.cfs_period_us"))
			}
			if group == "/" {
				break
			}
		}
	}
}

func (m *Machine) limitMemory(text string) {
	if limit, err := strconv.ParseInt(text, 10, 64); err == nil && limit < cmp.Or(m.MemoryLimit, m.Memory) {
		m.MemoryLimit = limit
	}
}

func (m *Machine) limitProcessors(quotaText, periodText string) {
	quota, _ := strconv.Atoi(quotaText) // "max" and -1 are no limit
	if period, _ := strconv.Atoi(periodText); quota > 0 && period > 0 {
		limit := (quota + period - 1) / period
		m.ProcessorLimit = min(cmp.Or(m.ProcessorLimit, limit), limit)
	}
}
