package dump

import (
	"slices"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// The frames of C code lie over what earlier Java calls left on the stack.
func TestAJavaCallIsNotTakenForACallToC(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Hot*::*",
			"-XX:CompileCommand=dontinline,Hot::poll", "Hot", "spin")
		target := jdktest.Must(debugger.OpenProcess(p.PID))(t)
		defer target.Close()
		db := jdktest.Must(types.Load(t.Context(), target))(t)
		var stop *debugger.Stop
		spinner := func() *runtime.JavaThread {
			threads := jdktest.Must(jdktest.Must(runtime.New(db.At(stop.Memory(t.Context())), stop.Threads))(t).JavaThreads())(t)
			return threads[slices.IndexFunc(threads, func(t runtime.Thread) bool { return t.Java().Name == "spinner" })].Java()
		}
		// It may not have left the safepoint that comes before READY.
		jdktest.Eventually(t, "the spinner is caught in Java", func() bool {
			if stop = jdktest.Must(target.Stop(t.Context(), 0))(t); spinner().Mode == "in Java" {
				return true
			}
			stop.Resume()
			return false
		})
		defer stop.Resume()
		running := spinner()
		frames := jdktest.Must(running.Frames())(t)
		caller := frames[1+slices.IndexFunc(frames, func(f runtime.Frame) bool { return f.Method == "poll" })]
		if caller.Kind == runtime.Interpreted {
			t.Fatalf("%v is not compiled", caller)
		}
		// It now seems to be in the VM's library, with the return address of poll on top of its stack.
		running.OS.Registers.RIP = jdktest.Must(db.Module().Lookup("JVM_NanoTime"))(t)
		running.OS.Registers.RSP = caller.SP.Word(-1)
		if frames, _ := spinner().Frames(); len(frames) > 0 && frames[0].PC == caller.PC {
			t.Errorf("%v, which called poll, is said to have called C", caller)
		}
	})
}
