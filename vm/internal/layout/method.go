package layout

import "unsafe"

// A ConstantPool is followed by one word for each entry.
type ConstantPool struct {
	Metadata
	Tags           *Array[uint8]  `vm:"_tags,Array<u1>*"`
	Holder         *InstanceKlass `vm:"_pool_holder"`
	Bootstraps     *Array[uint16] `vm:"_operands,Array<u2>*"`
	Length         int32          `vm:"_length"`
	Major          uint16         `vm:"_major_version"`
	Minor          uint16         `vm:"_minor_version"`
	SignatureIndex uint16         `vm:"_generic_signature_index"`
	SourceIndex    uint16         `vm:"_source_file_name_index"`
}

// Entries views the words after the pool.
func (p *ConstantPool) Entries() []uint64 {
	return SliceAt[uint64](AddressOf(p).Plus(SizeOf[ConstantPool]()), int(p.Length))
}

// The flags of a ConstMethod.
const (
	HasLineTable = 1 << iota
	HasCheckedExceptions
	HasLocalTable
	HasExceptionTable
)

// A ConstMethod is followed by the bytecodes as the class file has them, then the
// compressed line table. The other tables end where it ends.
type ConstMethod struct {
	Constants      *ConstantPool `vm:"_constants"`
	Words          int32         `vm:"_constMethod_size"`
	Flags          uint32        `vm:"_flags._flags"`
	CodeSize       uint16        `vm:"_code_size"`
	NameIndex      uint16        `vm:"_name_index"`
	SignatureIndex uint16        `vm:"_signature_index"`
	Number         uint16        `vm:"_method_idnum"`
	MaxStack       uint16        `vm:"_max_stack"`
	MaxLocals      uint16        `vm:"_max_locals"`
	ParameterSlots uint16        `vm:"_size_of_parameters"`
}

// A Method has what a call needs.
type Method struct {
	Metadata
	// Entry is the first instruction while a call needs no more than a new
	// interpreted frame, and otherwise 0.
	Entry Address
	// CompiledEntry is where compiled code calls the method.
	CompiledEntry Address `vm:"_from_compiled_entry"`
	// Countdown falls with each call and loop iteration. Below 0 the compiler is asked.
	Countdown int32
	// The sizes are in bytes. FrameSize is all that the method puts on the stack.
	ArgumentsSize, FrameSize int32
	LocalsSize               int32 `vm:"_locals_size"`
	MonitorsSize             int32 `vm:"_monitors_size"`
	// Index is the method's place in the vtable or, in an interface, in the itable.
	Index  int32        `vm:"_vtable_index"`
	Holder Address      // a Klass
	Const  *ConstMethod `vm:"_constMethod"`
	Access AccessFlags  `vm:"_access_flags"`
	// Successor is the current version of a method whose class has been redefined, or 0.
	Successor Address `vm:"_successor,Method*"`
	Peer      unsafe.Pointer
}

// An Instruction is a bytecode, decoded for the interpreter. The meaning of the
// operands depends on Op; resolved references and profiles are kept in them.
type Instruction struct {
	Op    uint8
	Flags uint8
	BCI   uint16 `vm:"_bci"`
	A     int32
	B, C  uint32
}

// InstructionSize is the distance between instructions.
const InstructionSize = 16

// A Frame is the header of an interpreted or native activation. Stacks grow down.
// Above the header are the locals, local 0 highest; below it are the objects that
// the frame has locked, then the operands. A long or double takes two slots and
// is in the lower. Frames hold no absolute stack address, so they can be moved.
type Frame struct {
	Method Address `vm:"_method,Method*"`
	IP     Address `vm:"_ip,Instruction*"` // 0 in a native method
	// SenderPC and the frame's address plus SenderOffset are the caller's Anchor.
	SenderPC     Address `vm:"_sender_pc"`
	SenderOffset int32   `vm:"_sender_offset"`
	// SPOffset leads from the frame to its top operand.
	SPOffset int32 `vm:"_sp_offset"`
}

// FrameHeaderSize is the size of a Frame.
const FrameHeaderSize = 32

// Values of Anchor.PC that are no code address.
const (
	InterpretedPC Address = 0 // SP points to a Frame
	EntryPC       Address = 1 // the VM called Java here; SP points to the Anchor that it had
)

// A ChunkHeader starts the long[] that holds a continuation's frames. The frames
// follow, and then the offset among them of each reference.
type ChunkHeader struct {
	PC         Address `vm:"_pc"`
	Anchor     int32   `vm:"_sp_offset"` // how far above the lowest word the top frame's anchor points
	Words      int32   `vm:"_words"`
	References int64   `vm:"_references"`
}

// An Anchor names an activation. SP is 0 past the oldest.
type Anchor struct {
	PC Address `vm:"_pc"`
	SP Address `vm:"_sp"`
}
