//go:build bench

package vm_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"example.com/jvmsa/internal/jdktest"
)

// A table compares jvm, in its first column, with other machines.
type table struct {
	*tabwriter.Writer
	logRatios []float64
	rows      int
}

func newTable(title string, columns ...string) *table {
	t := &table{Writer: tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0), logRatios: make([]float64, len(columns))}
	fmt.Fprintf(t, "\n%s", title)
	for _, column := range columns {
		fmt.Fprintf(t, "\t%s", column)
	}
	fmt.Fprintln(t)
	return t
}

// add prints each time, and how many times as long jvm took.
func (t *table) add(name string, times []time.Duration) {
	fmt.Fprintf(t, "%s\t%.1f ms", name, 1000*times[0].Seconds())
	for i, other := range times[1:] {
		ratio := float64(times[0]) / float64(other)
		t.logRatios[i+1] += math.Log(ratio)
		fmt.Fprintf(t, "\t%.1f ms (%.2f)", 1000*other.Seconds(), ratio)
	}
	fmt.Fprintln(t)
	t.rows++
}

func (t *table) finish() {
	if t.rows > 1 {
		fmt.Fprint(t, "geometric mean\t")
		for _, sum := range t.logRatios[1:] {
			fmt.Fprintf(t, "\t(%.2f)", math.Exp(sum/float64(t.rows)))
		}
		fmt.Fprintln(t)
	}
	t.Flush()
}

// medians lets the machines take turns, so that a change in load touches them all.
func medians(rounds int, machines []machine, measure func(machine) time.Duration) (result []time.Duration) {
	samples := make([][]time.Duration, len(machines))
	for range rounds {
		for i, m := range machines {
			samples[i] = append(samples[i], measure(m))
		}
	}
	for _, times := range samples {
		slices.Sort(times)
		result = append(result, times[rounds/2])
	}
	return result
}

func wallTime(t *testing.T, p program) func(machine) time.Duration {
	return func(m machine) time.Duration {
		start := time.Now()
		if result := m.run(t, p.args...); result.Status != p.status {
			t.Fatalf("%s: %+v", p.name, result)
		}
		return time.Since(start)
	}
}

func TestInterpreterBesideHotSpot(t *testing.T) {
	machines := []machine{ours(t).with("-Xint"), hotSpot(t).with("-Xint", "-Xshare:off")}
	columns := []string{"jvm -Xint", "java -Xint -Xshare:off"}
	start := newTable("Start-up", columns...)
	start.add("Hello World", medians(21, machines, wallTime(t, program{args: []string{"-cp", programPath(t), "Hello"}})))
	start.finish()

	whole := newTable("Whole runs", columns...)
	for _, p := range realPrograms(t) {
		whole.add(p.name, medians(3, machines, wallTime(t, p)))
	}
	whole.add("javac", medians(3, machines, func(m machine) time.Duration {
		return wallTime(t, program{args: javacArguments(t, t.TempDir())})(m.with("-m", javac))
	}))
	whole.finish()
}

// roundTimes runs a program that prints the time of each round of its work.
func roundTimes(t *testing.T, m machine, args ...string) (times []time.Duration) {
	result := m.run(t, args...)
	for line := range strings.Lines(result.Stderr) {
		if nanoseconds, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "round "))); err == nil {
			times = append(times, time.Duration(nanoseconds))
		}
	}
	if result.Status != 0 || times == nil {
		t.Fatalf("%v: %+v", m.with(args...), result)
	}
	return times
}

// warmTime is the median of the last third of the rounds that fit in some seconds.
func warmTime(t *testing.T, seconds int, args ...string) func(machine) time.Duration {
	return func(m machine) time.Duration {
		if slices.Contains(m, "-Xint") {
			return roundTimes(t, m.with("-Drounds=2"), args...)[1]
		}
		times := roundTimes(t, m.with("-Drounds=9", fmt.Sprint("-Dseconds=", seconds)), args...)
		last := slices.Sorted(slices.Values(times[len(times)*2/3:]))
		return last[len(last)/2]
	}
}

func TestCompilerBesideHotSpot(t *testing.T) {
	machines := []machine{ours(t), hotSpot(t).with("-Xint"), hotSpot(t).with("-XX:TieredStopAtLevel=1"), hotSpot(t)}
	columns := []string{"jvm", "java -Xint", "java -XX:TieredStopAtLevel=1", "java"}
	classPath := programPath(t, "h2", "js")
	kernels := newTable("Kernels", columns...)
	for _, name := range []string{"arrays", "allocation", "maps", "strings", "streams", "sorting", "locks"} {
		t.Run(name, func(t *testing.T) {
			kernels.add(name, medians(1, machines, warmTime(t, 3, "-cp", classPath, "Kernels", name)))
		})
	}
	kernels.finish()

	warm := newTable("Warmed up", columns...)
	for _, p := range []program{
		{name: "javac", args: append([]string{"javac"}, javacArguments(t, t.TempDir())...)},
		{name: "H2", args: []string{"Sql", "jdbc:h2:mem:", "5000"}},
		{name: "Rhino", args: []string{"org.mozilla.javascript.tools.shell.Main", "testdata/programs/workload.js", "30"}},
	} {
		t.Run(p.name, func(t *testing.T) {
			warm.add(p.name, medians(1, machines, warmTime(t, 12, append([]string{"-cp", classPath, "Rounds"}, p.args...)...)))
		})
	}
	warm.finish()
}

func TestTrainingBesideHotSpot(t *testing.T) {
	// HotSpot's cache takes classes from jars alone.
	jar := filepath.Join(t.TempDir(), "programs.jar")
	build(t, jdktest.Require(t, 25).Tool("jar"), "--create", "--file", jar, "-C", strings.TrimSuffix(programPath(t), ":"), ".")
	classPath := jar + ":" + jars(t, "h2")
	total := func(args []string) func(machine) time.Duration {
		return func(m machine) (sum time.Duration) {
			for _, round := range roundTimes(t, m, args...) {
				sum += round
			}
			return sum
		}
	}
	h2 := []string{"-Dtimed=true", "-cp", classPath, "Sql", "jdbc:h2:mem:", "1000"}
	compiles := append([]string{"-Drounds=5", "-cp", classPath, "Rounds", "javac"}, javacArguments(t, t.TempDir())...)
	hello := []string{"-cp", classPath, "Hello"}
	for _, vm := range []struct {
		name string
		machine
	}{{"jvm", ours(t)}, {"java", hotSpot(t)}} {
		results := newTable("Training, "+vm.name, "trained", "untrained")
		for _, work := range []struct {
			name    string
			args    []string
			rounds  int
			measure func(machine) time.Duration
		}{
			{"H2, the first 2,000 queries", h2, 9, total(h2)},
			{"H2, the whole run", h2, 9, wallTime(t, program{args: h2})},
			{"javac, the first 5 compilations", compiles, 15, total(compiles)},
			{"Hello World", hello, 301, wallTime(t, program{args: hello})},
		} {
			t.Run(work.name, func(t *testing.T) {
				cache := filepath.Join(t.TempDir(), "app.aot")
				vm.with("-XX:AOTCacheOutput="+cache).succeed(t, work.args...)
				results.add(work.name, medians(work.rounds, []machine{vm.with("-XX:AOTCache=" + cache), vm.machine}, work.measure))
			})
		}
		results.Flush()
	}
}
