package interp

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unsafe"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/routine"
)

var decoding sync.Mutex

// Instructions returns a method's instructions, in the order of their bytecodes.
func Instructions(m *meta.Method) []layout.Instruction {
	if m.Decoded.Load() == nil {
		decoding.Lock()
		defer decoding.Unlock()
		if m.Decoded.Load() == nil {
			install(m, decode(m))
		}
	}
	return *m.Decoded.Load()
}

// instructionAt returns the first instruction for a bytecode, or for bytecode 0 the first after the prologue.
func instructionAt(m *meta.Method, bci int) *instruction {
	code := Instructions(m)
	if code[0].Op == opLockMethod {
		code = code[1:]
	}
	return &code[sort.Search(len(code), func(i int) bool { return int(code[i].BCI) >= bci })]
}

func install(m *meta.Method, code []instruction) {
	arena := m.Arena
	arena.FrameSize = m.InterpretedFrameSize() + arena.MonitorsSize
	first := layout.CopySlice(m.Class.Loader.Arena, code)
	code = layout.SliceAt[instruction](first, len(code))
	m.Decoded.Store(&code)
	arena.Countdown = firstCountdown
	arena.Entry = fastEntry(m)
}

// fastEntry returns where the loop can start a method by itself, or 0.
func fastEntry(m *meta.Method) address {
	if m.IsNative() || m.Arena.MonitorsSize != 0 || m.IsObsolete() {
		return 0
	}
	return layout.AddressOf(&(*m.Decoded.Load())[0])
}

// intrinsicBodies have the instructions of the native methods that switch stacks.
var intrinsicBodies = map[meta.Intrinsic][]instruction{
	meta.EnterContinuation: {{Op: opEnterContinuation}, {Op: cf.OpReturn}},
	meta.YieldContinuation: {{Op: opYield}, {Op: opConst}, {Op: cf.OpIreturn, A: layout.WordSize}},
	meta.MonitorWait:       {{Op: opWait}, {Op: cf.OpReturn}},
}

type decoder struct {
	m    *meta.Method
	code []byte
	out  []instruction
}

func decode(m *meta.Method) []layout.Instruction {
	if m.IsNative() {
		return intrinsicBodies[m.Intrinsic]
	}
	d := decoder{m: m, code: m.File.Code.Bytes}
	d.out = make([]instruction, 0, len(d.code)/2+2)
	monitors := 0
	if m.Flags.Has(cf.Synchronized) && m.Name != cf.InitializerName {
		d.out, monitors = append(d.out, instruction{Op: opLockMethod}), 1
	}
	for bci := 0; bci < len(d.code); bci += cf.InstructionLength(d.code, bci) {
		if d.code[bci] == cf.OpMonitorenter {
			monitors++
		}
	}
	m.Arena.MonitorsSize = int32(monitors) * layout.WordSize

	positions := make([]int32, len(d.code))
	for bci := 0; bci < len(d.code); bci += cf.InstructionLength(d.code, bci) {
		positions[bci] = int32(len(d.out)) * layout.InstructionSize
		in := d.translate(bci)
		in.BCI = uint16(bci)
		d.out = append(d.out, in)
	}
	for i := range d.out {
		in := &d.out[i]
		distance := func(target int) int32 { return positions[target] - int32(i)*layout.InstructionSize }
		switch op := cf.Opcode(in.Op); {
		case op == cf.OpTableswitch || op == cf.OpLookupswitch:
			decodeSwitch(d.m.Class.Loader.Arena, in, d.code, distance)
		case op < cf.OpcodeCount && op.IsBranch():
			in.A = distance(cf.BranchTarget(d.code, int(in.BCI)))
		case op == opLoad && i+1 < len(d.out) && d.out[i+1].Op == opLoad:
			in.Op = opLoadLoad
		}
	}
	return d.out
}

// A switchCase is an entry of a switch's table, which is at B and has C of them.
type switchCase struct {
	key, target int32
	count       uint32
}

// decodeSwitch leaves the default case in the entry after the last.
func decodeSwitch(arena *layout.Arena, in *instruction, code []byte, distance func(int) int32) {
	var cases []switchCase
	for key, target := range cf.SwitchCases(code, int(in.BCI)) {
		cases = append(cases, switchCase{key: int32(key), target: distance(target)})
	}
	in.C = uint32(len(cases))
	in.B = uint32(layout.CopySlice(arena, append(cases, switchCase{target: distance(cf.SwitchDefault(code, int(in.BCI)))})))
	if len(cases) > 0 {
		in.A = cases[0].key
	}
}

func caseAt(in *instruction, i uint32) *switchCase {
	return (*switchCase)(unsafe.Add(nil, in.B+i*uint32(unsafe.Sizeof(switchCase{}))))
}

func (d *decoder) local(slot int) int32 {
	return layout.FrameHeaderSize + d.m.Arena.LocalsSize - int32(slot+1)*layout.WordSize
}

func wideConstant(bits uint64) instruction {
	return instruction{Op: opConst2, B: uint32(bits), C: uint32(bits >> 32)}
}

func (d *decoder) translate(bci int) instruction {
	code, op := d.code, d.code[bci]
	if access, kind, slot := bytecode.LocalAccess(code, bci); access != bytecode.NoAccess {
		return d.translateLocal(bci, access, kind, slot)
	}
	switch {
	case op == cf.OpAconstNull:
		return instruction{Op: opConst}
	case op >= cf.OpIconstM1 && op <= cf.OpIconst5:
		return instruction{Op: opConst, A: int32(op) - cf.OpIconst0}
	case op == cf.OpLconst0 || op == cf.OpLconst1:
		return wideConstant(uint64(op - cf.OpLconst0))
	case op >= cf.OpFconst0 && op <= cf.OpFconst2:
		return instruction{Op: opConst, A: int32(math.Float32bits(float32(op - cf.OpFconst0)))}
	case op == cf.OpDconst0 || op == cf.OpDconst1:
		return wideConstant(math.Float64bits(float64(op - cf.OpDconst0)))
	case op == cf.OpBipush:
		return instruction{Op: opConst, A: int32(int8(code[bci+1]))}
	case op == cf.OpSipush:
		return instruction{Op: opConst, A: int32(int16(binary.BigEndian.Uint16(code[bci+1:])))}
	case op == cf.OpLdcW || op == cf.OpLdc2W:
		return instruction{Op: cf.OpLdc}
	case op == cf.OpInvokestatic && d.m.Class.Name == "java/lang/Math":
		return d.translateInMath(bci)
	case op == cf.OpGotoW:
		return instruction{Op: cf.OpGoto}
	case op >= cf.OpIreturn && op <= cf.OpReturn:
		return d.translateReturn(bci)
	}
	return instruction{Op: op}
}

// translateInMath replaces a call that passes a function on to StrictMath by the routine that compiled code has for it.
func (d *decoder) translateInMath(bci int) instruction {
	_, name, _ := d.m.Pool.File.Pool.Ref(bytecode.PoolIndex(d.code, bci))
	if i := slices.IndexFunc(routine.Math, func(r *routine.Routine) bool { return r.Name == name }); i >= 0 &&
		name == d.m.Name {
		return instruction{Op: opMath, A: int32(i), B: uint32(len(d.m.Kinds))}
	}
	return instruction{Op: cf.OpInvokestatic}
}

func (d *decoder) translateLocal(bci int, access bytecode.Access, kind bytecode.Kind, slot int) instruction {
	extra := kind.Slots() - 1
	switch {
	case access == bytecode.Load:
		return instruction{Op: opLoad + uint8(extra), A: d.local(slot + extra)}
	case access == bytecode.Store:
		return instruction{Op: opStore + uint8(extra), A: d.local(slot + extra)}
	case d.code[bci] == cf.OpWide:
		return instruction{Op: cf.OpIinc, A: d.local(slot), B: uint32(int16(binary.BigEndian.Uint16(d.code[bci+4:])))}
	}
	return instruction{Op: cf.OpIinc, A: d.local(slot), B: uint32(int8(d.code[bci+2]))}
}

func (d *decoder) translateReturn(bci int) instruction {
	result := d.m.Result
	// The class library returns only values that fit the declared type.
	if strings.IndexByte("ZBCS", result) >= 0 && !d.m.Class.Loader.IsPrivileged() {
		d.out = append(d.out, instruction{Op: opNarrow, A: int32(result), BCI: uint16(bci)})
	}
	slots := obj.SlotsOf(result)
	if d.m.Arena.MonitorsSize != 0 {
		return instruction{Op: opUnlockAndReturn, A: int32(slots) * layout.WordSize}
	}
	return instruction{Op: [...]uint8{cf.OpReturn, cf.OpIreturn, cf.OpLreturn}[slots], A: int32(slots) * layout.WordSize}
}
