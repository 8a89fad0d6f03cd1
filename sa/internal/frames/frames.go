// Package frames walks Java stacks, and reads what their frames hold.
package frames

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/oops"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// maxDepth is more frames than a stack of a gigabyte usually holds.
const maxDepth = 1 << 24

// A Kind says how a Java frame is being run.
type Kind string

// The kinds of frame.
const (
	Interpreted Kind = "interpreted"
	Compiled    Kind = "compiled"
	Inlined     Kind = "inlined"
	Native      Kind = "native"
)

// A Frame is one call of a Java method.
type Frame struct {
	Kind   Kind
	Method *oops.Method
	BCI    int
	// SP and PC are those of the machine frame, which inlined calls share.
	SP, PC Address
	// Running marks a frame that was stopped between the places that the VM describes. Its references are guesses.
	Running bool
	Contents
}

// Contents reads what a frame holds.
type Contents interface {
	// Monitors returns the locks that the frame holds or is taking, innermost first.
	Monitors() ([]Monitor, error)
	// Local returns a variable, and false if the frame may no longer have it. One that cannot be read has an error.
	Local(slot int, t oops.BasicType) (oops.Value, bool)
	// References returns the objects that the machine frame keeps alive. An inlined call has none of its own.
	References() ([]Address, error)
	// ArgumentHandle returns the object in a slot, if that holds an argument of this frame's native method.
	ArgumentHandle(slot Address) (oops.Object, bool)
}

// A Monitor is an object that a frame has locked.
type Monitor struct {
	// Object has no address if the compiler never allocated it.
	Object     oops.Object
	Eliminated bool
}

// A Stack is a thread's Java frames, innermost first.
type Stack struct {
	Frames []Frame
	// Mounted counts the frames at the top that are those of a virtual thread.
	Mounted int
	// LastSP is the stack pointer of the innermost Java frame.
	LastSP Address
	// Handles are the blocks of local JNI handles that outer native calls have set aside.
	Handles []Address
	// CCallers are the C frames that called Java, innermost first.
	CCallers []CCaller
	// Err says why the frames end before the bottom of the stack.
	Err error
}

// A CCaller is where a native unwinder can go on from, past generated code.
type CCaller struct {
	// Depth counts the Java frames that it called.
	Depth int
	// Link is the frame pointer of the stub that it called.
	Link Address
}

// A Walker knows one VM's frames.
type Walker interface {
	// Walk takes a JavaThread, and its registers if they are known.
	Walk(thread Address, cpu *debugger.CPU) Stack
	// WalkContinuation takes the jdk.internal.vm.Continuation of a virtual thread that is not mounted.
	WalkContinuation(continuation oops.Object) Stack
}

// NewWalker chooses the walker for the target.
func NewWalker(u *oops.Universe) (Walker, error) {
	if u.IsOwnVM() {
		return newAnchored(u)
	}
	cache, err := code.Of(u.DB)
	if err != nil {
		return nil, err
	}
	return newHotSpot(u, cache)
}

func corrupt(format string, args ...any) error {
	return debugger.Errorf(debugger.Corrupt, format, args...)
}
