package debugger

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/arch/known"
)

// The formats that this file reads are those of proc(5), cgroups(7) and time_namespaces(7).

func (p *process) kernel() *Kernel {
	k := &Kernel{Tasks: p.tasks(), Files: p.openFiles()}
	membership, mounts := p.text("cgroup"), p.cgroupMounts()
	// Version 2 freezes with no controller, and may be in use beside the freezer of version 1.
	k.Frozen = frozenGroup(slices.Concat(groupDirs(membership, mounts, "freezer"), groupDirs(membership, mounts, "none")))
	limits := p.text("limits")
	// The limit is on a descriptor's number, so one that was opened before it was lowered may lie above it.
	most := numberAfter(limits, "Max open files")
	open, _ := slices.BinarySearchFunc(k.Files, int(most), func(f OpenFile, fd int) int { return f.FD - fd })
	k.Limits = slices.DeleteFunc([]Limit{
		{Descriptors, int64(open), most},
		{UserThreads, int64(len(k.Tasks)), numberAfter(limits, "Max processes")},
		{
			MemoryMappings, int64(strings.Count(p.text("maps"), "\n")),
			cgroupNumber(cgroupWords("/proc/sys/vm", "max_map_count"), 0),
		},
		fullest(groupDirs(membership, mounts, "pids"), taskLimit),
		fullest(groupDirs(membership, mounts, "memory"), memoryLimit),
	}, func(l Limit) bool { return l.Most <= 0 })
	k.Clock = monotonic() + p.clockOffset()
	return k
}

// clockOffset is how far the process's monotonic clock is ahead of this program's.
func (p *process) clockOffset() time.Duration {
	own, _ := readSmallFile("/proc/self/timens_offsets") // then the kernel has no such namespaces
	return time.Duration(numberAfter(p.text("timens_offsets"), "monotonic")-numberAfter(own, "monotonic")) * time.Second
}

// wordAfter returns the first word after a key that starts a line, or "".
func wordAfter(text, key string) string {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, key); found {
			for word := range strings.FieldsSeq(strings.TrimLeft(rest, ": \t")) {
				return word
			}
		}
	}
	return ""
}

// numberAfter returns 0 for "unlimited".
func numberAfter(text, key string) int64 {
	n, _ := strconv.ParseInt(wordAfter(text, key), 10, 64)
	return n
}

func (p *process) tasks() map[ThreadID]Task {
	ids, _ := p.threadIDs() // a process that has gone has none
	tasks := make(map[ThreadID]Task, len(ids))
	for _, id := range ids {
		status := fileText(p.threadPath(id, "status"))
		if status == "" {
			continue
		}
		task := Task{State: wordAfter(status, "State"), Rests: numberAfter(status, "voluntary_ctxt_switches")}
		text, _ := readSmallFile(p.threadPath(id, "schedstat"))
		if times := strings.Fields(text); len(times) > 1 && times[0] != "0" {
			task.CPU, task.Queued = time.Duration(cgroupNumber(times, 0)), time.Duration(cgroupNumber(times, 1))
		} else if stat, err := readStat(p.threadPath(id, "stat")); err == nil {
			task.CPU = stat.CPU
		}
		if task.State == "D" {
			task.Name = strings.TrimSpace(fileText(p.threadPath(id, "comm")))
			task.Function = strings.TrimPrefix(fileText(p.threadPath(id, "wchan")), "0")
			task.Call = parseCall(fileText(p.threadPath(id, "syscall")), nil)
		}
		tasks[id] = task
	}
	return tasks
}

// parseCall reads the format of /proc/PID/syscall.
func parseCall(text string, memory *Memory) *Call {
	var args callArguments
	words := strings.Fields(text)
	if len(words) <= len(args) {
		return nil
	}
	for i := range args {
		args[i], _ = ParseAddress(words[i+1]) // the kernel prints them all alike
	}
	number, _ := strconv.ParseInt(words[0], 10, 64)
	return decodeCall(known.Host(), number, args, memory)
}

// addSleeps goes by when the scheduler last ran each thread. Each processor has its own clock for that,
// which leaves out interrupts and what a hypervisor stole, so it is compared with a reading of that same clock.
func (p *process) addSleeps(tasks map[ThreadID]Task) {
	const processorField = 39
	byProcessor := map[int][]ThreadID{}
	for id, task := range tasks {
		stat, _ := readSmallFile(p.threadPath(id, "stat")) // then it has ended
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
		if task.State != "R" && len(fields) > processorField-3 {
			processor, _ := strconv.Atoi(fields[processorField-3])
			byProcessor[processor] = append(byProcessor[processor], id)
		}
	}
	for processor, lag := range schedulerLags(byProcessor) {
		for _, id := range byProcessor[processor] {
			if ran := lastRan(p.threadPath(id, "sched")); ran > 0 {
				task := tasks[id]
				task.Asleep = max(monotonic()-lag-ran, 1)
				tasks[id] = task
			}
		}
	}
}

// lastRan returns 0 where the kernel has no such file, as before Linux 6.15 without CONFIG_SCHED_DEBUG.
func lastRan(path string) time.Duration {
	text, _ := readSmallFile(path)
	milliseconds, _ := strconv.ParseFloat(wordAfter(text, "se.exec_start"), 64)
	return time.Duration(milliseconds * float64(time.Millisecond))
}

// frozenGroup returns the outermost of some groups that is frozen, since that is the one to thaw.
func frozenGroup(dirs []string) string {
	for _, dir := range slices.Backward(dirs) {
		words := cgroupWords(dir, "freezer.state", "cgroup.freeze")
		if len(words) > 0 && slices.Contains([]string{"FROZEN", "FREEZING", "1"}, words[0]) {
			return dir
		}
	}
	return ""
}

// fullest returns the limit of whichever group is nearest to its own.
func fullest(dirs []string, read func(dir string) Limit) (fullest Limit) {
	for _, dir := range dirs {
		if l := read(dir); l.Most > 0 && (fullest.Most == 0 || l.Most-l.Used < fullest.Most-fullest.Used) {
			fullest = l
		}
	}
	return fullest
}

func taskLimit(dir string) Limit {
	return Limit{
		ContainerTasks, cgroupNumber(cgroupWords(dir, "pids.current"), 0), cgroupNumber(cgroupWords(dir, "pids.max"), 0),
	}
}

func memoryLimit(dir string) Limit {
	used := cgroupNumber(cgroupWords(dir, "memory.current", "memory.usage_in_bytes"), 0)
	stat := fileText(filepath.Join(dir, "memory.stat"))
	// Version 1 counts the groups below only in its totals.
	for _, key := range []string{"active_file ", "inactive_file ", "slab_reclaimable "} {
		used -= max(numberAfter(stat, key), numberAfter(stat, "total_"+key))
	}
	return Limit{ContainerMemory, used, cgroupNumber(cgroupWords(dir, "memory.max", "memory.limit_in_bytes"), 0)}
}
