package debugger

import (
	"bytes"
	"maps"
	"slices"

	"example.com/jvmsa/sa/internal/arch"
)

// maxNativeFrames is more than fit in the usual stack of 8 MiB.
const maxNativeFrames = 1 << 19

// stackSwitches are where Go code comes onto a thread's stack from a goroutine's, which is not followed.
var stackSwitches = []string{
	"runtime.asmcgocall.abi0", "runtime.mcall", "runtime.systemstack.abi0", "runtime.morestack.abi0", "runtime.mstart.abi0",
}

// An Unwinder walks and names the C and C++ frames of one moment. It is for one goroutine at a time.
type Unwinder struct {
	// NoSource does without lines and inlined calls, which are slow to read. It counts for libraries that are not open yet.
	NoSource bool

	target   Target
	memory   *Memory
	mappings []Mapping
	// libraries are by the start of their first mapping.
	libraries map[Address]*library
	// sites remembers each instruction, since threads by the thousand share a few.
	sites map[Address]*site
}

// A site is what is known of one instruction.
type site struct {
	// calls are innermost first: any that are inlined, and then the function itself.
	calls []NativeFrame
	// rules is nil where the library has no unwind table.
	rules *unwindRules
}

// NewUnwinder opens libraries as it meets them, and keeps them until Close.
func NewUnwinder(target Target, memory *Memory) (*Unwinder, error) {
	mappings, err := target.Mappings()
	return &Unwinder{
		target: target, memory: memory, mappings: mappings, libraries: map[Address]*library{}, sites: map[Address]*site{},
	}, err
}

// Prepare opens every library now, so that a target need not be held for that.
func (u *Unwinder) Prepare() {
	for _, m := range u.mappings {
		if m.Executable && m.File() != "" {
			u.libraryAt(m.Start)
		}
	}
}

// MoveTo turns to a later moment of the same target, and keeps the libraries that are open.
func (u *Unwinder) MoveTo(memory *Memory) (err error) {
	u.memory = memory
	for _, l := range u.libraries {
		// Unwind rules are read as they are needed, and an earlier stop's memory no longer answers.
		if l != nil {
			l.memory = memory
		}
	}
	// A library may have been loaded there since.
	maps.DeleteFunc(u.sites, func(_ Address, s *site) bool { return s == nil })
	u.mappings, err = u.target.Mappings()
	return err
}

// Close frees the libraries' files.
func (u *Unwinder) Close() {
	for _, l := range u.libraries {
		l.close()
	}
}

// Describe names the function or variable at an address. Library is empty if it is in none.
func (u *Unwinder) Describe(addr Address) NativeFrame {
	if s := u.siteAt(addr); s != nil {
		return s.calls[len(s.calls)-1]
	}
	return NativeFrame{PC: addr}
}

func (u *Unwinder) siteAt(pc Address) *site {
	s, known := u.sites[pc]
	if !known {
		if l := u.libraryAt(pc); l != nil {
			s = &site{calls: l.callsAt(pc), rules: l.rulesAt(pc)}
		}
		u.sites[pc] = s
	}
	return s
}

// Unwind lists a thread's frames, innermost first, to the bottom of its stack
// or to the first generated code. With an error, it returns those that could be read.
// It is for x86-64; see [Unwinder.UnwindCPU].
func (u *Unwinder) Unwind(registers Registers) ([]NativeFrame, error) {
	return u.UnwindCPU(registers.cpu(), false)
}

// UnwindFromCall is Unwind for a frame that has called generated code, and whose RIP is a return address.
func (u *Unwinder) UnwindFromCall(registers Registers) ([]NativeFrame, error) {
	return u.UnwindCPU(registers.cpu(), true)
}

// UnwindCPU is Unwind, or with atReturn UnwindFromCall, on any architecture.
func (u *Unwinder) UnwindCPU(cpu *CPU, atReturn bool) (frames []NativeFrame, err error) {
	for r := *cpu.registers(); len(frames) < maxNativeFrames; atReturn = true {
		pc, sp := Address(r.PC()), Address(r.SP())
		if atReturn && u.isSignalReturn(r.Arch(), pc) {
			signal, err := u.signalFrameAt(r.Arch(), sp)
			if err != nil {
				return frames, err
			}
			mapping, _ := MappingAt(u.mappings, pc)
			frames = append(frames, NativeFrame{
				PC: pc, SP: sp, Library: mapping.File(), Symbol: "<signal handler called>", Signal: signal,
			})
			r, atReturn = *signal.CPU.registers(), false
			sp = signal.CPU.SP()
		}
		var calls []NativeFrame
		calls, r, err = u.step(r, atReturn)
		if frames = append(frames, calls...); err != nil || r.PC() == 0 {
			return frames, err
		}
		// Only a function that calls no other can do without a frame.
		if above := Address(r.SP()); above < sp || above == sp && atReturn {
			return frames, Errorf(Corrupt, "the C frame at %v has no caller above it", sp)
		}
	}
	return frames, Errorf(Corrupt, "the C frames do not end")
}

// step returns the calls in one machine frame, and the registers of its caller. Where the C frames end, their PC is 0.
func (u *Unwinder) step(r arch.Registers, atReturn bool) (calls []NativeFrame, caller arch.Registers, err error) {
	pc, sp, end := Address(r.PC()), Address(r.SP()), *r.Arch().At(0, 0, 0)
	// A return address may already belong to the next function, or the next line.
	instruction := pc
	if atReturn {
		instruction--
	}
	s := u.siteAt(instruction)
	switch mapping, _ := MappingAt(u.mappings, pc); {
	case s == nil && mapping.File() != "":
		return nil, end, Errorf(Unreadable, "%v is in %s, whose headers cannot be read", pc, mapping.File())
	case s == nil && mapping.Executable:
		return nil, end, u.memory.Err()
	case s == nil && atReturn:
		return nil, end, Errorf(Corrupt, "the C frame at %v returns to %v, which is not code", sp, pc)
	case s == nil:
		caller, err = callerOnEntry(u.memory, r) // of a call through a wild pointer
		return []NativeFrame{{PC: pc, SP: sp}}, caller, err
	}
	for _, call := range s.calls {
		call.Offset += int(pc - instruction)
		call.PC, call.SP = pc, sp
		calls = append(calls, call)
	}
	if slices.Contains(stackSwitches, s.calls[len(s.calls)-1].Symbol) {
		return calls, end, nil
	}
	caller, err = s.rules.caller(u.memory, r)
	return calls, caller, err
}

// isSignalReturn knows the code that every handler returns to: the system call rt_sigreturn.
func (u *Unwinder) isSignalReturn(a *arch.Arch, pc Address) bool {
	// On arm64 that code has no rules, and may follow a function that does.
	if s := u.siteAt(pc - 1); s != nil && s.rules != nil && (s.rules.signal || a.Link == arch.None) {
		return s.rules.signal
	}
	text, _ := u.memory.Bytes(pc, len(a.Return)) // then it is not
	return bytes.Equal(text, a.Return)
}

// signalFrameAt reads the kernel's ucontext and siginfo.
func (u *Unwinder) signalFrameAt(a *arch.Arch, sp Address) (*SignalFrame, error) {
	words := make([]uint64, a.ContextWords)
	if err := decodeAt(u.memory, sp.Plus(a.ContextAt), words); err != nil {
		return nil, err
	}
	info, err := u.memory.Bytes(sp.Plus(a.InfoAt), signalInfoSize)
	if err != nil {
		return nil, err
	}
	frame := &SignalFrame{SignalInfo: *decodeSignalInfo(info), CPU: (*CPU)(a.Context(words))}
	if frame.CPU == nil {
		return nil, Errorf(Corrupt, "the signal frame at %v is not whole", sp)
	}
	if registers := frame.CPU.asAMD64(); registers != nil {
		frame.Registers = *registers
	}
	return frame, nil
}

// libraryAt returns nil for an address in no ELF file.
func (u *Unwinder) libraryAt(addr Address) *library {
	i, found := slices.BinarySearchFunc(u.mappings, addr, Mapping.Compare)
	if !found {
		return nil
	}
	// The vDSO is no file, and in a core has no name either. It has its header in its only mapping.
	path := u.mappings[i].Path
	for path != "" && i > 0 && (u.mappings[i].Path != path || u.mappings[i].Offset != 0) {
		i--
	}
	first := u.mappings[i]
	l, known := u.libraries[first.Start]
	if !known {
		if module, err := OpenModule(u.memory, first); err == nil {
			l = openLibrary(u.target, module, !u.NoSource)
		}
		u.libraries[first.Start] = l
	}
	if l == nil || !l.Contains(addr) {
		return nil
	}
	return l
}
