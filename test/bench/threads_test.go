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

func TestThreadDumps(t *testing.T) {
	jdk := jdktest.Require(t, 25)
	for _, threads := range []int{20, 2000} {
		t.Run(fmt.Sprint(threads), func(t *testing.T) {
			fmt.Printf("A thread dump of %d threads\n", threads)
			p := jdk.Start(t, "Metronome", fmt.Sprint(threads))
			stack, jstack := sa("stack", p.Target()), tool(jdk, "jhsdb", "jstack", "--pid", p.Target())
			ours := measure(t, "sa stack", 11, stack)
			ratio("jcmd over sa", over(measure(t, "jcmd Thread.print", 5, tool(jdk, "jcmd", p.Target(), "Thread.print")), ours), "over 1")
			ratio("jhsdb over sa", over(measure(t, "jhsdb jstack", 3, jstack), ours), "40 or more")
			if ourPause := pause(t, p, "sa stack", 11, stack); threads == 20 {
				ratio("jhsdb's pause over sa's", pause(t, p, "jhsdb jstack", 3, jstack)/ourPause, "100 or more")
			}
		})
	}
}

func TestSnapshot(t *testing.T) {
	fmt.Println("A core of a JVM with a 64 MB heap, and the VM's default reservations")
	jdk, dir := jdktest.Require(t, 25), t.TempDir()
	p := jdk.Launch(t, exec.Command(jdk.Tool("java"), "-Xmx64m", "-cp", jdk.ClassPath(t), "Metronome", "20"))
	p.Await(t, "READY")
	ours, theirs := filepath.Join(dir, "snapshot"), filepath.Join(dir, "gcore")
	gcore := func() *exec.Cmd { return exec.Command("gcore", "-o", theirs, p.Target()) }
	ratio("gcore's pause over sa's", pause(t, p, "gcore", 1, gcore)/pause(t, p, "sa snapshot", 3, sa("snapshot", p.Target(), "-o", ours, "--force")), "over 1")
	size := func(path string) float64 {
		bytes := float64(jdktest.Must(os.Stat(path))(t).Size())
		fmt.Printf("  %-32s %9.1f MB\n", filepath.Base(path), bytes/1e6)
		return bytes
	}
	ratio("gcore's size over sa's", size(theirs+"."+p.Target())/size(ours), "10 or more")
}

func TestManyThreads(t *testing.T) {
	fmt.Println("Ten times the threads")
	var runs []run
	for _, threads := range []string{"1000", "10000"} {
		t.Run(threads, func(t *testing.T) {
			p := jdktest.Require(t, 25).Start(t, "-Xmx512m", "Metronome", threads)
			runs = append(runs, measure(t, "sa stack, "+threads+" threads", 5, sa("stack", p.Target())))
		})
	}
	growth("stack", runs[0], runs[1])
}

func growth(what string, small, large run) {
	ratio(what+", time", over(large, small), "12 or less")
	ratio(what+", memory", float64(large.private)/float64(small.private), "12 or less")
}
