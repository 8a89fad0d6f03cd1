package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
)

// Halted reports whether a signal or a cgroup keeps a process from running, so that one look shows all there is.
func Halted(k *debugger.Kernel, pid int) bool {
	return k != nil && (k.Frozen != "" || k.Tasks[debugger.ThreadID(pid)].State == "T")
}

// stopped comes last, since people also stop a JVM to keep its trouble as it is.
func (q *inquiry) stopped() {
	k := q.last.Kernel
	if !Halted(k, q.last.PID) {
		return
	}
	f := Finding{
		Kind: Stopped, Severity: Warning, Summary: "the process has been stopped by a signal, such as SIGSTOP or Ctrl-Z",
		Evidence: []string{fmt.Sprintf("The kernel has it in state T. `kill -CONT %d` lets it run on.", q.last.PID)},
		Next:     []string{"stack TARGET --group"},
	}
	if k.Frozen != "" {
		f.Summary = "the process has been frozen through its cgroup, as `docker pause` and `systemctl freeze` do"
		f.Evidence = []string{"The frozen group is " + k.Frozen + ". `docker unpause` or `systemctl thaw` lets it run on."}
	}
	q.add(f)
}

// uninterruptible finds the threads that stay in state D. The first version of the freezer shows as that too.
func (q *inquiry) uninterruptible() {
	k := q.last.Kernel
	if k == nil || k.Frozen != "" {
		return
	}
	var stuck []thread
	for _, id := range slices.Sorted(maps.Keys(k.Tasks)) {
		task := k.Tasks[id]
		stays := task.State == "D" && q.throughout(func(l *look.Look) bool {
			return l.Kernel != nil && l.Kernel.Tasks[id].State == "D" && l.Kernel.Tasks[id].Rests == task.Rests
		})
		if !stays || !q.watched() && task.Asleep < lately {
			continue
		}
		t := &look.Thread{OS: id, Name: task.Name}
		if i := slices.IndexFunc(q.last.Threads, func(t thread) bool { return t.OS == id && t.Carrying == nil }); i >= 0 {
			t = q.last.Threads[i]
		}
		stuck = append(stuck, t)
	}
	for _, threads := range groupBy(stuck, func(t thread) string { return "in " + k.Tasks[t.OS].Function }) {
		q.addUninterruptible(threads)
	}
}

func (q *inquiry) addUninterruptible(threads []thread) {
	first := threads[0]
	task := q.last.Task(first)
	lasted := q.looks[0].Task(first).Asleep + q.window()
	// Each look waits in vain for such a thread to stop, so there are few.
	if lasted < Patience {
		q.lookAgain(Patience - lasted + glanceGap)
	}
	f := Finding{
		Kind: Stall, Severity: Critical, Threads: slices.DeleteFunc(slices.Clone(threads), func(t thread) bool { return t.ID == 0 }),
		Summary: fmt.Sprintf("%s %s stuck in the kernel, in uninterruptible sleep (state D)", names(threads), agree(threads, "is")),
		Next:    []string{"stack TARGET --group"},
	}
	if first.Wait != nil {
		f.Evidence = append(f.Evidence, "It "+q.doing(first)+".")
	}
	if task.Function != "" {
		f.Evidence = append(f.Evidence, "The kernel has it in "+task.Function+".")
	}
	f.Evidence = append(f.Evidence, trace(first.Frames)...)
	f.Evidence = append(f.Evidence, fmt.Sprintf("It has not run for %s. A disk or a network file system that does not answer is the usual cause.",
		seconds(lasted)))
	q.addWithBystanders(f)
}

// nearLimit is the share of a limit from which the next burst will reach it.
const nearLimit = 0.95

// limitWords say what each resource is, and where its limit is set.
var limitWords = map[debugger.Resource]struct{ noun, setting string }{
	debugger.Descriptors:     {"descriptors", "The limit is `ulimit -n`. At it, no file can be opened and no connection accepted."},
	debugger.UserThreads:     {"threads", "The limit is `ulimit -u`, and counts all of the user's processes."},
	debugger.ContainerTasks:  {"threads and processes of its cgroup", "The limit is the cgroup's pids.max. At it, no thread can be started."},
	debugger.MemoryMappings:  {"memory mappings", "The limit is vm.max_map_count. At it, no file can be mapped and no thread started."},
	debugger.ContainerMemory: {"memory of its cgroup", "That leaves out the page cache. At the limit, the kernel kills a process of the group."},
}

func (q *inquiry) limits() {
	if q.throughout(func(l *look.Look) bool { return l.Memory.CodeFull }) && !q.worldStopped {
		q.add(Finding{
			Kind: Limit, Severity: Warning, Summary: "the code cache is full, and the VM has turned its compilers off",
			Evidence: []string{fmt.Sprintf("-XX:ReservedCodeCacheSize is %s. What is not compiled by now stays slow.", size(q.last.Memory.CodeLimit))},
			Next:     []string{"memory TARGET"},
		})
	}
	if q.last.Kernel == nil {
		return
	}
	for _, limit := range q.last.Kernel.Limits {
		words, known := limitWords[limit.Of]
		if !known || float64(limit.Used) < nearLimit*float64(limit.Most) {
			continue
		}
		f := Finding{
			Kind: Limit, Severity: criticalIf(limit.Used >= limit.Most), Next: []string{"memory TARGET"},
			Summary: fmt.Sprintf("%d of %d %s are in use", limit.Used, limit.Most, words.noun),
		}
		switch limit.Of {
		case debugger.Descriptors:
			f.Evidence, f.Next = fileKinds(q.last.Kernel.Files), []string{"memory TARGET --files"}
		case debugger.UserThreads, debugger.ContainerTasks:
			f.Evidence, f.Next = threadKinds(q.last.Threads), []string{"stack TARGET --group", "pools TARGET"}
		case debugger.MemoryMappings:
			f.Next = append(f.Next, "objects TARGET java.nio.DirectByteBuffer")
		case debugger.ContainerMemory:
			f.Summary = fmt.Sprintf("%s of the %s of %s is in use", size(limit.Used), size(limit.Most), words.noun)
			f.Evidence = []string{q.heapLine()}
		}
		f.Evidence = append(f.Evidence, words.setting)
		q.add(f)
	}
}

// commonest counts some texts, and lists the most frequent.
func commonest(texts []string) (lines []string) {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	order := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for _, text := range order[:min(len(order), maxNamed)] {
		lines = append(lines, fmt.Sprintf("  %d: %s", counts[text], text))
	}
	return lines
}

func fileKinds(files []debugger.OpenFile) []string {
	listening := map[uint16]bool{}
	for _, file := range files {
		if file.Socket != nil && file.Socket.State == "LISTEN" {
			listening[file.Socket.Local.Port()] = true
		}
	}
	kinds := make([]string, len(files))
	for i, file := range files {
		switch socket := file.Socket; {
		case socket != nil && listening[socket.Local.Port()]:
			kinds[i] = fmt.Sprintf("TCP on port %d, %s", socket.Local.Port(), socket.State)
		case socket != nil:
			kinds[i] = fmt.Sprintf("TCP to %v, %s", socket.Remote, socket.State)
		default:
			kinds[i] = withoutNumbers(file.Path)
		}
	}
	return append([]string{"Most are:"}, commonest(kinds)...)
}

func threadKinds(threads []thread) []string {
	var kinds []string
	for _, t := range threads {
		if !t.Virtual {
			kinds = append(kinds, withoutNumbers(t.Name))
		}
	}
	return append([]string{"Most of its threads are:"}, commonest(kinds)...)
}
