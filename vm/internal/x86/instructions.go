package x86

import "encoding/binary"

// Opcodes whose register operand is the destination, unless they store.
const (
	Load          Opcode = 0x8b
	Lea           Opcode = 0x8d
	Test          Opcode = 0x85
	Exchange      Opcode = 0x87
	Multiply      Opcode = 0x0faf
	ZeroExtend8   Opcode = 0x0fb6
	ZeroExtend16  Opcode = 0x0fb7
	SignExtend8   Opcode = 0x0fbe
	SignExtend16  Opcode = 0x0fbf
	SignExtend32  Opcode = 0x63
	PopCount      Opcode = 0xf3000fb8
	TrailingZeros Opcode = 0xf3000fbc
	LeadingZeros  Opcode = 0xf3000fbd

	LockedCompareExchange Opcode = 0xf0000fb1
	LockedExchangeAdd     Opcode = 0xf0000fc1

	MoveVector    Opcode = 0x0f28
	XorVector     Opcode = 0x0f57
	AndVector     Opcode = 0x0f54
	ToVector      Opcode = 0x66000f6e
	FromVector    Opcode = 0x66000f7e
	CompareFloat  Opcode = 0x0f2e
	CompareDouble Opcode = 0x66000f2e
	RoundDouble   Opcode = 0x660f3a0b
)

// Scalar floating-point opcodes, for use with Single or Double.
const (
	ScalarLoad     Opcode = 0x0f10
	ScalarStore    Opcode = 0x0f11
	ScalarFromInt  Opcode = 0x0f2a
	ScalarTruncate Opcode = 0x0f2c
	ScalarSqrt     Opcode = 0x0f51
	ScalarAdd      Opcode = 0x0f58
	ScalarMultiply Opcode = 0x0f59
	ScalarConvert  Opcode = 0x0f5a
	ScalarSubtract Opcode = 0x0f5c
	ScalarDivide   Opcode = 0x0f5e

	Single Opcode = 0xf3 << 24
	Double Opcode = 0xf2 << 24
)

// An ALU is one of the eight classic two-operand operations.
type ALU Reg

// The operations that are used.
const (
	Add ALU = 0
	Or  ALU = 1
	And ALU = 4
	Sub ALU = 5
	Xor ALU = 6
	Cmp ALU = 7
)

// Arith computes reg = reg op rm.
func (a *Assembler) Arith(op ALU, size Size, reg Reg, rm Operand) {
	a.Op(size, Opcode(op)<<3|3, reg, rm)
}

// ArithImm computes rm = rm op n.
func (a *Assembler) ArithImm(op ALU, size Size, rm Operand, n int32) {
	if n == int32(int8(n)) {
		a.Op(size, 0x83, Reg(op), rm)
		a.Bytes(byte(n))
		return
	}
	a.ArithWide(op, size, rm, n)
}

// ArithWide is ArithImm with a number that can be patched.
func (a *Assembler) ArithWide(op ALU, size Size, rm Operand, n int32) {
	a.Op(size, 0x81, Reg(op), rm)
	a.Int32(n)
}

// A Unary is an operation on one operand, or on RDX:RAX and one operand.
type Unary Reg

// The operations.
const (
	Negate          Unary = 3
	WideUnsignedMul Unary = 4
	WideMul         Unary = 5
	Divide          Unary = 7
)

// Unary emits one of those.
func (a *Assembler) Unary(op Unary, size Size, rm Operand) { a.Op(size, 0xf7, Reg(op), rm) }

// SignIntoRDX prepares a division.
func (a *Assembler) SignIntoRDX(size Size) {
	if size == Qword {
		a.Bytes(0x48)
	}
	a.Bytes(0x99)
}

// MultiplyImm computes reg = rm * n.
func (a *Assembler) MultiplyImm(size Size, reg Reg, rm Operand, n int32) {
	a.Op(size, 0x69, reg, rm)
	a.Int32(n)
}

// TestImm sets the flags by the low byte of rm and a mask.
func (a *Assembler) TestImm(rm Operand, mask byte) {
	a.Op(Byte, 0xf6, 0, rm)
	a.Bytes(mask)
}

// A Shift is a direction to shift in.
type Shift Reg

// The shifts.
const (
	RotateLeft    Shift = 0
	Left          Shift = 4
	RightUnsigned Shift = 5
	Right         Shift = 7
)

// ShiftImm shifts a register by a constant.
func (a *Assembler) ShiftImm(op Shift, size Size, reg Reg, count byte) {
	a.Op(size, 0xc1, Reg(op), R(reg))
	a.Bytes(count)
}

const vexPrefix, shiftOpcode = 0xc4, 0xf7

// ShiftBy computes reg = rm shifted by count. It needs BMI2.
func (a *Assembler) ShiftBy(op Shift, size Size, reg Reg, rm Operand, count Reg) {
	prefix := [...]byte{Left: 1, Right: 2, RightUnsigned: 3}[op]
	a.Bytes(vexPrefix, ^extensionBits(reg, rm)<<5|2, byte(size/Qword)<<7|^byte(count)&15<<3|prefix, shiftOpcode)
	a.modRM(reg, rm)
}

// SwapBytes reverses the bytes of a register.
func (a *Assembler) SwapBytes(size Size, reg Reg) {
	a.Bytes(0x40|byte(size)&8|byte(reg)>>3, 0x0f, 0xc8|byte(reg)&7)
}

// Store writes a general register.
func (a *Assembler) Store(size Size, to Operand, from Reg) {
	if size == Byte {
		a.Op(size, 0x88, from, to)
	} else {
		a.Op(size, 0x89, from, to)
	}
}

// StoreImm writes a constant.
func (a *Assembler) StoreImm(size Size, to Operand, n int32) {
	opcode := Opcode(0xc7)
	if size == Byte {
		opcode = 0xc6
	}
	a.Op(size, opcode, 0, to)
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n))[:len(a.code)+int(min(size, Dword))]
}

// LoadImm sets a general register, and leaves the flags alone.
func (a *Assembler) LoadImm(reg Reg, n int64) {
	switch {
	case n == int64(uint32(n)):
		if reg >= R8 {
			a.Bytes(0x41)
		}
		a.Bytes(0xb8 | byte(reg)&7)
		a.Int32(int32(n))
	case n == int64(int32(n)):
		a.StoreImm(Qword, R(reg), int32(n))
	default:
		a.Bytes(0x48|byte(reg)>>3, 0xb8|byte(reg)&7)
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n))
	}
}

// Move copies 64 bits between any two places. From memory to memory it uses R11.
func (a *Assembler) Move(to, from Operand) {
	toVector, fromVector := !to.Memory && to.Base.IsVector(), !from.Memory && from.Base.IsVector()
	switch {
	case to == from:
	case toVector && fromVector:
		a.Op(Dword, MoveVector, to.Base, from)
	case toVector:
		a.Op(Qword, ToVector, to.Base, from)
	case fromVector:
		a.Op(Qword, FromVector, from.Base, to)
	case !to.Memory:
		a.Op(Qword, Load, to.Base, from)
	case !from.Memory:
		a.Store(Qword, to, from.Base)
	default:
		a.Op(Qword, Load, R11, from)
		a.Store(Qword, to, R11)
	}
}

// A Condition is a test of the flags.
type Condition uint8

// The conditions.
const (
	Overflow Condition = iota
	_
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	_
	_
	Parity
	_
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not returns the opposite condition.
func (c Condition) Not() Condition { return c ^ 1 }

// Set writes a condition into the low byte of a register.
func (a *Assembler) Set(c Condition, reg Reg) { a.Op(Byte, 0x0f90|Opcode(c), 0, R(reg)) }

// MoveIf is a conditional move.
func (a *Assembler) MoveIf(c Condition, size Size, reg Reg, rm Operand) {
	a.Op(size, 0x0f40|Opcode(c), reg, rm)
}

func (a *Assembler) Jump(l *Label)                { a.branch(l, 0xeb, 0xe9) }
func (a *Assembler) JumpIf(c Condition, l *Label) { a.branch(l, 0x70|byte(c), 0x0f, 0x80|byte(c)) }
func (a *Assembler) JumpTo(target uintptr)        { a.branchTo(target, 0xe9) }
func (a *Assembler) CallTo(target uintptr)        { a.branchTo(target, 0xe8) }
func (a *Assembler) JumpThrough(rm Operand)       { a.Op(Dword, 0xff, 4, rm) }
func (a *Assembler) CallThrough(rm Operand)       { a.Op(Dword, 0xff, 2, rm) }
func (a *Assembler) Push(reg Reg)                 { a.Op(Dword, 0xff, 6, R(reg)) }
func (a *Assembler) Pop(rm Operand)               { a.Op(Dword, 0x8f, 0, rm) }
func (a *Assembler) Return()                      { a.Bytes(0xc3) }

// JumpToIf is JumpIf to an address.
func (a *Assembler) JumpToIf(c Condition, target uintptr) { a.branchTo(target, 0x0f, 0x80|byte(c)) }

// Prefetch brings memory into the second level of the cache. It cannot fault.
func (a *Assembler) Prefetch(at Operand) { a.Op(Dword, 0x0f18, 2, at) }

// Fence orders earlier stores before later loads.
func (a *Assembler) Fence() {
	const belowStack = -64
	a.Bytes(0xf0)
	a.ArithImm(Add, Dword, At(RSP, belowStack), 0)
}
