package dump

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

func TestVirtualThreads(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release jdktest.Release
		count   int
		options string
	}{
		{21, 10_000, "-XX:+UseG1GC"},
		{25, 10_000, "-XX:+UseG1GC"},
		{21, 300, "-XX:+UseZGC -XX:+ZGenerational"},
		{25, 300, "-XX:+UseZGC"},
		{jdktest.Newest, 300, "-XX:+UseG1GC"},
		{25, 300, "-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xint"},
	} {
		t.Run(fmt.Sprint("jdk", c.release, c.options), func(t *testing.T) {
			t.Parallel()
			args := append(strings.Fields(c.options), "-Xmx256m", "-Djdk.virtualThreadScheduler.parallelism=4", "Virtual", fmt.Sprint(c.count))
			p := jdktest.Require(t, c.release).Start(t, args...)
			checkVirtual(t, p, c.count, satest.JSON[sa.ThreadDump](t, "stack", "--virtual", p.Target()))
			// Only from 24 on does jcmd show the frames of a mounted thread.
			if c.release > 21 && c.count < 1000 {
				theirs, _, _ := strings.Cut(p.Jcmd(t, "Thread.print"), "JNI global")
				ours, _, _ := strings.Cut(satest.Text(t, "stack", "--all", p.Target()), "JNI global")
				satest.SameDump(t, theirs, ours)
			}
			if c.count < 1000 {
				checkVirtual(t, p, c.count, satest.JSON[sa.ThreadDump](t, "stack", "--virtual", p.Abort(t)))
			}
		})
	}
}

func checkVirtual(t *testing.T, p *jdktest.Process, count int, dump sa.ThreadDump) {
	t.Helper()
	parked, mounted, byID := 0, 0, map[string]sa.ThreadStack{}
	for _, thread := range dump.Threads {
		byID[fmt.Sprint(thread.ID)] = thread
		depth := len(slices.DeleteFunc(slices.Clone(thread.Frames), func(f sa.Frame) bool { return f.Method != "descend" && f.Method != "resumeAndPin" }))
		switch {
		case thread.Name == "mounted":
			if mounted++; depth != 31 || thread.Carrier == nil || thread.State != runtime.StateWaiting {
				t.Errorf("the mounted thread is %s on %v, with: %s", thread.State, thread.Carrier, calls(thread.Frames))
			}
		case thread.Carrying != nil && thread.Frames[0].Method != "run":
			t.Errorf("a carrier has: %s", calls(thread.Frames))
		case depth > 0 && thread.Virtual && thread.State == runtime.StateWaiting && thread.Frames[0].Locks[0].State == runtime.ParkedFor:
			parked++
		}
	}
	if parked != count || mounted != 1 || len(p.Facts["stack"]) == 0 {
		t.Errorf("%d of %d parked threads are listed, and %d of 1 mounted; the program gives %d stacks", parked, count, mounted, len(p.Facts["stack"]))
	}
	for _, fact := range p.Facts["stack"] {
		// The program's own trace leaves out hidden frames, so it must be a subsequence.
		want := strings.Fields(fact)
		thread, missing := byID[want[0]], want[1:]
		for _, frame := range thread.Frames {
			if len(missing) > 0 && missing[0] == fmt.Sprint(frame.Method, ":", frame.Line) {
				missing = missing[1:]
			}
		}
		if len(missing) > 0 {
			t.Errorf("thread %s lacks %v: %s", want[0], missing, calls(thread.Frames))
		}
	}
	var cycles []string
	for _, deadlock := range dump.Deadlocks {
		cycles = append(cycles, fmt.Sprint(len(deadlock.Threads), " ", deadlock.Threads[0].Name, " ", deadlock.Threads[1].Name))
	}
	if diff := cmp.Diff([]string{"2 lock-1 lock-2", "2 monitor-1 monitor-2"}, cycles); diff != "" {
		t.Errorf("the deadlocks differ:\n%s", diff)
	}
}
