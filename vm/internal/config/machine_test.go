package config

import "testing"

func TestLimitsOfControlGroups(t *testing.T) {
	const memory, own, root = 8 << 30, "/proc/self/cgroup", "/sys/fs/cgroup/"
	for name, c := range map[string]struct {
		files map[string]string
		want  Machine
	}{
		"none": {map[string]string{own: "0::/", root + "memory.max": "max", root + "cpu.max": "max 100000"}, Machine{memory, 0, 0}},
		"a parent's is tighter": {map[string]string{
			own: "0::/pods/app", root + "pods/app/memory.max": "2000", root + "pods/memory.max": "1000", root + "pods/app/cpu.max": "150000 100000",
		}, Machine{memory, 1000, 2}},
		"version 1, mounted as the root": {map[string]string{
			own: "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/", root + "memory/memory.limit_in_bytes": "4096",
			root + "cpu,cpuacct/cpu.cfs_quota_us": "50000", root + "cpu,cpuacct/cpu.cfs_period_us": "100000",
		}, Machine{memory, 4096, 1}},
		"version 1, unlimited": {map[string]string{own: "4:memory:/", root + "memory/memory.limit_in_bytes": "9223372036854771712"}, Machine{memory, 0, 0}},
	} {
		got := Machine{Memory: memory}
		if got.readLimits(func(path string) string { return c.files[path] }); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheContainerSizesTheHeap(t *testing.T) {
	for support, want := range map[string]int64{"true": 768 << 20, "false": 6 << 30} {
		var o Options
		o.SetDefaults()
		o.Flag("UseContainerSupport").Set(support, CommandLine)
		o.Flag("MaxRAMPercentage").Set("75", CommandLine)
		o.Flag("InitialRAMPercentage").Set("25", CommandLine)
		if o.Settle(Machine{Memory: 8 << 30, MemoryLimit: 1 << 30}); o.MaxHeap != want || o.InitialHeap != want/3 {
			t.Errorf("with container support %s, the heap is %d to %d", support, o.InitialHeap, o.MaxHeap)
		}
	}
}
