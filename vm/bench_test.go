//go:build bench

package vm_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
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
	fmt.Fprintf(t, "%s\t%d ms", name, times[0].Milliseconds())
	for i, other := range times[1:] {
		ratio := float64(times[0]) / float64(other)
		t.logRatios[i+1] += math.Log(ratio)
		fmt.Fprintf(t, "\t%d ms (%.2f)", other.Milliseconds(), ratio)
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
	machines := []machine{ours(t).with("-Xint"), hotSpot(t).with("-Xint", "-Xshare:off"), ours(t)}
	columns := []string{"jvm -Xint", "java -Xint -Xshare:off", "jvm"}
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
