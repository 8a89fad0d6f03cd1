// Package heap tests what sa reads from the heaps of real JVMs.
package heap

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

var collectors = []struct {
	name, options string
	from, to      jdktest.Release
}{
	{"Serial", "-XX:+UseSerialGC", 8, jdktest.Later},
	{"Parallel", "-XX:+UseParallelGC", 8, jdktest.Later},
	{"G1", "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent", 8, jdktest.Later},
	{"CMS", "-XX:+UseConcMarkSweepGC -XX:+ExplicitGCInvokesConcurrent", 8, 11},
	{"CMS", "-XX:+UseConcMarkSweepGC -XX:-UseCompressedOops", 8, 8},
	{"Shenandoah", "-XX:+UseShenandoahGC", 17, jdktest.Later},
	{"Shenandoah", "-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational -XX:+UseCompactObjectHeaders", 25, jdktest.Later},
	{"ZGC", "-XX:+UseZGC", 11, jdktest.Later},
	{"ZGC", "-XX:+UseZGC -XX:+ZGenerational", 21, 21},
	{"G1", "-XX:+UseG1GC -XX:+UseCompactObjectHeaders", 25, 26},
	{"G1", "-XX:+UseG1GC -XX:-UseCompactObjectHeaders", 27, jdktest.Later},
}

var histogramRow = regexp.MustCompile(`(?m)^ *\d+: +(\d+ +\d+ +\[*L?Leak\S*)`)

// applicationRows has the instances and bytes of the program's own classes.
func applicationRows(histogram string) []string {
	var rows []string
	for _, match := range histogramRow.FindAllStringSubmatch(histogram, -1) {
		rows = append(rows, strings.Join(strings.Fields(match[1]), " "))
	}
	slices.Sort(rows)
	return rows
}

func TestEveryCollectorEqualsJcmd(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		for _, collector := range collectors {
			if jdk.Release < collector.from || jdk.Release > collector.to {
				continue
			}
			t.Run(collector.options, func(t *testing.T) {
				options := strings.Fields("-XX:+UnlockExperimentalVMOptions -Xmx256m -Xbatch -XX:CompileCommand=dontinline,Leak::pause " + collector.options)
				p := jdk.Start(t, append(options, "Leak")...)
				// sa goes first, since jcmd's collection and safepoints bring stale references up to date.
				before := satest.Text(t, "histo", "--live", p.Target())
				stale := satest.Text(t, "stack", "--all", "--locks", p.Target())
				checkHeap(t, p.Target(), collector.name)
				dump := p.Jcmd(t, "Thread.print", "-l")
				satest.SameDump(t, dump, satest.Text(t, "stack", "--all", "--locks", p.Target()))
				checkStaleStacks(t, dump, stale)
				// Some concurrent collectors do not collect for the histogram.
				p.Jcmd(t, "GC.run")
				want := applicationRows(p.Jcmd(t, "GC.class_histogram"))
				for name, got := range map[string]string{"live": before, "core": satest.Text(t, "histo", "--live", p.Abort(t))} {
					if diff := cmp.Diff(want, applicationRows(got)); diff != "" || len(want) < 8 {
						t.Errorf("the %s histogram differs (-jcmd +sa):\n%s", name, diff)
					}
				}
			})
		}
	})
}

// checkStaleStacks compares the program's own threads. jcmd starts a daemon when it attaches, and may move others.
func checkStaleStacks(t *testing.T, jcmd, stale string) {
	t.Helper()
	want, compared := satest.ParseDump(jcmd).Threads, 0
	for heading, lines := range satest.ParseDump(stale).Threads {
		if strings.Contains(heading, " daemon ") || lines == nil {
			continue
		}
		compared++
		if diff := cmp.Diff(want[heading], lines); diff != "" {
			t.Errorf("%s before jcmd attached (-jcmd +sa):\n%s", heading, diff)
		}
	}
	if compared < 4 {
		t.Errorf("only %d of the program's 4 threads are in:\n%s", compared, stale)
	}
}

func checkHeap(t *testing.T, target, collector string) {
	t.Helper()
	const held = 8 << 20
	if usage := satest.JSON[sa.HeapUsage](t, "heap", target); usage.GC != collector || usage.Used < held || usage.Used > usage.Max {
		t.Errorf("want %s with over %d bytes used; got %+v", collector, held, usage)
	}
	if v := satest.JSON[sa.Verification](t, "verify", target); v.ProblemCount > 0 || v.Objects < 30_000 {
		t.Errorf("a healthy heap has %d objects and problems: %v", v.Objects, v.Problems)
	}
	if items := satest.JSON[sa.ObjectList](t, "objects", target, "Leak.Item").Objects; len(items) != 5000 {
		t.Errorf("there are %d of the 5000 items", len(items))
	}
}

func TestAllObjectsEqualJcmd(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		options := []string{"-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xmx256m", "Leak"}
		if jdk.Release == 8 {
			options[1] = "-XX:+UseSerialGC"
		}
		p := jdk.Start(t, options...)
		got := applicationRows(satest.Text(t, "histo", p.Target()))
		if diff := cmp.Diff(applicationRows(p.Jcmd(t, "GC.class_histogram", "-all")), got); diff != "" || len(got) < 10 {
			t.Errorf("the histograms differ (-jcmd +sa):\n%s", diff)
		}
	})
}
