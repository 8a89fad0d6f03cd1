//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

// longestPause asks a program with a metronome for the longest since it was last asked, in milliseconds.
func longestPause(t *testing.T, p *jdktest.Process) float64 {
	t.Helper()
	p.Send(t, "")
	p.Await(t, "READY")
	return jdktest.Must(strconv.ParseFloat(p.Fact(t, "pause"), 64))(t) / 1000
}

// pause prints and returns the median of the longest pauses that the target itself saw, in milliseconds.
func pause(t *testing.T, p *jdktest.Process, name string, times int, command func() *exec.Cmd) float64 {
	t.Helper()
	pauses := make([]float64, times)
	for i := range pauses {
		longestPause(t, p)
		jdktest.Check(t, command().Run())
		pauses[i] = longestPause(t, p)
	}
	slices.Sort(pauses)
	fmt.Printf("  %-32s %9.1f ms pause\n", name, pauses[times/2])
	return pauses[times/2]
}

// A cost is what a command takes of sa, with the pause that the target feels, in milliseconds.
type cost struct {
	run
	pause float64
}

// costOf prints and returns the medians. line has TARGET for the target, and FILE for a file to write.
func costOf(t *testing.T, p *jdktest.Process, program, line string, times int) cost {
	t.Helper()
	file := filepath.Join(t.TempDir(), "output")
	defer os.Remove(file)
	args := strings.Fields(strings.NewReplacer("TARGET", p.Target(), "FILE", file).Replace(line))
	runs, pauses := make([]run, times), make([]float64, times)
	for i := range times {
		jdktest.Check(t, os.RemoveAll(file))
		longestPause(t, p)
		runs[i] = once(t, exec.Command(program, args...))
		pauses[i] = longestPause(t, p)
	}
	slices.Sort(pauses)
	c := cost{median(runs), pauses[times/2]}
	fmt.Printf("  %-48s %7.1f ms pause %v\n", filepath.Base(program)+" "+line, c.pause, c.run)
	return c
}

// With JVMSA_BASELINE naming another build of sa, its figures are printed too.
func TestHeapPauses(t *testing.T) {
	fmt.Println("Pauses with 10 million objects under G1")
	jdk := jdktest.Require(t, 25)
	p := jdk.Start(t, "-Xmx1g", "-XX:+UseG1GC", "-Dmetronome=true", "Hoard", "10000000")
	peer := costOf(t, p, jdk.Tool("jcmd"), "TARGET GC.class_histogram -all", 5)
	for _, line := range []string{
		"histo TARGET", "histo TARGET --live", "objects TARGET java.lang.Thread", "objects TARGET Hoard$Value --live",
		"exceptions TARGET", "stack TARGET --locks", "retained TARGET", "path TARGET Hoard.cache",
		"verify TARGET", "heapdump TARGET -o FILE", "heapdump TARGET --live -o FILE",
	} {
		ours := costOf(t, p, saProgram(), line, 3)
		ratio("its pause over jcmd's", ours.pause/peer.pause, "1.5 or less")
		if baseline := os.Getenv("JVMSA_BASELINE"); baseline != "" {
			ratio("its time over the baseline's", over(ours.run, costOf(t, p, baseline, line, 3).run), "1.33 or less")
		}
	}
}

func TestVirtualThreadPauses(t *testing.T) {
	fmt.Println("Pauses with a million virtual threads")
	p := jdktest.Require(t, 25).Start(t, "-Xmx4g", "-XX:+UseG1GC", "Swarm", "1000000")
	snapshot := costOf(t, p, saProgram(), "snapshot TARGET -o FILE", 3)
	for _, line := range []string{
		"stack TARGET", "stack TARGET --virtual --group", "threads TARGET --virtual", "deadlocks TARGET", "diagnose TARGET",
		"pools TARGET", "report TARGET -o FILE", "snapshot TARGET --no-heap -o FILE", "histo TARGET", "retained TARGET",
	} {
		t.Run(line, func(t *testing.T) {
			ratio("its pause over a snapshot's", costOf(t, p, saProgram(), line, 3).pause/snapshot.pause, "1.5 or less")
		})
	}
}
