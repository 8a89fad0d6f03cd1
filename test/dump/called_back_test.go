package dump

import (
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa/runtime"
)

func TestFramesAroundACallFromTheVM(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		stepCaller(t, jdk.Start(t, "-Xint", "-XX:+UseSerialGC", "-Djdk.reflect.useNativeAccessorOnly=true", "CalledBack"))
	})
}

// stepCaller looks at each instruction of the VM's, from the caller's input to the VM's call of Thread.exit.
func stepCaller(t *testing.T, p *jdktest.Process) {
	s := newStepper(t, p)
	jdktest.Eventually(t, "the caller reads its input", func() bool { return s.seize(readsInput) })
	defer s.runToEnd()
	p.Send(t, "")
	stepOutOfRun(t, s)
	stepIntoExit(t, s)
}

func stepOutOfRun(t *testing.T, s *stepper) {
	frames := jdktest.Must(s.frames())(t)
	run := frames[len(frames)-1]
	for s.step() {
		if !s.db.Module().Contains(s.registers.RIP) {
			continue
		}
		if s.registers.RSP > run.SP {
			return
		}
		if frames, err := s.frames(); err == nil && (len(frames) == 0 || frames[len(frames)-1].Method != run.Method) {
			t.Errorf("%s, a stack without Thread.run is called whole: [%s]", s.place(), calls(frames))
		}
	}
}

// stepIntoExit is where the thread has no Java frames, though for a part of the way it counts as in Java.
func stepIntoExit(t *testing.T, s *stepper) {
	inJava, partial := 0, 0
	for s.step() {
		frames, err := s.frames()
		if len(frames) > 0 {
			// A stale return address on the stack still leaves some in doubt.
			if len(frames) > 1 || frames[0].Method != "exit" || partial*2 >= inJava {
				t.Errorf("%d of %d stacks were partial, and then came [%s] %s", partial, inJava, calls(frames), s.place())
			}
			return
		}
		if s.inJava() {
			inJava++
		}
		if err != nil {
			partial++
		}
	}
	t.Error("Thread.exit was never seen")
}

func readsInput(t *runtime.JavaThread) bool {
	frames, _ := t.Frames() // it may still be on its way
	return t.Name == "caller" && t.Mode == "in native" && len(frames) > 0 && frames[0].Method == "readBytes"
}
