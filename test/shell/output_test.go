package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestForceReplacesWhatALinkLeadsTo(t *testing.T) {
	t.Parallel()
	file, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	jdktest.Check(t, os.WriteFile(file, nil, 0o600))
	jdktest.Check(t, os.Symlink(file, link))
	satest.Text(t, "bytecode", satest.Recorded(21), "Deadlock", "-o", link, "--force")
	if to, _ := os.Readlink(link); to != file || !strings.HasPrefix(string(jdktest.Must(os.ReadFile(file))(t)), "\xca\xfe\xba\xbe") {
		t.Errorf("the link leads to %q, which is no class file", to)
	}
}

// signalWhileWriting signals a shell that writes one report after another, once it is in the midst of one.
func signalWhileWriting(t *testing.T, prepare func(*exec.Cmd), signals ...syscall.Signal) (endedBy syscall.Signal, unfinished []string) {
	t.Helper()
	// Of a live JVM, a report takes over half a second.
	cmd := satest.Command(t, "shell", jdktest.Require(t, 25).Start(t, "Deadlock").Target())
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(strings.Repeat("report -o page --force\n", 20))
	prepare(cmd)
	jdktest.Check(t, cmd.Start())
	jdktest.Eventually(t, "sa writes a report", func() bool {
		return slices.ContainsFunc(satest.OpenFiles(cmd.Process.Pid), func(f satest.OpenFile) bool { return filepath.Dir(f.Path) == cmd.Dir })
	})
	for _, signal := range signals {
		jdktest.Check(t, cmd.Process.Signal(signal))
	}
	_ = cmd.Wait() // the state says how it ended
	for _, left := range jdktest.Must(os.ReadDir(cmd.Dir))(t) {
		if left.Name() != "page" {
			unfinished = append(unfinished, left.Name())
		}
	}
	return cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(), unfinished
}

func TestTerminationEndsAWriteAndLeavesNothing(t *testing.T) {
	t.Parallel()
	if endedBy, unfinished := signalWhileWriting(t, func(*exec.Cmd) {}, syscall.SIGHUP); endedBy != syscall.SIGHUP || unfinished != nil {
		t.Errorf("sa was ended by %v, and left %v", endedBy, unfinished)
	}
	underNohup := func(cmd *exec.Cmd) {
		program := filepath.Join(t.TempDir(), "sa")
		jdktest.Check(t, os.Symlink(cmd.Path, program))
		cmd.Path, cmd.Args = jdktest.RequireProgram(t, "nohup"), append([]string{"nohup", program}, cmd.Args[1:]...)
	}
	if endedBy, unfinished := signalWhileWriting(t, underNohup, syscall.SIGHUP, syscall.SIGTERM); endedBy != syscall.SIGTERM || unfinished != nil {
		t.Errorf("under nohup, sa was ended by %v, and left %v", endedBy, unfinished)
	}
}
