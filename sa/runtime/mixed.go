package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// A Function is what a frame of C or C++ has in place of a class and a method.
type Function struct {
	// Symbol is empty where the library has no name for it. Offset then counts from the start of the library.
	Symbol  string  `json:"symbol"`
	Library string  `json:"library"`
	Offset  int     `json:"offset"`
	Address Address `json:"address"`
	// Text is all of it on one line.
	Text string `json:"text"`
	// Signal is set in the frame that the kernel made to call a handler.
	Signal *debugger.SignalFrame `json:"-"`
}

func cFrames(native []debugger.NativeFrame, err error) ([]Frame, error) {
	result := make([]Frame, len(native))
	for i, f := range native {
		result[i] = Frame{
			Kind: C, File: f.File, Line: f.Line, SP: f.SP, PC: f.PC,
			Function: &Function{
				Symbol: f.Symbol, Library: f.Library, Offset: f.Offset, Address: f.PC, Text: f.String(), Signal: f.Signal,
			},
		}
	}
	return result, err
}

// NativeFrames returns the C and C++ frames at the top of an OS thread's stack.
func NativeFrames(u *debugger.Unwinder, thread *debugger.Thread) ([]Frame, error) {
	switch {
	case thread == nil:
		return nil, nil
	case thread.CPU() == nil:
		return nil, debugger.Errorf(debugger.Unreadable, "its registers are unknown, and so are its C frames")
	}
	return cFrames(u.UnwindCPU(thread.CPU(), false))
}

// MixedFrames is Frames with the C and C++ frames above, between and below the Java ones.
func (t *JavaThread) MixedFrames(u *debugger.Unwinder) ([]Frame, error) {
	java, err := t.Frames()
	mixed, mixErr := t.mix(java, u)
	return mixed, cmp.Or(err, mixErr)
}

func (t *JavaThread) mix(java []Frame, u *debugger.Unwinder) (mixed []Frame, err error) {
	runner := cmp.Or(t.Carrier, t)
	stack := runner.walk()
	// A carrier's frames start below those of its virtual thread.
	above := 0
	if t.Mounted != nil {
		above = stack.Mounted
	}
	mixed = java
	for _, caller := range slices.Backward(stack.CCallers) {
		if depth := caller.Depth - above; depth >= 0 && depth <= len(java) {
			frames, callerErr := t.vm.callerFrames(u, caller.Link)
			mixed, err = slices.Insert(mixed, depth, frames...), cmp.Or(err, callerErr)
		}
	}
	if above > 0 {
		return mixed, err
	}
	top, topErr := NativeFrames(u, runner.OS)
	if t.vm.model.IsOwnVM() && len(top) > 0 {
		topErr = nil // in this project's own VM, C frames end at a goroutine's or at compiled code
	}
	return append(top, mixed...), cmp.Or(err, topErr)
}

func (vm *VM) callerFrames(u *debugger.Unwinder, link Address) ([]Frame, error) {
	saved, err := vm.model.Memory.Pointers(link, 2)
	if err != nil {
		return nil, err
	}
	a := vm.model.Arch
	caller := a.At(a.Unsigned(uint64(saved[1])), uint64(link.Word(2)), uint64(saved[0]))
	return cFrames(u.UnwindCPU((*debugger.CPU)(caller), true))
}
