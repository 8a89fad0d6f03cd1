package dump

import (
	"fmt"
	goruntime "runtime"
	"slices"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// A stepper runs one thread an instruction at a time, while the others run freely.
type stepper struct {
	t         *testing.T
	target    debugger.Target
	db        *types.Database
	thread    int
	address   debugger.Address
	registers debugger.Registers
	// signal is one that the thread was about to take.
	signal syscall.Signal
}

func newStepper(t *testing.T, p *jdktest.Process) *stepper {
	t.Helper()
	// Every ptrace request must come from one thread. It ends with the test, which frees whatever it still traces.
	goruntime.LockOSThread()
	target := jdktest.Must(debugger.OpenProcess(p.PID))(t)
	t.Cleanup(func() { target.Close() })
	return &stepper{t: t, target: target, db: jdktest.Must(types.Load(t.Context(), target))(t)}
}

// seize stops the thread that is wanted, if there is one.
func (s *stepper) seize(wanted func(*runtime.JavaThread) bool) bool {
	found := s.javaThread(nil, wanted)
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

// frames returns nil for a thread that the VM no longer lists.
func (s *stepper) frames() ([]sa.Frame, error) {
	id := debugger.ThreadID(s.thread)
	known := []debugger.Thread{{ID: id, Registers: &s.registers}}
	thread := s.javaThread(known, func(t *runtime.JavaThread) bool { return t.NID == id })
	if thread == nil {
		return nil, nil
	}
	walked, err := thread.Frames()
	frames := make([]sa.Frame, len(walked))
	for i := range walked {
		frames[i].Frame = walked[i]
	}
	return frames, err
}

// place is for messages.
func (s *stepper) place() string {
	code, _ := s.target.Memory(s.t.Context()).Bytes(s.registers.RIP, 16) // the address is enough
	return fmt.Sprintf("at %v (%x)", s.registers.RIP, code)
}
