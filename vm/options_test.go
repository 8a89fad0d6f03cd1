package vm_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestEveryFlagOfHotSpotIsAccepted(t *testing.T) {
	t.Parallel()
	var options []string
	for line := range strings.Lines(hotSpot(t).succeed(t, "-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal", "-version")) {
		definition, _, _ := strings.Cut(line, "{")
		switch words := append(strings.Fields(definition), ""); {
		case len(words) < 4 || words[1] == "PrintFlagsFinal":
		case words[0] == "bool":
			options = append(options, "-XX:"+map[string]string{"true": "+", "false": "-"}[words[3]]+words[1])
		default:
			options = append(options, "-XX:"+words[1]+"="+words[3])
		}
	}
	got := ours(t).with(options...).run(t, "-cp", programPath(t), "Hello")
	if len(options) < 800 || got.Status != 0 || got.Stdout != "Hello, world\n" || strings.Count(got.Stderr, "Ignoring options") != 1 {
		t.Errorf("with %d flags: %+v", len(options), got)
	}
}

func TestIgnoredOptionsAreNamed(t *testing.T) {
	t.Parallel()
	got := ours(t).run(t, "-XX:+UseG1GC", "-XX:NativeMemoryTracking=summary", "-XX:MaxGCPauseMillis=50", "-Xlog:jit+compilation", "-cp", programPath(t), "Hello")
	expectSame(t, outcome{Stdout: "Hello, world\n", Stderr: "jvm warning: -XX:NativeMemoryTracking=summary has no effect: this VM does not track native memory\n" +
		"jvm warning: Ignoring options that only tune or trace HotSpot: -XX:+UseG1GC -XX:MaxGCPauseMillis=50 -Xlog:jit+compilation\n"}, got)
}

func TestHeapIsSizedAsByHotSpot(t *testing.T) {
	t.Parallel()
	for _, options := range []string{"-XX:MaxRAM=1g -XX:MaxRAMPercentage=37.5", "-XX:MaxRAM=200m -XX:MinRAMPercentage=20", "-XX:MaxRAM=400m", "-XX:MaxRAMPercentage=10 -Xmx100m"} {
		args := []string{"-XX:VMOptionsFile=" + writeFile(t, "options", options), "-XX:+PrintFlagsFinal", "-version"}
		size := regexp.MustCompile(` MaxHeapSize += \d+`).FindString
		if want, got := size(hotSpot(t).with("-XX:+UseSerialGC").succeed(t, args...)), size(ours(t).succeed(t, args...)); want == "" || got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}

var varying = regexp.MustCompile(`[0-9]+ bytes in [0-9.]+|[0-9]{3,}`)

func TestActionsWhenTheHeapIsFull(t *testing.T) {
	t.Parallel()
	tidy := func(o outcome) outcome {
		o.Stdout = varying.ReplaceAllString(o.Stdout, "N")
		return o
	}
	dir, hoarder := t.TempDir(), []string{"-Xmx16m", "-cp", programPath(t), "Hoarder"}
	expectAsHotSpot(t, []mode{mixed}, 0, tidy, slices.Concat([]string{"-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=" + dir}, hoarder)...)
	dumps := jdktest.Must(filepath.Glob(dir + "/*"))(t)
	if len(dumps) != 2 {
		t.Fatalf("want a dump from each VM, got %v", dumps)
	}
	expectAsHotSpot(t, []mode{mixed}, 3, tidy, slices.Concat([]string{"-XX:OnOutOfMemoryError=echo %p; echo two", "-XX:+ExitOnOutOfMemoryError"}, hoarder)...)

	withoutCore := machine{"sh", "-c", `ulimit -c 0; exec "$@"`, "sh"}.with(ours(t)...)
	got := withoutCore.with("-XX:+CrashOnOutOfMemoryError", "-XX:ErrorFile="+dir+"/crash%p.log", "-XX:OnError=echo after").run(t, hoarder...)
	logs := jdktest.Must(filepath.Glob(dir + "/crash[0-9]*.log"))(t)
	if got.Status != -1 || got.Stdout != "Aborting due to java.lang.OutOfMemoryError: Java heap space\nafter\n" || len(logs) != 1 {
		t.Fatalf("%+v left %v", got, logs)
	}
	satest.Contains(t, string(jdktest.Must(os.ReadFile(logs[0]))(t)), "OutOfMemory encountered: Java heap space", "j  Hoarder.main", "libjava.so", "END.")
}

func TestLogs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := ours(t).succeed(t, "-Xlog:gc*,safepoint:file="+dir+"/gc.log:time,pid,tags", "-Xlog:class+load::none", "-Xmx16m", "-cp", programPath(t), "Hoarder")
	satest.Contains(t, out, "\nHoarder$Item source: file:")
	log := string(jdktest.Must(os.ReadFile(dir + "/gc.log"))(t))
	for _, message := range []string{`gc *\] GC\(0\) Pause Young \(Allocation Failure\) \d+M->\d+M\(\d+M\) [\d.]+ms`, `gc,heap *\] GC\(0\) Tenured: `, `safepoint *\] Safepoint "Coll`} {
		if !regexp.MustCompile(`(?m)^\[\d{4}-\d\d-\d\dT[\d:.]{12}[+-]\d{4}\]\[\d+\]\[` + message).MatchString(log) {
			t.Errorf("no line has %s:\n%s", message, log)
		}
	}
}

// newHome returns a JAVA_HOME of jvm's.
func newHome(t *testing.T) string {
	t.Helper()
	home := filepath.Join(jdktest.Must(filepath.EvalSymlinks(t.TempDir()))(t), "home")
	ours(t).expect(t, "", "--make-home", home)
	return home
}

func TestAHomeRunsItsToolsAndChildrenOnJvm(t *testing.T) {
	t.Parallel()
	home, out := newHome(t), t.TempDir()
	elsewhere := machine{"env", "JAVA_HOME=" + jdktest.Require(t, 25).Home}
	if log := elsewhere.succeed(t, home+"/bin/javac", "-J-Xlog:gc+init", "-d", out, "testdata/programs/Child.java"); !strings.Contains(log, "jvmsa") {
		t.Errorf("javac has not run on jvm:\n%s", log)
	}
	elsewhere.expect(t, strings.Repeat("jvmsa "+home+"\n", 2), home+"/bin/java", "-cp", out, "Child")
	if got := ours(t).run(t, "--make-home", home); got.Status != 1 || !strings.Contains(got.Stderr, "is not empty") {
		t.Errorf("making it again: %+v", got)
	}
}

func TestReferencesAreNarrowWhereTheHeapAllows(t *testing.T) {
	t.Parallel()
	for option, want := range map[string]string{"-Xmx12g": "true", "-Xmx40g": "false", "-XX:-UseCompressedOops": "false"} {
		p := ours(t).hang(t, option, "-cp", classes(t, "compiler"), "Trained", "wait")
		if flags := satest.Text(t, "flags", p.Target()); !regexp.MustCompile(`UseCompressedOops .* ` + want).MatchString(flags) {
			t.Errorf("with %s, UseCompressedOops should be %s:\n%s", option, want, flags)
		}
		satest.Contains(t, satest.Text(t, "verify", p.Target()), "No problems")
	}
}
