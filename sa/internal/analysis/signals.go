package analysis

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// HasAddress reports whether the first signal is a fault at a known address.
func (d *Death) HasAddress() bool {
	return d.First.Code > 0 && d.First.Code != byKernel && slices.Contains(fatalSignals, d.First.Signal)
}

// byKernel is the code of a fault that has no address, such as the use of a pointer with its top bits set.
const byKernel = 0x80

// faultCodes are by si_code, from 1.
var faultCodes = map[unix.Signal][]string{
	unix.SIGSEGV: {"SEGV_MAPERR", "SEGV_ACCERR"},
	unix.SIGBUS:  {"BUS_ADRALN", "BUS_ADRERR", "BUS_OBJERR"},
	unix.SIGILL:  {"ILL_ILLOPC", "ILL_ILLOPN", "ILL_ILLADR", "ILL_ILLTRP", "ILL_PRVOPC"},
	unix.SIGFPE:  {"FPE_INTDIV", "FPE_INTOVF", "FPE_FLTDIV"},
}

// Code names the kind of fault, or is empty.
func (d *Death) Code() string {
	if d.First.Code == byKernel {
		return "SI_KERNEL"
	}
	if codes := faultCodes[d.First.Signal]; d.First.Code > 0 && d.First.Code <= len(codes) {
		return codes[d.First.Code-1]
	}
	return ""
}

// SignalName is as in "SIGSEGV", and empty for no signal.
func SignalName(signal unix.Signal) string {
	if signal == 0 {
		return ""
	}
	return cmp.Or(unix.SignalName(signal), signal.String())
}

// NamedRegisters yields the general registers, if they are known.
func (d *Death) NamedRegisters(yield func(string, Address) bool) {
	r := d.Registers
	if r == nil {
		return
	}
	values := []Address{r.RIP, r.RSP, r.RBP, r.RAX, r.RBX, r.RCX, r.RDX, r.RSI, r.RDI, r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15}
	for i, name := range strings.Fields("rip rsp rbp rax rbx rcx rdx rsi rdi r8 r9 r10 r11 r12 r13 r14 r15") {
		if !yield(name, values[i]) {
			return
		}
	}
}
