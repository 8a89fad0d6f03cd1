package why

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

// crash returns the core, and the hs_err file if there is one. That is gone by the time that sa looks.
func crash(t *testing.T, jdk jdktest.JDK, library, way string) (core, log string) {
	t.Helper()
	p := jdk.Start(t, "Crash", library, way)
	p.Send(t, "")
	core = p.Core(t)
	name := filepath.Join(p.Dir, fmt.Sprintf("hs_err_pid%d.log", p.PID))
	if data, err := os.ReadFile(name); err == nil {
		log = string(data)
		jdktest.Check(t, os.Remove(name))
	}
	return core, log
}

func matches(text, pattern string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], " "))
	}
	return found
}

func section(log, from string) string {
	_, rest, _ := strings.Cut(log, from)
	text, _, _ := strings.Cut(rest, "\n\n")
	return text + "\n"
}

// gdbFrames lists the crashed thread's frames down to the JNI function,
// as "ADDRESS" or for the test's own library "ADDRESS NAME:LINE".
func gdbFrames(t *testing.T, jdk jdktest.JDK, core string) []string {
	t.Helper()
	output := jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "gdb"), "-nx", "-batch", "-iex", "set debuginfod enabled off",
		"-ex", "set print frame-info location-and-address", "-ex", "set print frame-arguments none", "-ex", "bt 40", jdk.Tool("java"), core))
	var frames []string
	_, trace, _ := strings.Cut(output[strings.LastIndex(output, "\n#0 "):], "\n")
	for line := range strings.Lines(trace) {
		own := matches(line, `(0x\w+) in (\w+) .*crash\.c:(\d+)`)
		if own == nil {
			own = matches(line, `^#\d+ +(0x\w+|<signal handler called>)`)
		}
		if frames = append(frames, own...); strings.Contains(line, "Java_Crash_die") {
			break
		}
	}
	return frames
}

// sameAsGdb compares all the C frames at the top of a thread, those of the VM's error handler too.
func sameAsGdb(t *testing.T, jdk jdktest.JDK, core string) {
	t.Helper()
	var got []string
	for _, f := range satest.JSON[sa.ThreadDump](t, "stack", core, "--mixed", "--thread", "doomed").Threads[0].Frames {
		if f.Kind != runtime.C {
			break
		}
		switch {
		case f.File == "crash.c":
			got = append(got, fmt.Sprint(f.Address, " ", f.Symbol, " ", f.Line))
		case strings.HasPrefix(f.Symbol, "<signal"):
			got = append(got, f.Symbol)
		default:
			got = append(got, f.Address.String())
		}
	}
	want := gdbFrames(t, jdk, core)
	// From the C library's debug file, if it is installed, gdb also makes up frames for tail calls.
	want = slices.DeleteFunc(want, func(frame string) bool {
		return !slices.Contains(got, frame) && inLibc(frame, got[0])
	})
	if diff := cmp.Diff(want, got); diff != "" || len(got) < 4 {
		t.Errorf("the C frames differ (-gdb +sa):\n%s", diff)
	}
}

// inLibc reports whether an address is near one that is known to be in the C library.
func inLibc(address, known string) bool {
	var a, b sa.Address
	return a.UnmarshalText([]byte(address)) == nil && b.UnmarshalText([]byte(known)) == nil && max(a, b)-min(a, b) < 512<<10
}

func TestAJNICrashEqualsGdbAndTheCrashLog(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		core, log := crash(t, jdk, jdktest.Library(t, "crash"), "store")
		first(t, diagnose(t, core), "crash", "SIGSEGV (SEGV_MAPERR) at address 0x10 in poke", `thread "doomed"`, "at Crash.callback(Crash.java:14)")
		sameAsGdb(t, jdk, core)

		death := satest.JSON[sa.Info](t, "info", core).Death
		satest.Contains(t, section(log, "siginfo:"), "("+death.Signal+")", "("+death.Code+")", "si_addr: "+death.Address.String())
		for name, value := range death.Registers {
			satest.Contains(t, section(log, "\nRegisters:"), fmt.Sprintf("%-3s=%v", strings.ToUpper(name), value))
		}
		var java, order []string
		for _, f := range death.Frames {
			if f.Kind != runtime.C && !strings.Contains(f.Class, "$$Lambda") {
				java = append(java, fmt.Sprint(f.Class, ".", f.Method, " ", f.BCI))
			}
			if f.Class == "Crash" && f.Method != "lambda$main$0" || f.File == "crash.c" {
				order = append(order, strings.FieldsFunc(f.String(), func(r rune) bool { return strings.ContainsRune("(+ ", r) })[0])
			}
		}
		want := slices.DeleteFunc(matches(section(log, "Java frames:"), `(?m)^j +(\S+)\(\S*\+(\d+)`), func(f string) bool { return strings.Contains(f, "$$Lambda") })
		if diff := cmp.Diff(want, java); diff != "" {
			t.Errorf("the Java frames differ (-hs_err +sa):\n%s", diff)
		}
		if diff := cmp.Diff(strings.Fields("poke store Java_Crash_die Crash.die Crash.callback Java_Crash_enter Crash.enter"), order); diff != "" {
			t.Errorf("C and Java are out of order:\n%s", diff)
		}
		sameEvents(t, core, log)
	})
}

// sameEvents looks for each event of the crash log.
// The VM goes on logging while it writes that, so it asks only for the quiet logs.
func sameEvents(t *testing.T, core, log string) {
	t.Helper()
	events := satest.Text(t, "events", core)
	want := matches(section(log, "\nInternal exceptions")+section(log, "\nClasses loaded")+section(log, "\nEvents ("), `(?m)^Event: \S+ (?:Thread 0x\w+ )?(.*\S)`)
	if satest.Contains(t, events, want...); len(want) < 10 {
		t.Errorf("the crash log has only %q", want)
	}
}

func TestOtherWaysToDie(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release jdktest.Release
		way     string
		phrases []string
	}{
		{8, "free", []string{"SIGABRT in free_twice", "double free detected"}},
		{11, "assert", []string{"SIGABRT in Java_Crash_die", "Assertion `strcmp(way, \"assert\")' failed"}},
		{17, "call", []string{"at address 0x0 in Java_Crash_die"}},
		{21, "unsafe", []string{"at address 0x18 in Unsafe_PutLong", "Unsafe.putLong"}},
		{25, "overflow", []string{"SIGSEGV from a stack overflow in recurse", "more C frames"}},
	} {
		t.Run(c.way, func(t *testing.T) {
			t.Parallel()
			jdk := jdktest.Require(t, c.release)
			core, _ := crash(t, jdk, jdktest.Library(t, "crash"), c.way)
			first(t, diagnose(t, core), "crash", append(c.phrases, `thread "doomed"`, "Crash.callback")...)
			satest.Contains(t, satest.Text(t, "info", core), c.phrases[0])
			if c.way == "free" {
				sameAsGdb(t, jdk, core)
			}
		})
	}
}

// The compiler is given too few nodes for a method, and told to make that fatal.
func TestACrashInTheCompilerNamesTheMethod(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Launch(t, jdk.Command(t, "-XX:-TieredCompilation", "-Xcomp", "-XX:CompileCommand=compileonly,Stuck::healthy", "-XX:MaxNodeLimit=1000",
			"-XX:NodeLimitFudgeFactor=400", "-XX:+UnlockDiagnosticVMOptions", "-XX:+AbortVMOnCompilationFailure", "Stuck", "healthy"))
		core := p.Core(t)
		log := string(jdktest.Must(os.ReadFile(filepath.Join(p.Dir, fmt.Sprintf("hs_err_pid%d.log", p.PID))))(t))
		summary := fmt.Sprintf(`thread %s: %s (compileBroker.cpp:`, matches(log, `Current thread .*("C2 CompilerThread\d+")`)[0], matches(log, `(fatal error: .*)`)[0])
		runNext(t, first(t, diagnose(t, core), "crash", summary, "-XX:CompileCommand=exclude,Stuck::healthy"), core)
	})
}

func TestAStrippedLibraryIsNamedByItsDebugFile(t *testing.T) {
	t.Parallel()
	whole, library := jdktest.Library(t, "crash"), filepath.Join(t.TempDir(), "libcrash.so")
	objcopy := jdktest.RequireProgram(t, "objcopy")
	jdktest.Output(t, exec.Command(objcopy, "--only-keep-debug", whole, library+".debug"))
	jdktest.Output(t, exec.Command(objcopy, "--strip-all", "--add-gnu-debuglink="+library+".debug", whole, library))
	core, _ := crash(t, jdktest.Require(t, 25), library, "store")
	first(t, diagnose(t, core), "crash", "store+0x", "crash.c:20")
	jdktest.Check(t, os.Remove(library+".debug"))
	first(t, diagnose(t, core), "crash", "in libcrash.so+0x", "Java_Crash_die+0x")
	// The core has the unwind tables and the exported names.
	jdktest.Check(t, os.Remove(library))
	first(t, diagnose(t, core), "crash", "in libcrash.so+0x", "Java_Crash_enter+0x")
}

func TestEveryMixedStackReachesItsBottom(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Hung")
		for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
			for _, thread := range satest.JSON[sa.ThreadDump](t, "stack", "--mixed", "--locals", "--thread-locals", "--all", target).Threads {
				frames := thread.Frames
				if len(frames) < 3 || frames[0].Kind != runtime.C || frames[len(frames)-1].Kind != runtime.C || !strings.Contains(frames[len(frames)-1].Library, "libc") {
					t.Errorf("%s: %v", thread.Name, frames)
				}
			}
		}
	})
}

// Without libjvm's symbols, the signal frames, the threads' states and the heap must tell.
func TestAStrippedVM(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 17).Copy(t, filepath.Join(t.TempDir(), "jdk"))
	jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "strip"), jdk.Libjvm(t)))
	core, _ := crash(t, jdk, jdktest.Library(t, "crash"), "store")
	first(t, diagnose(t, core), "crash", "at address 0x10 in poke", "libjvm.so+0x")
	first(t, diagnose(t, stalled(t, jdk, "stall").Target()), "safepoint-stall", `"counter"`)
	first(t, diagnose(t, jdk.Start(t, "-Xmx32m", "Exhausted", "huge").Target()), "out-of-memory", "one huge request")
}
