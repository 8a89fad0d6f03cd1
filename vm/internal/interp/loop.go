package interp

import (
	"sync/atomic"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
)

// loop runs the top frame, and those that it calls and returns to, until an
// instruction needs help; it leaves that instruction undone. It reports whether it
// stopped at a loop's head instead, for a safepoint or for the compiler.
//
// It calls nothing, which lets Go keep ip, sp and fp in registers, and it writes
// whole slots, which lets the processor forward them to the next read.
func loop(t *layout.JavaThread) (atLoopHead bool) {
	fp := t.Anchor.SP
	ip, sp := fp.Frame().IP-step, fp+address(fp.Frame().SPOffset)
	for {
		ip += step
		in := ip.Instruction()
		var callee address
		var taken bool
		switch in.Op {
		case cf.OpNop:
		case opConst:
			*(sp - 8).I64(), sp = int64(in.A), sp-8
		case opConst2:
			*(sp - 16).I64(), sp = *(ip + 8).I64(), sp-16
		case opLoadHandle:
			*(sp - 8).I64(), sp = *address(in.A).I64(), sp-8
		case opLoad:
			*(sp - 8).I64(), sp = *(fp + address(in.A)).I64(), sp-8
		case opLoadLoad:
			*(sp - 8).I64(), *(sp - 16).I64(), sp, ip =
				*(fp + address(in.A)).I64(), *(fp + address((ip + step).Instruction().A)).I64(), sp-16, ip+step
		case opLoad2:
			*(sp - 16).I64(), sp = *(fp + address(in.A)).I64(), sp-16
		case opStore:
			*(fp + address(in.A)).I64(), sp = *sp.I64(), sp+8
		case opStore2:
			*(fp + address(in.A)).I64(), sp = *sp.I64(), sp+16
		case cf.OpIinc:
			*(fp + address(in.A)).I64() += int64(in.B)
		case cf.OpPop:
			sp += 8
		case cf.OpPop2:
			sp += 16
		case cf.OpDup:
			*(sp - 8).I64(), sp = *sp.I64(), sp-8
		case cf.OpDupX1:
			*(sp - 8).I64(), *sp.I64(), *(sp + 8).I64(), sp = *sp.I64(), *(sp + 8).I64(), *sp.I64(), sp-8
		case cf.OpDup2:
			*(sp - 16).I64(), *(sp - 8).I64(), sp = *sp.I64(), *(sp + 8).I64(), sp-16
		case cf.OpIadd:
			*(sp + 8).I64(), sp = *(sp + 8).I64()+*sp.I64(), sp+8
		case cf.OpLadd:
			*(sp + 16).I64(), sp = *(sp + 16).I64()+*sp.I64(), sp+16
		case cf.OpIsub:
			*(sp + 8).I64(), sp = *(sp + 8).I64()-*sp.I64(), sp+8
		case cf.OpLsub:
			*(sp + 16).I64(), sp = *(sp + 16).I64()-*sp.I64(), sp+16
		case cf.OpImul:
			*(sp + 8).I64(), sp = *(sp + 8).I64()**sp.I64(), sp+8
		case cf.OpLmul:
			*(sp + 16).I64(), sp = *(sp + 16).I64()**sp.I64(), sp+16
		case cf.OpIand:
			*(sp + 8).I64(), sp = *(sp + 8).I64()&*sp.I64(), sp+8
		case cf.OpLand:
			*(sp + 16).I64(), sp = *(sp + 16).I64()&*sp.I64(), sp+16
		case cf.OpIor:
			*(sp + 8).I64(), sp = *(sp + 8).I64()|*sp.I64(), sp+8
		case cf.OpLor:
			*(sp + 16).I64(), sp = *(sp + 16).I64()|*sp.I64(), sp+16
		case cf.OpIxor:
			*(sp + 8).I64(), sp = *(sp + 8).I64()^*sp.I64(), sp+8
		case cf.OpLxor:
			*(sp + 16).I64(), sp = *(sp + 16).I64()^*sp.I64(), sp+16
		case cf.OpFadd:
			*(sp + 8).F32(), sp = *(sp + 8).F32()+*sp.F32(), sp+8
		case cf.OpDadd:
			*(sp + 16).F64(), sp = *(sp + 16).F64()+*sp.F64(), sp+16
		case cf.OpFsub:
			*(sp + 8).F32(), sp = *(sp + 8).F32()-*sp.F32(), sp+8
		case cf.OpDsub:
			*(sp + 16).F64(), sp = *(sp + 16).F64()-*sp.F64(), sp+16
		case cf.OpFmul:
			*(sp + 8).F32(), sp = *(sp + 8).F32()**sp.F32(), sp+8
		case cf.OpDmul:
			*(sp + 16).F64(), sp = *(sp + 16).F64()**sp.F64(), sp+16
		case cf.OpFdiv:
			*(sp + 8).F32(), sp = *(sp + 8).F32() / *sp.F32(), sp+8
		case cf.OpDdiv:
			*(sp + 16).F64(), sp = *(sp + 16).F64() / *sp.F64(), sp+16
		case cf.OpIdiv:
			if *sp.I32() == 0 {
				goto help
			}
			*(sp + 8).I64(), sp = int64(*(sp + 8).I32() / *sp.I32()), sp+8
		case cf.OpLdiv:
			if *sp.I64() == 0 {
				goto help
			}
			*(sp + 16).I64(), sp = *(sp + 16).I64() / *sp.I64(), sp+16
		case cf.OpIrem:
			if *sp.I32() == 0 {
				goto help
			}
			*(sp + 8).I64(), sp = int64(*(sp + 8).I32()%*sp.I32()), sp+8
		case cf.OpLrem:
			if *sp.I64() == 0 {
				goto help
			}
			*(sp + 16).I64(), sp = *(sp + 16).I64()%*sp.I64(), sp+16
		case cf.OpIneg, cf.OpLneg:
			*sp.I64() = -*sp.I64()
		case cf.OpFneg:
			*sp.U64() ^= 1 << 31
		case cf.OpDneg:
			*sp.U64() ^= 1 << 63
		case cf.OpIshl:
			*(sp + 8).I64(), sp = *(sp + 8).I64()<<(*sp.U32()&31), sp+8
		case cf.OpIshr:
			*(sp + 8).I64(), sp = int64(*(sp + 8).I32()>>(*sp.U32()&31)), sp+8
		case cf.OpIushr:
			*(sp + 8).I64(), sp = int64(*(sp + 8).U32()>>(*sp.U32()&31)), sp+8
		case cf.OpLshl:
			*(sp + 8).I64(), sp = *(sp + 8).I64()<<(*sp.U32()&63), sp+8
		case cf.OpLshr:
			*(sp + 8).I64(), sp = *(sp + 8).I64()>>(*sp.U32()&63), sp+8
		case cf.OpLushr:
			*(sp + 8).I64(), sp = int64(*(sp + 8).U64()>>(*sp.U32()&63)), sp+8
		case cf.OpI2l:
			*(sp - 8).I64(), sp = int64(*sp.I32()), sp-8
		case cf.OpL2i:
			*(sp + 8).I64(), sp = *sp.I64(), sp+8
		case cf.OpI2b:
			*sp.I64() = int64(*sp.I8())
		case cf.OpI2c:
			*sp.I64() = int64(*sp.U16())
		case cf.OpI2s:
			*sp.I64() = int64(*sp.I16())
		case cf.OpI2f:
			*sp.F32() = float32(*sp.I32())
		case cf.OpI2d:
			*(sp - 8).F64(), sp = float64(*sp.I32()), sp-8
		case cf.OpL2d:
			*sp.F64() = float64(*sp.I64())
		case cf.OpF2d:
			*(sp - 8).F64(), sp = float64(*sp.F32()), sp-8
		case cf.OpLcmp:
			*(sp + 24).I64(), sp = bit(*(sp + 16).I64() > *sp.I64())-bit(*(sp + 16).I64() < *sp.I64()), sp+24
		case cf.OpDcmpl:
			*(sp + 24).I64(), sp = bit(*(sp + 16).F64() > *sp.F64())+bit(*(sp + 16).F64() >= *sp.F64())-1, sp+24
		case cf.OpDcmpg:
			*(sp + 24).I64(), sp = 1-bit(*(sp + 16).F64() < *sp.F64())-bit(*(sp + 16).F64() <= *sp.F64()), sp+24
		case cf.OpFcmpl:
			*(sp + 8).I64(), sp = bit(*(sp + 8).F32() > *sp.F32())+bit(*(sp + 8).F32() >= *sp.F32())-1, sp+8
		case cf.OpFcmpg:
			*(sp + 8).I64(), sp = 1-bit(*(sp + 8).F32() < *sp.F32())-bit(*(sp + 8).F32() <= *sp.F32()), sp+8
		case cf.OpIfeq:
			taken, sp = *sp.I32() == 0, sp+8
			goto branch
		case cf.OpIfne:
			taken, sp = *sp.I32() != 0, sp+8
			goto branch
		case cf.OpIflt:
			taken, sp = *sp.I32() < 0, sp+8
			goto branch
		case cf.OpIfge:
			taken, sp = *sp.I32() >= 0, sp+8
			goto branch
		case cf.OpIfgt:
			taken, sp = *sp.I32() > 0, sp+8
			goto branch
		case cf.OpIfle:
			taken, sp = *sp.I32() <= 0, sp+8
			goto branch
		case cf.OpIfIcmpeq:
			taken, sp = *(sp + 8).I32() == *sp.I32(), sp+16
			goto branch
		case cf.OpIfIcmpne:
			taken, sp = *(sp + 8).I32() != *sp.I32(), sp+16
			goto branch
		case cf.OpIfIcmplt:
			taken, sp = *(sp + 8).I32() < *sp.I32(), sp+16
			goto branch
		case cf.OpIfIcmpge:
			taken, sp = *(sp + 8).I32() >= *sp.I32(), sp+16
			goto branch
		case cf.OpIfIcmpgt:
			taken, sp = *(sp + 8).I32() > *sp.I32(), sp+16
			goto branch
		case cf.OpIfIcmple:
			taken, sp = *(sp + 8).I32() <= *sp.I32(), sp+16
			goto branch
		case cf.OpIfAcmpeq:
			taken, sp = *(sp + 8).Oop() == *sp.Oop(), sp+16
			goto branch
		case cf.OpIfAcmpne:
			taken, sp = *(sp + 8).Oop() != *sp.Oop(), sp+16
			goto branch
		case cf.OpIfnull:
			taken, sp = *sp.Oop() == 0, sp+8
			goto branch
		case cf.OpIfnonnull:
			taken, sp = *sp.Oop() != 0, sp+8
			goto branch
		case cf.OpGoto:
			taken = true
			goto branch
		case cf.OpTableswitch:
			c := caseAt(in, min(*sp.U32()-uint32(in.A), in.C))
			if c.target <= 0 {
				goto help
			}
			c.count++
			ip, sp = ip+address(c.target)-step, sp+8
		case cf.OpArraylength:
			if *sp.Oop() == 0 {
				goto help
			}
			*sp.I64() = int64(sp.Oop().Length())
		case cf.OpBaload:
			if a := *(sp + 8).Oop(); a == 0 || *sp.U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 8).I64(), sp = int64(*(sp + 8).Oop().Element(*sp.I32(), 0).I8()), sp+8
		case cf.OpCaload:
			if a := *(sp + 8).Oop(); a == 0 || *sp.U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 8).I64(), sp = int64(*(sp + 8).Oop().Element(*sp.I32(), 1).U16()), sp+8
		case cf.OpSaload:
			if a := *(sp + 8).Oop(); a == 0 || *sp.U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 8).I64(), sp = int64(*(sp + 8).Oop().Element(*sp.I32(), 1).I16()), sp+8
		case cf.OpIaload, cf.OpFaload:
			if a := *(sp + 8).Oop(); a == 0 || *sp.U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 8).I64(), sp = int64(*(sp + 8).Oop().Element(*sp.I32(), 2).I32()), sp+8
		case cf.OpAaload:
			if a := *(sp + 8).Oop(); a == 0 || *sp.U32() >= uint32(a.Length()) {
				goto help
			}
			if layout.NarrowReferences {
				*(sp + 8).Oop(), sp = layout.Widen(*(sp + 8).Oop().Element(*sp.I32(), 2).U32()), sp+8
			} else {
				*(sp + 8).I64(), sp = *(sp + 8).Oop().Element(*sp.I32(), 3).I64(), sp+8
			}
		case cf.OpLaload, cf.OpDaload:
			if a := *(sp + 8).Oop(); a == 0 || *sp.U32() >= uint32(a.Length()) {
				goto help
			}
			*sp.I64() = *(sp + 8).Oop().Element(*sp.I32(), 3).I64()
		case cf.OpBastore:
			if a := *(sp + 16).Oop(); a == 0 || *(sp + 8).U32() >= uint32(a.Length()) ||
				*sp.U8() > 1 && a.Klass().ElementType() == layout.BooleanType {
				goto help
			}
			*(sp + 16).Oop().Element(*(sp + 8).I32(), 0).I8(), sp = *sp.I8(), sp+24
		case cf.OpCastore, cf.OpSastore:
			if a := *(sp + 16).Oop(); a == 0 || *(sp + 8).U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 16).Oop().Element(*(sp + 8).I32(), 1).I16(), sp = *sp.I16(), sp+24
		case cf.OpIastore, cf.OpFastore:
			if a := *(sp + 16).Oop(); a == 0 || *(sp + 8).U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 16).Oop().Element(*(sp + 8).I32(), 2).I32(), sp = *sp.I32(), sp+24
		case cf.OpLastore, cf.OpDastore:
			if a := *(sp + 24).Oop(); a == 0 || *(sp + 16).U32() >= uint32(a.Length()) {
				goto help
			}
			*(sp + 24).Oop().Element(*(sp + 16).I32(), 3).I64(), sp = *sp.I64(), sp+32
		case cf.OpAastore:
			a, value := *(sp + 16).Oop(), *sp.Oop()
			if a == 0 || *(sp + 8).U32() >= uint32(a.Length()) ||
				value != 0 && !value.Klass().IsSurelySubtypeOf(a.Klass().Array().Element) {
				goto help
			}
			slot := a.Element(*(sp + 8).I32(), layout.ReferenceShift&3)
			if sp += 24; layout.NarrowReferences {
				*slot.U32() = value.Narrow()
			} else {
				*slot.Oop() = value
			}
			heap.MarkCard(slot)
		case opGetByte:
			if *sp.Oop() == 0 {
				goto help
			}
			*sp.I64() = int64(*sp.Oop().Field(in.A).I8())
		case opGetChar:
			if *sp.Oop() == 0 {
				goto help
			}
			*sp.I64() = int64(*sp.Oop().Field(in.A).U16())
		case opGetInt:
			if *sp.Oop() == 0 {
				goto help
			}
			*sp.I64() = int64(*sp.Oop().Field(in.A).I32())
		case opGetLong:
			if *sp.Oop() == 0 {
				goto help
			}
			*(sp - 8).I64(), sp = *sp.Oop().Field(in.A).I64(), sp-8
		case opGetRef:
			if *sp.Oop() == 0 {
				goto help
			}
			*sp.Oop() = layout.Widen(*sp.Oop().Field(in.A).U32())
		case opGetWideRef:
			if *sp.Oop() == 0 {
				goto help
			}
			*sp.I64() = *sp.Oop().Field(in.A).I64()
		case opLoadGetInt:
			o := *(fp + address(in.A)).Oop()
			if sp, ip = sp-8, ip+step; o == 0 {
				*sp.Oop() = 0
				goto help
			}
			*sp.I64() = int64(*o.Field(ip.Instruction().A).I32())
		case opLoadGetRef:
			o := *(fp + address(in.A)).Oop()
			if sp, ip = sp-8, ip+step; o == 0 {
				*sp.Oop() = 0
				goto help
			}
			*sp.Oop() = layout.Widen(*o.Field(ip.Instruction().A).U32())
		case opPutByte:
			if *(sp + 8).Oop() == 0 || *sp.U8() > uint8(in.B) {
				goto help
			}
			*(sp + 8).Oop().Field(in.A).I8(), sp = *sp.I8(), sp+16
		case opPutInt:
			if *(sp + 8).Oop() == 0 {
				goto help
			}
			*(sp + 8).Oop().Field(in.A).I32(), sp = *sp.I32(), sp+16
		case opPutLong:
			if *(sp + 16).Oop() == 0 {
				goto help
			}
			*(sp + 16).Oop().Field(in.A).I64(), sp = *sp.I64(), sp+24
		case opPutRef:
			if *(sp + 8).Oop() == 0 {
				goto help
			}
			slot := (sp + 8).Oop().Field(in.A)
			if layout.NarrowReferences {
				*slot.U32(), sp = sp.Oop().Narrow(), sp+16
			} else {
				*slot.Oop(), sp = *sp.Oop(), sp+16
			}
			heap.MarkCard(slot)
		case opGetStaticByte:
			*(sp - 8).I64(), sp = int64(*address(in.B).Oop().Field(in.A).I8()), sp-8
		case opGetStaticInt:
			*(sp - 8).I64(), sp = int64(*address(in.B).Oop().Field(in.A).I32()), sp-8
		case opGetStaticRef:
			*(sp - 8).Oop(), sp = layout.Widen(*address(in.B).Oop().Field(in.A).U32()), sp-8
		case opGetStaticWideRef:
			*(sp - 8).I64(), sp = *address(in.B).Oop().Field(in.A).I64(), sp-8
		case opGetStaticLong:
			*(sp - 16).I64(), sp = *address(in.B).Oop().Field(in.A).I64(), sp-16
		case opNew:
			top := t.TLAB.Top
			if top+address(in.B) > t.TLAB.End {
				goto help
			}
			layout.Oop(top).Format(address(in.A))
			t.TLAB.Top, *(sp - 8).Pointer(), sp = top+address(in.B), top, sp-8
		case opCast, opInstanceOf:
			o := *sp.Oop()
			if o == 0 {
				continue
			}
			if k := uint32(o.KlassAddress()); k != in.B && k != in.C && in.C != manyReceivers {
				goto help
			}
			is := o.Klass().IsSurelySubtypeOf(address(in.A).Klass())
			if !is && (in.Op == opCast || address(in.A).Klass().SuperCheckOffset == layout.SecondaryCheck) {
				goto help
			}
			if in.Op == opInstanceOf {
				*sp.I64() = bit(is)
			}
		case opCallStatic:
			callee = address(in.A)
			goto call
		case opCallDirect:
			if callee = address(in.A); *(sp + address(callee.Method().ArgumentsSize) - 8).Oop() == 0 {
				goto help
			}
			goto call
		case opCallChecked:
			m := address(in.A).Method()
			if o := *(sp + address(m.ArgumentsSize) - 8).Oop(); o == 0 ||
				uint32(o.KlassAddress()) != in.B && uint32(o.KlassAddress()) != in.C {
				goto help
			}
			if callee = address(in.A); m.Index < 0 { // private
				goto call
			}
			fallthrough
		case opCallVirtual, opCallInterface:
			m := address(in.A).Method()
			o := *(sp + address(m.ArgumentsSize) - 8).Oop()
			if o == 0 {
				goto help
			}
			k := o.KlassAddress()
			if uint32(k) != in.B && uint32(k) != in.C && in.C != manyReceivers {
				goto help
			}
			table := k + layout.VtableOffset
			if in.Op != opCallVirtual {
				entry := k.Klass().Itable
				for ; *entry.Pointer() != m.Holder; entry += 16 {
					if *entry.Pointer() == 0 {
						goto help
					}
				}
				table = *(entry + 8).Pointer()
			}
			if callee = *(table + 8*address(m.Index)).Pointer(); callee == 0 {
				goto help
			}
			goto call
		case cf.OpReturn, cf.OpIreturn, cf.OpLreturn:
			frame, result := fp.Frame(), *sp.I64()
			if frame.SenderPC != layout.InterpretedPC {
				goto help
			}
			fp += address(frame.SenderOffset)
			t.Anchor.SP, ip, sp = fp, fp.Frame().IP, fp+address(fp.Frame().SPOffset)-address(in.A)
			if in.A != 0 {
				*sp.I64() = result
			}
		default:
			goto help
		}
		continue

	branch:
		if !taken {
			in.C++
			continue
		}
		in.B++
		if ip += address(in.A); in.A <= 0 {
			m := fp.Frame().Method.Method()
			fp.Frame().IP, m.Countdown = ip, m.Countdown-1
			if m.Countdown < 0 || atomic.LoadUint32(&t.PollWord) != 0 {
				fp.Frame().SPOffset = int32(sp - fp)
				return true
			}
		}
		ip -= step
		continue

	call:
		if m, entry := callee.Method(), callee.Method().Entry; entry != 0 && m.Countdown > 0 &&
			sp-address(m.FrameSize) >= t.StackLimit {
			m.Countdown--
			countCallSite(in)
			top := sp + address(m.ArgumentsSize)
			fp.Frame().IP, fp.Frame().SPOffset = ip, int32(top-fp)
			sp, ip = top-address(m.LocalsSize)-layout.FrameHeaderSize, entry
			*sp.Frame() = layout.Frame{Method: callee, IP: ip, SenderOffset: int32(fp - sp)}
			t.Anchor.SP, fp, ip = sp, sp, ip-step
			continue
		}

	help:
		fp.Frame().IP, fp.Frame().SPOffset = ip, int32(sp-fp)
		return false
	}
}
