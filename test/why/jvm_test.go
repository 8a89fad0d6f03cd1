package why

import (
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestOnOurOwnVM(t *testing.T) {
	t.Parallel()
	jdk, jvm := jdktest.Require(t, 25), filepath.Join(t.TempDir(), "jvm")
	jdktest.Output(t, exec.Command("go", "build", "-trimpath", "-o", jvm, "example.com/jvmsa/cmd/jvm"))
	start := func(t *testing.T, args ...string) *jdktest.Process {
		p := jdk.Launch(t, exec.Command(jvm, append([]string{"--java-home", jdk.Home, "-Xmx32m", "-cp", jdk.ClassPath(t)}, args...)...))
		p.Await(t, "READY")
		return p
	}
	t.Run("hangs", func(t *testing.T) {
		p := start(t, everyHang()...)
		findsEveryHang(t, p, p.Target())
		satest.Contains(t, satest.Text(t, "stack", "--mixed", "--all", p.Target()), "Java_sun_nio_ch_SocketDispatcher_read0")
		if use := satest.JSON[sa.MemoryUse](t, "memory", p.Target()); use.Areas[0].Resident == 0 || use.Areas[0].Limit != 32<<20 {
			t.Errorf("%+v", use)
		}
		findsEveryHang(t, p, p.Abort(t))
	})
	t.Run("request", func(t *testing.T) { showsTheRequest(t, start(t, "Request")) })
	t.Run("spin", func(t *testing.T) { first(t, diagnose(t, start(t, "Hot", "spin").Target()), "spin", "Hot.poll") })
	t.Run("memory", func(t *testing.T) {
		first(t, diagnose(t, start(t, "Exhausted", "heap").Target()), "out-of-memory", "the static field Exhausted.hoard")
		first(t, diagnose(t, start(t, "Exhausted", "huge").Target()), "out-of-memory", "one huge request")
	})
	t.Run("crash", func(t *testing.T) {
		p := start(t, "Crash", jdktest.Library(t, "crash"), "store")
		p.Send(t, "")
		first(t, diagnose(t, p.Core(t)), "crash", "SIGSEGV (SEGV_MAPERR) at address 0x10 in poke", "Crash.callback")
	})
}
