package vm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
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

func TestSaFindsDeadlockHandlesAndInstances(t *testing.T) {
	t.Parallel()
	p := ours(t).hang(t, nativeArguments(t, "Stuck")...)
	liveAndDead(t, p, func(t *testing.T, target string) {
		type answer struct {
			Deadlocks []struct{ Threads []sa.Ref }
			Handles   []struct{ Kind, Class string }
			Objects   []struct{ Address string }
			Root      struct{ Kind string }
		}
		if cycles := satest.JSON[answer](t, "deadlocks", target).Deadlocks; len(cycles) != 1 || len(cycles[0].Threads) != 2 {
			t.Errorf("deadlocks: %v", cycles)
		}
		handles := satest.JSON[answer](t, append([]string{"handles", target}, strings.Fields(p.Fact(t, "handles"))...)...).Handles
		if got, want := fmt.Sprint(handles), "[{local Stuck$Local} {global Stuck$Global} {weak Stuck$Weak}]"; got != want {
			t.Errorf("handles: got %s, want %s", got, want)
		}
		if tokens := satest.JSON[answer](t, "objects", target, "Stuck.Token").Objects; len(tokens) != 1234 {
			t.Errorf("found %d tokens", len(tokens))
		}
		global := satest.JSON[answer](t, "objects", target, "Stuck.Global").Objects[0].Address
		if root := satest.JSON[answer](t, "path", target, global).Root.Kind; root != "jni-global" {
			t.Errorf("the root of the global handle's object is %q", root)
		}
		satest.Contains(t, satest.Text(t, "histo", target, "--live"), "1234          19744  Stuck$Token")
		satest.Contains(t, satest.Text(t, "inspect", target, "Stuck.tokens[1200].number"), "1200")
		satest.Contains(t, satest.Text(t, "verify", target), "No problems")
		for _, command := range []string{"info", "flags", "props", "heap", "classes", "retained", "types", "diagnose", "pools", "memory", "exceptions"} {
			satest.Text(t, command, target)
		}
		satest.Contains(t, satest.Text(t, "stack", target, "--mixed", "--locals"), "Java_Stuck_hold")
		satest.Contains(t, satest.Text(t, "bytecode", target, "Stuck"), "java/util/concurrent/CyclicBarrier")
		if file := jdktest.Must(os.ReadFile(filepath.Join(classes(t, "jni"), "Stuck.class")))(t); satest.Text(t, "bytecode", target, "Stuck", "-o", "-") != string(file) {
			t.Error("the class file differs")
		}
		satest.Text(t, "heapdump", target, "-o", "-")
	})
}

func TestSaReadsTheRecordedCore(t *testing.T) {
	t.Parallel()
	satest.Contains(t, satest.Text(t, "stack", "../testdata/cores/deadlock-jvm.core.zst"),
		"Found one Java-level deadlock", "at Deadlock.transfer(Deadlock.java:15)", "(a Deadlock$Ledger)")
}

func TestSaDiagnosesACrash(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Launch(t, ours(t).with("-Xmx64m").command(t.Context(), append(nativeArguments(t, "Stuck"), "crash")...))
	satest.Contains(t, satest.Text(t, "diagnose", p.Core(t)), "SIGSEGV", "Java_Stuck_crash")
}

func TestSaWalksRunningCompiledCode(t *testing.T) {
	t.Parallel()
	p := ours(t).hang(t, "-cp", jdktest.Require(t, 25).ClassPath(t), "Busy")
	jvm := jdktest.Must(sa.Open(t.Context(), p.Target(), sa.Options{}))(t)
	defer jvm.Close()
	const dumps = 300
	stacks, whole, kinds := 0, 0, map[string]int{}
	for range dumps {
		for _, thread := range jdktest.Must(jvm.Stack(t.Context(), sa.StackOptions{}))(t).Threads {
			if thread.Name != "steady" && thread.Name != "reloader" || len(thread.Frames) == 0 && thread.Gap == "" {
				continue
			}
			if stacks++; thread.Gap == "" && thread.Frames[len(thread.Frames)-1].Class == "java.lang.Thread" {
				whole++
			} else {
				t.Log(thread.Gap)
			}
			for i, frame := range thread.Frames {
				kinds[string(frame.Kind)]++
				if level, ok := strings.CutPrefix(frame.Method, "level"); ok && level != "1" && i+1 < len(thread.Frames) {
					if caller := thread.Frames[i+1].Method; caller != fmt.Sprintf("level%c", level[0]-1) {
						t.Errorf("%s cannot call %s", caller, frame.Method)
					}
				}
			}
		}
	}
	if stacks < dumps || whole*100 < stacks*98 || kinds["compiled"] == 0 || kinds["inlined"] == 0 {
		t.Errorf("%d of %d stacks reach their bottom frame, with these frames: %v", whole, stacks, kinds)
	}
}

func TestSaNamesCompiledCode(t *testing.T) {
	t.Parallel()
	const only = "-XX:CompileCommand=compileonly,Hung::hot"
	p := ours(t).hang(t, "-Xbatch", only, "-cp", jdktest.Require(t, 25).ClassPath(t), "Hung")
	liveAndDead(t, p, func(t *testing.T, target string) {
		names := func(frames []sa.Frame) (names []string) {
			for _, frame := range frames {
				names = append(names, fmt.Sprint(frame.Kind, " ", frame.Method, ":", frame.Line))
			}
			return names
		}
		jvm := jdktest.Must(sa.Open(t.Context(), target, sa.Options{}))(t)
		defer jvm.Close()
		threads := jdktest.Must(jvm.Stack(t.Context(), sa.StackOptions{}))(t).Threads
		blocked := threads[slices.IndexFunc(threads, func(thread sa.ThreadStack) bool { return thread.Name == "compiled-blocked" })].Frames[:3]
		place := satest.JSON[sa.PlaceList](t, "whatis", target, blocked[0].PC.String()).Places[0]
		if place.Kind != sa.InCompiled || place.Name != "Hung.hot" || !slices.Equal(names(place.Frames), names(blocked)) {
			t.Errorf("the place of %v is %+v", names(blocked), place)
		}
		listing := satest.JSON[sa.Disassembly](t, "disasm", target, "Hung.hot", "--whole")
		atLock := func(in sa.MachineInstruction) bool {
			return strings.HasPrefix(in.Text, "call") && slices.Equal(names(in.Frames), names(blocked))
		}
		if listing.Instructions[0].Address != place.Start || !slices.ContainsFunc(listing.Instructions, atLock) {
			t.Errorf("no call from %v in the code at %v", names(blocked), listing.Instructions[0].Address)
		}
		satest.Run(t, "disasm", target, "Hung.leaf").Fails(t, command.NoAnswer, "is not compiled")
	})
}
