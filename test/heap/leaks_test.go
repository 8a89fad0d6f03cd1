package heap

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// A leak is what a test program does on reading a line, and the suspect that must then come first.
type leak struct {
	way, kind, class string
	// added is 0 where it is the library's to say.
	added int64
	// heldBy are parts of the holders' names, one for each.
	heldBy []string
}

// checkLeaks has a program leak in each way in turn, and compares each moment with the one before.
func checkLeaks(t *testing.T, p *jdktest.Process, innocent string, leaks []leak) {
	dir := t.TempDir()
	save := func(i int) string {
		// The kinds of file take turns, so that each is compared with the other.
		file := filepath.Join(dir, []string{"snapshot", "heapdump"}[i%2])
		satest.Text(t, filepath.Base(file), p.Target(), "-o", file, "--force")
		return file
	}
	earlier := save(0)
	for i, want := range leaks {
		p.Send(t, want.way)
		p.Await(t, "READY")
		now := save(i + 1)
		suspects := satest.JSON[sa.SuspectList](t, "leaks", now, "--since", earlier).Suspects
		if len(suspects) == 0 || !want.is(suspects[0]) {
			t.Errorf("the first suspect should be %v in:\n%s", want, satest.Text(t, "leaks", now, "--since", earlier))
		}
		earlier = now
	}
	if first := satest.JSON[sa.SuspectList](t, "leaks", p.Target()).Suspects[0]; first.HeldBy[0] != innocent {
		t.Errorf("the largest is %v, and not the innocent cache", first)
	}
}

func (l leak) is(s sa.Suspect) bool {
	for _, part := range l.heldBy {
		if !slices.ContainsFunc(s.HeldBy, func(name string) bool { return strings.Contains(name, part) }) {
			return false
		}
	}
	return s.Kind == l.kind && strings.HasPrefix(s.Class, l.class) && (l.added == 0 || s.Added == l.added) && s.Growth > 0
}

func TestEachShapeOfLeakComesFirst(t *testing.T) {
	for _, release := range []jdktest.Release{8, 25} {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			t.Parallel()
			checkLeaks(t, jdktest.Require(t, release).Start(t, "-Xmx128m", "Leaky"), "Leaky.cache", []leak{
				{"shared", "collection", "Leaky$Order", 10_000, []string{"Leaky.orders.byId", "Leaky.orders.recent"}},
				{"nested", "collection", "Leaky$Event", 50_000, []string{"Leaky.byTopic[*]"}},
				{"chain", "objects", "Leaky$Link", 50_000, []string{"Leaky.head"}},
				{"backlog", "backlog", "Leaky$Job", 10_000, []string{"Leaky.mailer.workQueue"}},
				{"thread-local", "thread-local", "Leaky$Buffer", 12, []string{"Leaky.BUFFER"}},
				{"owners", "collection", "Leaky$User", 2000, []string{"Leaky.users"}},
				{"within", "collection", "Leaky$Event", 20_000, []string{"Leaky.users[*].attributes"}},
				{"loaders", "class-loader", "java.net.URLClassLoader", 20, []string{"Leaky.listeners"}},
				{"text", "objects", "java.lang.StringBuilder", 0, []string{"Leaky.log"}},
				{"tree", "collection", "Leaky$Tree", 20_000, []string{"Leaky.root.children"}},
				{"local", "collection", "Leaky$Row", 50_000, []string{"Leaky.main"}},
				{"soft", "soft", "Leaky$Buffer", 10, []string{"Leaky.spare"}},
			})
		})
	}
}

func TestLeaksInLibrariesComeFirst(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 21)
	path := jdktest.Jars(t, strings.Fields(`
		tomcat10-catalina tomcat10-coyote tomcat10-util tomcat10-util-scan tomcat10-juli tomcat10-api tomcat10-servlet-api tomcat10-jni
		tomcat10-annotations-api tomcat10-jaspic-api tomcat10-dbcp jetty9-server jetty9-util jetty9-io jetty9-http servlet-api
		netty-common netty-buffer netty-transport netty-resolver jctools-core h2`)...)
	p := jdk.Start(t, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-cp", path+":"+jdk.Compile(t, "leaks", path), "LeakyLibraries")
	checkLeaks(t, p, "LeakyLibraries.cache", []leak{
		{"tomcat-sessions", "collection", "org.apache.catalina.session.StandardSession", 5000, []string{"anager.sessions"}},
		{"tomcat-redeploy", "class-loader", "org.apache.catalina.loader.ParallelWebappClassLoader", 8, []string{"handlers"}},
		{"jetty-sessions", "collection", "org.eclipse.jetty.server.session.Session", 5000, []string{"._sessions"}},
		{"netty-writes", "objects", "io.netty.", 10_000, []string{"outboundBuffer"}},
		{"netty-timeouts", "objects", "io.netty.util.HashedWheelTimer$HashedWheelTimeout", 20_000, []string{"LeakyLibraries.timer.wheel"}},
		{"netty-channels", "collection", "io.netty.channel.local.LocalChannel", 2000, []string{"LeakyLibraries.channels"}},
		{"dbcp-statements", "backlog", "org.apache.tomcat.dbcp.dbcp2.DelegatingPreparedStatement", 0, []string{"LeakyLibraries.statements"}},
		{"h2-rows", "collection", "org.h2.result.DefaultRow", 0, []string{"values"}},
		{"cancelled-tasks", "backlog", "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask", 0, []string{"LeakyLibraries.scheduler.workQueue"}},
		{"delete-on-exit", "collection", "java.lang.String", 20_000, []string{"java.io.DeleteOnExitHook.files"}},
	})
}
