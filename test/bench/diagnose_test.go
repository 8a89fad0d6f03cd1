//go:build bench

package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	library "example.com/jvmsa/sa"
)

func TestDiagnosis(t *testing.T) {
	p := jdktest.Require(t, 25).Start(t, "-Xss256k", "Crowd", "2000")
	snapshot := filepath.Join(t.TempDir(), "snapshot")
	jdktest.Output(t, sa("snapshot", p.Target(), "-o", snapshot)())
	compare := func(kind, core string) {
		fmt.Printf("A diagnosis of 2000 threads, from %s\n", kind)
		stack := measure(t, "sa stack", 11, sa("stack", core))
		ratio("diagnose over stack", over(measure(t, "sa diagnose", 11, sa("diagnose", core)), stack), "2 or less")
	}
	compare("a snapshot", snapshot)
	compare("a kernel core", p.Abort(t))
}

// heldFor prints and returns the median of the times for which a call holds a process, over all its stops.
func heldFor(t *testing.T, p *jdktest.Process, name string, call func(*library.JVM) error) float64 {
	t.Helper()
	totals := make([]time.Duration, 9)
	for i := range totals {
		jvm := jdktest.Must(library.Open(t.Context(), p.Target(), library.Options{OnPause: func(d time.Duration) { totals[i] += d }}))(t)
		jdktest.Check(t, call(jvm))
		jdktest.Check(t, jvm.Close())
	}
	slices.Sort(totals)
	fmt.Printf("  %-32s %9.1f ms in all\n", name, totals[len(totals)/2].Seconds()*1000)
	return totals[len(totals)/2].Seconds()
}

func TestDiagnosisPause(t *testing.T) {
	fmt.Println("The pauses of a diagnosis of a healthy JVM with 200 threads")
	p := jdktest.Require(t, 25).Start(t, "Metronome", "200")
	stack := heldFor(t, p, "stack", func(jvm *library.JVM) error {
		_, err := jvm.Stack(t.Context(), library.StackOptions{})
		return err
	})
	diagnose := heldFor(t, p, "diagnose", func(jvm *library.JVM) error {
		_, err := jvm.Diagnose(t.Context())
		return err
	})
	ratio("diagnose over stack", diagnose/stack, "3 or less")
}
