//go:build soak

package dump

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// TestSoakEveryInstruction steps through running code, and so meets the places that a dump at random hardly ever hits.
func TestSoakEveryInstruction(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		for _, options := range []string{"-XX:+TieredCompilation", "-XX:-TieredCompilation -XX:-Inline -XX:CompileThreshold=200"} {
			t.Run(options, func(t *testing.T) {
				stepBusy(t, jdk.Start(t, append(strings.Fields(options), "-XX:+UseSerialGC", "Busy")...))
			})
		}
	})
}

func stepBusy(t *testing.T, p *jdktest.Process) {
	const bursts, stepsInABurst, checksOfAnInstruction = 15, 20_000, 2
	s, stacks, whole := newStepper(t, p), 0, 0
	checked, random := map[debugger.Address]int{}, rand.New(rand.NewPCG(1, 2))
	for done := 0; done < bursts; {
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		// This thread runs a new copy of the code, and so has it interpreted, compiled and linked.
		if !s.seize(func(t *runtime.JavaThread) bool { return t.Name == "reloader" && t.Mode == "in Java" }) {
			continue
		}
		for steps := 0; steps < stepsInABurst && s.step(); steps++ {
			if checked[s.registers.RIP] < checksOfAnInstruction && s.inJava() {
				checked[s.registers.RIP]++
				frames, err := s.frames()
				if stacks++; err == nil {
					whole++
				} else {
					t.Logf("not whole %s: %v", s.place(), err)
				}
				checkCalls(t, s.place(), frames)
			}
		}
		s.runToEnd()
		done++
	}
	// Each instruction counts alike here, however seldom it runs. Some stubs of the VM have no frame to find.
	if t.Logf("%d of %d running stacks are whole", whole, stacks); stacks < 1000 || whole*100 < stacks*97 {
		t.Error("that is too few")
	}
}

func TestSoakFramesAroundAnUpcall(t *testing.T) {
	source := filepath.Join(jdktest.Root(), "testdata", "preview21", "Upcalled.java")
	stepCaller(t, jdktest.Require(t, 21).Start(t, "-XX:+UseSerialGC", "--enable-preview", "--source", "21", source))
}
