package frames

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// maxKeptChunks is far more than a virtual thread has, unless it is millions of calls deep.
const maxKeptChunks = 64

// Keep has a sample copy a thread and its stack. If a virtual thread may be mounted, it returns the handle to that.
func Keep(db *types.Database, thread Address, sample *debugger.Sample) (mounted Address, err error) {
	layout, err := types.Globals[struct {
		Size int `vm:"sizeof JavaThread"`
	}](db)
	if err != nil {
		return 0, err
	}
	sample.Keep(debugger.Range{Start: thread, End: thread.Plus(layout.Size)})
	raw, err := types.Read[struct {
		_         types.Struct `vm:"JavaThread"`
		StackBase Address      `vm:"_stack_base"`
		StackSize int          `vm:"_stack_size"`
		LastSP    Address      `vm:"_anchor._last_Java_sp|_top_frame._sp"`
		Object    Address      `vm:"_threadObj"`
		Mounted   Address      `vm:"_vthread,optional"`
	}](db, thread)
	if err != nil {
		return 0, err
	}
	stack := debugger.Range{Start: raw.StackBase.Plus(-raw.StackSize), End: raw.StackBase}
	top := raw.LastSP
	if cpu := sample.CPU(); cpu != nil && stack.Contains(cpu.SP()) {
		top = cpu.SP()
	}
	if stack.Contains(top) {
		sample.KeepStack(top, stack.End)
	}
	sample.Lose(stack)
	if raw.Mounted == 0 {
		return 0, nil
	}
	own, _ := db.Memory().Pointer(raw.Object) // then KeepChunks finds out
	if current, err := db.Memory().Pointer(raw.Mounted); err != nil || current == own {
		return 0, err
	}
	return raw.Mounted, nil
}

// KeepChunks has a sample copy the frames that a mounted virtual thread has left in the heap.
// It reads the way to them as a walk will, so that the sample has that too.
func KeepChunks(u *oops.Universe, mounted Address, sample *debugger.Sample) {
	// The walk reports what cannot be read.
	virtual, _ := u.InHandle(mounted)
	chunk, _ := virtual.GetFrom("java.lang.VirtualThread", "cont").Get("tail").Object()
	for i := 0; i < maxKeptChunks && !chunk.IsNull(); i++ {
		size, _ := chunk.Size()
		sample.Keep(debugger.Range{Start: chunk.Address, End: chunk.Address.Plus(size)})
		chunk, _ = chunk.Get("parent").Object()
	}
}
