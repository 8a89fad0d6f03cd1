package targets

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestKillingSaLeavesTheJVMRight(t *testing.T) {
	t.Parallel()
	runAndKill(t, 40, 2)
}

// runAndKill uses JDK 8, whose safepoints and null checks are signals, so that one lost or doubled shows.
func runAndKill(t *testing.T, runs, killOneIn int) {
	t.Helper()
	p, random := jdktest.Require(t, 8).Start(t, "Busy"), rand.New(rand.NewPCG(1, 2))
	usual := 50 * time.Millisecond
	for i := range runs {
		cmd, start := satest.Command(t, []string{"stack", "histo", "threads"}[i%3], p.Target()), time.Now()
		jdktest.Check(t, cmd.Start())
		if i%killOneIn == 1 {
			time.Sleep(time.Duration(random.Int64N(int64(usual))))
			jdktest.Check(t, cmd.Process.Signal([]syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[random.IntN(3)]))
			_ = cmd.Wait() // it ends as it may
			continue
		}
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != int(command.Whole) && cmd.ProcessState.ExitCode() != int(command.PartialAnswer) {
			t.Errorf("%v: %v", cmd.Args, cmd.ProcessState)
		}
		usual = time.Since(start)
	}
	p.Send(t, "")
	if p.Await(t, "READY"); p.Fact(t, "wrong") != "0" {
		t.Errorf("the program computed %s wrong results", p.Fact(t, "wrong"))
	}
}

// frozenBy starts a shell that holds the process still.
func frozenBy(t *testing.T, p *jdktest.Process) *jdktest.Process {
	t.Helper()
	shell := jdktest.JDK{}.Launch(t, satest.Command(t, "shell", p.Target()))
	shell.Send(t, "freeze")
	jdktest.Eventually(t, "every thread is stopped", func() bool { return p.States() == "t" })
	return shell
}

func TestSignalSurvivesAKilledSa(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Crowd", "1")
	shell := frozenBy(t, p)
	p.Signal(t, syscall.SIGTERM)
	shell.Signal(t, syscall.SIGKILL)
	if status := p.Wait().ExitCode(); status != 128+int(syscall.SIGTERM) {
		t.Errorf("the JVM ended with %d", status)
	}
}

func TestStoppedStaysStopped(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 17).Start(t, "Deadlock")
	p.Stop(t)
	stopped := func() bool { return p.States() == "T" }
	satest.Contains(t, satest.Text(t, "stack", p.Target()), "Found 1 deadlock")
	jdktest.Eventually(t, "the JVM is stopped after sa", stopped)
	frozenBy(t, p).Signal(t, syscall.SIGKILL)
	jdktest.Eventually(t, "the JVM is stopped after a killed sa", stopped)
	p.Signal(t, syscall.SIGCONT)
	satest.Contains(t, p.Jcmd(t, "Thread.print"), "Found 1 deadlock")
}

func TestClosedPipe(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xmx256m", "Leak")
	read, write, err := os.Pipe()
	jdktest.Check(t, err)
	cmd := satest.Command(t, "heapdump", p.Target(), "-o", "-")
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = write, &stderr
	jdktest.Check(t, cmd.Start())
	write.Close()
	jdktest.Must(read.Read(make([]byte, 10)))(t)
	read.Close()
	if _ = cmd.Wait(); strings.Contains(stderr.String(), "goroutine") {
		t.Errorf("sa said: %s", &stderr)
	}
	satest.Contains(t, p.Jcmd(t, "Thread.print"), `"compiled"`)
}

func TestAnotherTracer(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Deadlock")
	other := frozenBy(t, p)
	outcome := satest.Run(t, "stack", p.Target())
	outcome.Fails(t, command.PartialAnswer, "not consistent", "tracing it already")
	satest.Contains(t, outcome.Stdout, "Found 1 deadlock")
	// A JVM that was never held is not let go either.
	outcome = satest.Run(t, "histo", "--live", "--max-pause", "1ms", p.Target())
	if outcome.Fails(t, command.PartialAnswer, "could not be stopped"); strings.Contains(outcome.Stderr, "was stopped for") {
		t.Errorf("sa said: %s", outcome.Stderr)
	}
	other.Signal(t, syscall.SIGKILL)
}

func TestPtraceRefused(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Crowd", "1")
	// In a user namespace of its own, sa has no rights over what is outside.
	cmd := satest.Command(t, "stack", p.Target())
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
	if err := exec.Command("unshare", "--user", "true").Run(); err != nil {
		jdktest.Unavailable(t, fmt.Errorf("no user namespaces: %w", err))
	}
	satest.Finish(t, cmd).Fails(t, command.NoAnswer, "not allowed to read process "+p.Target())
}
