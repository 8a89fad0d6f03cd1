package debugger

import (
	"bytes"
	"slices"
)

// maxNativeFrames is more than fit in the usual stack of 8 MiB.
const maxNativeFrames = 1 << 19

// stackSwitches are where Go code comes onto a thread's stack from a goroutine's, which is not followed.
var stackSwitches = []string{"runtime.asmcgocall.abi0", "runtime.mcall", "runtime.systemstack.abi0", "runtime.morestack.abi0", "runtime.mstart.abi0"}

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
	return &Unwinder{target: target, memory: memory, mappings: mappings, libraries: map[Address]*library{}, sites: map[Address]*site{}}, err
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
func (u *Unwinder) Unwind(registers Registers) ([]NativeFrame, error) {
	return u.unwind(registers, false)
}

// UnwindFromCall is Unwind for a frame that has called generated code, and whose RIP is a return address.
func (u *Unwinder) UnwindFromCall(registers Registers) ([]NativeFrame, error) {
	return u.unwind(registers, true)
}

func (u *Unwinder) unwind(r Registers, atReturn bool) (frames []NativeFrame, err error) {
	for len(frames) < maxNativeFrames {
		// A return address may already belong to the next function, or the next line.
		instruction := r.RIP
		if atReturn {
			instruction--
		}
		s, callee := u.siteAt(instruction), r
		mapping, _ := MappingAt(u.mappings, r.RIP)
		switch {
		case atReturn && u.isSignalReturn(r.RIP):
			signal, err := u.signalFrameAt(r.RSP)
			if err != nil {
				return frames, err
			}
			frames = append(frames, NativeFrame{PC: r.RIP, SP: r.RSP, Library: mapping.File(), Symbol: "<signal handler called>", Signal: signal})
			r, atReturn = signal.Registers, false
			continue
		case s == nil && mapping.File() != "":
			return frames, Errorf(Unreadable, "%v is in %s, whose headers cannot be read", r.RIP, mapping.File())
		case s == nil && mapping.Executable:
			return frames, u.memory.Err()
		case s == nil && atReturn:
			return frames, Errorf(Corrupt, "the C frame at %v returns to %v, which is not code", r.RSP, r.RIP)
		case s == nil:
			// A call through a wild pointer has done no more than push its return address.
			frames = append(frames, NativeFrame{PC: r.RIP, SP: r.RSP})
			r.RIP, err = u.memory.Pointer(r.RSP)
			r.RSP = r.RSP.Word(1)
		default:
			for _, call := range s.calls {
				call.Offset += int(r.RIP - instruction)
				call.PC, call.SP = r.RIP, r.RSP
				frames = append(frames, call)
			}
			if slices.Contains(stackSwitches, s.calls[len(s.calls)-1].Symbol) {
				return frames, nil
			}
			r, err = s.rules.caller(u.memory, r)
		}
		if err != nil || r.RIP == 0 {
			return frames, err
		}
		if atReturn = true; r.RSP <= callee.RSP {
			return frames, Errorf(Corrupt, "the C frame at %v has no caller above it", callee.RSP)
		}
	}
	return frames, Errorf(Corrupt, "the C frames do not end")
}

// isSignalReturn knows the code that every handler returns to: the system call rt_sigreturn.
func (u *Unwinder) isSignalReturn(pc Address) bool {
	if s := u.siteAt(pc - 1); s != nil && s.rules != nil {
		return s.rules.signal
	}
	sigreturn := []byte{0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05}
	text, _ := u.memory.Bytes(pc, len(sigreturn)) // then it is not
	return bytes.Equal(text, sigreturn)
}

// signalFrameAt reads the kernel's ucontext, and the siginfo that follows it.
func (u *Unwinder) signalFrameAt(sp Address) (*SignalFrame, error) {
	const registersAt, registerCount, infoAt = 40, 18, 304
	g, err := u.memory.Pointers(sp.Plus(registersAt), registerCount)
	if err != nil {
		return nil, err
	}
	info, err := u.memory.Bytes(sp.Plus(infoAt), signalInfoSize)
	if err != nil {
		return nil, err
	}
	return &SignalFrame{*decodeSignalInfo(info), Registers{
		R8: g[0], R9: g[1], R10: g[2], R11: g[3], R12: g[4], R13: g[5], R14: g[6], R15: g[7],
		RDI: g[8], RSI: g[9], RBP: g[10], RBX: g[11], RDX: g[12], RAX: g[13], RCX: g[14], RSP: g[15], RIP: g[16], Flags: uint64(g[17]),
	}}, nil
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
