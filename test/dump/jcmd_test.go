// Package dump tests thread dumps of real JVMs.
package dump

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func startHung(t *testing.T, jdk jdktest.JDK, options ...string) *jdktest.Process {
	t.Helper()
	return jdk.Start(t, append(options, "-Xbatch", "Hung")...)
}

func TestEveryKindOfTargetEqualsJcmd(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		p := startHung(t, jdk)
		want := p.Jcmd(t, "Thread.print")
		if found := len(satest.ParseDump(want).Deadlocks); found != 3 {
			t.Fatalf("jcmd finds %d deadlocks in the program's 3", found)
		}
		snapshot, small := filepath.Join(t.TempDir(), "whole.zst"), filepath.Join(t.TempDir(), "small.core")
		satest.Text(t, "snapshot", p.Target(), "-o", snapshot)
		satest.Text(t, "snapshot", p.Target(), "-o", small, "--no-heap")
		check := func(name, target string) {
			t.Run(name, func(t *testing.T) { satest.SameDump(t, want, satest.Text(t, "stack", "--all", target)) })
		}
		check("live", p.Target())
		check("snapshot", snapshot)
		check("snapshot without the heap", small)
		// This machine's gdb may be too old for the C library that comes with the newest JDKs.
		if core := p.Gcore(t); jdk.Release <= 25 || !strings.Contains(satest.Run(t, "stack", core).Stderr, "use a newer gdb") {
			check("gcore", core)
		}
		check("kernel core", p.Abort(t))
	})
}

// The collectors have their own test, with the heap's.
var modes = []struct {
	options  string
	from, to jdktest.Release
}{
	{"-Xint -XX:-UseCompressedOops -XX:-UseCompressedClassPointers -Xshare:off", 8, 25},
	{"-XX:TieredStopAtLevel=1 -XX:BiasedLockingStartupDelay=0 -XX:+UseBiasedLocking", 8, 17},
	{"-XX:TieredStopAtLevel=1 -XX:LockingMode=2", 21, 21},
	{"-XX:-TieredCompilation -XX:LockingMode=1 -XX:ObjectAlignmentInBytes=16", 25, 25},
	{"-XX:LockingMode=0 -XX:HeapBaseMinAddress=64g", 25, 25},
	{"-XX:+UseCompactObjectHeaders", 25, 25},
	{"-Xint -XX:-UseCompressedOops -XX:-UseCompactObjectHeaders -Xshare:off", 26, jdktest.Later},
	{"-XX:-TieredCompilation -XX:ObjectAlignmentInBytes=16 -XX:HeapBaseMinAddress=64g", 26, jdktest.Later},
	{"-XX:+PreserveFramePointer -XX:-TieredCompilation", 8, 11},
}

func TestEveryModeEqualsJcmd(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		for _, mode := range modes {
			if jdk.Release < mode.from || jdk.Release > mode.to {
				continue
			}
			t.Run(mode.options, func(t *testing.T) {
				p := startHung(t, jdk, append([]string{"-XX:+UnlockExperimentalVMOptions"}, strings.Fields(mode.options)...)...)
				satest.SameDump(t, p.Jcmd(t, "Thread.print"), satest.Text(t, "stack", "--all", p.Target()))
				sameVisibleThreads(t, p, p.Target())
			})
		}
	})
}

// sameVisibleThreads compares sa's default list with the program's own Thread.getAllStackTraces.
func sameVisibleThreads(t *testing.T, p *jdktest.Process, target string, flags ...string) {
	t.Helper()
	var got []string
	for _, thread := range satest.JSON[sa.ThreadList](t, append(flags, "threads", target)...).Threads {
		// jcmd has started this one since the program looked.
		if thread.Name != "Attach Listener" {
			got = append(got, fmt.Sprint(thread.ID))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(p.Facts["thread"])), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("the visible threads differ (-getAllStackTraces +sa):\n%s", diff)
	}
}
