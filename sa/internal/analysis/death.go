package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// findDeath spares the time to read source lines for a JVM that was only ended from outside.
func (s *Subject) findDeath() *look.Death {
	if s.model.Store != nil {
		return nil
	}
	if d := s.readDeath(false); d == nil || d.Sent {
		return d
	}
	return s.readDeath(true)
}

func (s *Subject) readDeath(withSource bool) *look.Death {
	report := s.fatalError()
	os := s.dyingThread(report)
	if os == nil {
		return nil
	}
	d := &look.Death{NID: os.ID, Message: report.message, Registers: os.CPU(), First: debugger.SignalInfo{Signal: os.Signal}}
	if i := slices.IndexFunc(s.stop.Threads, func(t debugger.Thread) bool { return t.Signal != 0 }); i >= 0 {
		d.Last = s.stop.Threads[i].Signal
	}
	if os.Cause != nil {
		d.First = *os.Cause
	}
	java := s.identify(d, os)
	s.unwind(d, java, os, withSource)
	handled := rewindToFirstSignal(d)
	if !handled && (report.message != "" || report.thread != 0) {
		d.First = debugger.SignalInfo{}
	}
	d.Sent = (handled || os.Cause != nil) && sentByAnother(d.First, s.target.PID())
	if d.Message == "" && d.First.Signal == look.SIGABRT && !d.Sent {
		d.Message = s.abortMessage()
	}
	d.Overflowed = overflowed(d, java)
	s.addMappedFile(d)
	s.addCompilation(d, java)
	_, err := s.Events()
	d.HasEvents = err == nil
	return d
}

// addMappedFile is for a bus error, which is what a page of a mapping gives when its file does not reach that far (mmap(2)).
func (s *Subject) addMappedFile(d *look.Death) {
	if d.First.Signal != look.SIGBUS || d.Code() != "BUS_ADRERR" {
		return
	}
	mappings, _ := s.target.Mappings() // the stack's gap has said so
	if m, _ := debugger.MappingAt(mappings, d.First.Address); m.File() != "" {
		d.File, d.Offset = m.File(), m.Offset+int64(d.First.Address-m.Start)
	}
}

// addCompilation says what a thread was compiling, if it is a compiler's.
func (s *Subject) addCompilation(d *look.Death, crashed thread) {
	platform, _ := s.vm.JavaThreads() // threads has noted the gap
	for _, t := range platform {
		compiler, ok := t.(runtime.CompilerThread)
		if !ok || t.Java() != crashed {
			continue
		}
		task, err := compiler.Task()
		if s.gap("what was being compiled", err); task != nil {
			_, err := compiler.ReplayFile()
			d.Compiling, d.Replayable = task.Class+"::"+task.Method, err == nil
		}
	}
}

// rewindToFirstSignal goes back to the outermost fatal signal that is being handled, if any is.
// A fault in its handler makes another signal frame, nearer the top.
func rewindToFirstSignal(d *look.Death) bool {
	for i, frame := range slices.Backward(d.Frames) {
		if frame.Function != nil && frame.Signal != nil && look.IsFatal(frame.Signal.Signal) {
			d.First, d.Registers, d.Frames = frame.Signal.SignalInfo, frame.Signal.CPU, d.Frames[i+1:]
			return true
		}
	}
	return false
}

// sentByAnother tells raise by its way of sending, since within a container the process knows itself by another pid.
func sentByAnother(info debugger.SignalInfo, pid int) bool {
	const byKill, byQueue = 0, -1
	return info.Signal != 0 && (info.Code == byKill || info.Code == byQueue) && info.Sender != pid
}

// overflowed goes by the stack pointer. With no room for a signal frame, the kernel ends the process at once,
// and records no address.
func overflowed(d *look.Death, java thread) bool {
	const guardSize = 32 << 10
	if d.First.Signal != look.SIGSEGV || java == nil || d.Registers == nil {
		return false
	}
	limit := java.Stack.Start
	return debugger.Range{Start: limit - guardSize, End: limit + guardSize}.Contains(d.Registers.SP())
}

// dyingThread prefers the first that met an error, since the VM may abort in another if the report takes too long.
func (s *Subject) dyingThread(report fatalError) *debugger.Thread {
	if report.thread != 0 {
		others, _ := s.vm.NonJavaThreads() // the signal may still tell
		platform, _ := s.vm.JavaThreads()
		for _, t := range append(platform, others...) {
			if t.Common().Address == report.thread && t.Common().OS != nil {
				return t.Common().OS
			}
		}
	}
	for i := range s.stop.Threads {
		if s.stop.Threads[i].Signal != 0 {
			return &s.stop.Threads[i]
		}
	}
	return nil
}

// identify returns nil for a thread that runs no Java.
func (s *Subject) identify(d *look.Death, os *debugger.Thread) thread {
	for _, t := range s.platformThreads() {
		if t.OS == os {
			d.Thread, d.NID = summary(t), t.NID
			return t
		}
	}
	others, _ := s.vm.NonJavaThreads() // then it goes by its number
	for _, t := range others {
		if t.Common().OS == os {
			d.Name, d.NID = t.Common().Name, t.Common().NID
		}
	}
	return nil
}

func (s *Subject) unwind(d *look.Death, java thread, os *debugger.Thread, withSource bool) {
	const what = "the stack of the thread that died"
	unwinder, err := debugger.NewUnwinder(s.target, s.model.Memory)
	if err != nil {
		s.gap(what, err)
		return
	}
	defer unwinder.Close()
	unwinder.NoSource = !withSource
	if java == nil {
		d.Frames, err = runtime.NativeFrames(unwinder, os)
		s.gap(what, err)
		return
	}
	for _, t := range []thread{java.Mounted, java} {
		if t != nil {
			frames, err := t.MixedFrames(unwinder)
			s.gap(what, err)
			d.Frames = append(d.Frames, frames...)
		}
	}
}

// abortMessage is what glibc printed before it aborted: a failed assert, a damaged malloc heap, a smashed stack.
func (s *Subject) abortMessage() string {
	mappings, _ := s.target.Mappings() // the stack's gap has said so
	for _, m := range mappings {
		if m.Offset != 0 || !look.HasAnyPrefix(filepath.Base(m.File()), "libc.so", "libc-") {
			continue
		}
		libc, err := debugger.OpenModule(s.model.Memory, m)
		if err != nil {
			continue
		}
		// Any step may fail: no other C library has this, and a plain abort leaves it null.
		variable, _ := libc.Lookup("__abort_msg")
		record, _ := s.model.Memory.Pointer(variable)
		const textAt = 4
		text, _ := s.model.Memory.CString(record.Plus(textAt))
		return strings.TrimSpace(text)
	}
	return ""
}
