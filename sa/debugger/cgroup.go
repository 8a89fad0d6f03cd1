package debugger

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Cgroup is the kernel's limits on a process and its neighbours. A limit of 0 is none.
type Cgroup struct {
	// Usage and Limit are bytes of memory, with the page cache, of the group that is limited most tightly.
	Usage int64 `json:"usage"`
	Limit int64 `json:"limit,omitempty"`
	// OOMKills counts the processes that the kernel has ended for lack of it.
	OOMKills int64 `json:"oomKills,omitempty"`
	// CPUs is the quota of processor time, and Tasks the most threads.
	CPUs  float64 `json:"cpus,omitempty"`
	Tasks int64   `json:"tasks,omitempty"`
}

// A cgroupMount shows the groups at and below root in a directory.
type cgroupMount struct {
	root, dir string
	// controllers is empty for version 2, which has them all.
	controllers []string
}

// cgroupMounts are this process's own, which have the names that /proc shows it, and then the target's.
func (p *process) cgroupMounts() []cgroupMount {
	own, _ := os.ReadFile("/proc/self/mountinfo") // the target's may do
	return append(parseCgroupMounts(string(own), ""), parseCgroupMounts(p.text("mountinfo"), p.path("root"))...)
}

func parseCgroupMounts(mountinfo, prefix string) []cgroupMount {
	var mounts []cgroupMount
	for line := range strings.Lines(mountinfo) {
		before, after, _ := strings.Cut(line, " - ")
		place, kind := strings.Fields(before), strings.Fields(after)
		if len(place) < 5 || len(kind) < 3 || !strings.HasPrefix(kind[0], "cgroup") {
			continue
		}
		mount := cgroupMount{root: place[3], dir: prefix + place[4]}
		if kind[0] == "cgroup" {
			mount.controllers = strings.Split(kind[2], ",")
		}
		mounts = append(mounts, mount)
	}
	return mounts
}

// groupOf finds a process's group for a controller. One that version 1 has is not in version 2.
func groupOf(membership, controller string) (path string, version1 bool) {
	for line := range strings.Lines(membership) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch controllers, group, _ := strings.Cut(rest, ":"); {
		case slices.Contains(strings.Split(controllers, ","), controller):
			return group, true
		case controllers == "":
			path = group
		}
	}
	return path, false
}

// groupDirs lists the directories of a process's group for a controller, and of the groups above it.
func groupDirs(membership string, mounts []cgroupMount, controller string) []string {
	path, version1 := groupOf(membership, controller)
	for _, mount := range mounts {
		hasController := mount.controllers == nil
		if version1 {
			hasController = slices.Contains(mount.controllers, controller)
		}
		below, err := filepath.Rel(mount.root, path)
		if !hasController || err != nil || !filepath.IsLocal(below) {
			continue
		}
		dirs := []string{filepath.Join(mount.dir, below)}
		for below != "." {
			below = filepath.Dir(below)
			dirs = append(dirs, filepath.Join(mount.dir, below))
		}
		return dirs
	}
	return nil
}

// findCgroup takes the contents of /proc/PID/cgroup. It returns nil where the groups cannot be seen.
func findCgroup(membership string, mounts []cgroupMount) *Cgroup {
	var c Cgroup
	for i, dir := range groupDirs(membership, mounts, "memory") {
		limit := cgroupNumber(cgroupWords(dir, "memory.max", "memory.limit_in_bytes"), 0)
		if limited := tighten(&c.Limit, limit); limited || i == 0 {
			c.Usage = cgroupNumber(cgroupWords(dir, "memory.current", "memory.usage_in_bytes"), 0)
			events := cgroupWords(dir, "memory.events", "memory.oom_control")
			if i := slices.Index(events, "oom_kill"); i >= 0 {
				c.OOMKills = cgroupNumber(events, i+1)
			}
		}
	}
	for _, dir := range groupDirs(membership, mounts, "cpu") {
		quota := cgroupWords(dir, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
		tighten(&c.CPUs, float64(cgroupNumber(quota, 0))/float64(max(cgroupNumber(quota, 1), 1)))
	}
	for _, dir := range groupDirs(membership, mounts, "pids") {
		tighten(&c.Tasks, cgroupNumber(cgroupWords(dir, "pids.max"), 0))
	}
	if c == (Cgroup{}) {
		return nil
	}
	return &c
}

func tighten[T int64 | float64](limit *T, other T) bool {
	tighter := other > 0 && (*limit == 0 || other < *limit)
	if tighter {
		*limit = other
	}
	return tighter
}

// cgroupWords joins those of the files that exist. The two versions name them differently.
func cgroupWords(dir string, names ...string) []string {
	var words []string
	for _, name := range names {
		text, _ := readSmallFile(filepath.Join(dir, name))
		words = append(words, strings.Fields(text)...)
	}
	return words
}

// cgroupNumber returns 0 for each way to say "no limit": no word, "max", -1, or nearly the largest number.
func cgroupNumber(words []string, i int) int64 {
	if i >= len(words) {
		return 0
	}
	n, _ := strconv.ParseInt(words[i], 10, 64)
	if n < 0 || n >= 1<<62 {
		return 0
	}
	return n
}
