package heap

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestBusyHeap(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{11, 25} {
		lookAtChurn(t, jdktest.Require(t, release), "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent", 4)
	}
}

// lookAtChurn checks snapshots of a heap that is never still.
func lookAtChurn(t *testing.T, jdk jdktest.JDK, options string, looks int) {
	t.Helper()
	p := jdk.Start(t, strings.Fields("-XX:+UnlockExperimentalVMOptions -Xmx200m "+options+" Churn")...)
	defer p.Signal(t, syscall.SIGKILL)
	for range looks {
		file := satest.Snapshot(t, p)
		p.Stop(t) // it would only compete for the processor
		checkHealthyHeap(t, file)
		jdktest.Check(t, os.Remove(file))
		p.Signal(t, syscall.SIGCONT)
	}
}

func checkHealthyHeap(t *testing.T, file string) {
	t.Helper()
	const kept = 50_000
	jvm := jdktest.Must(sa.Open(t.Context(), file, sa.Options{}))(t)
	defer jvm.Close()
	v := jdktest.Must(jvm.Verify(t.Context()))(t)
	if strings.Contains(strings.Join(v.Gaps, ""), "in the middle of a garbage collection") {
		return
	}
	if v.ProblemCount > 0 {
		t.Errorf("verify finds %d problems in a healthy heap: %v", v.ProblemCount, v.Problems[0])
	}
	all, live := jdktest.Must(jvm.Histogram(t.Context(), false))(t), jdktest.Must(jvm.Histogram(t.Context(), true))(t)
	type class struct {
		name   string
		loader sa.Address
	}
	walked := map[class]int64{}
	for _, row := range all.Classes {
		walked[class{row.Class, row.Loader}] += row.Instances
	}
	for _, row := range live.Classes {
		if n := walked[class{row.Class, row.Loader}]; n < row.Instances {
			t.Errorf("the walk has %d of %s, and %d are live", n, row.Class, row.Instances)
		}
	}
	// These never die, so each one that is stepped over shows, and each old copy.
	if n := walked[class{"Churn$Kept", loaderOf(all, "Churn$Kept")}]; n != kept {
		t.Errorf("the walk has %d of the %d objects that are kept", n, kept)
	}
	for _, gap := range all.Gaps {
		if strings.Contains(gap, "left out") || strings.Contains(gap, "cannot be followed") {
			t.Errorf("a healthy heap has a gap: %s", gap)
		}
	}
}

func loaderOf(h *sa.Histogram, class string) sa.Address {
	for _, row := range h.Classes {
		if row.Class == class {
			return row.Loader
		}
	}
	return 0
}

func TestANumberAmongOperandsIsNoRoot(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xint", "-XX:+UseSerialGC", "-Xmx96m", "-Xmn64m", "-XX:-UseCompressedOops",
		"-XX:MinTLABSize=2m", "-XX:ActiveProcessorCount=2", "Operands")
	core := p.Abort(t) // which has the unused parts of the heap too
	if v := satest.JSON[sa.Verification](t, "verify", core); v.ProblemCount > 0 {
		t.Errorf("verify finds %v", v.Problems)
	}
	live := satest.Text(t, "histo", "--live", core)
	for class, count := range map[string]string{"Pending": "2", "Passed": "1"} {
		if !regexp.MustCompile(`\s` + count + `\s+\d+\s+Operands\$` + class).MatchString(live) {
			t.Errorf("%s of %s should be live:\n%s", count, class, live)
		}
	}
}

// ZGC's heap cannot be walked, so nothing but the buffers says where it has no object.
func TestALeftoverInABufferIsNoRoot(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xbatch", "-XX:+UseZGC", "-Xmx1g", "-XX:MinTLABSize=128k", "Leftover")
	live := satest.Text(t, "histo", "--live", p.Target())
	if !regexp.MustCompile(`\s1\s+16\s+Leftover\$Kept`).MatchString(live) {
		t.Errorf("one Kept should be live:\n%s", live)
	}
}
