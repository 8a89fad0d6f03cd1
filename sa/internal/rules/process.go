package rules

import (
	"fmt"
	"maps"
	"slices"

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
		Kind: Stall, Severity: Critical, Threads: slices.DeleteFunc(slices.Clone(threads),
			func(t thread) bool { return t.ID == 0 }),
		Summary: fmt.Sprintf("%s %s stuck in the kernel, in uninterruptible sleep (state D)",
			names(threads), agree(threads, "is")),
		Next: []string{"stack TARGET --group"},
	}
	if first.Wait != nil {
		f.Evidence = append(f.Evidence, "It "+q.doing(first)+".")
	}
	if task.Function != "" {
		f.Evidence = append(f.Evidence, "The kernel has it in "+task.Function+".")
	}
	f.Evidence = append(f.Evidence, trace(first.Frames)...)
	f.Evidence = append(f.Evidence,
		fmt.Sprintf("It has not run for %s. A disk or a network file system that does not answer is the usual cause.",
			seconds(lasted)))
	q.addWithBystanders(f)
}
