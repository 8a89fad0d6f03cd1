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
)

// in makes a machine run in a directory, where its replay files go.
func (m machine) in(dir string) machine { return machine{"env", "-C", dir}.with(m...) }

// record runs a program, and returns its log and a way to find each compilation's replay file.
func record(t *testing.T, pattern string, args ...string) (log string, fileOf func(*compilation) string) {
	t.Helper()
	dir := t.TempDir()
	// One processor means one compiler thread, whose log is in order.
	log = ours(t).in(dir).with(logging...).with("-XX:ActiveProcessorCount=1", "-XX:CompileCommand=DumpReplay,"+pattern).succeed(t, args...)
	return log, func(c *compilation) string {
		files, _ := filepath.Glob(filepath.Join(dir, "replay_pid*_compid"+c.id+".log"))
		if len(files) != 1 {
			t.Fatalf("compilation %s of %s has the replay files %v", c.id, c.method, files)
		}
		return files[0]
	}
}

func replay(t *testing.T, classPath, file string) outcome {
	t.Helper()
	return ours(t).with(logging...).run(t, "-cp", classPath, "-XX:+ReplayCompiles", "-XX:ReplayDataFile="+file)
}

// expectRepeats checks that a replay made the same decisions as a compilation.
func expectRepeats(t *testing.T, original *compilation, replayed outcome) *compilation {
	t.Helper()
	if replayed.Status != 0 || replayed.Stderr != "" {
		t.Fatalf("%s: %+v", original.method, replayed)
	}
	got := compilationOf(t, replayed.Stdout, original.method)
	if diff := cmp.Diff(original.inlining, got.inlining); diff != "" {
		t.Errorf("%s: -normal +replay\n%s", original.method, diff)
	}
	return got
}

func TestReplayInlinesAsTheNormalRunDid(t *testing.T) {
	t.Parallel()
	classPath := classes(t, "compiler")
	log, fileOf := record(t, "Inlining::calls*", "-cp", classPath, "Inlining")
	const forced = "force inline by ciReplay"
	for caller, want := range map[string]string{
		"callsEarlier": forced, "callsLibraryClass": forced, "callsString": forced,
		"callsUnloaded": "unloaded signature classes", "callsLargeRarely": "disallowed by ciReplay",
	} {
		original := compilationOf(t, log, "Inlining::"+caller)
		if got := expectRepeats(t, original, replay(t, classPath, fileOf(original))).reasons[0]; got != want {
			t.Errorf("%s: got %q, want %q", caller, got, want)
		}
	}
}

func hasLambda(c *compilation) bool {
	return strings.Contains(fmt.Sprint(c.method, c.inlining), "$$Lambda")
}

// checkSample replays compilations from all through a run. Each must repeat, or be refused with a reason.
func checkSample(t *testing.T, size int, classPath string, args ...string) {
	t.Helper()
	log, fileOf := record(t, "*::*", args...)
	expectNearlyAllCompile(t, log)
	all, refused, throughLambdas := slices.DeleteFunc(compilations(log), func(c *compilation) bool { return c.skipped }), 0, 0
	all = all[:len(all)-1] // the program may have ended during the last
	// Few go through a lambda, so an even sample alone may have none.
	sample := []*compilation{all[max(0, slices.IndexFunc(all, hasLambda))]}
	for i := range size - 1 {
		sample = append(sample, all[i*len(all)/size])
	}
	for _, original := range sample {
		replayed := replay(t, classPath, fileOf(original))
		if replayed.Status == 1 && strings.HasPrefix(replayed.Stderr, "Error: cannot replay") {
			t.Logf("%s: %s", original.method, replayed.Stderr)
			refused++
		} else if hasLambda(expectRepeats(t, original, replayed)) {
			throughLambdas++
		}
	}
	if t.Logf("%d of %d refused; %d through lambdas", refused, size, throughLambdas); refused*20 > size || size >= 100 && throughLambdas == 0 {
		t.Fail()
	}
}

func TestReplaysH2(t *testing.T) {
	t.Parallel()
	classPath := programPath(t, "h2")
	checkSample(t, 100, classPath, "-cp", classPath, "Sql", "jdbc:h2:mem:", "2000")
}

func TestReplaysJavac(t *testing.T) {
	t.Parallel()
	checkSample(t, 100, ".", append([]string{"-m", javac}, javacArguments(t, t.TempDir())...)...)
}

func TestCrashIsRepeatedFromItsCore(t *testing.T) {
	t.Parallel()
	args := []string{"-XX:CompileCommand=compileonly,Inlining::callsString", "-cp", classes(t, "compiler"), "Inlining"}
	original := compilationOf(t, ours(t).with(logging...).succeed(t, args...), "Inlining::callsString")
	p := jdktest.Require(t, 25).Launch(t, ours(t).with("-Xmx64m", "-Xbatch", "-XX:CICrashAt="+original.id).command(t.Context(), args...))
	file := filepath.Join(t.TempDir(), "replay.log")
	satest.Text(t, "replay", p.Core(t), "-o", file)
	expectRepeats(t, original, replay(t, classes(t, "compiler"), file))

	written := jdktest.Must(os.ReadFile(filepath.Join(p.Dir, fmt.Sprintf("replay_pid%d.log", p.PID))))(t)
	if diff := cmp.Diff(string(written), string(jdktest.Must(os.ReadFile(file))(t))); diff != "" {
		t.Errorf("-the crash's file +sa's\n%s", diff)
	}
}

func TestSaNamesWhatHotSpotCompiles(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Launch(t, hotSpot(t).command(t.Context(), "-Xmx32m", "-Xbatch", "-XX:ReservedCodeCacheSize=32m", "-XX:CompressedClassSpaceSize=32m",
		"-XX:CompileCommand=MemLimit,Inlining::earlier,1k~crash", "-cp", classes(t, "compiler"), "Inlining"))
	satest.Run(t, "replay", p.Core(t), "-o", "-").Fails(t, command.NoAnswer, "Inlining::earlier", "cannot write")
}

func TestBadReplayFiles(t *testing.T) {
	t.Parallel()
	classPath := classes(t, "compiler")
	log, fileOf := record(t, "Inlining::callsString", "-cp", classPath, "Inlining")
	original := compilationOf(t, log, "Inlining::callsString")
	text := string(jdktest.Must(os.ReadFile(fileOf(original)))(t))
	expectRepeats(t, original, replay(t, classPath, writeFile(t, "crlf.log", "\ufeff\r\n# a comment\r\n"+strings.ReplaceAll(text, "\n", "\r\n\r\n"))))

	lastLine := strings.Count(text, "\n")
	for want, bad := range map[string]string{
		"line 1: the file has version 3":             strings.Replace(text, "version 2", "version 3", 1),
		"line 1: a replay file starts with":          "hello\n",
		"line 2: unknown command":                    strings.Replace(text, "entry", "exit", 1),
		"line 2: \"x\" is not a number":              strings.Replace(text, "entry 0", "entry x", 1),
		"line 4: java.lang.NoClassDefFoundError":     strings.ReplaceAll(text, "Inlining", "Missing"),
		"line 4: Inlining comes from a class loader": strings.Replace(text, "Inlining app", "Inlining other", 1),
		"line 4: Inlining is not the class":          strings.Replace(text, "Inlining app 1 ", "Inlining app 1 1", 1),
		"ends without a compile line":                text[:strings.LastIndex(text, "compile ")],
		fmt.Sprint("line ", lastLine, ": the line"):  text[:strings.LastIndex(text, " ")],
	} {
		if got := replay(t, classPath, writeFile(t, "bad.log", bad)); got.Status != 1 || !strings.Contains(got.Stderr, want) || strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("want one line with %q, got %+v", want, got)
		}
	}
	lacking := writeFile(t, "lacking.log", strings.Replace(text, "\nconstant ", "\n# ", 1))
	expectInexact(t, replay(t, classPath, lacking), "needs a constant line")
}

func expectInexact(t *testing.T, replayed outcome, reason string) {
	t.Helper()
	if replayed.Status != 0 {
		t.Fatalf("%+v", replayed)
	}
	satest.Contains(t, replayed.Stderr, "not exact", reason)
}

func TestReplaysAFileOfEachVersion(t *testing.T) {
	t.Parallel()
	want := &compilation{method: "Inlining::callsLargeRarely", inlining: []string{"  @ 8   Inlining::large failed to inline: "}}
	for _, file := range []string{"replay-v1.log", "replay-v2.log"} {
		expectRepeats(t, want, replay(t, classes(t, "compiler"), "testdata/formats/"+file))
	}
}

func TestReplayedClassesHaveTheirProtectionDomain(t *testing.T) {
	t.Parallel()
	file := jdktest.Must(filepath.Abs("testdata/formats/replay-v1.log"))(t)
	p := jdktest.Require(t, 25).Launch(t, ours(t).command(t.Context(),
		"-Xmx64m", "-cp", classes(t, "compiler"), "-XX:+ReplayCompiles", "-XX:ReplayDataFile="+file, "-XX:CICrashAt=1"))
	satest.Contains(t, satest.Text(t, "inspect", p.Core(t), "Inlining.protectionDomain.codesource.location.path"), classes(t, "compiler"))
}
