package text

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// A crash is a way to make a JVM write a log and a core, with words that the diagnosis of both must have.
type crash struct {
	name, words string
	start       func(*testing.T, jdktest.JDK) *jdktest.Process
}

func inNativeCode(way string) func(*testing.T, jdktest.JDK) *jdktest.Process {
	return func(t *testing.T, jdk jdktest.JDK) *jdktest.Process {
		p := jdk.Start(t, "-Xint", "Crash", jdktest.Library(t, "crash"), way)
		p.Send(t, "")
		return p
	}
}

func launched(line string) func(*testing.T, jdktest.JDK) *jdktest.Process {
	return func(t *testing.T, jdk jdktest.JDK) *jdktest.Process {
		return jdk.Launch(t, jdk.Command(t, strings.Fields(line)...))
	}
}

var crashes = []crash{
	{"a wild store", "the application's native library", inNativeCode("store")},
	{"Unsafe", "Crash.callback, which gave Unsafe a bad address", inNativeCode("unsafe")},
	{"a full heap", "OutOfMemory encountered: Java heap space", launched("-Xmx8m -XX:+CrashOnOutOfMemoryError Leak")},
	{"a call of null", "SIGSEGV (SEGV_MAPERR) at address 0x0", inNativeCode("call")},
	{"a cut file", "past the end of the mapped file", inNativeCode("mapped")},
	{"a signal", "SIGILL, sent by process", func(t *testing.T, jdk jdktest.JDK) *jdktest.Process {
		p := jdk.Start(t, "-Xint", "Idle")
		p.Signal(t, syscall.SIGILL)
		return p
	}},
}

func logOf(p *jdktest.Process) string {
	return filepath.Join(p.Dir, fmt.Sprintf("hs_err_pid%d.log", p.PID))
}

// causeOf is what two accounts of one death must agree on.
func causeOf(t *testing.T, target, words string) string {
	t.Helper()
	d := evenIfPartial[sa.Diagnosis](t, "diagnose", target)
	if len(d.Findings) == 0 {
		t.Fatalf("%s has no finding", target)
	}
	satest.Contains(t, fmt.Sprint(d.Findings), words)
	if d.Death.Sent {
		return fmt.Sprint(d.Findings[0].Kind, d.Death.Summary)
	}
	return fmt.Sprint(d.Findings[0].Kind, d.Death.Signal, d.Death.Code, d.Death.Address, d.Death.NID, d.Death.Thread.Name)
}

func sameCauses(t *testing.T, jdk jdktest.JDK, crashes []crash) {
	for _, c := range crashes {
		p := c.start(t, jdk)
		core := p.Core(t)
		same(t, c.name, causeOf(t, core, c.words), causeOf(t, logOf(p), c.words))
		jdktest.Check(t, os.Remove(core))
	}
}

// The soak has every kind on every JDK.
func TestALogGivesItsCoresCause(t *testing.T) {
	t.Parallel()
	sameCauses(t, jdktest.Require(t, 8), crashes[:3])
	sameCauses(t, jdktest.Require(t, 25), crashes[3:])
}

func TestWhatALogHas(t *testing.T) {
	t.Parallel()
	p := crashes[0].start(t, jdktest.Require(t, 21))
	core, log := p.Core(t), logOf(p)
	describe := func(target string) (facts []string) {
		info := satest.JSON[sa.Info](t, "info", target)
		for _, thread := range satest.JSON[sa.ThreadList](t, "threads", target).Threads {
			facts = append(facts, fmt.Sprint(thread.Name, thread.NID, thread.Daemon, thread.Address))
		}
		for _, event := range satest.JSON[sa.EventList](t, "events", target, "exceptions").Events {
			facts = append(facts, fmt.Sprint(event.Log, event.Thread))
		}
		slices.Sort(facts)
		return append(facts, fmt.Sprint(info.PID, info.Version, info.Feature, info.GC, info.Command, info.Library, info.Threads))
	}
	same(t, "the JVM", describe(core), describe(log))
	if flags := satest.Text(t, "flags", log); !regexp.MustCompile(`MaxHeapSize +size_t +command line +67108864`).MatchString(flags) {
		t.Errorf("the flags are:\n%s", flags)
	}
	satest.Contains(t, satest.Text(t, "memory", log), "64.0 MiB", "metaspace")
	satest.Contains(t, satest.Text(t, "diagnose", log), "The log says that one was to be written", "at Crash.callback")
	satest.Contains(t, satest.Text(t, "report", log, "-o", "-"), "libcrash.so")

	whole := string(jdktest.Must(os.ReadFile(log))(t))
	front, _, _ := strings.Cut(whole, "Java frames")
	cut := saved(t, front)
	outcome := satest.Run(t, "diagnose", cut)
	satest.Contains(t, outcome.Stdout+outcome.Stderr, "the application's native library", "cut short")
	satest.Run(t, "threads", cut).Fails(t, command.NoAnswer, "cut short")
}

func TestMemoryThatTheSystemRefused(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21)
	cmd := jdk.Command(t, "-Xms2g", "-Xmx2g", "-XX:-CreateCoredumpOnCrash", "Idle")
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -d 500000; exec "$@"`, "sh"}, cmd.Args...)
	p := jdk.Launch(t, cmd)
	p.Wait()
	satest.Contains(t, satest.Text(t, "diagnose", logOf(p)), "bytes of native memory", "The system refused memory", "does not say that a core was written")
}
