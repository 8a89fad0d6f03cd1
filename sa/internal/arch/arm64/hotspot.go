package arm64

import (
	"bytes"
	"iter"

	"example.com/jvmsa/sa/internal/arch"
)

const word = arch.WordSize

// What HotSpot (assembler_aarch64.hpp) and linkers use registers for.
const (
	rscratch1 = 8
	rscratch2 = 9
	ip0       = 16
	ip1       = 17
	// The caller's stack pointer is passed to the interpreter in x19, and before JDK 20 in x13.
	oldSenderSP = 13
	senderSP    = 19
	esp         = 20
	rbcp        = 22
)

// transitions has the return address in lr throughout. Only the caller's stack pointer moves about.
func transitions(r *arch.Registers, _ arch.Memory) []arch.Frame {
	var callers []arch.Frame
	for _, register := range []int{senderSP, oldSenderSP, sp, esp, rscratch2} {
		if base := r.Get(register); base >= r.SP() && base%(2*word) == 0 {
			callers = append(callers, arch.FrameAt(r.Unsigned(r.Get(lr)), base, r.FP()))
		}
	}
	return callers
}

func linked(r *arch.Registers, m arch.Memory) []arch.Frame {
	link := r.FP()
	if link < r.SP() {
		return nil
	}
	caller := arch.FrameAt(r.Unsigned(m.Word(link+word)), link+2*word, m.Word(link))
	var callers []arch.Frame
	// The interpreter makes its link before it saves the caller's stack pointer.
	for _, base := range []arch.Address{m.Word(link - arch.SenderSPBelow), caller.SP, r.Get(senderSP), r.Get(oldSenderSP)} {
		if caller.Base = base; base >= caller.SP {
			callers = append(callers, caller)
		}
	}
	return callers
}

// leftJava cannot take a caller's stack pointer from where its return address is, since C
// functions keep that at the bottom of their frames. So it first traces each to its return.
func leftJava(r *arch.Registers, s arch.Stack) iter.Seq[*arch.Registers] {
	return func(yield func(*arch.Registers) bool) {
		if traced := traceOutOfC(r, s); traced != nil && !yield(traced) {
			return
		}
		if link := r.Unsigned(r.Get(lr)); s.FollowsCallToC(link) && !yield(Arch.At(link, r.SP(), r.FP())) {
			return
		}
		searchLinks(r, s, yield)
	}
}

// maxCFrames bounds the search for Java frames above C ones.
const maxCFrames = 64

func traceOutOfC(r *arch.Registers, s arch.Stack) *arch.Registers {
	c := arch.Code{
		Contains:        func(pc arch.Address) bool { return !s.IsGenerated(pc) },
		FrameAt:         func(arch.Address) int { return 0 },
		MaxInstructions: 5000,
	}
	for range maxCFrames {
		callers, _ := r.Trace(c, s)
		if len(callers) == 0 {
			return nil
		}
		caller := callers[0]
		r = Arch.At(caller.PC, caller.SP, caller.FP)
		switch {
		case s.FollowsCallToC(caller.PC):
			return r
		case !s.IsOnStack(caller.SP):
			return nil
		case bytes.Equal(s.Bytes(caller.PC, len(Arch.Return)), Arch.Return):
			if r = signalContext(s.Above(caller.SP+arch.Address(Arch.ContextAt), Arch.ContextWords)); r == nil ||
				s.IsGenerated(r.PC()) {
				return r
			}
		}
	}
	return nil
}

// searchLinks follows the frame pointers to generated code, and tries each size for the C frame that it called.
func searchLinks(r *arch.Registers, s arch.Stack, yield func(*arch.Registers) bool) {
	const maxFrameSize, maxSignalFrameWords = 1024, 16 << 10
	link := r.FP()
	for depth := 0; depth < maxCFrames && s.IsOnStack(link); depth, link = depth+1, s.Word(link) {
		switch to := r.Unsigned(s.Word(link + word)); {
		case s.FollowsCallToC(to):
			for size := arch.Address(2 * word); size <= maxFrameSize; size += 2 * word {
				if !yield(Arch.At(to, link+size, s.Word(link))) {
					break
				}
			}
			return
		case bytes.Equal(s.Bytes(to, len(Arch.Return)), Arch.Return):
			for words := s.Above(link, maxSignalFrameWords); len(words) > 0; words = words[1:] {
				if interrupted := signalContext(words); interrupted != nil {
					if s.IsGenerated(interrupted.PC()) && !yield(interrupted) {
						return
					}
					break
				}
			}
		}
	}
}
