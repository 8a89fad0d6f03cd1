package why

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// oldestAndNewest runs a test on the two releases that differ most.
func oldestAndNewest(t *testing.T, test func(*testing.T, jdktest.JDK)) {
	t.Helper()
	t.Parallel()
	for _, release := range []jdktest.Release{8, jdktest.Newest} {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			t.Parallel()
			test(t, jdktest.Require(t, release))
		})
	}
}

// liveAndSaved checks that a snapshot gives the finding that the process does.
func liveAndSaved(t *testing.T, p *jdktest.Process, kind string, phrases ...string) sa.Finding {
	t.Helper()
	f := settles(t, p, kind, phrases...)
	first(t, diagnosis(t, satest.Snapshot(t, p)).Findings, kind, phrases...)
	return f
}

func TestAStallLeadsWithTheEndOfItsChain(t *testing.T) {
	oldestAndNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xint", "Ailing", "fullPipe")
		f := liveAndSaved(t, p, "stall", `"audit-writer", in Ailing.`, "a full pipe whose other end is held by process", "(yes)",
			"holds up 3 threads and 4 queued tasks", "Ailing.audit.records (ArrayBlockingQueue, full with 16)")
		if len(f.Chain) != 2 || f.Chain[0].Threads[0].Name != "audit-writer" || len(f.Chain[1].Threads) != 3 || f.Chain[1].Behind != 0 {
			t.Errorf("%+v", f.Chain)
		}
		runNext(t, f, p.Target())
	})
}

func TestEveryWaitIsDescribed(t *testing.T) {
	want := map[string]string{
		"permit": "Ailing.counter.permits (Semaphore, 0 free)", "signal": "Ailing.counter.opened (Condition)",
		"write-lock": "Ailing.counter.stock (StampedLock)", "latch": "Ailing.latch (CountDownLatch, count 3)",
		"parties": "Ailing.barrier (CyclicBarrier, 1 of 5 arrived)", "parties phaser": "Ailing.phaser (Phaser, 1 of 4 arrived)",
		"parties exchanger": "Ailing.exchanger (Exchanger)", "item": "Ailing.inbox (LinkedBlockingQueue, empty)",
		"room": "Ailing.handOff (SynchronousQueue)", "result": "Ailing.price (CompletableFuture)", "notify": "Ailing.stripes[1] (Object)",
		"accept": ", on 127.0.0.1:", "input": "ESTABLISHED, 0 bytes unsent", "output": "to read what was sent",
		"child": "(cat), which waits to read from its descriptor 0 (stdin)",
	}
	oldestAndNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xint", "Ailing", "everyWait")
		describesAll := func(target string) (wrong []string) {
			threads := satest.JSON[sa.ThreadList](t, "threads", target).Threads
			for name, phrase := range want {
				w := threads[slices.IndexFunc(threads, func(t sa.Thread) bool { return t.Name == name })].WaitsFor
				if w == nil || w.Kind != strings.Fields(name)[0] || !strings.Contains(w.Text, phrase) {
					wrong = append(wrong, fmt.Sprintf("%s: %+v", name, w))
				}
			}
			return wrong
		}
		var wrong []string
		defer func() { t.Log(wrong) }()
		jdktest.Eventually(t, "every thread waits", func() bool { wrong = describesAll(p.Target()); return wrong == nil })
		satest.Contains(t, satest.Text(t, "stack", p.Target(), "--group"), "Each waits for a permit of "+want["permit"])
		satest.Contains(t, satest.Text(t, "stack", p.Target(), "--json"), want["latch"])
		if plain := satest.Text(t, "stack", p.Target()); strings.Contains(plain, "Ailing.latch") {
			t.Errorf("a plain dump is no longer jcmd's:\n%s", plain)
		}
		jdktest.Eventually(t, "a snapshot has every wait", func() bool {
			wrong = describesAll(satest.Snapshot(t, p, "--no-heap"))
			return wrong == nil
		})
	})
}

func TestConvoy(t *testing.T) {
	t.Parallel()
	settles(t, jdktest.Require(t, 17).Start(t, "-Xint", "Ailing", "convoy"), "contention", "Ailing.audit (Ailing$Audit), whose owner keeps changing", "is sleeping")
}

func TestWhatKeepsAJVMFromExiting(t *testing.T) {
	oldestAndNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		start := func(way string) *jdktest.Process {
			return jdk.Start(t, "-Xint", "Lingering", jdktest.Library(t, "lingering"), way)
		}
		liveAndSaved(t, start("hook"), "exit-blocked", `the shutdown hook "drain"`)
		liveAndSaved(t, start("exitHandler"), "exit-blocked", "native exit handler flush_journal")
		liveAndSaved(t, start("vanishedThread"), "exit-blocked", `"callbacks", which no longer exists`)
		p := start("callbackThread")
		jdktest.Eventually(t, "main returns", func() bool { return strings.Contains(satest.Text(t, "threads", p.Target()), "DestroyJavaVM") })
		satest.Contains(t, satest.Text(t, "diagnose", p.Target(), "--exit-code"), "No findings.", `note exit-blocked: main has returned, and "callbacks" keeps`)
	})
}

func TestNativeCodeThatBlocks(t *testing.T) {
	oldestAndNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		library := jdktest.Library(t, "lingering")
		liveAndSaved(t, jdk.Start(t, "-Xint", "Lingering", library, "mutexes"), "deadlock", `a mutex in native code, which is held by "native-1"`)
		p := jdk.Launch(t, jdk.Command(t, "-Xint", "-XX:+UseParallelGC", "Lingering", library, "critical"))
		p.Await(t, "HOLDING")
		liveAndSaved(t, p, "critical-region", `"cipher" is in a JNI critical region`, "Java_Lingering_encrypt", `"allocator"`)
	})
}

func TestAThreadInStateDIsNamed(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Awkward", "uninterruptible", jdktest.Library(t, "awkward"))
	settles(t, p, "stall", `"on a dead disk" is stuck in the kernel`, "vfork", "Awkward.sleepUninterruptibly")
}

func TestMemoryThatIsRunningOut(t *testing.T) {
	oldestAndNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		liveAndSaved(t, jdk.Start(t, "-Xint", "Ailing", "finalizer"), "finalizer-backlog", "dead objects wait for the finalizer", "Ailing.audit.records")
		liveAndSaved(t, jdk.Start(t, "-XX:+UseSerialGC", "-Xmx32m", "Ailing", "fullHeap"), "heap-full", "the static field Ailing.kept")
		if findings := diagnose(t, jdk.Start(t, "-XX:+UseSerialGC", "-Xmx32m", "Ailing", "softCache").Target()); len(findings) > 0 {
			t.Errorf("false alarms: %+v", findings)
		}
	})
}

func TestTheLimitOnDescriptors(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21)
	p := jdk.Launch(t, jdk.Command(t, "-Xint", "Ailing", "descriptors"))
	p.Await(t, "UNLIMITED")
	jdktest.Check(t, unix.Prlimit(p.PID, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 100, Max: 100}, nil))
	p.Send(t, "")
	p.Await(t, "READY")
	liveAndSaved(t, p, "limit", "100 of 100 descriptors", ": /dev/zero")
}

func TestAFullCodeCache(t *testing.T) {
	t.Parallel()
	// Adapters have a segment of their own, since a JVM that has no room for one dies.
	p := jdktest.Require(t, 17).Start(t, "-Xcomp", "-XX:-UseCodeCacheFlushing", "-XX:+SegmentedCodeCache",
		"-XX:ReservedCodeCacheSize=8704k", "-XX:NonNMethodCodeHeapSize=8m",
		"-XX:ProfiledCodeHeapSize=256k", "-XX:NonProfiledCodeHeapSize=256k", "Idle")
	liveAndSaved(t, p, "limit", "the code cache is full", "8.5 MiB")
}

// ownGroup moves a process to a new cgroup that has a file, in either version, and returns the file's path.
func ownGroup(t *testing.T, p *jdktest.Process, file string, parents ...string) string {
	t.Helper()
	for _, parent := range parents {
		dir, err := os.MkdirTemp(parent, "sa-test-") //nolint:usetesting // it is a cgroup
		if err != nil {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
			jdktest.Check(t, os.Remove(dir))
			continue
		}
		t.Cleanup(func() {
			p.Signal(t, unix.SIGKILL)
			jdktest.Eventually(t, "the cgroup is empty", func() bool { return os.Remove(dir) == nil })
		})
		jdktest.Check(t, os.WriteFile(filepath.Join(dir, "cgroup.procs"), []byte(p.Target()), 0))
		return filepath.Join(dir, file)
	}
	return ""
}

func TestAFrozenCgroup(t *testing.T) {
	t.Parallel()
	tried := 0
	for file, words := range map[string][2]string{"freezer.state": {"FROZEN", "THAWED"}, "cgroup.freeze": {"1", "0"}} {
		p := jdktest.Require(t, 25).Start(t, "-Xint", "Stuck")
		path := ownGroup(t, p, file, "/sys/fs/cgroup/freezer", "/sys/fs/cgroup/unified", "/sys/fs/cgroup")
		if path == "" {
			continue
		}
		tried++
		t.Cleanup(func() { jdktest.Check(t, os.WriteFile(path, []byte(words[1]), 0)) })
		jdktest.Check(t, os.WriteFile(path, []byte(words[0]), 0))
		findings := diagnosis(t, p.Target()).Findings
		if first(t, findings, "stopped", "docker pause", filepath.Dir(path)); len(findings) > 1 {
			t.Errorf("false alarms: %+v", findings[1:])
		}
	}
	if tried == 0 {
		jdktest.Unavailable(t, errors.New("no cgroup with a freezer can be made"))
	}
}

func TestTheLimitOnTasks(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "-XX:+UseSerialGC", "Crowd", "60")
	path := ownGroup(t, p, "pids.max", "/sys/fs/cgroup/pids", "/sys/fs/cgroup")
	if path == "" {
		jdktest.Unavailable(t, errors.New("no cgroup with a limit on tasks can be made"))
	}
	tasks := len(jdktest.Must(os.ReadDir(fmt.Sprintf("/proc/%d/task", p.PID)))(t))
	jdktest.Check(t, os.WriteFile(path, fmt.Append(nil, tasks), 0))
	liveAndSaved(t, p, "limit", fmt.Sprintf("%d of %[1]d threads and processes", tasks), "60: worker-*")
}

func TestACrashOnAMappedFileNamesIt(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 8)
	core := jdk.Launch(t, jdk.Command(t, "-Xint", "Ailing", "truncated")).Core(t)
	first(t, diagnose(t, core), "crash", "SIGBUS", "past the end of the mapped file", "journal.log")
}

func TestAPartialLookGivesNoAllClear(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	printer := report.NewPrinter(&text, false)
	report.Diagnosis(printer, &sa.Diagnosis{Partial: sa.Partial{Gaps: []string{"some stacks"}}}, "core")
	jdktest.Check(t, printer.Flush())
	if strings.Contains(text.String(), "No findings") || !strings.Contains(text.String(), "no all-clear") {
		t.Error(text.String())
	}
}

func TestACoreCannotBeWatched(t *testing.T) {
	t.Parallel()
	satest.Run(t, "diagnose", satest.Recorded(25), "--for", "1s").Fails(t, command.WrongUsage, "not running")
}
