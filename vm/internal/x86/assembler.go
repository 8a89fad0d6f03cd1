// Package x86 assembles the x86-64 instructions that the compiler uses.
package x86

import "encoding/binary"

// A Reg is a general register or, from XMM0 on, a vector register.
type Reg int8

// The registers, in encoding order.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	XMM0
	XMM15 = XMM0 + 15

	NoReg Reg = -1
)

// IsVector reports whether the register is one for floating point.
func (r Reg) IsVector() bool { return r >= XMM0 }

// An Operand is a register or a place in memory.
type Operand struct {
	Base, Index Reg
	Shift       uint8
	Memory      bool
	Offset      int32
}

// R makes a register an operand.
func R(r Reg) Operand { return Operand{Base: r, Index: NoReg} }

// At is the memory at an offset from a register. With NoReg the offset is an address.
func At[N ~int | ~int32 | ~uintptr](base Reg, offset N) Operand {
	return Operand{Base: base, Index: NoReg, Memory: true, Offset: int32(offset)}
}

// Indexed adds a scaled register to an address.
func (o Operand) Indexed(index Reg, shift uint8) Operand {
	o.Index, o.Shift = index, shift
	return o
}

// A Size is the width of an operation in bytes.
type Size uint8

// The sizes.
const (
	Byte  Size = 1
	Word  Size = 2
	Dword Size = 4
	Qword Size = 8
)

// A Label is a place in the code. The zero value is not yet bound.
type Label struct {
	bound    bool
	position int32
	pending  int32 // the end of the last jump that waits for it; each holds the one before
}

type externalJump struct {
	end    int
	target uintptr
}

// An Assembler accumulates machine code.
type Assembler struct {
	code     []byte
	external []externalJump
}

// Reset empties the assembler, and keeps its memory.
func (a *Assembler) Reset() { a.code, a.external = a.code[:0], a.external[:0] }

// Len returns the size of the code so far.
func (a *Assembler) Len() int { return len(a.code) }

// CopyTo puts the code at its final address.
func (a *Assembler) CopyTo(memory []byte, address uintptr) {
	copy(memory, a.code)
	for _, jump := range a.external {
		binary.LittleEndian.PutUint32(memory[jump.end-4:], uint32(jump.target-address-uintptr(jump.end)))
	}
}

// Bytes appends raw code.
func (a *Assembler) Bytes(code ...byte) { a.code = append(a.code, code...) }

// Int32 appends a 32-bit number.
func (a *Assembler) Int32(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

// Patch replaces the 32-bit number that ends at a position.
func (a *Assembler) Patch(end int, n int32) { binary.LittleEndian.PutUint32(a.code[end-4:], uint32(n)) }

// Bind puts a label here.
func (a *Assembler) Bind(l *Label) {
	l.bound, l.position = true, int32(len(a.code))
	for end := l.pending; end != 0; {
		previous := int32(binary.LittleEndian.Uint32(a.code[end-4:]))
		a.Patch(int(end), l.position-end)
		end = previous
	}
}

func (a *Assembler) branch(l *Label, short byte, long ...byte) {
	if distance := l.position - int32(len(a.code)+2); l.bound && distance >= -128 {
		a.Bytes(short, byte(distance))
		return
	}
	a.Bytes(long...)
	if l.bound {
		a.Int32(l.position - int32(len(a.code)+4))
		return
	}
	a.Int32(l.pending)
	l.pending = int32(len(a.code))
}

func (a *Assembler) branchTo(target uintptr, opcode ...byte) {
	a.Bytes(opcode...)
	a.Int32(0)
	a.external = append(a.external, externalJump{len(a.code), target})
}

// An Opcode is up to three bytes, with any mandatory prefix in the top byte.
type Opcode uint32

// Op emits an instruction that has a ModRM byte. For an opcode with an extension, reg is that number.
func (a *Assembler) Op(size Size, opcode Opcode, reg Reg, rm Operand) {
	if size == Word {
		a.Bytes(0x66)
	}
	if prefix := byte(opcode >> 24); prefix != 0 {
		a.Bytes(prefix)
	}
	rex := extensionBits(reg, rm)
	if size == Qword {
		rex |= 8
	}
	if rex != 0 || size == Byte && (reg >= RSP || !rm.Memory && rm.Base >= RSP) {
		a.Bytes(0x40 | rex)
	}
	for shift := 16; shift > 0; shift -= 8 {
		if b := byte(opcode >> shift); b != 0 {
			a.Bytes(b)
		}
	}
	a.Bytes(byte(opcode))
	a.modRM(reg, rm)
}

func extensionBits(reg Reg, rm Operand) byte {
	high := func(r Reg) byte {
		if r == NoReg {
			return 0
		}
		return byte(r) >> 3 & 1
	}
	return high(reg)<<2 | high(rm.Index)<<1 | high(rm.Base)
}

func (a *Assembler) modRM(reg Reg, rm Operand) {
	const needsSIB, noBase, noIndex = 4, 5, 4
	field, base, index := byte(reg&7)<<3, byte(rm.Base&7), byte(noIndex)
	if rm.Index != NoReg {
		index = byte(rm.Index & 7)
	}
	var mode byte
	switch {
	case !rm.Memory:
		a.Bytes(0xc0 | field | base)
		return
	case rm.Base == NoReg:
		a.Bytes(field|needsSIB, rm.Shift<<6|index<<3|noBase)
		a.Int32(rm.Offset)
		return
	case rm.Offset == 0 && base != noBase:
	case rm.Offset == int32(int8(rm.Offset)):
		mode = 0x40
	default:
		mode = 0x80
	}
	if rm.Index != NoReg || base == needsSIB {
		a.Bytes(mode|field|needsSIB, rm.Shift<<6|index<<3|base)
	} else {
		a.Bytes(mode | field | base)
	}
	switch mode {
	case 0x40:
		a.Bytes(byte(rm.Offset))
	case 0x80:
		a.Int32(rm.Offset)
	}
}
