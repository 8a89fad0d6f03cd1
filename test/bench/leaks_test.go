//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

// dumpRuns measures histo, leaks and a query on jcmd's dump, and with its peer VisualVM's library too.
func dumpRuns(t *testing.T, objects, times int, peer bool, options ...string) (runs [3]run) {
	t.Run(fmt.Sprint(objects), func(t *testing.T) {
		fmt.Printf("a heap dump of %d objects\n", objects)
		jdk, file := jdktest.Require(t, 25), filepath.Join(t.TempDir(), "heap.hprof")
		p := jdk.Start(t, append(options, "-XX:+UseParallelGC", "Hoard", fmt.Sprint(objects))...)
		p.Jcmd(t, "GC.heap_dump", file)
		p.Signal(t, syscall.SIGKILL)
		syscall.Sync()
		reading := measure(t, "cat", times+1, func() *exec.Cmd { return exec.Command("cat", file) })
		runs = [3]run{
			measure(t, "sa histo", times, sa("histo", file)),
			measure(t, "sa leaks", times, sa("leaks", file)),
			measure(t, "sa objects, over a fifth of them", times, sa("objects", file, "Hoard.Value", "--where", "id % 2 == 0", "--sum", "previous.id")),
		}
		ratio("histo over reading the file", over(runs[0], reading), "3 or less")
		ratio("leaks, bytes an object", float64(runs[1].private)/float64(objects), "20 or less")
		ratio("the query, seconds for a million", runs[2].time.Seconds()/(float64(objects)/5e6), "under 1")
		if !peer {
			return
		}
		jar := filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "programs/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
		visualVM := measure(t, "VisualVM's largest retainers", 1, func() *exec.Cmd {
			jdktest.Check(t, os.RemoveAll(file+".hwcache"))
			return exec.Command(jdk.Tool("java"), "-Xmx8g", "-cp", jar, "testdata/Largest.java", file)
		})
		ratio("VisualVM over leaks", over(visualVM, runs[1]), "10 or more")
	})
	return runs
}

func TestHeapDumps(t *testing.T) {
	small, large := dumpRuns(t, 10_000_000, 5, true, "-Xmx1g"), dumpRuns(t, 100_000_000, 1, false, "-Xmx8g", "-Xms8g")
	for i, name := range []string{"histo", "leaks", "the query"} {
		growth(name, small[i], large[i])
	}
}
