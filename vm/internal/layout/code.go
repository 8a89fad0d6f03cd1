package layout

import "unsafe"

// RunningPC is the Anchor.PC of a thread that is in compiled code, whose registers name its top frame.
const RunningPC Address = 2

// A CompiledMethod is machine code with what the runtime must know about its frames.
//
// A frame is FrameSize bytes from the stack pointer up, and then the return
// address. Any other Anchor.PC than those named is such a return address.
type CompiledMethod struct {
	Method    Address `vm:"_method,Method*"`
	Start     Address `vm:"_code_begin"`
	End       Address `vm:"_code_end"`
	Sites     Address `vm:"_sites,CodeSite*"` // in the order of their offsets
	Data      Address `vm:"_data,int*"`
	SiteCount int32   `vm:"_site_count"`
	FrameSize int32   `vm:"_frame_bytes"`
	// FrameReady is the offset from which the frame exists. It goes just before each ret.
	FrameReady int32 `vm:"_frame_complete_offset"`
	ID         int32 `vm:"_compile_id"`
	EntryBCI   int32 `vm:"_entry_bci"` // -1 unless the code is entered at a loop
	Peer       unsafe.Pointer
}

// A Site is a return address in compiled code. Scope and References index the method's Data.
type Site struct {
	Offset int32 `vm:"_pc_offset"`
	// Scope leads to a ScopeHeader and then a location for each local, operand and lock.
	Scope int32 `vm:"_scope_index"`
	// References leads to a count and then the offsets from the stack pointer of the frame's references.
	References int32 `vm:"_references_index"`
	Operand    uint32
	Request    uint8
	// Catches marks a call that may be returned to with an exception in the thread's Caught.
	Catches bool
}

// A ScopeHeader describes one of the methods that share a compiled frame.
type ScopeHeader struct {
	Method uint32 `vm:"_method"`
	BCI    int32  `vm:"_bci"`    // -1 before a synchronized method has its lock
	Caller int32  `vm:"_caller"` // -1 for the outermost
	Locals int32  `vm:"_locals"`
	Stack  int32  `vm:"_operands"`
	Locks  int32  `vm:"_locks"`
}

// The low two bits of a location say what the rest is.
const (
	InHandle      = iota // the address of a handle, or 0 for null or a dead value
	InFrame              // an offset from the stack pointer; negative for a saved register
	SmallConstant        // the value, times four
	WideConstant         // the index in Data of the value, times four; if negative, that of a VirtualObject
	LocationMask  = 3
)

// A VirtualObject is one that compiled code did without. A VirtualField follows for each that it used.
type VirtualObject struct {
	Klass uint32 `vm:"_klass"`
	// Identity is the same wherever the scopes of a site mean the same object.
	Identity, Fields int32
}

// A VirtualField has a descriptor letter, and the location of its value. An array's first is its length.
// A box's second is the cache of its class, with the lowest value in that for an offset.
type VirtualField struct{ Offset, Kind, Location int32 }

// A Link lies above the return address of compiled code that Go called.
type Link struct {
	SenderPC     Address `vm:"_sender_pc"`
	SenderOffset int32   `vm:"_sender_offset"`
	ResultSlots  int32
}

// A CompileTask is the work of a compiler thread.
type CompileTask struct {
	Method   Address    `vm:"_method,Method*"`
	ID       int32      `vm:"_compile_id"`
	EntryBCI int32      `vm:"_osr_bci"`
	Replay   ReplayText `vm:"_replay"`
}

// ReplayText is the replay file of a compilation so far: its body, and its last line without the line end.
type ReplayText struct {
	Body       Address `vm:"_body,u1*"`
	Last       Address `vm:"_last_line,u1*"`
	BodyLength int32   `vm:"_body_length"`
	LastLength int32   `vm:"_last_line_length"`
}

// CodeGranuleShift is the logarithm of the bytes that an entry of the code cache's map covers.
const CodeGranuleShift = 8
