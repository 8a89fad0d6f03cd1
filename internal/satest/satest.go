// Package satest runs the sa program for tests. A test binary that imports it
// becomes that program when it is started under the name "sa".
package satest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/cli"
	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
)

func init() {
	if filepath.Base(os.Args[0]) == "sa" {
		os.Exit(int(cli.Main(os.Args[1:])))
	}
	// Under nohup, or in the background of a script, the programs that the tests signal would inherit ignoring that.
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

// Command returns a command that runs sa.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(jdktest.Must(os.Executable())(t), args...)
	cmd.Args[0] = "sa"
	return cmd
}

// An Outcome is what a run of sa left.
type Outcome struct {
	Stdout, Stderr string
	Status         command.Status
}

// Run runs sa, however it ends.
func Run(t testing.TB, args ...string) Outcome {
	t.Helper()
	return Finish(t, Command(t, args...))
}

// Finish runs a prepared command, however it ends.
func Finish(t testing.TB, cmd *exec.Cmd) Outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Outcome{stdout.String(), stderr.String(), command.Status(cmd.ProcessState.ExitCode())}
}

// Text returns the output of a run that must give a whole answer.
func Text(t testing.TB, args ...string) string {
	t.Helper()
	outcome := Run(t, args...)
	if outcome.Status != command.Whole {
		t.Fatalf("sa %s: %v\n%s", strings.Join(args, " "), outcome.Status, outcome.Stderr)
	}
	return outcome.Stdout
}

// JSON is Text with --json.
func JSON[T any](t testing.TB, args ...string) T {
	t.Helper()
	return Decode[T](t, Text(t, append(args, "--json")...))
}

// Decode parses sa's JSON.
func Decode[T any](t testing.TB, text string) (result T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return result
}

// Fails checks that a run ends with a status and one line that has each of the
// phrases. On a loaded machine, there may be another about the pause.
func (o Outcome) Fails(t testing.TB, status command.Status, phrases ...string) {
	t.Helper()
	if o.Status != status || strings.Count(o.Stderr, "\n")-strings.Count(o.Stderr, "sa: the JVM was stopped for") != 1 {
		t.Errorf("want %v and one line; got %v and:\n%s", status, o.Status, o.Stderr)
	}
	Contains(t, o.Stderr, phrases...)
}

// Contains checks that a text has each of the phrases.
func Contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%.4000s", phrase, text)
		}
	}
}

// Recorded returns the path of the recorded core of a release.
func Recorded(release jdktest.Release) string {
	return filepath.Join(jdktest.Root(), "testdata", "cores", fmt.Sprintf("deadlock-jdk%d.core.zst", release))
}

// Snapshot saves a process as a core, and returns its path.
func Snapshot(t testing.TB, p *jdktest.Process, flags ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "snapshot")
	Text(t, append([]string{"snapshot", p.Target(), "-o", file}, flags...)...)
	return file
}

// An OpenFile is one that a process has open. One without a name has a made-up one, in its directory.
type OpenFile struct {
	Path string
	Size int64
}

// OpenFiles leaves out those that are closed meanwhile.
func OpenFiles(pid int) (files []OpenFile) {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, link := range links {
		path, _ := os.Readlink(link)
		if info, err := os.Stat(link); err == nil {
			files = append(files, OpenFile{path, info.Size()})
		}
	}
	return files
}
