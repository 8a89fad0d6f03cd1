//go:build bench

// Package bench prints sa's figures beside those of the JDK's tools. It asserts nothing about time.
package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
)

// A run is what one run of a program cost.
type run struct {
	time time.Duration
	// private is the most anonymous memory seen, and peak the most of any kind, in bytes.
	private, peak int64
}

func (r run) String() string {
	return fmt.Sprintf("%9.3f s %7.1f MB private %7.1f MB in all", r.time.Seconds(), float64(r.private)/1e6, float64(r.peak)/1e6)
}

func saProgram() string { return filepath.Join(jdktest.Root(), "bin", "sa") }

func sa(args ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return exec.Command(saProgram(), args...) }
}

func tool(jdk jdktest.JDK, name string, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return exec.Command(jdk.Tool(name), args...) }
}

// measure prints and returns the run with the median time.
func measure(t *testing.T, name string, times int, command func() *exec.Cmd) run {
	t.Helper()
	runs := make([]run, times)
	for i := range runs {
		runs[i] = once(t, command())
	}
	fmt.Printf("  %-32s %v\n", name, median(runs))
	return median(runs)
}

func median(runs []run) run {
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.time, b.time) })
	return runs[len(runs)/2]
}

// once samples memory from /proc. The kernel's own peak would count this program's, from before the exec.
func once(t *testing.T, cmd *exec.Cmd) (r run) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start, done := time.Now(), make(chan error)
	jdktest.Check(t, cmd.Start())
	go func() {
		err := cmd.Wait()
		r.time = time.Since(start)
		done <- err
	}()
	for {
		select {
		case err := <-done:
			if err != nil {
				t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
			}
			return r
		case <-time.After(min(max(time.Since(start)/50, time.Millisecond), 10*time.Millisecond)):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)) // it may have just ended
			r.private, r.peak = max(r.private, kilobytes(status, "RssAnon:")), max(r.peak, kilobytes(status, "VmHWM:"))
		}
	}
}

func kilobytes(status []byte, key string) int64 {
	_, rest, _ := strings.Cut(string(status), key)
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	n, _ := strconv.ParseInt(number, 10, 64)
	return n << 10
}

// ratio prints a figure with its target.
func ratio(what string, value float64, target string) {
	fmt.Printf("  => %s: %.3g (target: %s)\n", what, value, target)
}

func over(a, b run) float64 { return a.time.Seconds() / b.time.Seconds() }
