// Package why tests diagnose, and the commands that it points to, on programs that really hang or die.
package why

import (
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// A hang is a method of Stuck.java, with what diagnose must say of it.
type hang struct {
	way, kind string
	threads   int
	phrase    string
}

var hangs = []hang{
	{"monitors", "deadlock", 2, "It holds up 3 other threads"},
	{"upgrade", "deadlock", 1, "whose read lock is held by itself"},
	{"readers", "deadlock", 2, `whose read lock is held by "readers-1"`},
	{"future", "deadlock", 2, `being run by "future-2"`},
	{"abandoned", "abandoned-lock", 1, `"careless" ended`},
	{"abandonedRead", "abandoned-lock", 1, `"careless reader" ended`},
	{"classes", "class-init-deadlock", 2, "Stuck$Chicken"},
	{"initialiser", "class-init-deadlock", 2, "Stuck$Eager"},
	{"contention", "contention", 6, `5 threads wait behind "contention-owner", which is sleeping`},
	{"starved", "pool-starvation", 2, "FutureTask"},
	{"starvedStages", "pool-starvation", 1, "AsyncSupply"},
	{"starvedLatch", "pool-starvation", 1, "CountDownLatch.await"},
	{"sockets", "io-wait", 3, "127.0.0.1:PORT: 3 workers"},
	{"children", "io-wait", 2, "child process"},
	{"exit", "deadlock", 2, `"exit-caller" is running the shutdown hooks`},
}

func everyHang() []string {
	args := []string{"Stuck", "healthy"}
	for _, h := range hangs {
		args = append(args, h.way)
	}
	return args
}

func diagnose(t *testing.T, target string) []sa.Finding {
	t.Helper()
	return satest.JSON[sa.Diagnosis](t, "diagnose", target).Findings
}

func text(f sa.Finding) string { return f.Summary + "\n" + strings.Join(f.Evidence, "\n") }

// first checks the kind of the first finding, and phrases in it.
func first(t *testing.T, findings []sa.Finding, kind string, phrases ...string) sa.Finding {
	t.Helper()
	if len(findings) == 0 || findings[0].Kind != kind {
		t.Fatalf("want %s first; got %+v", kind, findings)
	}
	satest.Contains(t, text(findings[0]), phrases...)
	return findings[0]
}

// runNext checks that each command that a finding suggests gives a whole answer, and returns what they print.
func runNext(t *testing.T, f sa.Finding, target string) (printed string) {
	t.Helper()
	for _, next := range f.Next {
		cmd := satest.Command(t, strings.Fields(strings.Replace(next, "TARGET", target, 1))...)
		cmd.Dir = t.TempDir()
		outcome := satest.Finish(t, cmd)
		if printed += outcome.Stdout; outcome.Status != command.Whole {
			t.Errorf("%s: %v\n%s", next, outcome.Status, outcome.Stderr)
		}
	}
	return printed
}

// findsEveryHang checks that each gets one finding, with its own threads, and that there are no others.
func findsEveryHang(t *testing.T, p *jdktest.Process, target string) {
	t.Helper()
	findings := diagnose(t, target)
	for _, h := range hangs {
		i := slices.IndexFunc(findings, func(f sa.Finding) bool {
			return len(f.Threads) == h.threads && !slices.ContainsFunc(f.Threads, func(r sa.Ref) bool { return !strings.HasPrefix(r.Name, h.way+"-") })
		})
		if i < 0 || findings[i].Kind != h.kind {
			t.Errorf("%s: no %s of its %d threads", h.way, h.kind, h.threads)
			continue
		}
		satest.Contains(t, text(findings[i]), strings.Replace(h.phrase, "PORT", p.Fact(t, "port"), 1))
		findings = slices.Delete(findings, i, i+1)
	}
	if len(findings) > 0 {
		t.Errorf("false alarms: %+v", findings)
	}
}

func TestEveryHangIsFoundLiveAndInCores(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, everyHang()...)
		t.Run("live", func(t *testing.T) { findsEveryHang(t, p, p.Target()) })
		t.Run("snapshot", func(t *testing.T) { findsEveryHang(t, p, satest.Snapshot(t, p)) })
		t.Run("snapshot without the heap", func(t *testing.T) { findsEveryHang(t, p, satest.Snapshot(t, p, "--no-heap")) })
		t.Run("kernel core", func(t *testing.T) { findsEveryHang(t, p, p.Abort(t)) })
	})
}

// Compiled frames keep only the variables that they still need.
func TestEveryHangIsFoundInCompiledCode(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		options := []string{"-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=quiet"}
		for _, class := range []string{"Stuck*", "java/util/concurrent/*", "java/net/*", "sun/nio/ch/*", "java/lang/ProcessImpl", "java/lang/UNIXProcess"} {
			options = append(options, "-XX:CompileCommand=compileonly,"+class+".*")
		}
		p := jdk.Start(t, append(options, everyHang()...)...)
		findsEveryHang(t, p, p.Target())
	})
}

func TestEachHangComesFirstAndItsNextCommandsRun(t *testing.T) {
	t.Parallel()
	for _, h := range hangs {
		t.Run(h.way, func(t *testing.T) {
			t.Parallel()
			p := jdktest.Require(t, 25).Start(t, "-Xint", "Stuck", h.way)
			target := satest.Snapshot(t, p)
			outcome := satest.Run(t, "diagnose", target, "--exit-code", "--json")
			if outcome.Status != command.Found {
				t.Errorf("--exit-code gives %v", outcome.Status)
			}
			runNext(t, first(t, satest.Decode[sa.Diagnosis](t, outcome.Stdout).Findings, h.kind), target)
		})
	}
}

func TestHangsAmongVirtualThreads(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{21, 25} {
		p := jdktest.Require(t, release).Start(t, "VirtualStuck")
		findings := diagnose(t, p.Target())
		if first(t, findings, "deadlock", `"joiner" waits for "joined" to end`); len(findings) != 2 {
			t.Fatalf("on %d: %+v", release, findings)
		}
		first(t, findings[1:], "contention", `3 threads wait behind "caller", which waits for 127.0.0.1:`+p.Fact(t, "port"))
	}
}

func TestPinnedCarriers(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Djdk.virtualThreadScheduler.parallelism=2", "Pinned")
	first(t, diagnose(t, p.Target()), "pool-starvation", "every carrier is pinned", "with no carrier: 1", "CountDownLatch.await")
}

func TestAStoppedJVMStillShowsItsTroubleFirst(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Stuck", "contention")
	p.Stop(t)
	findings := diagnose(t, p.Target())
	first(t, findings, "contention")
	first(t, findings[1:], "stopped", "kill -CONT "+p.Target())
}
