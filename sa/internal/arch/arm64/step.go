package arm64

import (
	"encoding/binary"

	"example.com/jvmsa/sa/internal/arch"
)

// An instruction is told by its bits, as in the Arm Architecture Reference Manual, "A64 instruction set encoding".
type instruction uint32

func fetch(m arch.Memory, addr arch.Address) instruction {
	code := m.Bytes(addr, length)
	if code == nil {
		return 0 // which is undefined
	}
	return instruction(binary.LittleEndian.Uint32(code))
}

func (in instruction) is(mask, value uint32) bool { return uint32(in)&mask == value }
func (in instruction) bits(from, count int) int   { return int(in>>from) & (1<<count - 1) }

func (in instruction) signed(from, count int) arch.Address {
	return arch.Address(int32(in) << (32 - from - count) >> (32 - count))
}

func (in instruction) rd() int { return in.bits(0, 5) }
func (in instruction) rn() int { return in.bits(5, 5) }
func (in instruction) rm() int { return in.bits(16, 5) }

func (in instruction) isCall() bool         { return in.is(0xfc000000, 0x94000000) }
func (in instruction) isIndirectCall() bool { return in.is(0xfffffc1f, 0xd63f0000) }

func callBefore(m arch.Memory, addr arch.Address) (target arch.Address, found bool) {
	if addr%length != 0 {
		return 0, false
	}
	in := fetch(m, addr-length)
	if in.isCall() {
		return addr - length + in.signed(0, 26)*length, true
	}
	return 0, in.isIndirectCall()
}

func step(p *arch.Path) arch.Flow {
	in, at := fetch(p.Memory, p.PC), p.PC
	p.PC += length
	relative := func(kind arch.FlowKind, from, count int) arch.Flow {
		return arch.Flow{Kind: kind, Target: at + in.signed(from, count)*length}
	}
	switch {
	case in.is(0xfffffc1f, 0xd65f0000), in.is(0xfffffbff, 0xd65f0bff): // ret, retaa, retab
		return arch.Flow{Kind: arch.Return}
	case in.isCall(), in.isIndirectCall():
		return arch.Flow{Kind: arch.Call}
	case in.is(0xfffffc1f, 0xd61f0000): // br
		if to := in.rn(); to == rscratch1 || to == ip0 || to == ip1 {
			return arch.Flow{Kind: arch.Far}
		}
		return arch.Flow{Kind: arch.Indirect}
	case in.is(0xfc000000, 0x14000000): // b
		return relative(arch.Jump, 0, 26)
	case in.is(0xff000000, 0x54000000), in.is(0x7e000000, 0x34000000): // b.cond, cbz, cbnz
		return relative(arch.Branch, 5, 19)
	case in.is(0x7e000000, 0x36000000): // tbz, tbnz
		return relative(arch.Branch, 5, 14)
	case in.is(0xffe0001f, 0xd4000001): // svc
	case in.is(0xff000000, 0xd4000000), in.is(0xffff0000, 0), !apply(in, p): // traps, udf
		return arch.Flow{Kind: arch.Lost}
	}
	return arch.Flow{}
}

// followed returns one of the registers that a path knows, or nil. It is for operands in which 31 means sp.
func followed(p *arch.Path, register int) *arch.Address {
	switch register {
	case sp:
		return &p.SP
	case fp:
		return &p.FP
	case lr:
		return &p.Link
	case p.ConstantIn:
		return &p.Constant
	}
	return nil
}

// apply runs an instruction. It returns false if sp changes in a way that cannot be followed.
func apply(in instruction, p *arch.Path) bool {
	switch {
	case in.is(0xbf800000, 0x91000000): // add or sub, of a constant
		amount := arch.Address(in.bits(10, 12)) << (12 * in.bits(22, 1))
		return add(in, p, &amount)
	case in.is(0xbfe00000, 0x8b200000): // add or sub, of an extended register
		if in.rm() != p.ConstantIn || in.bits(10, 3) != 0 {
			return in.rd() != sp
		}
		return add(in, p, &p.Constant)
	case in.is(0x3f800000, 0x12800000) && in.rd() < fp: // movn or movz
		p.ConstantIn, p.Constant = in.rd(), arch.Address(in.bits(5, 16))<<(16*in.bits(21, 2))
		if in.bits(30, 1) == 0 {
			p.Constant = ^p.Constant
		}
	case in.is(0xff80001f, 0x9200001f), in.is(0xffa0f81f, 0x0420501f): // and, addvl or addpl, to sp
		return false
	case in.is(0x3a000000, 0x28000000):
		transferPair(in, p)
	case in.is(0x3b000000, 0x39000000), in.is(0x3b200000, 0x38000000):
		transferOne(in, p)
	case in.is(0xbfa00000, 0x0c800000) && in.rn() == sp:
		return transferVectors(in, p)
	}
	return true
}

func add(in instruction, p *arch.Path, amount *arch.Address) bool {
	to, from := followed(p, in.rd()), followed(p, in.rn())
	switch {
	case to == nil:
	case from == nil && in.rd() == p.ConstantIn:
		p.ConstantIn = arch.None
	case from == nil:
		return in.rd() != sp
	case in.bits(30, 1) == 0:
		*to = *from + *amount
	default:
		*to = *from - *amount
	}
	return true
}

// The ways to address memory. In the last two the base register moves, after the access or before it.
const (
	postIndex = 1
	preIndex  = 3
)

// transfer loads or stores the 64-bit registers of a list, and moves the base.
func transfer(in instruction, p *arch.Path, offset arch.Address, mode int, registers ...int) {
	if in.rn() != sp && in.rn() != fp {
		return
	}
	base := followed(p, in.rn())
	addr := *base + offset
	if mode == postIndex {
		addr = *base
	}
	if mode == postIndex || mode == preIndex {
		*base += offset
	}
	for i, register := range registers {
		at := addr + arch.Address(i*arch.WordSize)
		switch {
		case register != fp && register != lr:
		case in.bits(22, 1) == 1:
			*followed(p, register) = p.Load(at)
		default:
			p.Store(at, *followed(p, register))
		}
	}
}

func transferPair(in instruction, p *arch.Path) {
	size, offset, mode := in.bits(30, 2), in.signed(15, 7), in.bits(23, 2)
	switch vector := in.bits(26, 1) == 1; {
	case vector:
		transfer(in, p, offset<<(2+size), mode)
	case size == 2:
		transfer(in, p, offset*arch.WordSize, mode, in.rd(), in.bits(10, 5))
	default:
		transfer(in, p, offset*4, mode)
	}
}

func transferOne(in instruction, p *arch.Path) {
	var registers []int
	if in.is(0xc4800000, 0xc0000000) { // a whole general register
		registers = []int{in.rd()}
	}
	if unsigned := in.bits(24, 1) == 1; unsigned {
		transfer(in, p, arch.Address(in.bits(10, 12))*arch.WordSize, 0, registers...)
	} else {
		transfer(in, p, in.signed(12, 9), in.bits(10, 2), registers...)
	}
}

// transferVectors is for ld1 and st1 that move sp, with which stubs save the floating-point registers.
func transferVectors(in instruction, p *arch.Path) bool {
	counts := map[int]int{0: 4, 2: 4, 4: 3, 6: 3, 7: 1, 8: 2, 10: 2}
	switch in.rm() {
	case sp: // which here means their size
		p.SP += arch.Address(counts[in.bits(12, 4)] * 8 << in.bits(30, 1))
	case p.ConstantIn:
		p.SP += p.Constant
	default:
		return false
	}
	return true
}
