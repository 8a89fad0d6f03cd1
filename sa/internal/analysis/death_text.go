package analysis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Summary is the cause in one line.
func (d *Death) Summary() string {
	text := SignalName(d.First.Signal)
	switch {
	case d.Sent && d.First.Sender == 0:
		return text + ", sent from outside its container"
	case d.Sent:
		return fmt.Sprintf("%s, sent by process %d", text, d.First.Sender)
	case text == "":
		text = "a fatal error of the VM"
	case d.overflowed():
		text += " from a stack overflow"
	case d.HasAddress():
		text += fmt.Sprintf(" (%s) at address %#x", d.Code(), uint64(d.First.Address))
	}
	if culprit := d.culprit(); culprit != "" && d.First.Signal != 0 {
		text += " in " + culprit
	}
	switch {
	case d.Thread != nil:
		text += ", thread " + name(d.Thread)
	case d.Name != "":
		text += `, thread "` + d.Name + `"`
	default:
		text += fmt.Sprint(", OS thread ", d.NID)
	}
	if d.Message != "" {
		text += ": " + d.Message
	}
	return text
}

// culprit is the innermost frame that is not the C library's, which only does as it is told.
func (d *Death) culprit() string {
	for _, f := range d.Frames {
		if isJava(f) || f.Library != "" && !hasAnyPrefix(filepath.Base(f.Library), "libc.so", "libc-", "libpthread", "ld-musl") {
			return f.String()
		}
	}
	return ""
}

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
