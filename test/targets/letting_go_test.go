package targets

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

func isHeld(p *jdktest.Process) bool { return strings.Contains(p.States(), "t") }

func open(t *testing.T, p *jdktest.Process, options sa.Options) *sa.JVM {
	t.Helper()
	jvm := jdktest.Must(sa.Open(t.Context(), p.Target(), options))(t)
	t.Cleanup(func() { jvm.Close() })
	return jvm
}

// The JVM is killed as soon as it is let go, so all that the work needs must be in the copy.
func TestTheHeapIsWorkedOnAfterLettingGo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release   jdktest.Release
		collector string
	}{{8, "ConcMarkSweep"}, {8, "G1"}, {17, "Z"}, {21, "Shenandoah"}, {25, "Z"}, {25, "Parallel"}} {
		t.Run(fmt.Sprint("jdk", c.release, c.collector), func(t *testing.T) {
			t.Parallel()
			p := jdktest.Require(t, c.release).Start(t, "-XX:+Use"+c.collector+"GC", "-Xmx128m", "Hoard", "400000")
			p.Stop(t)
			// A frozen JVM is read in place.
			frozen := open(t, p, sa.Options{})
			jdktest.Check(t, frozen.Freeze(t.Context()))
			want := jdktest.Must(frozen.Retained(t.Context(), 10))(t)
			frozen.Thaw()

			var plan sa.Plan
			jvm := open(t, p, sa.Options{
				OnPlan:  func(chosen sa.Plan) { plan = chosen },
				OnPause: func(time.Duration) { p.Signal(t, syscall.SIGKILL); p.Wait() },
			})
			got := jdktest.Must(jvm.Retained(t.Context(), 10))(t)
			if diff := cmp.Diff(want, got); diff != "" || plan.Way != sa.CopyInMemory || got.Live < 10<<20 {
				t.Errorf("by the plan %+v, %d bytes are live, and the answers differ in:\n%s", plan, got.Live, diff)
			}
		})
	}
}

func TestOutputNeverHoldsTheJVM(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Hoard", "200000")
	for _, name := range []string{"heapdump", "snapshot"} {
		cmd := satest.Command(t, name, p.Target(), "-o", "-")
		output := jdktest.Must(cmd.StdoutPipe())(t)
		jdktest.Check(t, cmd.Start())
		// Nobody reads the rest yet, so sa is stuck in its writing.
		if jdktest.Must(output.Read(make([]byte, 10)))(t); isHeld(p) {
			t.Errorf("%s writes while the JVM is stopped", name)
		}
		jdktest.Must(io.Copy(io.Discard, output))(t)
		jdktest.Check(t, cmd.Wait())
	}
}

func TestSuspendingLetsGo(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 17).Start(t, "Deadlock")
	shell := frozenBy(t, p)
	for _, signal := range []syscall.Signal{syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU} {
		shell.Signal(t, signal)
		jdktest.Eventually(t, "sa is suspended", func() bool { return shell.States() == "T" })
		if isHeld(p) {
			t.Errorf("after %v the JVM is still held", signal)
		}
		shell.Signal(t, syscall.SIGCONT)
		shell.Send(t, "freeze")
		shell.Await(t, "sa: the JVM is no longer frozen, since it was let go when sa was suspended")
		shell.Await(t, "sa: the JVM is frozen until `thaw`, or the end of the shell")
	}
	adjustment := jdktest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/oom_score_adj", shell.PID)))(t)
	if string(adjustment) != "1000\n" {
		t.Errorf("sa's oom_score_adj is %s", adjustment)
	}
}

// writesTo reports whether a process has written to a file in dir, named or not.
func writesTo(pid int, dir string) bool {
	return slices.ContainsFunc(satest.OpenFiles(pid), func(f satest.OpenFile) bool { return filepath.Dir(f.Path) == dir && f.Size > 0 })
}

func TestAnEndedSaLeavesOnlyTheOldFile(t *testing.T) {
	t.Parallel()
	p, dir := jdktest.Require(t, 25).Start(t, "-Xmx256m", "Hoard", "2000000"), t.TempDir()
	file := filepath.Join(dir, "heap.hprof.gz")
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT} {
		jdktest.Check(t, os.WriteFile(file, []byte("good"), 0o600))
		dump := jdktest.JDK{}.Launch(t, satest.Command(t, "heapdump", p.Target(), "-o", file, "--force"))
		jdktest.Eventually(t, "sa writes, or has ended", func() bool { return writesTo(dump.PID, dir) || dump.States() == "Z" })
		dump.Signal(t, signal)
		// On a busy machine the signal may come too late, and then the new file is whole.
		state, left, contents := dump.Wait(), jdktest.Must(os.ReadDir(dir))(t), jdktest.Must(os.ReadFile(file))(t)
		if len(left) != 1 || string(contents) != "good" && exec.Command("gzip", "-t", file).Run() != nil {
			t.Errorf("after %v, sa ended with %v and left %v", signal, state, left)
		}
	}
}

func TestOneStopAfterAnother(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Crowd", "20")
	var group sync.WaitGroup
	for range 2 {
		target := jdktest.Must(debugger.OpenProcess(p.PID))(t)
		group.Go(func() {
			for range 50 {
				stop, err := target.Stop(t.Context(), 0)
				if err != nil {
					t.Error(err)
					return
				}
				if stop.Resume(); len(stop.Caveats) > 0 {
					t.Error(stop.Caveats)
				}
				// It gives the other its turn.
				time.Sleep(2 * time.Millisecond)
			}
		})
	}
	group.Wait()
}

// Whenever the pause ends, what is said must be a part of the whole answer.
func TestTheLongestPauseMakesNothingUp(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Crowd", "200")
	p.Stop(t)
	jvm, whole := open(t, p, sa.Options{}), map[int64]sa.ThreadStack{}
	for _, thread := range jdktest.Must(jvm.Stack(t.Context(), sa.StackOptions{}))(t).Threads {
		whole[thread.ID] = thread
	}
	measured := regexp.MustCompile(`let go after (\S+), for the longest pause allowed`)
	for limit, cut := 200*time.Microsecond, true; cut; limit += limit / 4 {
		var pause time.Duration
		jvm.Options = sa.Options{MaxPause: limit, OnPause: func(d time.Duration) { pause = d }}
		dump, err := jvm.Stack(t.Context(), sa.StackOptions{})
		if limit > time.Hour {
			t.Fatal("no pause is long enough")
		}
		if err != nil {
			satest.Contains(t, err.Error(), "longest pause allowed")
			continue
		}
		for _, thread := range dump.Threads {
			want, exists := whole[thread.ID]
			if !exists || thread.Name != want.Name || thread.State != want.State || thread.Gap == "" && len(thread.Frames) != len(want.Frames) {
				t.Fatalf("within %v, sa made up %+v", limit, thread)
			}
		}
		said := measured.FindStringSubmatch(strings.Join(dump.Gaps, "\n"))
		if cut = said != nil; !cut && len(dump.Threads) != len(whole) {
			t.Errorf("within %v, %d of %d threads are called a whole answer", limit, len(dump.Threads), len(whole))
		}
		if cut {
			if d := jdktest.Must(time.ParseDuration(said[1]))(t); (d - pause).Abs() > time.Millisecond {
				t.Errorf("a pause of %v is given as %v", pause, d)
			}
		}
	}
}

func TestManyVirtualThreadsAreReadFromACopy(t *testing.T) {
	t.Parallel()
	const count = 6000
	p := jdktest.Require(t, 25).Start(t, "-Xmx256m", "Swarm", fmt.Sprint(count))
	var ways []sa.Way
	jvm := open(t, p, sa.Options{OnPlan: func(plan sa.Plan) { ways = append(ways, plan.Way) }})
	options := sa.StackOptions{Selection: sa.Selection{Virtual: true}, Group: true, PerGroup: 2}
	dump := jdktest.Must(jvm.Stack(t.Context(), options))(t)
	grouped := 0
	for _, group := range dump.Groups {
		if strings.Contains(fmt.Sprint(group.Frames), "Swarm.serve") {
			grouped += group.Count
		}
	}
	if grouped != count || len(dump.Threads) > 2*len(dump.Groups) || len(dump.Deadlocks) != 1 || len(dump.Gaps) > 0 {
		t.Errorf("%d threads are grouped, %d kept, with %d deadlocks and gaps %v", grouped, len(dump.Threads), len(dump.Deadlocks), dump.Gaps)
	}
	if !cmp.Equal(ways, []sa.Way{sa.CopyInMemory}) {
		t.Errorf("they were read by the ways %v", ways)
	}
	satest.Contains(t, satest.Text(t, "stack", satest.Snapshot(t, p, "--no-heap")), "Found 1 deadlock", `"east"`)
}
