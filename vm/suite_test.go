package vm_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

var suiteModes = []mode{interpreted, mixed, batch, collecting, compiled, stressed, wide}

func TestSuite(t *testing.T) {
	statuses := map[string]int{"StackTraces": 1, "Library": 143}
	sources, _ := filepath.Glob("testdata/suite/*.java")
	for _, source := range sources {
		if text, _ := os.ReadFile(source); !bytes.Contains(text, []byte("void main(String[]")) {
			continue // a helper, or a program with a test of its own
		}
		name := strings.TrimSuffix(filepath.Base(source), ".java")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectAsHotSpot(t, suiteModes, statuses[name], asIs, "-Xmx64m", "-cp", classes(t, "suite"), name)
		})
	}
}

// nativeArguments start a class of testdata/jni, with the library that it needs.
func nativeArguments(t *testing.T, class string) []string {
	t.Helper()
	dir, include := classes(t, "jni"), filepath.Join(jdktest.Require(t, 25).Home, "include")
	build(t, jdktest.RequireProgram(t, "gcc"), "-shared", "-fPIC", "-I", include, "-I", filepath.Join(include, "linux"),
		"-o", filepath.Join(dir, "libnatives.so"), "testdata/jni/natives.c", "testdata/jni/hazards.c", "testdata/jni/foreign.c")
	return []string{"--enable-native-access=ALL-UNNAMED", "-Djava.library.path=" + dir, "-cp", dir, class}
}

func TestJNI(t *testing.T) {
	t.Parallel()
	expectAsHotSpot(t, suiteModes, 0, asIs, append([]string{"-Xmx64m"}, nativeArguments(t, "Natives")...)...)
}

func TestForeignCalls(t *testing.T) {
	t.Parallel()
	expectAsHotSpot(t, []mode{batch, collecting}, 0, asIs, append([]string{"-Xmx64m"}, nativeArguments(t, "Foreign")...)...)
}

func TestJNIFromCompiledCode(t *testing.T) {
	t.Parallel()
	expectAsHotSpot(t, []mode{batch, stressed}, 0, asIs, append([]string{"-Xmx16m"}, nativeArguments(t, "HotNatives")...)...)
}

// HotSpot is no oracle here, since it prints a warning for each use of its reserve.
func TestStackOverflowSparesTheInsideOfALock(t *testing.T) {
	t.Parallel()
	ours(t).with("-Xint").expect(t, "0\n", "-cp", programPath(t), "LocksAtTheLimit")
}

func TestNothingPilesUp(t *testing.T) {
	t.Parallel()
	for _, what := range []string{"strings", "classes", "plugins", "modules"} {
		t.Run(what, func(t *testing.T) {
			expectAsHotSpot(t, []mode{batch}, 0, asIs, "-Xmx64m", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", classes(t, "suite"), "Footprint", what)
		})
	}
}

func TestLoadingIntoAFullHeap(t *testing.T) {
	t.Parallel()
	args := []string{"-Xmx8m", "-cp", programPath(t), "FullHeap"}
	// With G1 and a compiler, HotSpot does not always get through.
	want := hotSpot(t).with("-Xint", "-XX:+UseSerialGC").succeed(t, args...)
	expectSame(t, outcome{Stdout: want}, ours(t).run(t, args...))
}

// HotSpot is no oracle here, since it can crash.
func TestStackTraceOutlivesItsClasses(t *testing.T) {
	t.Parallel()
	ours(t).with("-XX:ScavengeALotInterval=5").expect(t, "visits: [done]\n", "-cp", classes(t, "suite"), "Visitors")
}

// HotSpot is no oracle here, since it takes too long to fill such a stack.
func TestRecursionThroughTheVMOverflows(t *testing.T) {
	t.Parallel()
	ours(t).expect(t, "java.lang.StackOverflowError\n", "-cp", programPath(t), "Delegation")
}
