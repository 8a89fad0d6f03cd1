package vm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// hang starts a program and waits until it prints READY.
func (m machine) hang(t *testing.T, args ...string) *jdktest.Process {
	t.Helper()
	p := jdktest.Require(t, 25).Launch(t, m.with("-Xmx64m").command(t.Context(), args...))
	p.Await(t, "READY")
	return p
}

// liveAndDead runs a check on a process, and then on the core that the kernel writes of it.
func liveAndDead(t *testing.T, p *jdktest.Process, check func(t *testing.T, target string)) {
	t.Helper()
	t.Run("live", func(t *testing.T) { check(t, p.Target()) })
	t.Run("core", func(t *testing.T) { check(t, p.Abort(t)) })
}

// applicationStacks has what two VMs must agree on in a dump: the program's own
// frames with their locks, by thread, and the deadlocks.
func applicationStacks(t *testing.T, target string) map[string][]string {
	t.Helper()
	dump, stacks := satest.JSON[sa.ThreadDump](t, "stack", "--virtual", target), map[string][]string{}
	for _, thread := range dump.Threads {
		for _, frame := range thread.Frames {
			if thread.Name == "main" || strings.Contains(frame.Class, ".") || strings.Contains(frame.Class, "$$Lambda") {
				continue
			}
			line := fmt.Sprint(thread.State, " ", frame.Class, ".", frame.Method, ":", frame.Line)
			for _, lock := range frame.Locks {
				line += fmt.Sprint(" ", strings.Replace(string(lock.State), "eliminated", "locked", 1), " ", lock.Class)
			}
			stacks[thread.Name] = append(stacks[thread.Name], line)
		}
	}
	for _, deadlock := range dump.Deadlocks {
		for _, thread := range deadlock.Threads {
			stacks["deadlocked"] = append(stacks["deadlocked"], thread.Name)
		}
	}
	for _, unordered := range []string{"deadlocked", ""} {
		slices.Sort(stacks[unordered])
	}
	return stacks
}

func TestSaSeesTheSameStacksAsOnHotSpot(t *testing.T) {
	t.Parallel()
	for _, program := range [][]string{{"Hung"}, {"Virtual", "50"}} {
		t.Run(program[0], func(t *testing.T) {
			args := append([]string{"-Djdk.virtualThreadScheduler.parallelism=4", "-cp", jdktest.Require(t, 25).ClassPath(t)}, program...)
			want := applicationStacks(t, hotSpot(t).with("-Xint").hang(t, args...).Target())
			if len(want["deadlocked"]) < 4 {
				t.Fatalf("on HotSpot: %v", want)
			}
			liveAndDead(t, ours(t).with("-Xbatch").hang(t, args...), func(t *testing.T, target string) {
				if diff := cmp.Diff(want, applicationStacks(t, target)); diff != "" {
					t.Errorf("-HotSpot +jvm\n%s", diff)
				}
			})
		})
	}
}
