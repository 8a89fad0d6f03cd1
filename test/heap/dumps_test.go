package heap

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

// ownCounts has the live objects of the Leak program's classes, and of some of the JDK's that only it makes.
func ownCounts(t *testing.T, target string) (rows []string) {
	t.Helper()
	for _, row := range satest.JSON[sa.Histogram](t, "histo", target, "--live").Classes {
		name, _, _ := strings.Cut(row.Class, "/")
		if strings.Contains(name, "Leak") || slices.Contains([]string{"java.util.TreeSet", "java.util.concurrent.ArrayBlockingQueue"}, name) {
			rows = append(rows, fmt.Sprint(name, " ", row.Instances, " ", row.Bytes))
		}
	}
	return slices.Sorted(slices.Values(rows))
}

// ownRetained has what the program's cache, list and array retain.
func ownRetained(t *testing.T, target string) (sizes []string) {
	t.Helper()
	retainers := satest.JSON[sa.RetainerList](t, "retained", target).Objects
	for _, field := range []string{"cache", "chain", "humongous"} {
		if i := slices.IndexFunc(retainers, func(r sa.Retainer) bool { return r.HeldBy != nil && r.HeldBy.Field == field }); i >= 0 {
			sizes = append(sizes, fmt.Sprint(retainers[i].Retained))
		}
	}
	return sizes
}

// agreeOnEveryTarget compares a process, its snapshot, sa's dump and jcmd's, and returns the last.
func agreeOnEveryTarget(t *testing.T, jdk jdktest.JDK, options ...string) (dump string) {
	t.Helper()
	p := jdk.Start(t, append(options, "-Xmx256m", "Leak")...)
	ours, theirs := filepath.Join(t.TempDir(), "ours"), filepath.Join(t.TempDir(), "theirs")
	satest.Text(t, "heapdump", p.Target(), "-o", ours)
	counts, retained, snapshot := ownCounts(t, p.Target()), ownRetained(t, p.Target()), satest.Snapshot(t, p)
	if len(counts) < 10 || len(retained) != 3 {
		t.Fatalf("too little was found: %v, %v", counts, retained)
	}
	p.Jcmd(t, "GC.heap_dump", "-all", theirs)
	for _, target := range []string{snapshot, ours, theirs} {
		if diff := cmp.Diff([][]string{counts, retained}, [][]string{ownCounts(t, target), ownRetained(t, target)}); diff != "" {
			t.Errorf("the process and %s differ:\n%s", filepath.Base(target), diff)
		}
	}
	return theirs
}

func TestHeapDumpsAnswerAsTheProcessDoes(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		dump := agreeOnEveryTarget(t, jdk)
		satest.Contains(t, satest.Text(t, "inspect", dump, `Leak.cache["key 7"]`),
			"level = -3", "grade = 'é'", "id = 1099511627776", "price = -2.25", `"secret 线😀"`, "colour = GREEN", "boxed = 7")
		satest.Contains(t, satest.Text(t, "stack", dump, "--locals", "--thread", "interpreted|blocked"),
			"Leak.interpreted(Leak.java:", "= Leak$InFrame@", "parking to wait for")
		satest.Contains(t, satest.Text(t, "path", dump, `Leak.cache["key 7"].numbers`), ".cache", ".numbers")
		if info := satest.JSON[sa.Info](t, "info", dump); info.Feature != int(jdk.Release) || !strings.Contains(info.Layout, "constants") {
			t.Errorf("the dump is described as %+v", info)
		}
		if beside, _ := os.ReadDir(filepath.Dir(dump)); len(beside) != 1 {
			t.Errorf("beside the dump there are now %v", beside)
		}
	})
}

func TestTheLayoutOfADumpIsWorkedOut(t *testing.T) {
	t.Parallel()
	agreeOnEveryTarget(t, jdktest.Require(t, 25), "-XX:+UseCompactObjectHeaders", "-XX:+UseZGC")
	agreeOnEveryTarget(t, jdktest.Require(t, 11), "-XX:-UseCompressedOops", "-XX:ObjectAlignmentInBytes=16")
}

func TestVisualVMAgreesOnItsOwnKindOfDump(t *testing.T) {
	t.Parallel()
	p, dump := jdktest.Require(t, 21).Start(t, "-Xmx256m", "Leak"), filepath.Join(t.TempDir(), "leak.hprof")
	p.Jcmd(t, "GC.heap_dump", dump)
	var theirs []string
	for _, line := range readDump(t, dump, "Leak")["retained"] {
		theirs = append(theirs, strings.Fields(line)[1])
	}
	if diff := cmp.Diff(theirs, ownRetained(t, dump)); diff != "" {
		t.Errorf("the retained sizes differ (-VisualVM +sa):\n%s", diff)
	}
}

func TestTheDumpOfAnErrorIsDiagnosedWholeOrCutShort(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	dump, cut := filepath.Join(dir, "oom.hprof.gz"), filepath.Join(dir, "cut")
	jdktest.Require(t, 21).Start(t, "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpGzipLevel=1", "-XX:HeapDumpPath="+dump, "Exhausted", "heap")
	satest.Contains(t, satest.Text(t, "diagnose", dump), "out-of-memory", `"main" ran out`, "the static field Exhausted.hoard", "at Exhausted.main")
	satest.Contains(t, satest.Text(t, "report", dump, "-o", "-"), "Exhausted.hoard")
	satest.Run(t, "memory", dump).Fails(t, command.NoAnswer, "a heap dump", "a process, a core")

	whole := jdktest.Must(os.ReadFile(dump))(t)
	jdktest.Check(t, os.WriteFile(cut, whole[:len(whole)*9/10], 0o600))
	outcome := satest.Run(t, "leaks", cut)
	if outcome.Status != command.PartialAnswer {
		t.Errorf("a dump that is cut short gave %v", outcome.Status)
	}
	satest.Contains(t, outcome.Stdout+outcome.Stderr, "cut short", "long[]")
}

func TestPoolsAndClassesAreInADump(t *testing.T) {
	t.Parallel()
	p, dump := jdktest.Require(t, 25).Start(t, "-Xmx128m", "Leaky"), filepath.Join(t.TempDir(), "dump")
	p.Send(t, "backlog")
	p.Await(t, "READY")
	p.Jcmd(t, "GC.heap_dump", dump)
	pools := satest.JSON[sa.PoolList](t, "pools", dump).Pools
	if len(pools) != 1 || pools[0].Queued != 10_000 || pools[0].Active != 1 {
		t.Errorf("the pools are %+v", pools)
	}
	satest.Text(t, "exceptions", dump)
	satest.Contains(t, satest.Text(t, "classes", dump, "Leaky"), "AppClassLoader", "Leaky$Job")
}
