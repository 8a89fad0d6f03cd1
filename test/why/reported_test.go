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
	{"loaderPutsBack", "stall", `"database-1" seems able to end the wait, and waits to lock`},
	{"failedLoader", "stall", "the result of Reported.loading[…] (CompletableFuture)"},
	{"lostPermit", "orphaned-wait", "Datasets.mutex (Semaphore, 0 free), which nothing can release"},
	{"nestedMonitor", "stall", `"producer" seems able to end the wait`},
	{"deadConsumer", "orphaned-wait", "(ArrayBlockingQueue, full with 5), which nothing can take from"},
	{"ownerlessLock", "stall", "wait to lock Reported.jobs"},
	{"ringBuffer", "stall", "for room in Reported$Ring"},
	{"timerBackPressure", "stall", `the timer "heartbeat"`},
	{"lazyValue", "pool-starvation", "ForkJoinPool-1-worker-*"},
	{"pendingTimer", "stall", "shut down, with 1 still queued"},
	{"closeFromCallback", "deadlock", "its own pool to terminate"},
	{"mixedLocks", "deadlock", `"first" and "second"`},
	{"futureUnderLock", "stall", `"loader" seems able to end the wait`},
	{"fullOfItsOwnTasks", "orphaned-wait", "all 2 workers"},
	{"lostSignal", "orphaned-wait", "Pages.notFull"},
	{"workerDied", "orphaned-wait", `NumberFormatException: For input string: "x"`},
	{"fileLock", "stall", "cache.lock, which process"},
	{"entropy", "stall", "/random"},
	{"lostCallback", "stall", "Reported.session.complete (Condition)"},
	{"writerQueuesItself", "stall", "Reported$Writer.queueFrame"},
	{"callbackUnderLock", "stall", `"WritingThread" seems able to end the wait`},
	{"commonPool", "stall", "Reported.metadata (CountDownLatch, count 1)"},
	{"pipeline", "pool-starvation", "ForkJoinPool-1-worker-*"},
	{"partyDied", "stall", "Reported.flush (CyclicBarrier, 2 of 3 arrived)"},
	{"barrierReset", "orphaned-wait", "3 of 4 arrived"},
	{"smallHost", "pool-starvation", "lifecycle-*"},
	{"droppedUpload", "stall", `"batch" waits for the result`},
	{"plainQueueAsPool", "stall", "Reported.sessions (ArrayBlockingQueue, empty); that holds up 2 threads"},
	{"exitOnEventLoop", "pool-starvation", "so the JVM cannot exit"},
}

// lateReports are methods of ReportedLately.java.
var lateReports = []reported{
	{"connect", "stall", "SYN_SENT"},
	{"noResponse", "stall", "The request has no read timeout"},
	{"appenderLock", "pool-starvation", "every carrier is pinned"},
	{"borrowLoop", "stall", "10 workers of the pool"},
	{"stopWaitsForRing", "exit-blocked", `"generator" waits for room`},
	{"closeDuringRead", "stall", "java.io.PipedInputStream"},
	{"slotCache", "stall", "holds up 6 threads"},
	{"virtualBorrowers", "stall", "and 996 more"},
	{"leaseNeverGranted", "stall", "BasicFuture.get"},
	{"selectorHandsOff", "stall", "ReportedLately.reserved (SynchronousQueue)"},
	{"nestedStreams", "pool-starvation", "ForkJoinPool-1-worker-*"},
	{"writesNeverComplete", "stall", "holds up 14 queued tasks"},
	{"refreshJoins", "pool-starvation", "event-loop-*"},
	{"evictionLock", "deadlock", `"cleanup" and "caller"`},
	{"livelock", "spin", "ReportedLately.cleanQueue"},
	{"neverResumed", "stall", "ReportedLately.exchange"},
	{"relay", "stall", `"relay", in ReportedLately.`},
	{"joinsMain", "deadlock", "the JVM cannot exit"},
}

// lastReports are methods of ReportedLast.java.
var lastReports = []reported{
	{"secondConnection", "stall", "seems able to end the wait, and waits to lock the class ReportedLast"},
	{"phasersOutOfStep", "stall", "1 of 2 arrived"},
	{"quietPublisher", "stall", `"import" waits for the result`},
	{"slowLoader", "contention", "to send"},
	{"stopWhileStarting", "exit-blocked", `"main" seems able to end the wait`},
	{"closeJoinsReceiver", "orphaned-wait", `"merger" waits for "spool" to end`},
	{"longPollingInterval", "exit-blocked", `"sync" is sleeping`},
	{"listenerDied", "stall", "nothing accepts"},
	{"frozenMember", "stall", "invocations[…] (CompletableFuture)"},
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
	flags := []string{"--for", "600ms"}
	if kind == "spin" {
		flags = nil // on a busy machine it takes longer to get enough of a processor
	}
	jdktest.Eventually(t, "it is a "+kind+" with "+strings.Join(phrases, " and "), func() bool {
		findings = diagnosis(t, p.Target(), flags...).Findings
		for _, phrase := range phrases {
			if len(findings) == 0 || !strings.Contains(text(findings[0]), phrase) {
				return false
			}
		}
		return len(findings) > 0 && findings[0].Kind == kind
	})
	return findings[0]
}

func namesEach(t *testing.T, jdk jdktest.JDK, program string, reports []reported) {
	t.Helper()
	const poolSizes = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=1 -Djdk.virtualThreadScheduler.parallelism=2"
	for _, r := range reports {
		t.Run(r.way, func(t *testing.T) {
			t.Parallel()
			p := jdk.Start(t, append(strings.Fields("-Xint -XX:+UseSerialGC "+poolSizes), program, r.way)...)
			settles(t, p, r.kind, r.phrase)
		})
	}
}

func TestReportedHangsAreNamed(t *testing.T) {
	t.Parallel()
	namesEach(t, jdktest.Require(t, 21), "Reported", reports)
	namesEach(t, jdktest.Require(t, 21), "ReportedLately", lateReports[:5])
}

func TestALogOfTheVMsThatNobodyReads(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xint", "-XX:+UseSerialGC", "-Xlog:gc*=debug", "ReportedLately", "gcLog")
	jdktest.Eventually(t, "the pipe is full", func() bool { return p.States() == "S" })
	settles(t, p, "stall", "is blocked writing to descriptor 1 (stdout), a full pipe")
}

// Nothing tells it from an idle thread, so it is only listed.
func TestALoneWaitIsNoted(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "-Xint", "ReportedLately", "lostUnpark")
	jdktest.Eventually(t, "the wait is noted", func() bool {
		d := diagnosis(t, p.Target())
		return len(d.Findings) == 0 && len(d.Notes) > 0 && strings.Contains(text(d.Notes[len(d.Notes)-1]), `"drain" is parked`)
	})
}

func TestLongWaitsOfAHealthyProgramAreNoStall(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"loop", "periodic", "again"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			p := jdktest.Require(t, 25).Start(t, "-Xint", "Patient", way)
			for _, target := range []string{satest.Snapshot(t, p), p.Target()} {
				if findings := diagnosis(t, target).Findings; len(findings) > 0 {
					t.Errorf("%+v", findings)
				}
			}
		})
	}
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
