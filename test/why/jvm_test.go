package why

import (
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestOnOurOwnVM(t *testing.T) {
	t.Parallel()
	jvm := jdktest.BuildOwnVM(t)
	t.Run("hangs", func(t *testing.T) {
		p := jvm.Start(t, everyHang()...)
		findsEveryHang(t, p, p.Target())
		satest.Contains(t, satest.Text(t, "stack", "--mixed", "--all", p.Target()), "Java_sun_nio_ch_SocketDispatcher_read0")
		if use := satest.JSON[sa.MemoryUse](t, "memory", p.Target()); use.Areas[0].Resident == 0 || use.Areas[0].Limit != 32<<20 {
			t.Errorf("%+v", use)
		}
		findsEveryHang(t, p, p.Abort(t))
	})
	t.Run("request", func(t *testing.T) { showsTheRequest(t, jvm.Start(t, "Request")) })
	t.Run("spin", func(t *testing.T) { first(t, diagnose(t, jvm.Start(t, "Hot", "spin").Target()), "spin", "Hot.poll") })
	t.Run("memory", func(t *testing.T) {
		first(t, diagnose(t, jvm.Start(t, "Exhausted", "heap").Target()), "out-of-memory", "the static field Exhausted.hoard")
		first(t, diagnose(t, jvm.Start(t, "Exhausted", "huge").Target()), "out-of-memory", "one huge request")
	})
	t.Run("crash", func(t *testing.T) {
		p := jvm.Start(t, "Crash", jdktest.Library(t, "crash"), "store")
		p.Send(t, "")
		first(t, diagnose(t, p.Core(t)), "crash", "SIGSEGV (SEGV_MAPERR) at address 0x10 in poke", "Crash.callback")
	})
	t.Run("fatal error", func(t *testing.T) {
		core := jvm.Launch(t, "-Xcomp", "-XX:CompileCommand=compileonly,Stuck::healthy", "-XX:CICrashAt=1", "Stuck", "healthy").Core(t)
		f := first(t, diagnose(t, core), "crash", "a fatal error of the VM", "CompilerThread", "as -XX:CICrashAt asks", "It was compiling Stuck::healthy")
		satest.Contains(t, runNext(t, f, core), "Wrote replay.log")
	})
}
