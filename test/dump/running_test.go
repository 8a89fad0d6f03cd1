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
		target := jdktest.Must(debugger.OpenCore(t.Context(), p.Abort(t), debugger.Options{}))(t)
		defer target.Close()
		db := jdktest.Must(types.Load(t.Context(), target))(t)
		known := jdktest.Must(target.Stop(t.Context(), 0))(t).Threads
		spinner := func() *runtime.JavaThread {
			threads := jdktest.Must(jdktest.Must(runtime.New(db, known))(t).JavaThreads())(t)
			return threads[slices.IndexFunc(threads, func(t runtime.Thread) bool { return t.Java().Name == "spinner" })].Java()
		}
		running := spinner()
		if running.Mode != "in Java" {
			t.Fatalf("the spinner is %s", running.Mode)
		}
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
