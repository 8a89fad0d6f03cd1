package dump

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa"
)

func TestBusyJVM(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) { dumpBusy(t, jdk, 200) })
}

func dumpBusy(t *testing.T, jdk jdktest.JDK, dumps int, options ...string) {
	t.Helper()
	p := jdk.Start(t, append(options, "Busy")...)
	jvm := jdktest.Must(sa.Open(t.Context(), p.Target(), sa.Options{}))(t)
	defer jvm.Close()
	var stacks, whole, inWork int
	for range dumps {
		for _, thread := range jdktest.Must(jvm.Stack(t.Context(), sa.StackOptions{}))(t).Threads {
			// Only the threads that run count, since a parked one is no test.
			if !slices.Contains([]string{"steady", "reloader"}, thread.Name) || len(thread.Frames) == 0 && thread.Gap == "" {
				continue
			}
			if stacks++; thread.Gap == "" && thread.Frames[len(thread.Frames)-1].Class == "java.lang.Thread" {
				whole++
			} else {
				t.Logf("not whole: %s: %s", thread.Gap, calls(thread.Frames))
			}
			inWork += checkCalls(t, "in "+thread.Name, thread.Frames)
		}
	}
	t.Logf("%d of %d running stacks are whole", whole, stacks)
	if whole*100 < stacks*99 || inWork < dumps {
		t.Errorf("%d of %d stacks reach their bottom frame, with %d calls checked", whole, stacks, inWork)
	}
	p.Send(t, "")
	if p.Await(t, "READY"); p.Fact(t, "wrong") != "0" {
		t.Errorf("the program computed %s wrong results", p.Fact(t, "wrong"))
	}
}

// checkCalls looks for a call that Busy cannot make, and returns how many it checked.
func checkCalls(t *testing.T, where string, frames []sa.Frame) (checked int) {
	t.Helper()
	for i, frame := range frames {
		if level, ok := strings.CutPrefix(frame.Method, "level"); ok && i+1 < len(frames) {
			checked++
			want := fmt.Sprintf("level%c", level[0]-1)
			if caller := frames[i+1].Method; caller != want && (level != "1" || caller != "run") {
				t.Errorf("%s, %s cannot call %s: %s", where, caller, frame.Method, calls(frames))
			}
		}
	}
	return checked
}

func calls(frames []sa.Frame) string {
	var names []string
	for _, frame := range frames {
		names = append(names, fmt.Sprintf("%s (%s)", frame.Method, frame.Kind))
	}
	return strings.Join(names, " < ")
}
