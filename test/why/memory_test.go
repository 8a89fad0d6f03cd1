package why

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

func TestWhichResourceRanOut(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		for way, phrases := range map[string][]string{
			"heap":      {"the Java heap ran out", "java.util.ArrayList", "the static field Exhausted.hoard"},
			"huge":      {"one huge request", "Exhausted.main(Exhausted.java:20)"},
			"direct":    {"direct buffers ran out", "30.0 MiB of at most 32.0 MiB"},
			"metaspace": {"metaspace ran out", "loaders: Exhausted$PluginLoader"},
		} {
			t.Run(way, func(t *testing.T) {
				p := jdk.Start(t, "-Xmx32m", "-XX:MaxMetaspaceSize=10m", "-XX:-UseCompressedClassPointers", "-XX:TieredStopAtLevel=1", "Exhausted", way)
				findings := diagnose(t, satest.Snapshot(t, p))
				if first(t, findings, "out-of-memory", phrases...); len(findings) > 1 {
					t.Errorf("false alarms: %+v", findings[1:])
				}
			})
		}
	})
}

func TestCrashOnOutOfMemoryBlamesTheHeap(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		findings := diagnose(t, jdk.Launch(t, jdk.Command(t, "-Xmx32m", "-XX:+CrashOnOutOfMemoryError", "Exhausted", "heap")).Core(t))
		first(t, findings, "out-of-memory", "the static field Exhausted.hoard", "Exhausted.main")
		first(t, findings[1:], "crash", "a fatal error of the VM", "OutOfMemory encountered: Java heap space")
	})
}

// The limit is on the address space of this process alone. It leaves room for two more stacks, and for malloc after them.
func TestRunningOutOfThreads(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Launch(t, jdk.Command(t, "-Xint", "-XX:+UseSerialGC", "Exhausted", "threads"))
		p.Await(t, "UNLIMITED")
		status := string(jdktest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID)))(t))
		limit := uint64(kilobytes(t, status, `VmSize:\s+(\d+)`) + 320<<20)
		jdktest.Check(t, unix.Prlimit(p.PID, unix.RLIMIT_AS, &unix.Rlimit{Cur: limit, Max: limit}, nil))
		p.Send(t, "")
		p.Await(t, "READY")
		tasks := jdktest.Must(os.ReadDir(fmt.Sprintf("/proc/%d/task", p.PID)))(t)
		for _, target := range []func() string{p.Target, func() string { return p.Abort(t) }} {
			findings := diagnose(t, target())
			first(t, findings, "out-of-memory", "could not start another thread", fmt.Sprintf("It has %d threads.", len(tasks)), "Exhausted.startThreads")
			if len(findings) > 1 {
				t.Errorf("false alarms: %+v", findings[1:])
			}
		}
	})
}

func kilobytes(t *testing.T, text, pattern string) int64 {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return jdktest.Must(strconv.ParseInt(match[1], 10, 64))(t) << 10
}

func near(t *testing.T, what string, got, want int64) {
	t.Helper()
	if slack := want/20 + 512<<10; got < want-slack || got > want+slack {
		t.Errorf("%s: got %d, want about %d", what, got, want)
	}
}

func TestMemoryEqualsTheKernelsAndTheVMsOwnAccounts(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xms64m", "-XX:+AlwaysPreTouch", "-Xshare:off", "-XX:NativeMemoryTracking=detail", "Request")
		tracked := p.Jcmd(t, "VM.native_memory", "detail")
		for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
			use, areas := satest.JSON[sa.MemoryUse](t, "memory", target), map[string]sa.MemoryArea{}
			for _, area := range use.Areas {
				areas[area.Name] = area
			}
			rollup := string(jdktest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.PID)))(t))
			near(t, "resident", use.Resident, kilobytes(t, rollup, `Rss: +(\d+)`))
			near(t, "heap", areas["heap"].Resident, kilobytes(t, tracked, `Java Heap \(reserved=\d+KB, committed=(\d+)KB`))
			near(t, "code", areas["code"].Committed, kilobytes(t, tracked, `(?s)- +Code \(.*?mmap: reserved=\d+KB, committed=(\d+)KB`))
			metadata := kilobytes(t, tracked, `(?s)- +Class \(.*?mmap: reserved=\d+KB, committed=(\d+)KB`)
			if jdk.Release >= 17 {
				metadata += kilobytes(t, tracked, `(?s)- +Metaspace \(.*?mmap: reserved=\d+KB, committed=(\d+)KB`)
			}
			near(t, "metaspace", areas["metaspace"].Committed, metadata)
			near(t, "direct buffers", areas["direct buffers"].Resident, 8<<20)
			if areas["heap"].Limit != 64<<20 || areas["stacks"].Resident == 0 || use.Estimated {
				t.Errorf("%+v", use)
			}
		}
		if use := satest.JSON[sa.MemoryUse](t, "memory", p.Abort(t)); !use.Estimated || use.Areas[0].Committed != 64<<20 {
			t.Errorf("from a core: %+v", use)
		}
	})
}

func TestASnapshotKeepsWhatOnlyTheKernelKnows(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Stuck", "sockets")
	file, live := satest.Snapshot(t, p), satest.JSON[sa.MemoryUse](t, "memory", "--files", p.Target())
	p.Abort(t)
	saved := satest.JSON[sa.MemoryUse](t, "memory", "--files", file)
	connections := slices.DeleteFunc(saved.Files, func(f debugger.OpenFile) bool {
		return f.Socket == nil || f.Socket.Remote.String() != "127.0.0.1:"+p.Fact(t, "port") || f.Socket.State != "ESTABLISHED"
	})
	if len(connections) != 3 || (live.Cgroup == nil) != (saved.Cgroup == nil) {
		t.Errorf("connections %+v; cgroup %+v, and live %+v", connections, saved.Cgroup, live.Cgroup)
	}
	if main := satest.JSON[sa.ThreadList](t, "threads", file, "--sort", "cpu").Threads[0]; main.Name != "main" || main.CPU == 0 {
		t.Errorf("the busiest thread is %+v", main)
	}
	first(t, diagnose(t, file), "io-wait", "ESTABLISHED")
}
