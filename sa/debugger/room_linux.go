package debugger

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// MemoryRoom is the memory that this program can take before the kernel refuses it, or kills to find it.
func MemoryRoom() Room {
	room, status := residentRoom(), fileText("/proc/self/status")
	for _, limit := range []struct {
		resource    int
		usage, name string
	}{{unix.RLIMIT_DATA, "VmData", "ulimit -d"}, {unix.RLIMIT_AS, "VmSize", "ulimit -v"}} {
		var bounds unix.Rlimit
		if unix.Getrlimit(limit.resource, &bounds) == nil && bounds.Cur < math.MaxInt64 {
			room = room.least(int64(bounds.Cur)-kilobytesOf(limit.usage, status), limit.name)
		}
	}
	return room
}

// FileRoom is how much can be written in a file. One on tmpfs takes memory, and that of the writer's container.
func FileRoom(file *os.File) Room {
	var system unix.Statfs_t
	// Some file systems, such as a tmpfs without a size, count no blocks.
	room := unbounded
	if unix.Fstatfs(int(file.Fd()), &system) == nil && system.Blocks > 0 {
		room = Room{int64(system.Bavail) * system.Bsize, "the file system's free space"}
	}
	if system.Type == unix.TMPFS_MAGIC || system.Type == unix.RAMFS_MAGIC {
		memory := residentRoom()
		room = room.least(memory.Bytes, memory.Bound+" (a file on tmpfs is memory)")
	}
	return room
}

// residentRoom keeps back a share of what is free, since the JVM may need it too.
func residentRoom() Room {
	const keptBack = 8
	room := unbounded
	if available := kilobytesOf("MemAvailable", fileText("/proc/meminfo")); available > 0 {
		room = Room{available - available/keptBack, "the machine's free memory"}
	}
	mounts := parseCgroupMounts(fileText("/proc/self/mountinfo"), "")
	for _, dir := range groupDirs(fileText("/proc/self/cgroup"), mounts, "memory") {
		if free, limited := freeInCgroup(dir); limited {
			room = room.least(free-free/keptBack, "the container's memory limit")
		}
	}
	return room
}

// freeInCgroup counts cached files as free, since the kernel drops them before it kills. Files on tmpfs are not among them.
func freeInCgroup(dir string) (free int64, limited bool) {
	limit := cgroupNumber(cgroupWords(dir, "memory.max", "memory.limit_in_bytes"), 0)
	// Above this one, version 2 holds up every process of the group.
	tighten(&limit, cgroupNumber(cgroupWords(dir, "memory.high"), 0))
	if limit == 0 {
		return 0, false
	}
	free = limit - cgroupNumber(cgroupWords(dir, "memory.current", "memory.usage_in_bytes"), 0)
	stat := strings.Fields(fileText(dir + "/memory.stat"))
	// In version 1 only the totals take in the groups below.
	prefix := ""
	if slices.Contains(stat, "total_active_file") {
		prefix = "total_"
	}
	for _, list := range []string{"active_file", "inactive_file"} {
		if i := slices.Index(stat, prefix+list); i >= 0 {
			free += cgroupNumber(stat, i+1)
		}
	}
	return free, true
}

// kilobytesOf returns in bytes a value such as "VmData:  512 kB".
func kilobytesOf(key, lines string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSuffix(valueOf(key, lines), " kB"), 10, 64)
	return n << 10
}
