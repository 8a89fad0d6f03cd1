// Package compilation has what the compiler is asked, and what it asks in turn. The running VM, a replay
// file and a training file each answer through it, so none of them needs to know the compiler.
package compilation

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/profile"
)

// A World is all that the compiler knows of the running VM. Given the same
// answers, it makes the same code. What is not resolved yet is nil or false.
type World interface {
	Known() *meta.Known
	Profile(*meta.Method) profile.Method
	// CodeSize returns the size of a method's compiled code, or 0.
	CodeSize(*meta.Method) int

	Class(holder *meta.Class, index classfile.Index) *meta.Class
	// Visible returns the class that a name already means to a holder's loader.
	Visible(holder *meta.Class, name string) *meta.Class
	ArrayOf(*meta.Class) *meta.Class
	Primitive(kind byte) *meta.Class
	Field(meta.Location) *meta.Field
	Call(meta.Location) (meta.Call, bool)
	Constant(holder *meta.Class, index classfile.Index) (obj.Value, bool)
	Select(receiver *meta.Class, m *meta.Method) *meta.Method
	Initialized(*meta.Class) bool
	Overridden(*meta.Method) bool

	// Read returns a field or an element of a constant object.
	Read(object obj.Ref, offset int32, kind byte) obj.Value
	// Keep returns a handle that lasts as long as a loader, the same one for the same object and loader.
	Keep(object obj.Ref, owner *meta.Loader) obj.Ref

	// Inline has the last word on a decision that the compiler proposes.
	Inline(proposed Decision) Decision
}

// A Decision says whether a call is inlined.
type Decision struct {
	// Depth is 1 for a call in the method being compiled.
	Depth  int
	At     meta.Location
	Callee *meta.Method
	Inline bool
	Reason string
	// Required is set if the callee cannot be inlined at all.
	Required bool
}

// A Request says what to compile.
type Request struct {
	Method *meta.Method
	// EntryBCI is the head of the loop at which the code is entered, or -1.
	EntryBCI int
	// EntryLocks is the number of objects that the frame has locked there.
	EntryLocks int
	// Cautious keeps the branches that the profile never saw, after code has been wrong too often.
	Cautious bool
}
