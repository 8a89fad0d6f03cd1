package targets

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// findsDeadlock checks the main job on a JVM that runs Deadlock.
func findsDeadlock(t *testing.T, target string) {
	t.Helper()
	satest.Contains(t, satest.Text(t, "stack", "--all", target), "at Deadlock.audit(Deadlock.java:22)", "Found 1 deadlock", "No compile task", `"VM Thread"`)
}

func launch(t *testing.T, jdk jdktest.JDK, cmd *exec.Cmd) *jdktest.Process {
	t.Helper()
	p := jdk.Launch(t, cmd)
	p.Await(t, "READY")
	return p
}

// inContainer is pid 1 and nobody, with its JDK at a path that the host lacks.
const inContainer = `set -e
mount --make-rprivate /
mount -t proc proc /proc
mount -t tmpfs none /mnt
mkdir /mnt/jdk /mnt/app
mount --bind "$1" /mnt/jdk
mount --bind "$2" /mnt/app
cd /mnt
export MALLOC_ARENA_MAX=1
exec setpriv --reuid=65534 --regid=65534 --clear-groups /mnt/jdk/bin/java -XX:+PerfDisableSharedMem \
  -Xmx32m -XX:ReservedCodeCacheSize=16m -XX:CompressedClassSpaceSize=16m -cp /mnt/app "$3"`

func TestContainer(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		jdktest.Unavailable(t, errors.New("only root can run a JVM as another user"))
	}
	jdk := jdktest.Require(t, 25)
	contain := func(program string) *jdktest.Process {
		cmd := exec.Command("sh", "-c", inContainer, "container", jdk.Home, filepath.SplitList(jdk.ClassPath(t))[0], program)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWPID}
		return launch(t, jdk, cmd)
	}
	p := contain("Deadlock")
	findsDeadlock(t, p.Target())
	findsDeadlock(t, p.Gcore(t))
	snapshot := filepath.Join(t.TempDir(), "snapshot")
	satest.Text(t, "snapshot", p.Target(), "-o", snapshot)
	findsDeadlock(t, snapshot)
	if !slices.ContainsFunc(satest.JSON[sa.ProcessList](t, "ps").Processes, func(found sa.Process) bool {
		return found.PID == p.PID && found.ContainerPID == 1 && found.User == "nobody" && found.Command == "Deadlock"
	}) {
		t.Error("ps does not list the JVM as pid 1 of its container")
	}
	inside := exec.Command("nsenter", "--target", p.Target(), "--mount", "--pid", "bash", "-c", `exec -a sa "$0" stack 1`, jdktest.Must(os.Executable())(t))
	satest.SameDump(t, jdktest.Output(t, inside), satest.Text(t, "stack", p.Target()))
	// The container of `kubectl debug` shares only the processes, and its root has few capabilities.
	beside := func(capabilities string) *exec.Cmd {
		return exec.Command("nsenter", "--target", p.Target(), "--pid", "unshare", "--mount-proc", "setpriv", "--bounding-set=-all,"+capabilities,
			"bash", "-c", `exec -a sa "$0" stack 1`, jdktest.Must(os.Executable())(t))
	}
	satest.SameDump(t, jdktest.Output(t, beside("+sys_ptrace")), satest.Text(t, "stack", p.Target()))
	if refusal, err := beside("+dac_override").CombinedOutput(); err == nil || !strings.Contains(string(refusal), "CAP_SYS_PTRACE") {
		t.Errorf("without the capability: %v: %s", err, refusal)
	}

	// A running thread needs its registers, which the host knows by another id.
	steady := satest.Run(t, "stack", "--json", "--thread", "steady", contain("Busy").Target())
	if thread := satest.Decode[sa.ThreadDump](t, steady.Stdout).Threads[0]; thread.NID > 1000 || thread.CPU == 0 || strings.Contains(thread.Gap, "registers") {
		t.Errorf("the thread is %+v", thread.Thread)
	}
}

func TestLibraryUpgradedOrDeleted(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21).Copy(t, filepath.Join(t.TempDir(), "my jdk (old)"))
	p := jdk.Start(t, "Deadlock")
	jdktest.Check(t, os.Remove(jdk.Libjvm(t)))
	findsDeadlock(t, p.Target())
	jdktest.Check(t, os.Symlink(jdktest.Require(t, 25).Libjvm(t), jdk.Libjvm(t)))
	findsDeadlock(t, p.Target())
	findsDeadlock(t, p.Abort(t))
}

func TestJlinkImage(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21)
	image := jdktest.JDK{Release: 21, Home: filepath.Join(t.TempDir(), "image")}
	jdktest.Output(t, exec.Command(jdk.Tool("jlink"), "-J-XX:TieredStopAtLevel=1", "--add-modules", "java.base", "--strip-debug", "--output", image.Home))
	findsDeadlock(t, image.Start(t, "Deadlock").Target())
}

func buildEmbedder(t *testing.T, jdk jdktest.JDK) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "embedder")
	include := filepath.Join(jdk.Home, "include")
	jdktest.Output(t, exec.Command("cc", "-I", include, "-I", include+"/linux", "-o", program, filepath.Join(jdktest.Root(), "testdata/jni/embedder.c"), "-ldl", "-pthread"))
	return program
}

func TestEmbeddedInAProgram(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 17)
	program := buildEmbedder(t, jdk)
	p := launch(t, jdk, exec.Command(program, jdk.Libjvm(t), "-Djava.class.path="+jdk.ClassPath(t), "Deadlock"))
	findsDeadlock(t, p.Target())
	satest.Contains(t, satest.Text(t, "ps"), program)
}

func TestFirstThreadHasEnded(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21)
	program := buildEmbedder(t, jdk)
	p := launch(t, jdk, exec.Command(program, jdk.Libjvm(t), "-Djava.class.path="+jdk.ClassPath(t), "Deadlock", "on another thread"))
	jdktest.Eventually(t, "the first thread ends", func() bool { return strings.Contains(p.States(), "Z") })
	findsDeadlock(t, p.Target())
	findsDeadlock(t, satest.Snapshot(t, p))
	satest.Contains(t, satest.Text(t, "histo", "--live", p.Target()), "Deadlock$Ledger")
	satest.Contains(t, satest.Text(t, "diagnose", p.Target()), "deadlock")
	listed := satest.JSON[sa.ProcessList](t, "ps").Processes
	if !slices.ContainsFunc(listed, func(found sa.Process) bool { return found.PID == p.PID && found.Version != "" }) {
		t.Errorf("it is not among %+v", listed)
	}
	// top -H and crash logs give the ids of threads.
	thread := satest.JSON[sa.ThreadList](t, "threads", p.Target()).Threads[1].NID
	if info := satest.JSON[sa.Info](t, "info", strconv.Itoa(thread)); info.PID != p.PID {
		t.Errorf("thread %d is taken for process %d, and not %d", thread, info.PID, p.PID)
	}
}

func TestNoAttachAndNoCounters(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 11).Start(t, "-XX:+DisableAttachMechanism", "-XX:-UsePerfData", "Deadlock")
	findsDeadlock(t, p.Target())
	satest.Contains(t, satest.Text(t, "info", p.Target()), "-XX:-UsePerfData")
	satest.Run(t, "counters", p.Target()).Fails(t, command.NoAnswer, "UsePerfData")
}

func TestUninterruptibleThread(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Awkward", "uninterruptible", jdktest.Library(t, "awkward"))
	jdktest.Eventually(t, "the thread sleeps", func() bool { return strings.Contains(p.States(), "D") })
	// The second time shows that the first has let go of the thread that never stopped.
	outcome := satest.Run(t, "shell", p.Target(), "-c", "threads; stack")
	satest.Contains(t, outcome.Stdout, "at Awkward.sleepUninterruptibly(Native Method)")
	if outcome.Status != command.PartialAnswer || strings.Count(outcome.Stderr, "did not stop (its state is D)") != 2 {
		t.Errorf("%v:\n%s", outcome.Status, outcome.Stderr)
	}
}

func TestStartingAndExiting(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		paused := jdk.Launch(t, jdk.Command(t, "-XX:+UnlockDiagnosticVMOptions", "-XX:+PauseAtStartup", "-XX:PauseAtStartupFile=paused", "Deadlock"))
		jdktest.Eventually(t, "the JVM pauses", func() bool { _, err := os.Stat(filepath.Join(paused.Dir, "paused")); return err == nil })
		satest.Run(t, "stack", paused.Target()).Fails(t, command.NoAnswer, "still starting")

		// With its stdin at an end, this one exits as soon as it has started.
		cmd := jdk.Command(t, "Crowd", "20")
		jdktest.Check(t, cmd.Start())
		defer cmd.Wait() //nolint:errcheck // the loop has seen it end
		for {
			outcome := satest.Run(t, "stack", "--all", strconv.Itoa(cmd.Process.Pid))
			if strings.Contains(outcome.Stderr, "has exited") {
				return
			}
			if outcome.Status == command.NoAnswer && !expectedEarly.MatchString(outcome.Stderr) || outcome.Status == command.WrongUsage {
				t.Errorf("%v: %s", outcome.Status, outcome.Stderr)
			}
			time.Sleep(5 * time.Millisecond)
		}
	})
}

var expectedEarly = regexp.MustCompile(`still starting|is not a JVM`)
