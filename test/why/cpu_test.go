package why

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestSpin(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Hot", "spin")
		first(t, diagnose(t, p.Target()), "spin", `"spinner" spins in Hot.poll`)
	})
}

func TestAThreadThatSleepsInEachRoundDoesNotSpin(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Hot", "rounds")
	if findings := diagnose(t, p.Target()); len(findings) > 0 {
		t.Errorf("false alarms: %+v", findings)
	}
}

func TestASpinInsideALockLeads(t *testing.T) {
	t.Parallel()
	findings := diagnose(t, jdktest.Require(t, 21).Start(t, "Hot", "spinInLock").Target())
	if first(t, findings, "spin", `"matcher" spins in Hot.matches, within java.lang.String.matches, mostly in java.util.regex.`,
		"It holds up 3 other threads"); len(findings) > 1 {
		t.Errorf("symptoms: %+v", findings[1:])
	}
}

// stalled leaves counted loops without a safepoint check, as Serial does by default.
// The program says READY before it asks for the safepoint, since it cannot speak afterwards.
func stalled(t *testing.T, jdk jdktest.JDK, way string) *jdktest.Process {
	t.Helper()
	p := jdk.Start(t, "-XX:+UseSerialGC", "-XX:-TieredCompilation", "-Xbatch", "-XX:-UseCountedLoopSafepoints", "Hot", way)
	jdktest.Eventually(t, "the safepoint stalls", func() bool {
		return strings.Contains(satest.Run(t, "diagnose", p.Target()).Stdout, "cannot reach a safepoint")
	})
	return p
}

func TestSafepointStall(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := stalled(t, jdk, "stall")
		first(t, diagnose(t, p.Target()), "safepoint-stall", `waits for "counter" to stop`, "Hot.count")
		first(t, diagnose(t, p.Abort(t)), "safepoint-stall", `waits for "counter" to stop`, "Hot.count")
	})
}

func TestEarlierWaitsAreNotCountedIntoAStall(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := stalled(t, jdk, "stallLate")
		finding := first(t, diagnose(t, satest.Snapshot(t, p)), "safepoint-stall", "pending for about ")
		_, after, _ := strings.Cut(text(finding), "pending for about ")
		said := jdktest.Must(time.ParseDuration(strings.Fields(after)[0] + "s"))(t)
		began := time.UnixMilli(jdktest.Must(strconv.ParseInt(p.Fact(t, "began"), 10, 64))(t))
		if most := time.Since(began) + 200*time.Millisecond; said > most {
			t.Errorf("it has been pending for %v at most, not %v", most, said)
		}
	})
}

// A JVM that collects all the time is often caught at it, which makes the answer a partial one.
func TestGCThrash(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-XX:+UseSerialGC", "-Xms64m", "-Xmn8m", "Hot", "thrash")
		for _, target := range []func() string{p.Target, func() string { return p.Abort(t) }} {
			first(t, satest.Decode[sa.Diagnosis](t, satest.Run(t, "diagnose", target(), "--json").Stdout).Findings, "gc-thrash", "nearly full")
		}
	})
}

func TestAJVMThatHasGoneIdleDoesNotThrash(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{8, 25} {
		p := jdktest.Require(t, release).Start(t, "-XX:+UseSerialGC", "-Xms64m", "-Xmn8m", "Hot", "thrashThenRest")
		findings := diagnose(t, satest.Snapshot(t, p))
		if slices.ContainsFunc(findings, func(f sa.Finding) bool { return f.Kind != "heap-full" }) {
			t.Errorf("false alarms on %d: %+v", release, findings)
		}
	}
}

func TestSeveralDumpsMarkWhatDidNotMove(t *testing.T) {
	t.Parallel()
	p := server(t, "h2")
	dump := satest.JSON[sa.ThreadDump](t, "stack", p.Target(), "--count", "4", "--interval", "100ms", "--thread", "^(main|client-.)$")
	if len(dump.Earlier) != 3 || !dump.Threads[0].Unmoved || !slices.ContainsFunc(dump.Threads, func(t sa.ThreadStack) bool { return !t.Unmoved && t.CPUSinceFirst > 0 }) {
		t.Errorf("%d earlier dumps, and then %+v", len(dump.Earlier), dump.Threads)
	}
	satest.Run(t, "stack", satest.Snapshot(t, p), "--count", "2").Fails(t, command.WrongUsage, "not running")
	satest.Run(t, "stack", p.Target(), "--count", "0").Fails(t, command.WrongUsage, "at least 1")
}
