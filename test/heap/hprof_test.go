package heap

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// readDump returns the lines of what VisualVM's reader finds, by their first word.
func readDump(t *testing.T, dump, program string) map[string][]string {
	t.Helper()
	jar := filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "programs/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
	if _, err := os.Stat(jar); err != nil {
		jdktest.Unavailable(t, err)
	}
	facts := map[string][]string{}
	reader := exec.Command(jdktest.Require(t, 17).Tool("java"), "-XX:TieredStopAtLevel=1", "-cp", jar, "testdata/ReadDump.java", dump, program)
	for line := range strings.Lines(jdktest.Output(t, reader)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		facts[key] = append(facts[key], value)
	}
	return facts
}

func TestVisualVMAgrees(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		// VisualVM does not know the size of a compact header.
		p := jdk.Start(t, "-Xmx256m", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:-UseCompactObjectHeaders", "Leak")
		dump := filepath.Join(t.TempDir(), "leak.hprof")
		satest.Text(t, "heapdump", p.Target(), "-o", dump)
		found := readDump(t, dump, "Leak")

		var counts []string
		for _, row := range satest.JSON[sa.Histogram](t, "histo", p.Target()).Classes {
			// A dump has the VM's own name for a lambda's class, without the part that tells one from another.
			if name, _, _ := strings.Cut(row.Class, "/"); strings.HasPrefix(name, "Leak") {
				counts = append(counts, fmt.Sprint(name, " ", row.Instances))
			}
		}
		var theirs []string
		for _, line := range found["count"] {
			name, count, _ := strings.Cut(line, " ")
			if name, _, _ = strings.Cut(name, "+"); count != "0" && !strings.HasSuffix(name, "[]") {
				theirs = append(theirs, name+" "+count)
			}
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(theirs)), slices.Sorted(slices.Values(counts))); diff != "" || len(counts) < 10 {
			t.Errorf("the counts differ (-VisualVM +sa):\n%s", diff)
		}
		want := []string{"count=-300", "grade=233", "id=1099511627776", "level=-3", "paid=true", "price=-2.25", "ratio=1.5", "shadowed=1", "shadowed=2", "[1, -2, 3]"}
		if diff := cmp.Diff(want, append(slices.Sorted(slices.Values(found["field"])), found["numbers"]...)); diff != "" {
			t.Errorf("the fields differ (-source +VisualVM):\n%s", diff)
		}
		satest.Contains(t, strings.Join(found["frame"], "\n"), "Leak.interpreted(Leak.java:", "java.lang.Thread.sleep")
		if diff := cmp.Diff([]string{"java.lang.String"}, found["sticky"]); diff != "" {
			t.Errorf("only the boot loader's classes are sticky:\n%s", diff)
		}

		var retained []string
		for _, r := range satest.JSON[sa.RetainerList](t, "retained", p.Target()).Objects {
			retained = append(retained, fmt.Sprint(r.Address, " ", r.Retained))
		}
		satest.Contains(t, strings.Join(retained, "\n")+"\n", found["retained"][0]+"\n", found["retained"][1]+"\n", found["retained"][2]+"\n")
	})
}

func TestRedactedDumpKeepsOnlyTheShape(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xmx256m", "-XX:+UseZGC", "-Dpassword=hunter2hunter2", "Leak")
	packed, plain := filepath.Join(t.TempDir(), "leak.hprof.gz"), filepath.Join(t.TempDir(), "leak.hprof")
	satest.Text(t, "heapdump", p.Target(), "-o", packed, "--redact")
	data := jdktest.Must(io.ReadAll(jdktest.Must(gzip.NewReader(bytes.NewReader(jdktest.Must(os.ReadFile(packed))(t))))(t)))(t)
	if bytes.Contains(data, []byte("hunter2")) || !strings.Contains(satest.Text(t, "heapdump", p.Target(), "-o", "-"), "hunter2") {
		t.Error("only the dump that is not redacted should have the password")
	}
	jdktest.Check(t, os.WriteFile(plain, data, 0o600))
	found := readDump(t, plain, "Leak")
	satest.Contains(t, fmt.Sprint(found["count"], found["field"], found["numbers"]), "Leak$Item 5000", "id=0", "paid=false", "[0, 0, 0]")
}

func TestRedefinedClassIsDumpedOnce(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) { dumpRedefined(t, jdk, 1<<20) })
}

func dumpRedefined(t *testing.T, jdk jdktest.JDK, length int, options ...string) {
	t.Helper()
	agent := filepath.Join(t.TempDir(), "agent.jar")
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	fmt.Fprint(jdktest.Must(archive.Create("META-INF/MANIFEST.MF"))(t), "Premain-Class: Redefined\nCan-Retransform-Classes: true\n")
	jdktest.Check(t, archive.Close())
	jdktest.Check(t, os.WriteFile(agent, jar.Bytes(), 0o600))
	p := jdk.Start(t, append(options, "-javaagent:"+agent, "Redefined", fmt.Sprint(length))...)
	dump := filepath.Join(t.TempDir(), "redefined.hprof")
	satest.Text(t, "heapdump", p.Target(), "-o", dump)
	found := readDump(t, dump, "Redefined")
	subjects := slices.DeleteFunc(found["count"], func(line string) bool { return !strings.HasPrefix(line, "Redefined$Subject ") })
	if got, want := fmt.Sprint(subjects, found["value"], found["array"]), fmt.Sprintf("[Redefined$Subject 1] [41] [%d 42]", length); got != want {
		t.Errorf("VisualVM finds %s; want %s", got, want)
	}
	satest.Contains(t, satest.Text(t, "stack", p.Target()), "Redefined$Subject.await(Redefined.java:7)")
}
