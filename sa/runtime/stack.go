package runtime

import (
	"cmp"
	"fmt"
	"strconv"

	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/oops"
)

// A FrameKind says how a frame is being run.
type FrameKind string

// The kinds of frame.
const (
	Interpreted FrameKind = "interpreted"
	Compiled    FrameKind = "compiled"
	Inlined     FrameKind = "inlined"
	// Native is a Java method that is written in C.
	Native FrameKind = "native"
	// C is a function of C or C++.
	C FrameKind = "c"
)

// A Frame is one call of a Java method, or in a mixed stack of a C function.
type Frame struct {
	Kind   FrameKind `json:"kind"`
	Class  string    `json:"class"`
	Method string    `json:"method"`
	// Descriptor tells overloaded methods apart.
	Descriptor string `json:"descriptor"`
	// Module is as in "java.base@25", and empty for the unnamed one.
	Module string `json:"module,omitempty"`
	// File is empty, and Line is 0, where the class does not say.
	File  string `json:"file"`
	Line  int    `json:"line"`
	BCI   int    `json:"bci"`
	Locks []Lock `json:"locks"`
	// Function is set for the kind C alone.
	*Function

	// SP and PC are those of the machine frame, which inlined calls share.
	SP, PC Address `json:"-"`

	source   *frames.Frame
	recorded *recordedFrame
}

// String formats the frame as stack traces do.
func (f Frame) String() string {
	// One concatenation makes one allocation, which counts in a dump of a million frames.
	place, colon, line, slash := f.File, "", "", ""
	switch {
	case f.Function != nil:
		return f.Text
	case f.Kind == Native:
		place = "Native Method"
	case f.File == "" && f.Line > 0 && f.Descriptor == "":
		// jhsdb prints the line without the file.
		place, colon, line = "Unknown Source", ":", strconv.Itoa(f.Line)
	case f.File == "":
		place = "Unknown Source"
	case f.Line > 0:
		colon, line = ":", strconv.Itoa(f.Line)
	}
	if f.Module != "" {
		slash = "/"
	}
	return f.Class + "." + f.Method + "(" + f.Module + slash + place + colon + line + ")"
}

// SamePlace reports whether two frames are at one instruction of one method, however each is being run.
func (f Frame) SamePlace(other Frame) bool {
	return f.Class == other.Class && f.Method == other.Method && f.Descriptor == other.Descriptor && f.BCI == other.BCI &&
		f.Line == other.Line && (f.Function == nil || f.PC == other.PC)
}

// Frames returns the thread's stack, innermost first. With an error, it returns what could be read.
// The frames of a mounted virtual thread are its own, and not its carrier's.
func (t *JavaThread) Frames() ([]Frame, error) {
	if t.vm.model.Store != nil {
		return t.recordedFrames()
	}
	walked, walkErr := t.ownFrames()
	result := make([]Frame, len(walked))
	var firstErr error
	for i, f := range walked {
		var err error
		result[i], err = t.vm.describe(&walked[i])
		locks, lockErr := t.locks(f, i == 0)
		if result[i].Locks, err = locks, cmp.Or(err, lockErr); err != nil && firstErr == nil {
			firstErr = fmt.Errorf("in %v: %w", f.Method, err)
		}
	}
	return result, cmp.Or(walkErr, firstErr)
}

// LastJavaSP returns the stack pointer of the thread's innermost Java frame, or 0.
func (t *JavaThread) LastJavaSP() Address { return t.walk().LastSP }

func (t *JavaThread) ownFrames() ([]frames.Frame, error) {
	if t.Carrier != nil {
		stack := t.Carrier.walk()
		if stack.Mounted == 0 && stack.Err != nil {
			return stack.Frames, stack.Err
		}
		return stack.Frames[:stack.Mounted], nil
	}
	stack := t.walk()
	if t.Mounted == nil {
		return stack.Frames, stack.Err
	}
	if stack.Mounted == 0 && stack.Err != nil {
		return nil, stack.Err
	}
	return stack.Frames[stack.Mounted:], stack.Err
}

func (t *JavaThread) walk() *frames.Stack {
	if t.walked != nil {
		return t.walked
	}
	var stack frames.Stack
	walker, err := t.vm.model.Walker()
	switch {
	case err != nil:
		stack.Err = err
	case t.Virtual:
		var continuation oops.Object
		if continuation, stack.Err = t.object.Get("cont").Object(); stack.Err == nil {
			stack = walker.WalkContinuation(continuation)
		}
	default:
		stack = walker.Walk(t.Address, t.OS.CPU())
	}
	t.walked = &stack
	return t.walked
}

type callSite struct {
	method *oops.Method
	bci    int
}

// describe remembers each call site, since threads by the thousand share a few.
func (vm *VM) describe(f *frames.Frame) (Frame, error) {
	site := callSite{f.Method, f.BCI}
	frame, known := vm.callSites[site]
	var err error
	if !known {
		holder := f.Method.Holder
		file, fileErr := holder.SourceFile()
		line, lineErr := f.Method.Line(f.BCI)
		module, moduleErr := holder.Module()
		frame = Frame{
			Class: holder.Name, Method: f.Method.Name, Descriptor: f.Method.Descriptor,
			Module: module.String(), File: file, Line: line, BCI: f.BCI,
		}
		if err = cmp.Or(fileErr, lineErr, moduleErr); err == nil {
			vm.callSites[site] = frame
		}
	}
	frame.Kind, frame.SP, frame.PC, frame.source = FrameKind(f.Kind), f.SP, f.PC, f
	return frame, err
}
