// Package time tests the commands that follow a JVM over time.
package time

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func total(profile sa.Profile, method string) int {
	if i := slices.IndexFunc(profile.Methods, func(m sa.HotMethod) bool { return m.Name == method }); i >= 0 {
		return profile.Methods[i].Total
	}
	return 0
}

// sampled takes profiles until they have enough samples in a method, however crowded the machine is.
func sampled(t *testing.T, p *jdktest.Process, method string, enough int, flags ...string) (profiles []sa.Profile) {
	t.Helper()
	have := 0
	jdktest.Eventually(t, "there are enough samples", func() bool {
		profile := satest.JSON[sa.Profile](t, append([]string{"profile", p.Target(), "--for", "1s", "--rate", "500"}, flags...)...)
		profiles, have = append(profiles, profile), have+total(profile, method)
		return have >= enough
	})
	return profiles
}

func sumOf(profiles []sa.Profile, method string) (samples float64) {
	for _, profile := range profiles {
		samples += float64(total(profile, method))
	}
	return samples
}

// checkShares allows far more than chance would take, since a crowded machine adds its own. The benchmark has the real figure.
func checkShares(t *testing.T, p *jdktest.Process) {
	p.Send(t, "")
	p.Await(t, "READY")
	profiles := sampled(t, p, "Split.round", 600)
	p.Send(t, "")
	p.Await(t, "READY")
	// The calls of the clock between them are left out: on a crowded machine, that is where the thread loses its processor.
	methods, all := []string{"Split.counted", "Split.calling", "Split.inNative"}, 0.0
	for _, method := range methods {
		all += sumOf(profiles, method)
	}
	for _, method := range methods {
		share, truth := 100*sumOf(profiles, method)/all, jdktest.Must(strconv.ParseFloat(p.Fact(t, method), 64))(t)
		if math.Abs(share-truth) > 15 {
			t.Errorf("%s has %.1f%% of the samples, and took %.1f%% of the time", method, share, truth)
		}
	}
	if sumOf(profiles, "Split.inlined") < sumOf(profiles, "Split.calling")/2 || sumOf(profiles, "java.util.concurrent.Semaphore.acquire") > 0 {
		t.Errorf("an inlined method is missed, or a sleeper is counted: %+v", profiles[0].Methods)
	}
}

func TestSharesAreTheProgramsOwn(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{8, 25} {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			checkShares(t, jdktest.Require(t, release).Start(t, "-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", "Split", "1", "5"))
		})
	}
}

func TestOurOwnVMIsSampled(t *testing.T) {
	t.Parallel()
	if profiles := sampled(t, jdktest.BuildOwnVM(t).Start(t, "Split", "1", "0"), "Split.round", 100); sumOf(profiles, "Split.counted") == 0 {
		t.Errorf("%+v", profiles[0].Methods)
	}
}

func TestViewsOfOneJVM(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-XX:TieredStopAtLevel=1", "Split", "1", "1")
	satest.Contains(t, satest.Text(t, "profile", p.Target(), "--for", "1s", "--wall", "-o", "-"),
		"Semaphore.acquire;", ";[waiting: permit Split.permits] ")
	if mixed := sampled(t, p, "Split.round", 20, "--mixed"); sumOf(mixed, "Thread::call_run()") == 0 {
		t.Errorf("there are no C frames in %+v", mixed[0].Methods)
	}
	file := filepath.Join(t.TempDir(), "cpu.pb.gz")
	// On a busy machine the worker yields as few as 7 samples a second, and it takes dozens to be sure of one method.
	const enough = "10s"
	satest.Text(t, "profile", p.Target(), "--for", enough, "-o", file)
	satest.Contains(t, jdktest.Output(t, exec.Command("go", "tool", "pprof", "-top", "-lines", file)),
		"Type: cpu", "Split.counted Split.java:")
	satest.Contains(t, satest.Text(t, "top", p.Target(), "--count", "1", "--interval", enough),
		"Split (pid", " heap ", "worker-0", "Split.counted")
	if first := satest.JSON[sa.ThreadList](t, "threads", p.Target(), "--sort", "cpu").Threads[0]; first.Name != "worker-0" || *first.RecentCPU == 0 {
		t.Errorf("the busiest thread is %+v", first)
	}
}

func TestVirtualThreadsHaveTheirOwnStacks(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Dvirtual=true", "-XX:TieredStopAtLevel=1", "Split", "1", "0")
	if profiles := sampled(t, p, "Split.round", 50); sumOf(profiles, "java.lang.VirtualThread.run") < sumOf(profiles, "Split.round") {
		t.Errorf("%+v", profiles[0].Methods)
	}
}

func TestABusyJVMHasNoImpossibleStack(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-XX:+UseG1GC", "Busy")
	checkBusy(t, p, sampled(t, p, "Busy$Work.run", 500)...)
}

// checkBusy knows that a method at level N is called only by one at level N-1.
func checkBusy(t *testing.T, p *jdktest.Process, profiles ...sa.Profile) {
	t.Helper()
	var samples, broken int
	for _, profile := range profiles {
		samples, broken = samples+profile.Samples, broken+profile.Broken
		for _, stack := range profile.Stacks {
			for i, frame := range stack.Frames[:len(stack.Frames)-1] {
				_, level, isLevel := strings.Cut(frame.Name, ".level")
				caller := stack.Frames[i+1]
				if isLevel && level != "1" && caller.Kind == sa.JavaFrame && !strings.HasSuffix(caller.Name, fmt.Sprintf(".level%c", level[0]-1)) {
					t.Errorf("%s cannot call %s: %v", caller.Name, frame.Name, stack.Frames)
				}
			}
		}
	}
	if t.Logf("%d of %d samples are broken", broken, samples); broken*20 > samples {
		t.Error("that is too many")
	}
	p.Send(t, "")
	if p.Await(t, "READY"); p.Fact(t, "wrong") != "0" {
		t.Errorf("the program computed %s wrong results", p.Fact(t, "wrong"))
	}
}

// isSampling reports whether a profile has the files of a thread open.
func isSampling(profiler *os.Process) bool {
	return slices.ContainsFunc(satest.OpenFiles(profiler.Pid), func(f satest.OpenFile) bool { return strings.HasSuffix(f.Path, "/schedstat") })
}

func TestAProfileEndsWell(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-XX:TieredStopAtLevel=1", "Split", "2", "0")
	start := func() (*exec.Cmd, *strings.Builder) {
		cmd, out := satest.Command(t, "profile", p.Target(), "--for", "1h", "--rate", "1000", "--json"), &strings.Builder{}
		// The kernel ignores Ctrl-Z in a group that has no parent in its session.
		cmd.Stdout, cmd.SysProcAttr = out, &syscall.SysProcAttr{Setpgid: true}
		jdktest.Check(t, cmd.Start())
		jdktest.Eventually(t, "it samples", func() bool { return isSampling(cmd.Process) })
		return cmd, out
	}
	for i := range 10 {
		cmd, _ := start()
		time.Sleep(time.Duration(i) * 3 * time.Millisecond)
		jdktest.Check(t, cmd.Process.Signal([]syscall.Signal{syscall.SIGKILL, syscall.SIGTSTP}[i%2]))
		jdktest.Eventually(t, "sa is still", func() bool { return strings.Trim((&jdktest.Process{PID: cmd.Process.Pid}).States(), "TZ") == "" })
		if states := p.States(); strings.ContainsAny(states, "tT") {
			t.Errorf("the JVM's threads are left in the states %s", states)
		}
		_, _ = cmd.Process.Kill(), cmd.Wait() // it ends by a signal
	}
	for _, end := range []sa.ProfileEnd{sa.EndedByInterrupt, sa.EndedByExit} {
		cmd, out := start()
		if end == sa.EndedByInterrupt {
			jdktest.Check(t, cmd.Process.Signal(os.Interrupt))
		} else {
			p.Signal(t, syscall.SIGKILL)
		}
		if jdktest.Check(t, cmd.Wait()); satest.Decode[sa.Profile](t, out.String()).Ended != end {
			t.Errorf("it should have ended by %s: %.300s", end, out)
		}
	}
}
