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

// nearLimit is the share of a limit from which the next burst will reach it.
const nearLimit = 0.95

// limitWords say what each resource is, and where its limit is set.
var limitWords = map[debugger.Resource]struct{ noun, setting string }{
	debugger.Descriptors: {"descriptors", "The limit is `ulimit -n`. At it, no file can be opened and no connection accepted."},
	debugger.UserThreads: {"threads", "The limit is `ulimit -u`, and counts all of the user's processes."},
	debugger.ContainerTasks: {"threads and processes of its cgroup",
		"The limit is the cgroup's pids.max. At it, no thread can be started."},
	debugger.MemoryMappings: {
		"memory mappings", "The limit is vm.max_map_count. At it, no file can be mapped and no thread started.",
	},
	debugger.ContainerMemory: {"memory of its cgroup",
		"That leaves out the page cache. At the limit, the kernel kills a process of the group."},
}

func (q *inquiry) limits() {
	if q.throughout(func(l *look.Look) bool { return l.Memory.CodeFull }) && !q.worldStopped {
		q.add(Finding{
			Kind: Limit, Severity: Warning, Summary: "the code cache is full, and the VM has turned its compilers off",
			Evidence: []string{fmt.Sprintf("-XX:ReservedCodeCacheSize is %s. What is not compiled by now stays slow.",
				size(q.last.Memory.CodeLimit))},
			Next: []string{"memory TARGET"},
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
	order := slices.SortedFunc(maps.Keys(counts), func(a,
		b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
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
