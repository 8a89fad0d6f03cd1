// Package text tests thread dumps and hs_err logs as targets, against the process or the core that they are of.
package text

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "saved")
	jdktest.Check(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// evenIfPartial is for the formats that lack something.
func evenIfPartial[T any](t *testing.T, args ...string) T {
	t.Helper()
	return satest.Decode[T](t, satest.Run(t, append(args, "--json")...).Stdout)
}

// programThreads has the state and the lines of each thread that runs the program, by its id.
func programThreads(t *testing.T, target string) map[int64]string {
	t.Helper()
	threads := map[int64]string{}
	for _, thread := range evenIfPartial[sa.ThreadDump](t, "stack", target).Threads {
		lines := []string{thread.Name, string(thread.State)}
		for _, f := range thread.Frames {
			// Some formats leave out the frames that the VM has made up.
			if !strings.Contains(f.Class, "Lambda") && !strings.Contains(f.Class, "$Holder") && f.Method != "runWith" {
				lines = append(lines, fmt.Sprint(f.Class, ".", f.Method, ":", f.Line))
			}
		}
		if text := strings.Join(lines, " "); strings.Contains(text, "Fixture.") {
			threads[thread.ID] = text
		}
	}
	return threads
}

func cycles(t *testing.T, target string) (all []string) {
	t.Helper()
	for _, deadlock := range evenIfPartial[sa.DeadlockList](t, "deadlocks", target).Deadlocks {
		for _, edge := range deadlock.Edges {
			all = append(all, fmt.Sprint(edge.Waiter, edge.Kind, edge.Object.Class, edge.Owner))
		}
	}
	return slices.Sorted(slices.Values(all))
}

func same[T any](t *testing.T, what string, process, text T) {
	t.Helper()
	if diff := cmp.Diff(process, text); diff != "" {
		t.Errorf("%s (-process +text):\n%.3000s", what, diff)
	}
}

// claimsNoMore checks that each finding of some dumps is of a thread that the process has in one too.
func claimsNoMore(t *testing.T, p *jdktest.Process, dumps ...string) []sa.Finding {
	t.Helper()
	ailing := map[int64]bool{}
	for _, f := range satest.JSON[sa.Diagnosis](t, "diagnose", p.Target(), "--for", "600ms").Findings {
		for _, thread := range f.Threads {
			ailing[thread.ID] = true
		}
	}
	findings := satest.JSON[sa.Diagnosis](t, append([]string{"diagnose"}, dumps...)...).Findings
	for _, f := range findings {
		if !slices.ContainsFunc(f.Threads, func(thread sa.Ref) bool { return ailing[thread.ID] }) {
			t.Errorf("only the text has: %s", f.Summary)
		}
	}
	return findings
}

// agreesWithItsDumps takes a program whose threads stay where they are.
func agreesWithItsDumps(t *testing.T, p *jdktest.Process) []sa.Finding {
	t.Helper()
	first, second := saved(t, p.Jcmd(t, "Thread.print", "-l")), saved(t, p.Jcmd(t, "Thread.print"))
	threads, deadlocks := programThreads(t, p.Target()), cycles(t, p.Target())
	for _, dump := range []string{first, second, saved(t, satest.Text(t, "stack", p.Target()))} {
		same(t, "the threads", threads, programThreads(t, dump))
		same(t, "the deadlocks", deadlocks, cycles(t, dump))
	}
	return claimsNoMore(t, p, second, first)
}

func TestDumpsEqualTheirProcess(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		findings := agreesWithItsDumps(t, jdk.Start(t, strings.Fields(`-Xint Stuck healthy monitors upgrade readers future abandoned
			classes contention starved starvedLatch sockets children`)...))
		var summaries string
		for _, f := range findings {
			summaries += f.Kind + ": " + f.Summary + "\n"
		}
		satest.Contains(t, summaries, `deadlock: "monitors-`, `contention: 5 threads wait behind "contention-owner"`)
	})
}

func TestAHealthyJVMsDumpsHaveNoFinding(t *testing.T) {
	t.Parallel()
	patient := jdktest.Require(t, 21).Start(t, "-Xint", "Patient", "loop")
	for _, p := range []*jdktest.Process{patient, jdktest.StartServer(t, "TomcatShop healthy 4 10")} {
		dumps := []string{saved(t, p.Jcmd(t, "Thread.print", "-l")), saved(t, p.Jcmd(t, "Thread.print", "-l"))}
		same(t, "the findings", []sa.Finding{}, satest.JSON[sa.Diagnosis](t, append([]string{"diagnose"}, dumps...)...).Findings)
	}
}

func TestEachToolsFormat(t *testing.T) {
	t.Parallel()
	jdk, dir := jdktest.Require(t, 25), t.TempDir()
	bean := filepath.Join(dir, "bean")
	p := jdk.Start(t, "SelfDump", bean)
	p.Await(t, "DUMPED")
	threads, deadlocks := programThreads(t, p.Target()), cycles(t, p.Target())
	agent := saved(t, jdktest.Output(t, exec.Command(jdk.Tool("jhsdb"), "jstack", "--locks", "--pid", p.Target())))
	for _, dump := range []string{agent, saved(t, p.Jcmd(t, "Thread.print", "-e", "-l"))} {
		same(t, "the threads", threads, programThreads(t, dump))
		same(t, "the deadlocks", deadlocks, cycles(t, dump))
	}
	same(t, "the deadlocks of the bean", deadlocks, cycles(t, bean))
	// These two have no owners but those of monitors.
	for _, format := range []string{"plain", "json"} {
		file := filepath.Join(dir, format)
		p.Jcmd(t, "Thread.dump_to_file", "-format="+format, file)
		got := programThreads(t, file)
		for id, thread := range threads {
			if !strings.Contains(thread, "reflect") && !strings.Contains(thread, "Hung$Init") {
				same(t, "a thread in "+format, thread, got[id])
			}
		}
		outcome := satest.Run(t, "deadlocks", file)
		satest.Contains(t, outcome.Stdout+outcome.Stderr, "Found 1 deadlock", "does not say who owns")
	}
}

func TestSeveralLooks(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21)
	p, other := jdk.Start(t, "Deadlock"), jdk.Start(t, "Deadlock")
	first, second, foreign := p.Jcmd(t, "Thread.print"), p.Jcmd(t, "Thread.print"), other.Jcmd(t, "Thread.print")
	satest.Contains(t, satest.Text(t, "stack", saved(t, second), saved(t, first)), "Did not move in 2 dumps")
	satest.Contains(t, satest.Run(t, "diagnose", saved(t, first+foreign+second)).Stderr, "2 different JVMs")
	cores := []string{"diagnose", satest.Snapshot(t, p), satest.Snapshot(t, p)}
	if d := satest.JSON[sa.Diagnosis](t, cores...); d.Samples != 2 || d.Watched <= 0 || d.Findings[0].Kind != "deadlock" {
		t.Errorf("two cores give %+v", d)
	}
	satest.Run(t, append(cores, satest.Snapshot(t, other))...).Fails(t, command.WrongUsage, "different JVMs")
	satest.Run(t, append(cores, saved(t, first))...).Fails(t, command.WrongUsage, "all be")
	satest.Run(t, "histo", saved(t, first)).Fails(t, command.NoAnswer, "a thread dump", "a heap dump")
	piped := satest.Command(t, "deadlocks", "-")
	piped.Stdin = strings.NewReader(first)
	satest.Contains(t, satest.Finish(t, piped).Stdout, "Found 1 deadlock")
}
