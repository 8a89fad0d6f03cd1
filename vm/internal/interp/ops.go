package interp

import (
	"math"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

type (
	address     = layout.Address
	instruction = layout.Instruction
)

// step leads from an instruction to the next.
const step = layout.InstructionSize

// An instruction keeps its bytecode's opcode where that is enough. These are the
// others: merged forms, and what an instruction becomes once it is resolved.
// A local is named by its offset from the frame, a branch target by its offset
// from the instruction, and metadata by its address.
const (
	opConst  = cf.OpBipush // A
	opConst2 = cf.OpSipush // B and C
	opLoad   = cf.OpIload  // A: the local
	opLoad2  = cf.OpLload
	opStore  = cf.OpIstore
	opStore2 = cf.OpLstore

	opLoadHandle = cf.OpcodeCount + iota - 6 // A: the handle

	// A: the field's offset. A static field's has its mirror's handle in B,
	// and opPutByte the largest value that needs no narrowing.
	opGetByte
	opGetChar
	opGetInt
	opGetLong
	opGetRef // a narrow one
	opGetWideRef
	opPutByte
	opPutInt
	opPutLong
	opPutRef
	opGetStaticByte
	opGetStaticInt
	opGetStaticRef
	opGetStaticWideRef
	opGetStaticLong
	opAnyField // the rare accesses; C has the kind, and Flags the rest

	// A: the method. B and C: the receiver's profile, or an appendix's handle in B.
	opCallStatic
	opCallDirect
	opCallVirtual
	opCallInterface
	opCallChecked // an invokeinterface whose receiver needs a check, which those in the profile have passed
	opCallAppendix

	// A: the class. opNew has its size in B, and a type test a profile in B and C.
	opNew
	opNewArray
	opCast
	opInstanceOf

	opLoadGetInt // opLoad and the opGetInt after it
	opLoadGetRef
	opLoadLoad

	opLockMethod
	opUnlockAndReturn // like any return, it has the size of the result in A
	opNarrow          // A: the kind of a method's result
	opEnterContinuation
	opYield
	opWait
	opMath // A: the index in routine.Math; B: the number of arguments
)

// Flags of opAnyField.
const (
	fieldStatic   = 1
	fieldStore    = 2
	fieldVolatile = 4
)

// manyReceivers in operand C means that more than two classes were seen.
const manyReceivers = 1

// profilesReceiver reports whether an instruction has classes in B and C.
func profilesReceiver(op uint8) bool {
	return op >= opCallVirtual && op <= opCallChecked || op == opCast || op == opInstanceOf
}

func bit(b bool) (n int64) {
	if b {
		n = 1
	}
	return n
}

// countCallSite keeps, in the Flags of a call, how often it has run, as far as they can count.
func countCallSite(in *instruction) {
	if in.Flags != math.MaxUint8 {
		in.Flags++
	}
}
