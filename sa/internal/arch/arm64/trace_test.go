package arm64

import (
	"encoding/binary"
	"slices"
	"testing"

	"example.com/jvmsa/sa/internal/arch"
)

// A machine has code at 0, and a stack.
type machine struct {
	code  []uint32
	stack map[arch.Address]arch.Address
}

func (m machine) Word(addr arch.Address) arch.Address { return m.stack[addr] }

func (m machine) Bytes(addr arch.Address, _ int) []byte {
	return binary.LittleEndian.AppendUint32(nil, m.code[addr/length])
}

// The method is stopped at each of its instructions in turn, and must always lead to the same caller.
func TestTraceFindsTheCallerFromEveryInstruction(t *testing.T) {
	const callerPC, callerSP, callerFP, signature, junk = 0x5000, 0x9000, 0x9100, 0x2a << 48, 0xbad
	steps := []struct {
		code           uint32
		text           string
		sp, link, next arch.Address
	}{
		{0xd503233f, "paciasp", callerSP, callerPC, callerFP},
		{0xd100c3ff, "sub sp, sp, #0x30", callerSP, callerPC | signature, callerFP},
		{0xa9027bfd, "stp x29, x30, [sp,#32]", callerSP - 48, callerPC | signature, callerFP},
		{0xb4000080, "cbz x0, 0x1c", callerSP - 48, junk, junk},
		{0xa9bf07e0, "stp x0, x1, [sp,#-16]!", callerSP - 48, junk, junk},
		{0xd63f0100, "blr x8", callerSP - 64, junk, junk},
		{0x910043ff, "add sp, sp, #0x10", callerSP - 64, junk, junk},
		{0xa9427bfd, "ldp x29, x30, [sp,#32]", callerSP - 48, junk, junk},
		{0x9100c3ff, "add sp, sp, #0x30", callerSP - 48, callerPC | signature, callerFP},
		{0xd65f0bff, "retaa", callerSP, callerPC | signature, callerFP},
	}
	m := machine{stack: map[arch.Address]arch.Address{}}
	for _, s := range steps {
		m.code = append(m.code, s.code)
	}
	code := arch.Code{
		Contains:        func(pc arch.Address) bool { return pc < arch.Address(len(steps)*length) },
		FrameAt:         func(arch.Address) int { return 0 },
		MaxInstructions: 100,
	}
	for i, s := range steps {
		at := arch.Address(i * length)
		if text := decode(m.Bytes(at, length), at).Text; text != s.text {
			t.Errorf("%08x is %q, and not %q", s.code, text, s.text)
		}
		if i == 3 {
			m.stack[callerSP-16], m.stack[callerSP-8] = callerFP, callerPC|signature
		}
		r := Arch.At(at, s.sp, s.next)
		r.Set(lr, s.link)
		if callers, sure := r.Trace(code, m); !sure || callers[0] != arch.FrameAt(callerPC, callerSP, callerFP) {
			t.Errorf("from %q the caller is %x", s.text, callers)
		}
	}
}

func TestAtomicsHaveNames(t *testing.T) {
	for code, want := range map[uint32]string{0xc8e8fc22: "casal x8, x2, [x1]", 0xb8e10002: "ldaddal w1, w2, [x0]", 0xf82183ff: "swp x1, xzr, [sp]"} {
		if got := decode(binary.LittleEndian.AppendUint32(nil, code), 0).Text; got != want {
			t.Errorf("%08x is %q, and not %q", code, got, want)
		}
	}
}

func TestAheadFollowsTheFlowAndNotTheLayout(t *testing.T) {
	const nop, ret, call = 0xd503201f, 0xd65f03c0, 0xd63f0100
	m := machine{code: []uint32{
		0: nop,
		1: 0xb4000060, // cbz x0, 4
		2: nop,
		3: 0x14000003, // b 6
		4: nop,
		5: call,
		6: 0xb4ffff80, // cbz x0, 2
		7: ret,
		8: nop,
	}}
	inside := func(pc arch.Address) bool { return pc < arch.Address(len(m.code)*length) }
	for from, want := range map[arch.Address][]arch.Address{
		1: {1, 2, 4, 3, 5, 6, 7},
		2: {2, 3, 7}, // which jumps over the call
		7: {7},
	} {
		var got []arch.Address
		for at := range Arch.Ahead(from*length, inside, m) {
			got = append(got, at/length)
		}
		if !slices.Equal(got, want) {
			t.Errorf("instruction %d leads to %v, and not %v", from, got, want)
		}
	}
}
