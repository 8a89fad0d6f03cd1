package frames

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// Before the VM calls Java, it sets the thread's anchor and handles aside in a JavaCallWrapper on the stack.
// On either side of that call, the thread's state and its anchor disagree for a moment.

const (
	// maxWrapperDistance is how many words of C frames may lie below a wrapper that is being destroyed.
	maxWrapperDistance = 128
	// maxStartWords bounds the C frames of a thread that has yet to call Java.
	maxStartWords = 4096
)

// entryFrames describes the frame through which the VM calls Java.
type entryFrames struct {
	CallStubReturn Address `vm:"StubRoutines::_call_stub_return_address"`
	WrapperSlot    int     `vm:"frame::entry_frame_call_wrapper_offset,optional"`
	WrapperAnchor  int     `vm:"offsetof JavaCallWrapper::_anchor"`
}

// stepOverEntry skips the C frames between a call from Java to the VM and the VM's call back.
func (w *walk) stepOverEntry(at cursor) (cursor, error) {
	wrapper, err := w.u.Memory.Pointer(at.fp.Word(w.WrapperSlot))
	if err != nil {
		return cursor{}, err
	}
	// The wrapper starts with the thread, and then the handles that it has set aside.
	front, err := w.u.Memory.Pointers(wrapper, 2)
	if err != nil || front[0] != w.address || wrapper < at.fp {
		return cursor{}, cmp.Or(w.u.Memory.Err(), corrupt("the frame at %v is not the VM's call into Java", at.sp))
	}
	w.Handles, w.CCallers = append(w.Handles, front[1]), append(w.CCallers, CCaller{len(w.Frames), at.fp})
	return w.fromAnchor(wrapper.Plus(w.WrapperAnchor))
}

// fromWrapper finds the frames of a thread that has no anchor because it is just back from Java:
// ~JavaCallWrapper puts back the thread's state first.
func (w *walk) fromWrapper(cpu *debugger.CPU) (Stack, bool) {
	if cpu == nil || !w.u.DB.Module().Contains(cpu.PC()) {
		return Stack{}, false
	}
	words := view{w}.Above(uint64(cpu.SP()), maxWrapperDistance)
	for i := range len(words) - 1 {
		if Address(words[i]) != w.address {
			continue
		}
		stack := w.run(w.fromAnchor(cpu.SP().Word(i).Plus(w.WrapperAnchor)))
		if stack.Err != nil || len(stack.Frames) == 0 {
			continue
		}
		// Until its handles are back, a wrapper looks like one that an earlier call left behind.
		if Address(words[i+1]) != w.thread.Handles {
			stack = Stack{Err: corrupt("it is running at %v, and may be just back from a call into Java", cpu.PC())}
		}
		return stack, true
	}
	return Stack{}, false
}

// lacksEntry proves that a thread has no Java frames: the outermost would have a stub to return to.
func (w *walk) lacksEntry(sp Address) bool {
	words := view{w}.Above(uint64(sp), maxStartWords)
	return sp.Word(len(words)) == w.bounds.End && !slices.ContainsFunc(words, w.returnsToC)
}

func (w *walk) returnsToC(word uint64) bool {
	pc := w.unsigned(Address(word))
	if !w.code.Contains(pc) {
		return false
	}
	blob, err := w.code.Find(pc)
	return pc == w.CallStubReturn || err != nil || blob.IsUpcall()
}
