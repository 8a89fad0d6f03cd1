package satest

import (
	"bufio"
	"bytes"
	"os/exec"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa"
)

// A DebugServer is a run of sa debug, which lasts until the test ends.
type DebugServer struct {
	sa.DebugServer
	PID int

	cmd    *exec.Cmd
	stderr bytes.Buffer
}

// Debug serves a target on a free port.
func Debug(t testing.TB, target string) *DebugServer {
	t.Helper()
	s := &DebugServer{cmd: Command(t, "debug", target, "--port", "0", "--json")}
	s.cmd.Stderr = &s.stderr
	stdout := jdktest.Must(s.cmd.StdoutPipe())(t)
	jdktest.Check(t, s.cmd.Start())
	t.Cleanup(func() { s.Stop(t) })
	line, _ := bufio.NewReader(stdout).ReadString('\n') // then it is no JSON
	s.DebugServer, s.PID = Decode[sa.DebugServer](t, line), s.cmd.Process.Pid
	return s
}

// Stop ends it as Ctrl-C does, and returns what it has noted.
func (s *DebugServer) Stop(t testing.TB) string {
	t.Helper()
	if s.cmd.ProcessState == nil {
		_ = s.cmd.Process.Signal(syscall.SIGINT) // Wait tells if it had ended
		if err := s.cmd.Wait(); err != nil {
			t.Errorf("sa debug ended with %v:\n%s", err, &s.stderr)
		}
	}
	return s.stderr.String()
}

// Debugger starts a JDI program of testdata/debuggers, and waits until it prints READY. Eclipse's JDI is on its class path.
func Debugger(t testing.TB, args ...string) *jdktest.Process {
	t.Helper()
	jdk := jdktest.Require(t, 25)
	path := jdk.Compile(t, "debuggers", "") + ":" + jdktest.Jars(t, "eclipse-jdt-debug", "eclipse-osgi", "equinox-common")
	return jdk.Start(t, append([]string{
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dstdout.encoding=UTF-8", "-cp", path,
	}, args...)...)
}
