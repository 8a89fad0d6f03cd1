package vm_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
)

func jars(t testing.TB, names ...string) string {
	t.Helper()
	for i, name := range names {
		names[i] = installed(t, "usr/share/java/"+name+".jar")
	}
	return strings.Join(names, ":")
}

// programPath is a class path of the drivers in testdata/programs and some jars.
func programPath(t testing.TB, names ...string) string {
	t.Helper()
	return classes(t, "programs", jars(t, "junit4")) + ":" + jars(t, names...)
}

// A program is a real one, with a command line that gives it some work.
type program struct {
	name   string
	status int
	args   []string
}

func realPrograms(t testing.TB) []program {
	t.Helper()
	return []program{
		{"H2", 0, []string{"-cp", programPath(t, "h2"), "Sql", "jdbc:h2:mem:", "2000"}},
		{"Rhino", 0, []string{"-jar", jars(t, "js"), "testdata/programs/workload.js", "3"}},
		{"Clojure", 0, []string{"-cp", jars(t, "clojure-1.11", "spec.alpha", "core.specs.alpha"), "clojure.main", "testdata/programs/workload.clj"}},
		{"JUnit", 1, []string{"-cp", programPath(t, "junit4", "hamcrest"), "org.junit.runner.JUnitCore", "UnitTests"}},
		{"HTTP", 0, []string{"-cp", programPath(t), "Http"}},
		{"SQLite", 0, []string{
			"--enable-native-access=ALL-UNNAMED", "-Djava.library.path=" + installed(t, "usr/lib/x86_64-linux-gnu/jni"),
			"-cp", programPath(t, "sqlite-jdbc"), "Sql", "jdbc:sqlite::memory:", "20000",
		}},
		{"source launch", 2, []string{"testdata/programs/Script.java", "one", "zw\u00f6"}},
	}
}

var programModes = []mode{interpreted, mixed}

var elapsed = regexp.MustCompile(`(?m)^Time: .*`)

func withoutTime(o outcome) outcome {
	o.Stdout = elapsed.ReplaceAllString(o.Stdout, "")
	return o
}

func TestRealPrograms(t *testing.T) {
	t.Parallel()
	for _, p := range realPrograms(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			expectAsHotSpot(t, programModes, p.status, withoutTime, p.args...)
		})
	}
}

// javacArguments compile the JDK's own java.logging module.
func javacArguments(t testing.TB, out string) []string {
	t.Helper()
	const module = "java.logging"
	archive, err := zip.OpenReader(filepath.Join(jdktest.Require(t, 25).Home, "lib", "src.zip"))
	if err != nil {
		jdktest.Unavailable(t, err)
	}
	defer archive.Close()
	tree, _ := fs.Sub(archive, module)
	sources := t.TempDir()
	if err := os.CopyFS(filepath.Join(sources, module), tree); err != nil {
		t.Fatal(err)
	}
	// With --module in place of the files, javac would skip those that are up to date.
	args := []string{"-d", out, "-g", "-Xlint:all", "--module-source-path", sources}
	jdktest.Check(t, filepath.WalkDir(sources, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".java") {
			args = append(args, path)
		}
		return err
	}))
	return args
}

const javac = "jdk.compiler/com.sun.tools.javac.Main"

func readTree(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestJavacWritesTheSameClassFiles(t *testing.T) {
	t.Parallel()
	compile := func(t *testing.T, m machine) map[string][]byte {
		out := t.TempDir()
		m.with("-m", javac).succeed(t, javacArguments(t, out)...)
		return readTree(t, out)
	}
	want := compile(t, hotSpot(t))
	if len(want) < 50 {
		t.Fatalf("javac wrote only %d files", len(want))
	}
	for _, m := range programModes {
		t.Run(m.name, func(t *testing.T) {
			if diff := cmp.Diff(want, compile(t, ours(t).with(m.options...))); diff != "" {
				t.Errorf("-HotSpot +jvm\n%s", diff)
			}
		})
	}
}

func TestEightThreadsAllocateTwentyGigabytes(t *testing.T) {
	t.Parallel()
	expectAsHotSpot(t, []mode{mixed}, 0, asIs, "-Xmx128m", "-cp", programPath(t), "Churn", "20480")
}
