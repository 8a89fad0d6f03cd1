package shell

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/satest"
)

func withStdin(t *testing.T, script string, args ...string) satest.Outcome {
	t.Helper()
	cmd := satest.Command(t, args...)
	cmd.Stdin, cmd.Dir = strings.NewReader(script), t.TempDir()
	return satest.Finish(t, cmd)
}

func TestScripts(t *testing.T) {
	t.Parallel()
	core := satest.Snapshot(t, jdktest.Require(t, 17).Start(t, "-Xbatch", "Hung"))
	run := func(t *testing.T, script string) satest.Outcome { return withStdin(t, script, "shell", core) }

	t.Run("however they are saved", func(t *testing.T) {
		const script = "# triage\ndeadlocks\n\n  stack --thread Training\t\nprops java.home | cat\n"
		want := satest.Text(t, "deadlocks", core) + satest.Text(t, "stack", core, "--thread", "Training") + satest.Text(t, "props", core, "java.home")
		crlf := strings.ReplaceAll(script, "\n", "\r\n")
		for name, got := range map[string]satest.Outcome{
			"plain":            run(t, script),
			"no last newline":  run(t, strings.TrimSpace(script)),
			"CRLF with a BOM":  run(t, "\ufeff"+crlf),
			"CR":               run(t, strings.ReplaceAll(script, "\n", "\r")),
			"UTF-16":           run(t, jdktest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf))(t)),
			"-c":               satest.Run(t, "shell", core, "-c", "deadlocks; stack --thread Training", "-c", "props java.home"),
			"-c with newlines": satest.Run(t, "shell", core, "-c", crlf),
		} {
			if got != (satest.Outcome{Stdout: want}) {
				t.Errorf("%s: %v\n%s%.500s", name, got.Status, got.Stderr, got.Stdout)
			}
		}
	})

	t.Run("go on after a failure, and end at exit", func(t *testing.T) {
		got := run(t, "types Nothing\nprops java.vm.name\nexit\nnonsense\n")
		got.Fails(t, command.NoAnswer, `no type "Nothing"`)
		satest.Contains(t, got.Stdout, "java.vm.name=")
	})

	t.Run("mistakes", func(t *testing.T) {
		for script, phrase := range map[string]string{
			"nonsense": "unknown command", "stack 'open": "not closed", "info extra": "does not take", "where": "no current thread",
			"thread lock": "fits 4 threads", "thread deep; up x": "not a number", "paging maybe": "neither on nor off", "detach; info": "no target",
			"history | echo source self > self\nsource self": "source itself", "peek 0x10 0": "not a count", "whatis 0xzz": "not an address",
		} {
			run(t, script).Fails(t, command.WrongUsage, phrase)
		}
		for script, phrase := range map[string]string{
			"thread nobody": "no thread is", "thread audit; down": "no frame -1", "thread audit; whatis $nothing": "$first $pc", "source absent": "no such file",
			"info > /absent/file": "no such file", "info > /dev/full": "no space", "attach absent": "absent", "printmdo -a": "does not have",
			"info | absent-program": "not found", "peek 0x10": "0x0000000000000010",
		} {
			run(t, script).Fails(t, command.NoAnswer, phrase)
		}
	})

	t.Run("with --json, a failure is an object too", func(t *testing.T) {
		got := withStdin(t, "stack 'open\nthread audit > /dev/null; whatis $nothing; printmdo; info > /absent/file; detach; info", "shell", core, "--json")
		if kinds := matches(got.Stdout, `"kind": "(.*)"`); !slices.Equal(kinds, []string{"failed", "not-found", "unsupported", "usage", "usage"}) {
			t.Errorf("the failures are %q in:\n%s", kinds, got.Stdout)
		}
	})

	t.Run("files", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "a file")
		got := run(t, strings.ReplaceAll("flags > 'F'; deadlocks > 'F'; info >> 'F'; types --fields | head -0", "F", file))
		want := satest.Text(t, "deadlocks", core) + satest.Text(t, "info", core)
		if text := string(jdktest.Must(os.ReadFile(file))(t)); got != (satest.Outcome{}) || text != want {
			t.Errorf("%+v, and the file has:\n%s", got, text)
		}
		if mode := jdktest.Must(os.Stat(file))(t).Mode(); mode != 0o600 {
			t.Errorf("the file's mode is %v", mode)
		}
	})

	t.Run("Ctrl-C reaches a pipe's program first", func(t *testing.T) {
		// The program interrupts itself, and leaves a child to interrupt sa once it is gone.
		const program = `exec sh -c 'cat; (while kill -0 $$; do :; done; kill -INT $PPID) 2>&- & kill -INT $$'`
		if got, want := run(t, "info | "+program+"; flags\nflags"), satest.Text(t, "info", core); got.Stdout != want || got.Stderr != "" {
			t.Errorf("the script went on: %.2000s%s", got.Stdout, got.Stderr)
		}
	})

	t.Run("variables", func(t *testing.T) {
		satest.Contains(t, run(t, "thread transfer; frame; whatis $first $second").Stdout, "\tsecond = ", ": object of class Hung$Account\n", ": object of class Hung$Ledger\n")
		satest.Contains(t, run(t, "thread transfer; inspect $both.sync.state; inspect $thread.name").Stdout, "\n0\n", `"transfer"`)
	})

	t.Run("the current thread and frame", func(t *testing.T) {
		results := json.NewDecoder(strings.NewReader(satest.Text(t, "shell", core, "--json", "-c", "thread compiled-b; up 2; down; frame; frame 2; thread transfer")))
		for _, want := range []string{"leaf", "hot", "middle", "middle", "hot", "lockBoth"} {
			var at report.Position
			if jdktest.Check(t, results.Decode(&at)); at.Thread.Frames[at.Frame].Method != want {
				t.Errorf("frame %d of %s is not in %s", at.Frame, at.Thread.Name, want)
			}
		}
	})
}

func TestAFrozenJVMRunsOnHoweverAScriptEnds(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 11).Start(t, "Deadlock")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL} {
		cmd := satest.Command(t, "shell", p.Target())
		in, warnings := jdktest.Must(cmd.StdinPipe())(t), jdktest.Must(cmd.StderrPipe())(t)
		jdktest.Check(t, cmd.Start())
		jdktest.Must(in.Write([]byte("freeze\n")))(t)
		if line := jdktest.Must(bufio.NewReader(warnings).ReadString('\n'))(t); !stopped(t, p) {
			t.Errorf("the JVM runs after %q", line)
		}
		jdktest.Check(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); err == nil || stopped(t, p) {
			t.Errorf("after %v, sa ends with %v, and stopped is %v", signal, err, stopped(t, p))
		}
	}
}

func TestAShellWithoutATargetKeepsItsFlags(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Deadlock")
	got := withStdin(t, "attach "+p.Target()+"; snapshot -o core", "clhsdb", "--max-pause", "1us")
	got.Fails(t, command.NoAnswer, "longest pause")
}
