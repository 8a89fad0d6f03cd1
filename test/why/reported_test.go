package why

import (
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// A reported is a method of Reported.java, with the kind and a phrase of the finding that must come first.
type reported struct{ way, kind, phrase string }

var reports = []reported{
	{"chattyChild", "stall", "(head), which is blocked writing to its descriptor 1 (stdout), a full pipe whose other end is this JVM's"},
	{"wrongStream", "stall", "Each waits for the other"},
	{"loaderPutsBack", "stall", `"database-1" could end the wait, and waits to lock`},
	{"failedLoader", "stall", "the result of Reported.loading[…] (CompletableFuture)"},
	{"lostPermit", "orphaned-wait", "Datasets.mutex (Semaphore, 0 free), which nothing can release"},
	{"nestedMonitor", "stall", `"producer" could end the wait`},
	{"deadConsumer", "orphaned-wait", "(ArrayBlockingQueue, full with 5), which nothing can take from"},
	{"ownerlessLock", "stall", "wait to lock Reported.jobs"},
	{"ringBuffer", "stall", "for room in Reported$Ring"},
	{"timerBackPressure", "stall", `the timer "heartbeat"`},
	{"lazyValue", "pool-starvation", "ForkJoinPool-1-worker-*"},
	{"pendingTimer", "stall", "shut down, with 1 still queued"},
	{"closeFromCallback", "deadlock", "its own pool to terminate"},
	{"mixedLocks", "deadlock", `"first" and "second"`},
	{"futureUnderLock", "stall", `"loader" could end the wait`},
	{"fullOfItsOwnTasks", "orphaned-wait", "all 2 workers"},
	{"lostSignal", "orphaned-wait", "Pages.notFull"},
	{"workerDied", "orphaned-wait", `NumberFormatException: For input string: "x"`},
	{"fileLock", "stall", "cache.lock, which process"},
	{"entropy", "stall", "/random"},
	{"lostCallback", "stall", "Reported.session.complete (Condition)"},
	{"writerQueuesItself", "stall", "Reported$Writer.queueFrame"},
	{"callbackUnderLock", "stall", `"WritingThread" could end the wait`},
	{"commonPool", "stall", "Reported.metadata (CountDownLatch, count 1)"},
	{"pipeline", "pool-starvation", "ForkJoinPool-1-worker-*"},
	{"partyDied", "stall", "Reported.flush (CyclicBarrier, 2 of 3 arrived)"},
	{"barrierReset", "orphaned-wait", "3 of 4 arrived"},
	{"smallHost", "pool-starvation", "lifecycle-*"},
	{"droppedUpload", "stall", `"batch" waits for the result`},
}

func diagnosis(t *testing.T, target string, flags ...string) sa.Diagnosis {
	t.Helper()
	return satest.Decode[sa.Diagnosis](t, satest.Run(t, append([]string{"diagnose", target, "--json"}, flags...)...).Stdout)
}

// settles waits until a program has got into its trouble, which it often cannot say itself. It returns the first finding.
func settles(t *testing.T, p *jdktest.Process, kind string, phrases ...string) sa.Finding {
	t.Helper()
	var findings []sa.Finding
	defer func() {
		if t.Failed() {
			t.Logf("the last findings: %+v", findings)
		}
	}()
	jdktest.Eventually(t, "it is a "+kind+" with "+strings.Join(phrases, " and "), func() bool {
		findings = diagnosis(t, p.Target(), "--for", "600ms").Findings
		for _, phrase := range phrases {
			if len(findings) == 0 || !strings.Contains(text(findings[0]), phrase) {
				return false
			}
		}
		return len(findings) > 0 && findings[0].Kind == kind
	})
	return findings[0]
}

func namesEachReport(t *testing.T, jdk jdktest.JDK) {
	t.Helper()
	for _, r := range reports {
		t.Run(r.way, func(t *testing.T) {
			t.Parallel()
			settles(t, jdk.Start(t, "-Xint", "-XX:+UseSerialGC", "-Djava.util.concurrent.ForkJoinPool.common.parallelism=1", "Reported", r.way), r.kind, r.phrase)
		})
	}
}

func TestReportedHangsAreNamed(t *testing.T) {
	t.Parallel()
	namesEachReport(t, jdktest.Require(t, 21))
}

func TestSlowWorkIsNoStall(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Ailing", "slow")
	d := diagnosis(t, p.Target(), "--for", "4s")
	if len(d.Findings) > 0 || d.Samples < 6 || d.Watched.Seconds() < 3 || len(d.Checked) == 0 {
		t.Errorf("%+v", d)
	}
	first(t, d.Notes, "orphaned-wait", `"keeper"`, "which nothing can count down")
}
