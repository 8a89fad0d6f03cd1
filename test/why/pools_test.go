package why

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestPoolsEqualWhatWasSubmitted(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xint", "Stuck", "healthy", "backlogs")
		var got []string
		for _, pool := range satest.JSON[sa.PoolList](t, "pools", p.Target()).Pools {
			got = append(got, fmt.Sprint(pool.Name, " ", pool.Threads, pool.Active, pool.Maximum, pool.Queued))
		}
		want := []string{
			"idle-* 3 0 3 0", "gated-* 2 2 2 0", "timer-* 1 0 1 1", "ForkJoinPool-1-worker-* 2 2 2 0",
			"backlogs-* 2 2 2 4", "ForkJoinPool-2-worker-* 2 2 2 3",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestNothingFoundSaysWhatWasChecked(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Stuck", "healthy")
	satest.Contains(t, satest.Text(t, "diagnose", "--exit-code", p.Target()), "No findings.", "Checked:", " looks in ", `"joiner"`, `for "sleeper" to end`)
	satest.Contains(t, satest.Text(t, "diagnose", "--exit-code", p.Abort(t)), "No findings.", "in one look", "SIGABRT, sent by process")
}

// withJars starts a program with the jars that scripts/setup-servers has unpacked, by the starts of their names.
func withJars(t *testing.T, names []string, args ...string) *jdktest.Process {
	t.Helper()
	jdk := jdktest.Require(t, 21)
	path := []string{jdk.ClassPath(t)}
	for _, name := range names {
		jars, _ := filepath.Glob(filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "servers/usr/share/java", name+"*.jar"))
		if len(jars) == 0 {
			jdktest.Unavailable(t, errors.New(name+" is not installed; run make setup"))
		}
		path = append(path, jars...)
	}
	return jdk.Start(t, append([]string{"-Xmx128m", "-XX:TieredStopAtLevel=1", "-cp", strings.Join(path, ":")}, args...)...)
}

func server(t *testing.T, name string) *jdktest.Process {
	t.Helper()
	return withJars(t, []string{name}, "Healthy", name)
}

func TestRealServersGetNoFalseAlarm(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"tomcat", "h2"} {
		t.Run(name, func(t *testing.T) {
			p := server(t, name)
			if name == "tomcat" {
				satest.Contains(t, satest.Text(t, "pools", p.Target()), "-exec-*", " 200 ", "org.apache.tomcat.util.threads.ThreadPoolExecutor")
			}
			for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
				if findings := diagnose(t, target); len(findings) > 0 {
					t.Errorf("%+v", findings)
				}
			}
		})
	}
}

func TestPoolsEqualTheirLibrarysOwnCounts(t *testing.T) {
	t.Parallel()
	for library, jars := range map[string][]string{"jetty": {"jetty9-util", "jetty9-io", "jetty9-http", "jetty9-server", "servlet-api"}, "netty": {"netty", "jctools"}} {
		for _, mode := range []string{"-Xint", "-Xcomp"} {
			t.Run(library+mode, func(t *testing.T) {
				t.Parallel()
				p := withJars(t, jars, mode, "-XX:CompileCommand=compileonly,*Thread*::run*", "-XX:CompileCommand=compileonly,*EventLoop::run", "Backlog", library)
				for _, target := range []string{p.Target(), satest.Snapshot(t, p, "--no-heap")} {
					var got []string
					for _, pool := range satest.JSON[sa.PoolList](t, "pools", target).Pools {
						if strings.Contains(pool.Class, library) {
							got = append(got, fmt.Sprint(pool.Threads, pool.Active, pool.Maximum, pool.Queued))
						}
					}
					if diff := cmp.Diff(p.Facts["pool"], got); diff != "" || len(got) != 2 {
						t.Errorf("threads, active, maximum and queued (-%s +sa):\n%s", library, diff)
					}
					// The tasks that fill these pools wait for ever.
					findings := diagnose(t, target)
					if first(t, findings, "orphaned-wait", "Backlog.lambda$block"); len(findings) > 1 {
						t.Errorf("false alarms: %+v", findings[1:])
					}
				}
			})
		}
	}
}

func TestAWorkerCaughtInAReadThatDoesNotBlockIsNotWaiting(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Hot", "eventLoop")
		for range 100 {
			core := satest.Snapshot(t, p, "--no-heap")
			// Now and then a running thread's stack cannot be found, which sa says. That is one more miss.
			if strings.Contains(satest.Run(t, "stack", core, "--thread", "loop-1").Stdout, ".read0(") {
				if findings := diagnose(t, core); len(findings) > 0 {
					t.Errorf("false alarms: %+v", findings)
				}
				return
			}
		}
		t.Error("the worker was never caught in its read")
	})
}
