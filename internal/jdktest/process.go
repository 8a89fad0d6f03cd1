package jdktest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// smallJVM keeps cores small. A later option overrides an earlier one.
var smallJVM = []string{"-Xmx64m", "-Xss512k", "-XX:ReservedCodeCacheSize=32m", "-XX:CompressedClassSpaceSize=32m"}

// A Process is a test program that has printed READY. It is killed when the test ends.
type Process struct {
	JDK JDK
	PID int
	// Dir is its working directory.
	Dir string
	// Facts are the lines that it has printed, by their first word.
	Facts map[string][]string

	cmd    *exec.Cmd
	stdin  io.Writer
	stdout *os.File
	lines  *bufio.Scanner
}

// Command returns the command that runs a test program. args are options, the main class, and its arguments.
func (j JDK) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(j.Tool("java"), slices.Concat(smallJVM, []string{"-cp", j.ClassPath(t)}, args)...)
	cmd.Env = []string{"MALLOC_ARENA_MAX=1"}
	return cmd
}

// Start runs a test program until it prints READY.
func (j JDK) Start(t testing.TB, args ...string) *Process {
	t.Helper()
	p := j.Launch(t, j.Command(t, args...))
	p.Await(t, "READY")
	if p.Facts["thread"] != nil { // from Fixture.ready
		p.awaitReading()
	}
	return p
}

// awaitReading gives the thread that has printed READY time to come to rest, reading its input. Where the
// program has hung the whole VM by then, it never will.
func (p *Process) awaitReading() {
	const readOfStdin = "0 0x0 "
	for deadline := time.Now().Add(2 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/syscall", p.PID)) // the pattern is sound
		if files == nil || slices.ContainsFunc(files, func(file string) bool {
			call, _ := os.ReadFile(file) // its thread may have ended
			return strings.HasPrefix(string(call), readOfStdin)
		}) {
			return
		}
	}
}

// Launch starts a command, with cores allowed, and does not wait for it.
func (j JDK) Launch(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	stdout, write, err := os.Pipe()
	Check(t, err)
	defer write.Close()
	if cmd.Dir == "" {
		cmd.Dir = t.TempDir()
	}
	cmd.Stdout, cmd.Stderr = write, write
	p := &Process{JDK: j, Dir: cmd.Dir, Facts: map[string][]string{}, cmd: cmd, stdout: stdout, lines: bufio.NewScanner(stdout)}
	p.stdin = Must(cmd.StdinPipe())(t)
	Check(t, cmd.Start())
	p.PID = cmd.Process.Pid
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		stdout.Close()
	})
	var limit unix.Rlimit
	Check(t, unix.Getrlimit(unix.RLIMIT_CORE, &limit))
	limit.Cur = limit.Max
	_ = unix.Prlimit(p.PID, unix.RLIMIT_CORE, &limit, nil) // Core says so if there is none
	return p
}

// Target is the process as sa's command line names it.
func (p *Process) Target() string { return strconv.Itoa(p.PID) }

// Await gathers facts until the program prints a line.
func (p *Process) Await(t testing.TB, line string) {
	t.Helper()
	Check(t, p.stdout.SetReadDeadline(time.Now().Add(patience)))
	var printed []string
	for p.lines.Scan() {
		if p.lines.Text() == line {
			return
		}
		key, value, _ := strings.Cut(p.lines.Text(), " ")
		p.Facts[key], printed = append(p.Facts[key], value), append(printed, p.lines.Text())
	}
	t.Fatalf("%v did not print %s (%v):\n%s", p.cmd, line, p.lines.Err(), strings.Join(printed, "\n"))
}

// Fact returns the last line that the program printed with a first word.
func (p *Process) Fact(t testing.TB, key string) string {
	t.Helper()
	values := p.Facts[key]
	if len(values) == 0 {
		t.Fatalf("%v did not print %s", p.cmd, key)
	}
	return values[len(values)-1]
}

// Send writes a line to the program's stdin.
func (p *Process) Send(t testing.TB, line string) {
	t.Helper()
	Must(fmt.Fprintln(p.stdin, line))(t)
}

// Signal sends the process a signal.
func (p *Process) Signal(t testing.TB, signal syscall.Signal) {
	t.Helper()
	Check(t, p.cmd.Process.Signal(signal))
}

// Stop sends SIGSTOP, and waits until every thread has taken it.
func (p *Process) Stop(t testing.TB) {
	t.Helper()
	p.Signal(t, syscall.SIGSTOP)
	Eventually(t, "every thread stops", func() bool { return p.States() == "T" })
}

// States returns the letters that ps shows for the threads, each once.
func (p *Process) States() string {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", p.PID))
	var letters string
	for _, file := range files {
		// A thread may end meanwhile.
		if stat, err := os.ReadFile(file); err == nil {
			if letter := string(stat[strings.LastIndexByte(string(stat), ')')+2]); !strings.Contains(letters, letter) {
				letters += letter
			}
		}
	}
	return letters
}

// Jcmd asks the JVM itself.
func (p *Process) Jcmd(t testing.TB, args ...string) string {
	t.Helper()
	quick := []string{
		"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", p.Target(),
	}
	return Output(t, exec.Command(p.JDK.Tool("jcmd"), append(quick, args...)...))
}

// Gcore writes a core with gdb. The process runs on.
func (p *Process) Gcore(t testing.TB) string {
	t.Helper()
	prefix := filepath.Join(t.TempDir(), "core")
	Output(t, exec.Command(RequireProgram(t, "gdb"), "-nx", "-batch", "-readnever", "-iex", "set auto-solib-add off",
		"-iex", "set debuginfod enabled off", "-p", p.Target(), "-ex", "gcore "+prefix))
	return prefix
}

// Abort ends the process, and returns the core that the kernel writes.
func (p *Process) Abort(t testing.TB) string {
	t.Helper()
	p.Signal(t, syscall.SIGABRT)
	return p.Core(t)
}

// Core waits for the process to die, and returns the core that the kernel wrote.
func (p *Process) Core(t testing.TB) string {
	t.Helper()
	p.Wait()
	cores, _ := filepath.Glob(filepath.Join(p.Dir, "core*"))
	if len(cores) == 0 {
		Unavailable(t, fmt.Errorf("the kernel wrote no core in %s; see kernel.core_pattern and ulimit -c", p.Dir))
	}
	return cores[0]
}

// Wait waits for the process to end, and discards what it prints meanwhile.
func (p *Process) Wait() *os.ProcessState {
	go io.Copy(io.Discard, p.stdout) //nolint:errcheck // it ends when the pipe is closed
	_ = p.cmd.Wait()                 // the state says how it ended
	return p.cmd.ProcessState
}

// Each runs a parallel subtest on every release.
func Each(t *testing.T, test func(*testing.T, JDK)) {
	t.Helper()
	each(t, Releases, test)
}

// WithNewest is Each, with the current release too.
func WithNewest(t *testing.T, test func(*testing.T, JDK)) {
	t.Helper()
	each(t, ReleasesAndNewest(), test)
}

func each(t *testing.T, releases []Release, test func(*testing.T, JDK)) {
	t.Helper()
	t.Parallel()
	for _, release := range releases {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			t.Parallel()
			test(t, Require(t, release))
		})
	}
}
