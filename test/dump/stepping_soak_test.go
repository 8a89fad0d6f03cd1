//go:build soak

package dump

import (
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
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
	// Every ptrace request must come from one thread.
	goruntime.LockOSThread()
	defer goruntime.UnlockOSThread()
	target := jdktest.Must(debugger.OpenProcess(p.PID))(t)
	defer target.Close()
	s := stepper{t: t, target: target, db: jdktest.Must(types.Load(t.Context(), target))(t)}
	checked, random := map[debugger.Address]int{}, rand.New(rand.NewPCG(1, 2))
	for done := 0; done < bursts; {
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		if !s.seizeReloader() {
			continue
		}
		for steps := 0; steps < stepsInABurst && s.step(); steps++ {
			if checked[s.registers.RIP] < checksOfAnInstruction && s.inJava() {
				checked[s.registers.RIP]++
				s.check()
			}
		}
		s.runToEnd()
		done++
	}
	// Each instruction counts alike here, however seldom it runs. Some stubs of the VM have no frame to find.
	if t.Logf("%d of %d running stacks are whole", s.whole, s.stacks); s.stacks < 1000 || s.whole*100 < s.stacks*97 {
		t.Error("that is too few")
	}
}

// A stepper runs one thread an instruction at a time, while the others run freely.
type stepper struct {
	t         *testing.T
	target    debugger.Target
	db        *types.Database
	thread    int
	address   debugger.Address
	registers debugger.Registers
	// signal is one that the thread was about to take.
	signal        syscall.Signal
	stacks, whole int
}

// seizeReloader takes the thread that runs a new copy of the code, and so has it interpreted, compiled and linked.
func (s *stepper) seizeReloader() bool {
	found := s.javaThread(nil, func(t *runtime.JavaThread) bool { return t.Name == "reloader" && t.Mode == "in Java" })
	if found == nil {
		return false
	}
	s.thread, s.address = int(found.NID), found.Address
	return unix.PtraceSeize(s.thread) == nil && unix.PtraceInterrupt(s.thread) == nil && s.wait()
}

func (s *stepper) javaThread(known []debugger.Thread, wanted func(*runtime.JavaThread) bool) *runtime.JavaThread {
	vm := jdktest.Must(runtime.New(s.db.At(s.target.Memory(s.t.Context())), known))(s.t)
	threads, _ := vm.JavaThreads() // others start and end meanwhile
	if i := slices.IndexFunc(threads, func(t runtime.Thread) bool { return wanted(t.Java()) }); i >= 0 {
		return threads[i].Java()
	}
	return nil
}

func (s *stepper) resume(request uintptr) bool {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, request, uintptr(s.thread), 0, uintptr(s.signal), 0, 0)
	return errno == 0
}

func (s *stepper) step() bool { return s.resume(unix.PTRACE_SINGLESTEP) && s.wait() }

// runToEnd does not detach, since code that saved its flags while it was stepped will trap again when it restores them.
func (s *stepper) runToEnd() {
	const trapFlag = 0x100
	for alive := true; alive; {
		s.registers.Flags &^= trapFlag
		alive = unix.PtraceSetRegs(s.thread, s.raw()) == nil && s.resume(unix.PTRACE_CONT) && s.wait()
	}
}

func (s *stepper) raw() *unix.PtraceRegs { return (*unix.PtraceRegs)(unsafe.Pointer(&s.registers)) }

// wait returns false if the thread has ended.
func (s *stepper) wait() bool {
	var status unix.WaitStatus
	if _, err := unix.Wait4(s.thread, &status, unix.WALL, nil); err != nil || !status.Stopped() {
		return false
	}
	if s.signal = status.StopSignal(); s.signal == unix.SIGTRAP {
		s.signal = 0
	}
	return unix.PtraceGetRegs(s.thread, s.raw()) == nil
}

// inJava is false where a collection may be under way.
func (s *stepper) inJava() bool {
	thread, err := types.Read[struct {
		State  int `vm:"JavaThread::_thread_state"`
		InJava int `vm:"_thread_in_Java"`
	}](s.db.At(s.target.Memory(s.t.Context())), s.address)
	return err == nil && thread.State == thread.InJava
}

func (s *stepper) check() {
	id := debugger.ThreadID(s.thread)
	thread := s.javaThread([]debugger.Thread{{ID: id, Registers: &s.registers}}, func(t *runtime.JavaThread) bool { return t.NID == id })
	if thread == nil {
		return
	}
	walked, err := thread.Frames()
	frames := make([]sa.Frame, len(walked))
	for i := range walked {
		frames[i].Frame = walked[i]
	}
	code, _ := s.target.Memory(s.t.Context()).Bytes(s.registers.RIP, 16) // only for the messages
	where := fmt.Sprintf("at %v (%x)", s.registers.RIP, code)
	if s.stacks++; err == nil {
		s.whole++
	} else {
		s.t.Logf("not whole %s: %v", where, err)
	}
	checkCalls(s.t, where, frames)
}
