package heap

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func usedByOwner(t *testing.T, target string) map[string]int64 {
	t.Helper()
	used := map[string]int64{}
	for _, area := range satest.JSON[sa.MemoryUse](t, "memory", target).Areas {
		used[area.Name] = area.Used
	}
	return used
}

func TestUsedMemoryEqualsTheVMsPools(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xbatch", "-XX:TieredStopAtLevel=1", "Unmanaged", jdktest.Library(t, "unmanaged"))
		p.Jcmd(t, "GC.run") // without symbols, the figure for metaspace is that of the last collection
		p.Send(t, "")
		p.Await(t, "READY")
		used := usedByOwner(t, p.Target())
		for _, pool := range []string{"metaspace", "code"} {
			var want int64
			jdktest.Must(fmt.Sscan(p.Fact(t, pool), &want))(t)
			if got := used[pool]; got < want-want/50 || got > want+want/50 {
				t.Errorf("%s uses %d bytes, and the VM says %d", pool, got, want)
			}
		}
		if direct := used["direct buffers"]; direct>>16 != 20<<4 {
			t.Errorf("direct buffers use %d bytes, and not 20 MiB", direct)
		}
	})
}

func TestNettysBuffersAreCountedWithoutASearch(t *testing.T) {
	t.Parallel()
	jdk, jars := jdktest.Require(t, 8), filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "servers/usr/share/java")
	path := strings.Join([]string{jdk.ClassPath(t), jars + "/netty-buffer.jar", jars + "/netty-common.jar", jars + "/jctools-core.jar"}, ":")
	p := jdk.Start(t, "-Xmx400m", "-cp", path, "Unmanaged", "netty")
	// A snapshot is searched too, and must not count them twice.
	for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
		if direct := usedByOwner(t, target)["direct buffers"]; direct>>16 != 20<<4 {
			t.Errorf("direct buffers use %d bytes in %s, and not 20 MiB", direct, target)
		}
	}
}
