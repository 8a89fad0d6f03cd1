package debugger

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"github.com/go-delve/delve/pkg/dwarf/op"

	"example.com/jvmsa/sa/internal/arch"
)

// unwindRules say where a function keeps its caller's registers, at one instruction.
type unwindRules struct {
	*frame.FrameContext
	// signal marks the code that a signal handler returns to.
	signal bool
}

// unwindIndex is the sorted table of .eh_frame_hdr. Its numbers count from its start.
type unwindIndex struct {
	start Address
	rows  []byte
}

const unwindRowSize = 8

// readUnwindIndex returns an empty index for a module without one.
func readUnwindIndex(m *Module) unwindIndex {
	// Every linker writes the version, three encodings, a pointer and the count like this.
	const rowsAt = 12
	section := m.segment(elf.PT_GNU_EH_FRAME)
	data, _ := m.memory.Bytes(section.Start, section.Size()) // then frame pointers must do
	if len(data) < rowsAt || !bytes.HasPrefix(data, []byte{1, 0x1b, 0x03, 0x3b}) {
		return unwindIndex{}
	}
	return unwindIndex{section.Start, data[rowsAt:]}
}

// entryFor returns the address of the last entry of .eh_frame that starts at or before pc, or 0.
func (x unwindIndex) entryFor(pc Address) Address {
	at := func(offset int) Address { return x.start.Plus(int(int32(binary.LittleEndian.Uint32(x.rows[offset:])))) }
	after := sort.Search(len(x.rows)/unwindRowSize, func(i int) bool { return at(i*unwindRowSize) > pc })
	if after == 0 {
		return 0
	}
	return at(after*unwindRowSize - 4)
}

// rulesAt gives Delve one function's entry and the common one that it refers to,
// since parsing all of libjvm's takes longer than the rest of a thread dump.
func (l *library) rulesAt(pc Address) (rules *unwindRules) {
	// Delve panics on some damaged entries.
	defer func() {
		if recover() != nil {
			rules = nil
		}
	}()
	record := func(addr Address) []byte {
		length, _ := l.memory.Int(addr, 4) // then it is too short
		data, _ := l.memory.Bytes(addr, 4+length)
		return data
	}
	addr := l.index.entryFor(pc)
	entry := record(addr)
	if len(entry) < 8 {
		return nil
	}
	common := record(addr.Plus(4 - int(binary.LittleEndian.Uint32(entry[4:]))))
	both := slices.Concat(common, entry)
	binary.LittleEndian.PutUint32(both[len(common)+4:], uint32(len(common)+4))
	entries, err := frame.Parse(both, binary.LittleEndian, 0, WordSize, uint64(addr.Plus(-len(common))))
	if err != nil || len(entries) != 1 || !entries[0].Cover(uint64(pc)) {
		return nil
	}
	entries[0].Instructions = withoutSigning(entries[0].Instructions)
	row, err := entries[0].EstablishFrame(uint64(pc))
	if err != nil {
		return nil
	}
	return &unwindRules{row, strings.Contains(entries[0].CIE.Augmentation, "S")}
}

// caller returns the registers of the frame above. At the bottom of the stack, their PC is 0.
// Without rules it follows the frame pointer, as Go code and hand-written assembly need.
func (rules *unwindRules) caller(memory *Memory, callee arch.Registers) (arch.Registers, error) {
	if rules == nil {
		return linkedCaller(memory, callee)
	}
	a, caller := callee.Arch(), callee
	var base Address
	evaluate := func(rule frame.DWRule) (Address, error) {
		switch {
		case rule.Rule == frame.RuleOffset || rule.Rule == frame.RuleValOffset:
			return base.Plus(int(rule.Offset)), nil
		case rule.Rule == frame.RuleExpression || rule.Rule == frame.RuleValExpression:
			return evaluateExpression(memory, rule.Expression, &callee, base)
		case rule.Reg >= uint64(len(a.DWARF)):
			return 0, Errorf(Unsupported, "the unwind table for %v uses register %d", Address(callee.PC()), rule.Reg)
		}
		return Address(callee.Get(a.DWARF[rule.Reg])).Plus(int(rule.Offset)), nil
	}
	base, err := evaluate(rules.CFA)
	caller.MoveTo(0, uint64(base), callee.FP())
	for number := 0; number < len(a.DWARF) && err == nil; number++ {
		rule := rules.Regs[uint64(number)]
		if rule.Rule == frame.RuleUndefined || rule.Rule == frame.RuleSameVal {
			continue
		}
		var value Address
		if value, err = evaluate(rule); err == nil && (rule.Rule == frame.RuleOffset || rule.Rule == frame.RuleExpression) {
			value, err = memory.Pointer(value)
		}
		caller.Set(a.DWARF[number], uint64(value))
	}
	// A return address without a rule is still in its register. The outermost function says that it has none.
	if rule, has := rules.Regs[rules.RetAddrReg]; rules.RetAddrReg < uint64(len(a.DWARF)) &&
		(!has || rule.Rule != frame.RuleUndefined) {
		caller.Set(a.PC, callee.Unsigned(caller.Get(a.DWARF[rules.RetAddrReg])))
	}
	return caller, err
}

func linkedCaller(memory *Memory, r arch.Registers) (arch.Registers, error) {
	fp := Address(r.FP())
	if fp == 0 {
		return *r.Arch().At(0, 0, 0), nil
	}
	link, err := memory.Pointers(fp, 2)
	if err != nil || r.FP() < r.SP() {
		return r, Errorf(Unreadable, "the code at %v has neither an unwind table nor a frame pointer", Address(r.PC()))
	}
	r.MoveTo(r.Unsigned(uint64(link[1])), uint64(fp.Word(2)), uint64(link[0]))
	return r, nil
}

// callerOnEntry is for a call that has done no more than leave its return address.
func callerOnEntry(memory *Memory, r arch.Registers) (arch.Registers, error) {
	if link := r.Arch().Link; link != arch.None {
		r.MoveTo(r.Unsigned(r.Get(link)), r.SP(), r.FP())
		return r, nil
	}
	pc, err := memory.Pointer(Address(r.SP()))
	r.MoveTo(uint64(pc), r.SP()+WordSize, r.FP())
	return r, err
}

func evaluateExpression(memory *Memory, expression []byte, r *arch.Registers, base Address) (Address, error) {
	a := r.Arch()
	numbered := make([]*op.DwarfRegister, len(a.DWARF))
	for i, index := range a.DWARF {
		numbered[i] = op.DwarfRegisterFromUint64(r.Get(index))
	}
	number := func(index int) uint64 { return uint64(slices.Index(a.DWARF, index)) }
	registers := op.NewDwarfRegisters(0, numbered, binary.LittleEndian, number(a.PC), number(a.SP), number(a.FP), 0)
	// A register's expression starts with the frame's base on its stack.
	if registers.CFA = int64(base); base != 0 {
		expression = append([]byte{byte(op.DW_OP_call_frame_cfa)}, expression...)
	}
	value, _, err := op.ExecuteStackProgram(*registers, expression, WordSize, func(into []byte, addr uint64) (int, error) {
		data, err := memory.Bytes(Address(addr), len(into))
		return copy(into, data), err
	})
	return Address(value), err
}
