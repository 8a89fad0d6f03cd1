package frames

import "example.com/jvmsa/sa/debugger"

// signalContext returns the registers of the code that a signal interrupted on a stack, if words
// start with the ucontext that the kernel builds for a handler.
func signalContext(words []Address, stack debugger.Range) *debugger.Registers {
	const firstRegister, registerCount, userCodeSegment = 5, 19, 0x33
	if len(words) < firstRegister+registerCount {
		return nil
	}
	g := words[firstRegister:]
	if uint16(g[18]) != userCodeSegment || !stack.Contains(g[15]) {
		return nil
	}
	return &debugger.Registers{
		R8: g[0], R9: g[1], R10: g[2], R11: g[3], R12: g[4], R13: g[5], R14: g[6], R15: g[7],
		RDI: g[8], RSI: g[9], RBP: g[10], RBX: g[11], RDX: g[12], RAX: g[13], RCX: g[14], RSP: g[15], RIP: g[16],
	}
}
