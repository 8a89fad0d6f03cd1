package vm_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

// A process is a Java program that runs until the test ends.
type process struct {
	*os.Process
	input  io.Writer
	output *bufio.Scanner
}

func (p process) target() string { return strconv.Itoa(p.Pid) }

func (m machine) start(t *testing.T, args ...string) process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	cmd := m.command(ctx, args...)
	cmd.Stderr = os.Stderr
	input := jdktest.Must(cmd.StdinPipe())(t)
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // it was killed
	})
	if err != nil {
		t.Fatal(err)
	}
	return process{cmd.Process, input, bufio.NewScanner(output)}
}

// readThrough returns the output up to the end of the first line that has a phrase.
func (p process) readThrough(t *testing.T, phrase string) (text string) {
	t.Helper()
	for p.output.Scan() {
		if text += p.output.Text() + "\n"; strings.Contains(p.output.Text(), phrase) {
			return text
		}
	}
	t.Fatalf("no line has %q:\n%s", phrase, text)
	return ""
}

var (
	addresses       = regexp.MustCompile(`0x[0-9a-f]+`)
	deadlockedStack = regexp.MustCompile(`(?m)^"(?:left|right)" #.*\n((?:.+\n)+)`)
)

// deadlockedStacks picks the stacks of Stuck's two threads out of a thread dump.
func deadlockedStacks(t *testing.T, dump string) (stacks string) {
	t.Helper()
	matches := deadlockedStack.FindAllStringSubmatch(dump, -1)
	if len(matches) != 2 {
		t.Fatalf("want two deadlocked threads in:\n%s", dump)
	}
	for line := range strings.Lines(matches[0][1] + matches[1][1]) {
		if !strings.Contains(line, "$$Lambda") && !strings.Contains(line, "Thread.runWith") { // hidden frames
			stacks += addresses.ReplaceAllString(line, "ADDRESS")
		}
	}
	return stacks
}

func dumpOnQuit(t *testing.T, m machine) string {
	t.Helper()
	p := m.start(t, nativeArguments(t, "Stuck")...)
	p.readThrough(t, "READY")
	if err := p.Signal(syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	return deadlockedStacks(t, p.readThrough(t, "Found 1 deadlock."))
}

func TestQuitPrintsAThreadDump(t *testing.T) {
	t.Parallel()
	expectSame(t, outcome{Stdout: dumpOnQuit(t, hotSpot(t))}, outcome{Stdout: dumpOnQuit(t, ours(t))})
}

func TestFaultInNativeCodeIsReported(t *testing.T) {
	t.Parallel()
	withoutCore := machine{"sh", "-c", `ulimit -c 0; exec "$@"`, "sh"}.with(ours(t)...)
	got := withoutCore.run(t, append(nativeArguments(t, "Stuck"), "crash")...)
	if got.Status != -1 || !strings.Contains(got.Stderr, "Java_Stuck_crash") || strings.Count(got.Stderr, "\n") > 10 {
		t.Errorf("want a short report that names the function, and death by a signal; got %+v", got)
	}
}
