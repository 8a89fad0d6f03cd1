package amd64

import (
	"encoding/binary"

	"golang.org/x/arch/x86/x86asm"

	"example.com/jvmsa/sa/internal/arch"
)

func callBefore(m arch.Memory, addr arch.Address) (target arch.Address, found bool) {
	const relativeCall, indirect, callRegister = 0xe8, 0xff, 0xd0
	switch before := m.Bytes(addr-5, 5); {
	case before == nil:
		return 0, false
	case before[3] == indirect && before[4]&^7 == callRegister:
		return 0, true
	default:
		return addr + arch.Address(int32(binary.LittleEndian.Uint32(before[1:]))), before[0] == relativeCall
	}
}

func step(p *arch.Path) arch.Flow {
	inst, ok := operation(p.Memory.Bytes(p.PC, maxLength))
	if !ok {
		return arch.Flow{Kind: arch.Lost}
	}
	p.PC += arch.Address(inst.Len)
	offset, direct := inst.Args[0].(x86asm.Rel)
	flow := arch.Flow{Target: p.PC + arch.Address(offset)}
	switch op := inst.Op; {
	case op == x86asm.RET:
		flow.Kind = arch.Return
	case op == x86asm.CALL:
		flow.Kind = arch.Call
	case op == x86asm.JMP && direct:
		flow.Kind = arch.Jump
	case op == x86asm.JMP:
		flow.Kind = arch.Indirect
	case direct:
		flow.Kind = arch.Branch
	case op == x86asm.HLT, op == x86asm.UD2, !apply(inst, p):
		flow.Kind = arch.Lost
	}
	return flow
}

// onStack returns the address of an operand that is relative to rsp or rbp.
func onStack(p *arch.Path, arg x86asm.Arg) (arch.Address, bool) {
	m, ok := arg.(x86asm.Mem)
	base := map[x86asm.Reg]arch.Address{x86asm.RSP: p.SP, x86asm.RBP: p.FP}[m.Base]
	return base + arch.Address(int32(m.Disp)), ok && base != 0 && m.Index == 0
}

// apply runs an instruction. It returns false if rsp changes in a way that cannot be followed.
func apply(inst x86asm.Inst, p *arch.Path) bool {
	to, from := inst.Args[0], inst.Args[1]
	switch op := inst.Op; {
	case op == x86asm.PUSH || op == x86asm.PUSHFQ:
		if p.SP -= arch.WordSize; to == x86asm.RBP {
			p.Store(p.SP, p.FP)
		}
	case op == x86asm.LEAVE:
		p.SP, p.FP = p.FP+arch.WordSize, p.Load(p.FP)
	case to == x86asm.RSP:
		return moveSP(op, from, p)
	case op == x86asm.POP || op == x86asm.POPFQ:
		if to == x86asm.RBP {
			p.FP = p.Load(p.SP)
		}
		p.SP += arch.WordSize
	case op == x86asm.MOV && to == x86asm.RBP && from == x86asm.RSP:
		p.FP = p.SP
	case op == x86asm.MOV && from == x86asm.RBP:
		if addr, known := onStack(p, to); known {
			p.Store(addr, p.FP)
		}
	}
	return true
}

func moveSP(op x86asm.Op, from x86asm.Arg, p *arch.Path) bool {
	amount, immediate := from.(x86asm.Imm)
	addr, known := onStack(p, from)
	switch {
	case op == x86asm.ADD && immediate:
		p.SP += arch.Address(amount)
	case op == x86asm.SUB && immediate:
		p.SP -= arch.Address(amount)
	case op == x86asm.AND && immediate:
		p.SP &= arch.Address(amount)
	case op == x86asm.MOV && from == x86asm.RBP:
		p.SP = p.FP
	case op == x86asm.LEA && known:
		p.SP = addr
	default:
		return op == x86asm.CMP || op == x86asm.TEST
	}
	return true
}
