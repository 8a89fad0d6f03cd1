package x86

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

func disassemble(t *testing.T, a *Assembler) (instructions []x86asm.Inst) {
	t.Helper()
	code := make([]byte, a.Len())
	a.CopyTo(code, 0)
	for len(code) > 0 {
		inst, err := x86asm.Decode(code, 64)
		if err != nil {
			t.Fatalf("% x: %v", code, err)
		}
		instructions, code = append(instructions, inst), code[inst.Len:]
	}
	return instructions
}

// Some registers change the encoding of an address, so every combination is tried.
func TestEveryAddress(t *testing.T) {
	decoded := func(r Reg) x86asm.Reg {
		if r == NoReg {
			return 0
		}
		return x86asm.RAX + x86asm.Reg(r)
	}
	for base := NoReg; base <= R15; base++ {
		for index := NoReg; index <= R15; index++ {
			for i, offset := range []int32{0, -128, 127, 128, 1 << 30} {
				if index == RSP {
					continue
				}
				var a Assembler
				to, shift := Reg(i*3), uint8(i%4)
				a.Move(R(to), At(base, offset).Indexed(index, shift))
				inst := disassemble(t, &a)[0]
				got, ok := inst.Args[1].(x86asm.Mem)
				if !ok || inst.Len != a.Len() || inst.Args[0] != decoded(to) || got.Base != decoded(base) || got.Index != decoded(index) ||
					int32(got.Disp) != offset || index != NoReg && got.Scale != 1<<shift {
					t.Errorf("base %d, index %d, shift %d, offset %d: %v", base, index, shift, offset, inst)
				}
			}
		}
	}
}

func TestInstructions(t *testing.T) {
	for want, emit := range map[string]func(*Assembler){
		"mov byte ptr [rax], sil":           func(a *Assembler) { a.Store(Byte, At(RAX, 0), RSI) },
		"mov word ptr [r13], 0x1234":        func(a *Assembler) { a.StoreImm(Word, At(R13, 0), 0x1234) },
		"setl dil":                          func(a *Assembler) { a.Set(Less, RDI) },
		"mov r9d, 0x7":                      func(a *Assembler) { a.LoadImm(R9, 7) },
		"mov rdx, -0x2":                     func(a *Assembler) { a.LoadImm(RDX, -2) },
		"mov r14, 0x100000000":              func(a *Assembler) { a.LoadImm(R14, 1<<32) },
		"movq xmm9, r8":                     func(a *Assembler) { a.Move(R(XMM0+9), R(R8)) },
		"addsd xmm8, xmm1":                  func(a *Assembler) { a.Op(Dword, Double|ScalarAdd, XMM0+8, R(XMM0+1)) },
		"bswap r10d":                        func(a *Assembler) { a.SwapBytes(Dword, R10) },
		"lock cmpxchg qword ptr [r11], rcx": func(a *Assembler) { a.Op(Qword, LockedCompareExchange, RCX, At(R11, 0)) },
		"vpaddd ymm9, ymm1, ymm14":          func(a *Assembler) { a.Vector(VAdd4, WholeVector, XMM0+9, XMM0+1, R(XMM0+14)) },
		"vmovdqu xmmword ptr [r9+4*rax], xmm2": func(a *Assembler) {
			a.Vector(VStore, HalfVector, XMM0+2, NoReg, At(R9, 0).Indexed(RAX, 2))
		},
		"vpsrlq ymm8, ymm3, 0x5":                             func(a *Assembler) { a.ShiftVector(RightUnsigned, WholeVector, Qword, XMM0+8, XMM0+3, 5) },
		"mov r11, qword ptr [rsp]; mov qword ptr [rbp], r11": func(a *Assembler) { a.Move(At(RBP, 0), At(RSP, 0)) },
	} {
		var a Assembler
		emit(&a)
		var got []string
		for _, inst := range disassemble(t, &a) {
			got = append(got, x86asm.IntelSyntax(inst, 0, nil))
		}
		if text := strings.Join(got, "; "); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

func TestJumpsReachTheirLabel(t *testing.T) {
	for _, distance := range []int{0, 125, 126, 127, 300} {
		t.Run(fmt.Sprint(distance), func(t *testing.T) {
			var a Assembler
			var label Label
			a.Jump(&label)
			a.JumpIf(Equal, &label)
			target := a.Len()
			a.Bind(&label)
			for range distance {
				a.Return()
			}
			a.JumpIf(Below, &label)
			a.Jump(&label)
			end := 0
			for _, inst := range disassemble(t, &a) {
				end += inst.Len
				if relative, ok := inst.Args[0].(x86asm.Rel); ok && end+int(relative) != target {
					t.Errorf("%v goes to %d, not %d", inst, end+int(relative), target)
				}
			}
		})
	}
}

func TestDisassemble(t *testing.T) {
	var a Assembler
	a.ShiftBy(Left, Qword, R9, R(RBX), R13)
	a.ShiftBy(Right, Dword, RDX, At(RSP, 8), R8)
	a.ShiftBy(RightUnsigned, Dword, RSI, R(R10), RCX)
	a.EndVectors()
	a.CallTo(0x5000)
	code := make([]byte, a.Len())
	a.CopyTo(code, 0x1000)
	at := 0
	for _, want := range []string{"shlx r9, rbx, r13", "sarx edx, dword ptr [rsp+0x8], r8d", "shrx esi, r10d, ecx", "vzeroupper", "call lock stub"} {
		got, size := Disassemble(code[at:], 0x1000+uintptr(at), map[uintptr]string{0x5000: "lock stub"})
		if at += size; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
