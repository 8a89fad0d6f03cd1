package analysis

import (
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// A vmState is what the VM's own variables say of it. Most need libjvm's symbols.
type vmState struct {
	safepoint look.Safepoint
	// knowsSafepoint is false where the threads must tell.
	knowsSafepoint          bool
	collectionWaits, exited bool
}

func (s *Subject) readVMState() vmState {
	const class, synchronizing, synchronized = "SafepointSynchronize", 1, 2
	flag := func(class string, names ...string) bool {
		value, _ := s.staticInt(1, class, names...)
		return value != 0
	}
	state := vmState{
		exited:          flag("VM_Exit", "_vm_exited"),
		collectionWaits: flag("GCLocker", "_needs_gc", "_is_gc_request_pending") || flag("GC_locker", "_needs_gc"),
	}
	if phase, known := s.staticInt(4, class, "_state"); known {
		number, _ := s.staticInt(4, class, "_safepoint_counter")
		state.safepoint = look.Safepoint{Pending: phase == synchronizing, Reached: phase == synchronized, Number: int64(number)}
		state.knowsSafepoint = true
	} else if own, err := types.Globals[struct {
		Counter int64 `vm:"SafepointSynchronize::_safepoint_counter"`
	}](s.model.DB); err == nil {
		// This project's own VM exports its counter, which is odd from the request until the threads run again.
		state.safepoint = look.Safepoint{Pending: own.Counter%2 == 1 && s.target.Live() &&
			!s.model.Heap.Collecting, Number: own.Counter}
		state.knowsSafepoint = true
	}
	return state
}

func (o *observer) describeVM(threads []*look.Thread) look.VM {
	state := o.vmState
	// The counter goes up as each safepoint begins, and again as it ends.
	vm := look.VM{Safepoint: state.safepoint, Safepoints: state.safepoint.Number / 2,
		CollectionWaits: state.collectionWaits, Exited: state.exited}
	if !state.knowsSafepoint {
		// Without symbols, the sign is a runnable thread that the VM holds while another runs on.
		runs := slices.ContainsFunc(threads, func(t *look.Thread) bool { return t.Mode == look.InJava })
		held := slices.ContainsFunc(threads, func(t *look.Thread) bool { return t.Need().IsOfVM() })
		vm.Safepoints = o.counter("sun.rt.safepoints")
		vm.Safepoint = look.Safepoint{Pending: o.target.Live() && runs && held, Number: vm.Safepoints}
	}
	if vm.Safepoint.Pending {
		vm.Safepoint.Age = o.pendingFor()
	}
	if vm.Safepoint.Pending || vm.Safepoint.Reached || o.model.Collecting() {
		vm.Blocked = o.blockedOwnThreads()
	}
	return vm
}

func (o *observer) blockedOwnThreads() (blocked []*look.Thread) {
	own, _ := o.vm.NonJavaThreads() // they are only evidence
	for _, t := range own {
		base := t.Common()
		if call := base.OS.Call(o.model.Memory); call != nil && call.FD >= 0 {
			wait := &look.Wait{For: needOfCall(call), Call: call, FD: call.FD}
			blocked = append(blocked, &look.Thread{NID: base.NID, OS: base.OS.ID, Name: base.Name, Hidden: true, Wait: wait})
		}
	}
	return blocked
}

// pendingFor needs the VM's own note of when the safepoint began. Its counters of the time in and out of
// safepoints are no substitute: since JDK 13 they leave out the waits, which add up over a long run.
func (s *Subject) pendingFor() time.Duration {
	began, known := s.staticInt(8, "RuntimeService", "_safepoint_timer")
	if !known {
		nanos, noted := s.staticInt(8, "SafepointTracing", "_last_safepoint_begin_time_ns")
		start, started := s.fileStaticInt(8, "initial_time_count")
		began, known = nanos-start, noted && started
	}
	if !known || !s.uptimeIsExact() {
		return 0
	}
	return max(s.uptime()-time.Duration(began), 1)
}

// criticalCountOffset finds JavaThread::_jni_active_critical, which is not exported. It is the int that follows
// _is_method_handle_return, or _exception_pc and _exception_handler_pc where that is gone (javaThread.hpp).
func (s *Subject) criticalCountOffset() (offset int, known bool) {
	if before, exported := s.model.DB.Field("JavaThread::_is_method_handle_return"); exported {
		return before.Offset + 4, true
	}
	before, exported := s.model.DB.Field("JavaThread::_exception_pc")
	return before.Offset + 2*debugger.WordSize, exported
}

// inCriticalRegion believes the count only if it is small, and the thread is in a native method.
func (s *Subject) inCriticalRegion(t thread) bool {
	const maxNesting = 64
	offset, known := s.criticalCountOffset()
	if !known || t.Mode != string(look.InNative) || s.model.IsOwnVM() {
		return false
	}
	nesting, err := s.model.Memory.Int(t.Address.Plus(offset), 4)
	s.gap("some threads", err)
	return nesting > 0 && nesting <= maxNesting
}

// addNativeFrames unwinds the threads that are in native code, and looks among all for the one that is in exit(3).
func (o *observer) addNativeFrames(l *look.Look, unwinder *debugger.Unwinder) {
	if err := unwinder.MoveTo(o.model.Memory); err != nil {
		o.gap("the C frames", err)
		return
	}
	byOS := map[debugger.ThreadID]*look.Thread{}
	for _, t := range l.Threads {
		byOS[t.OS] = t
	}
	exiting := l.VM.Exited || slices.ContainsFunc(l.Threads, func(t *look.Thread) bool { return t.Need() == look.Exit })
	for i := range o.stop.Threads {
		os := &o.stop.Threads[i]
		t := byOS[os.ID]
		if !exiting && (t == nil || t.Mode != look.InNative) {
			continue
		}
		frames, _ := runtime.NativeFrames(unwinder, os) // those that could be read will do as evidence
		if t != nil {
			t.Native = frames
		}
		if exiting && slices.ContainsFunc(frames, func(f runtime.Frame) bool { return f.Symbol == "exit" }) {
			l.VM.Exiting = frames
			if call := os.Call(o.model.Memory); call != nil {
				l.VM.ExitJoins = call.Holder
			}
		}
	}
}
