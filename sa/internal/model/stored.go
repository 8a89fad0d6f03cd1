package model

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A RecordedThread is one whose stack a heap dump has.
type RecordedThread struct {
	Object debugger.Address
	// Frames are innermost first.
	Frames []RecordedFrame
}

// A RecordedFrame has the objects that it refers to, but not which variable has each.
type RecordedFrame struct {
	Class, Method, Descriptor, File string
	Line                            int
	Native                          bool
	Held                            []debugger.Address
}

// Stored returns a database with no tables and no memory, whose model is that of a stored heap.
func Stored(u *oops.Universe, threads []RecordedThread) *types.Database {
	u.DB = new(types.Database).At(nil)
	m := &Model{Universe: u, Recorded: threads, Walker: func() (frames.Walker, error) {
		return nil, debugger.Errorf(debugger.Unsupported, "a heap dump does not have the memory of stacks")
	}}
	_, _ = types.Once(u.DB, func(*types.Database) (*Model, error) { return m, nil })
	return u.DB
}
