package debug

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func hasFacts(t *testing.T, p *jdktest.Process, want map[string]string) {
	t.Helper()
	for key, phrase := range want {
		if !slices.ContainsFunc(p.Facts[key], func(fact string) bool { return strings.Contains(fact, phrase) }) {
			t.Errorf("%s is %q; want %q", key, p.Facts[key], phrase)
		}
	}
}

func allRefused(t *testing.T, outcomes []string) {
	t.Helper()
	if len(outcomes) < 6 || slices.ContainsFunc(outcomes, func(o string) bool { return o != "UnsupportedOperationException" }) {
		t.Errorf("all should be refused: %q", outcomes)
	}
}

func TestCallsReturnWhatJavaDoes(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		ide := satest.Debugger(t, "Ide", satest.Debug(t, jdk.Start(t, "Debugged").Target()).Address, "calls")
		if len(ide.Facts["wrong"]) > 0 || len(ide.Facts["right"]) < 70 {
			t.Errorf("%d are right, and these wrong:\n%s", len(ide.Facts["right"]), strings.Join(ide.Facts["wrong"], "\n"))
		}
		allRefused(t, ide.Facts["refused"])
		hasFacts(t, ide, map[string]string{"getter": `"alice"`, "element": `"opened"`})
	})
}

func TestASessionChangesNothing(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xmx200m", "Debugged", "100000000")
	server := satest.Debug(t, p.Target())
	if strings.Contains(p.States(), "t") || !strings.Contains(server.Finding, "payer") {
		t.Errorf("the threads of the JVM are %q, and the finding is %q", p.States(), server.Finding)
	}
	// The first has told the JVM to exit.
	for range 2 {
		ide := satest.Debugger(t, "Ide", server.Address, "session")
		hasFacts(t, ide, map[string]string{"start": server.Thread.Name + " 2", "event": "null", "variable": "3", "page": "100000000 [0, 42]"})
		allRefused(t, ide.Facts["write"])
	}
}

// An exchange is a command of jdb's, with a phrase of its answer.
type exchange struct{ command, phrase string }

// jdb waits for each answer, since it evaluates expressions while it takes further commands.
func jdb(t *testing.T, address string, exchanges ...exchange) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	sources := filepath.Join(jdktest.Root(), "testdata/java")
	cmd := exec.CommandContext(ctx, jdktest.Require(t, 21).Tool("jdb"), "-sourcepath", sources, "-attach", address)
	stdin, stdout := jdktest.Must(cmd.StdinPipe())(t), bufio.NewReader(jdktest.Must(cmd.StdoutPipe())(t))
	jdktest.Check(t, cmd.Start())
	defer func() {
		cancel()
		_ = cmd.Wait() // it has been killed
	}()
	await := func(phrase string) {
		t.Helper()
		for printed := ""; !strings.Contains(printed, phrase); {
			b, err := stdout.ReadByte()
			if printed += string(rune(b)); err != nil {
				t.Fatalf("jdb did not print %q:\n%s", phrase, printed)
			}
		}
	}
	// It has a current thread once its prompt has a frame's number.
	await("[1]")
	for _, e := range exchanges {
		jdktest.Must(fmt.Fprintln(stdin, e.command))(t)
		await(e.phrase)
	}
}

func TestJdb(t *testing.T) {
	t.Parallel()
	core := jdktest.Require(t, 17).Start(t, "Debugged").Abort(t)
	jdb(t, satest.Debug(t, core).Address,
		exchange{"threads", "Group tellers:"},
		exchange{"where", "[1] Debugged$Account.transfer (Debugged.java:"},
		exchange{"locals", "attempt = 3"},
		exchange{"print this.name", `this.name = "alice"`},
		exchange{"print notes", `notes = "[rent]"`},
		exchange{"print this", `this = "Debugged$Account@0x`},
		exchange{"dump Debugged.alice", "balance: -9223372036854775808"},
		exchange{"lock Debugged.bell", "Waiting thread: listener"},
		exchange{"threadlocks", "Owned monitor: instance of Debugged$Account"},
		exchange{"list", "synchronized (to) {"},
		exchange{"up", "payer[2]"},
		exchange{"cont", "> "},
		exchange{"where all", "Debugged.listen"})
}

func TestEclipsesJDI(t *testing.T) {
	t.Parallel()
	server := satest.Debug(t, jdktest.Require(t, 21).Start(t, "Debugged").Target())
	ide := satest.Debugger(t, "Ide", server.Address, "stacks", "org.eclipse.jdi.internal.VirtualMachineManagerImpl")
	hasFacts(t, ide, map[string]string{"payer": "transfer Debugged.java:", "payer.transfer.amount": "100", "teller.rest.mark": "x"})
}

func TestCompiledFramesHaveNoMadeUpValues(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xbatch", "-XX:-TieredCompilation", "Dropped")
		const invalidSlot = "error 35"
		hasFacts(t, satest.Debugger(t, "Ide", satest.Debug(t, p.Target()).Address, "stacks"), map[string]string{
			"trapped.trapped.request": invalidSlot, "trapped.trapped.id": invalidSlot, "looping.looping.count": invalidSlot,
			"trapped.trapped.zero": "0", "trapped.trapped.none": "null", "cold.cold.request": "GET /pay",
		})
	})
}

func TestInlinedFrames(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xbatch", "Hung")
	frames := satest.Debugger(t, "Ide", satest.Debug(t, p.Target()).Address, "stacks").Facts["compiled-blocked"]
	satest.Contains(t, strings.Join(frames, ", "), "leaf Hung.java:108, middle Hung.java:105, hot Hung.java:102")
}

func TestAHeapDumpHasFramesAndTheirObjects(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Debugged")
	dump := filepath.Join(t.TempDir(), "heap.hprof")
	p.Jcmd(t, "GC.heap_dump", dump)
	address := satest.Debug(t, dump).Address
	hasFacts(t, satest.Debugger(t, "Ide", address, "stacks"),
		map[string]string{"payer": "transfer Debugged.java:", "payer.transfer.object0": "instance of Debugged$Account"})
	jdb(t, address, exchange{"threads", "Group tellers:"}, exchange{"dump Debugged.bob", "year: -2024"})
}

func TestOurOwnVM(t *testing.T) {
	t.Parallel()
	ide := satest.Debugger(t, "Ide", satest.Debug(t, jdktest.BuildOwnVM(t).Start(t, "Debugged").Target()).Address, "stacks")
	hasFacts(t, ide, map[string]string{"payer": "transfer Debugged.java:", "payer.transfer.amount": "100"})
}

func TestWhatCannotBeServed(t *testing.T) {
	t.Parallel()
	core := satest.Recorded(21)
	_, port, _ := strings.Cut(satest.Debug(t, core).Address, "127.0.0.1:")
	satest.Run(t, "debug", core, "--port", port).Fails(t, command.NoAnswer, "is in use", "--port")
	satest.Run(t, "debug", core, "--port", "65536").Fails(t, command.WrongUsage, "65535")
	text := filepath.Join(t.TempDir(), "dump.txt")
	jdktest.Check(t, os.WriteFile(text, []byte(satest.Text(t, "stack", core)), 0o600))
	satest.Run(t, "debug", text, "--port", "0").Fails(t, command.NoAnswer, "a thread dump", "objects")
}
