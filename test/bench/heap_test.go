//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

// heapRuns measures histo, heapdump and retained, and with peers the JDK's tools too.
func heapRuns(t *testing.T, objects, times int, peers bool, options ...string) (runs [4]run) {
	t.Run(fmt.Sprint(objects, options), func(t *testing.T) {
		fmt.Printf("%d objects under G1 %v\n", objects, options)
		jdk, file := jdktest.Require(t, 25), filepath.Join(t.TempDir(), "heap.hprof")
		p := jdk.Start(t, append(options, "-XX:+UseG1GC", "Hoard", fmt.Sprint(objects))...)
		fresh := func(command func() *exec.Cmd) func() *exec.Cmd {
			return func() *exec.Cmd {
				jdktest.Check(t, os.RemoveAll(file))
				return command()
			}
		}
		runs = [4]run{
			measure(t, "sa histo", times, sa("histo", p.Target())),
			measure(t, "sa heapdump", times, fresh(sa("heapdump", p.Target(), "-o", file))),
			measure(t, "sa retained", times, sa("retained", p.Target())),
			measure(t, "sa heapdump, output discarded", times, sa("heapdump", p.Target(), "-o", "-")),
		}
		ratio("retained, bytes an object", float64(runs[2].private)/float64(objects), "40 or less, for small objects")
		if !peers {
			return
		}
		ratio("histo, jcmd over sa", over(measure(t, "jcmd GC.class_histogram -all", times, tool(jdk, "jcmd", p.Target(), "GC.class_histogram", "-all")), runs[0]), "1 or more")
		dump := measure(t, "jcmd GC.heap_dump -all", times, fresh(tool(jdk, "jcmd", p.Target(), "GC.heap_dump", "-all", file)))
		ratio("heapdump, jcmd over sa", over(dump, runs[1]), "1 or more")
		ratio("retained over jcmd's dump", over(runs[2], dump), "2 or less")
	})
	return runs
}

func heapGrowth(small, large [4]run) {
	for i, name := range []string{"histo", "heapdump", "retained", "heapdump, output discarded"} {
		growth(name, small[i], large[i])
	}
}

func TestManyObjects(t *testing.T) {
	heapGrowth(heapRuns(t, 10_000_000, 5, true, "-Xmx1g"), heapRuns(t, 100_000_000, 1, false, "-Xmx6g", "-Xms6g"))
}

func TestLargeHeap(t *testing.T) {
	// An entry of five objects takes 2,000 bytes.
	heapGrowth(heapRuns(t, 2_000_000, 3, false, "-Xmx1g", "-Dints=466"), heapRuns(t, 20_000_000, 1, false, "-Xmx10g", "-Xms10g", "-Dints=466"))
}
