package look

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// A Death is how a process ended, or is ending.
type Death struct {
	// First has no signal where the VM gave up by itself. Last is the one that the core records.
	First debugger.SignalInfo
	Last  syscall.Signal
	// Sent means that another process sent the first signal.
	Sent    bool
	Message string
	NID     debugger.ThreadID
	// Thread is nil for one that runs no Java. Name is then the VM's for it, if any.
	Thread *Thread
	Name   string
	// Registers and Frames are as the first signal found them.
	Registers *debugger.CPU
	Frames    []Frame
	// Overflowed means that the thread had used up its stack.
	Overflowed bool
	// File is the one that is mapped where a bus error was, and Offset the place in it.
	File   string
	Offset int64
	// Compiling is as in "Shop::price", for a compiler's thread. Replayable means that a replay file can be made of that.
	Compiling  string
	Replayable bool
	// HasEvents means that the VM's logs can be read.
	HasEvents bool
	// Log is set if all this is from an hs_err file.
	Log *CrashLog
}

// A CrashLog is what only an hs_err file says, or says in its own way.
type CrashLog struct {
	// Core and ReplayFile are where the VM wrote those, if it did.
	Core, ReplayFile string
	Registers        []Register
}

// A Register has a name in lower case.
type Register struct {
	Name  string
	Value Address
}

// RefusedMemory starts the message of a VM that the system gave no more, and RefusedWords does so without the amount.
const (
	RefusedWords  = "the VM could not get native memory"
	RefusedMemory = "the VM could not get %d bytes of native memory"
)

// WasRefusedMemory reports whether the message is one of those.
func (d *Death) WasRefusedMemory() bool { return strings.HasPrefix(d.Message, "the VM could not get ") }

// IsFatal reports whether a signal is one that a fault or an abort raises.
func IsFatal(signal syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}, signal)
}

// OutOfMemory returns the message of the OutOfMemoryError on which the VM was told to crash, or "".
func (d *Death) OutOfMemory() string {
	if d == nil {
		return ""
	}
	_, message, _ := strings.Cut(d.Message, "OutOfMemory encountered: ")
	message, _, _ = strings.Cut(message, " (")
	return message
}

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
	case d.Overflowed:
		text += " from a stack overflow"
	case d.HasAddress():
		text += fmt.Sprintf(" (%s) at address %#x", d.Code(), uint64(d.First.Address))
	}
	if d.File != "" {
		text += ", past the end of the mapped file " + d.File + ","
	}
	if culprit, known := d.Culprit(); known && d.First.Signal != 0 {
		text += " in " + culprit.String()
	}
	switch text = strings.TrimSuffix(text, ","); {
	case d.Thread != nil:
		text += ", thread " + d.Thread.Quoted()
	case d.Name != "":
		text += `, thread "` + d.Name + `"`
	case d.NID != 0:
		text += fmt.Sprint(", OS thread ", d.NID)
	}
	if d.Message != "" {
		text += ": " + d.Message
	}
	return text
}

// Culprit is the innermost frame that is not the C library's, which only does as it is told.
func (d *Death) Culprit() (_ Frame, known bool) {
	for _, f := range d.Frames {
		if f.Kind != runtime.C || f.Library != "" && !InLibc(f) {
			return f, true
		}
	}
	return Frame{}, false
}

// InLibc reports whether a frame is the C library's.
func InLibc(f Frame) bool {
	return f.Function != nil && HasAnyPrefix(filepath.Base(f.Library), "libc.so", "libc-", "libpthread", "ld-musl")
}

// HasAddress reports whether the first signal is a fault at a known address.
func (d *Death) HasAddress() bool {
	return d.First.Code > 0 && d.First.Code != byKernel && IsFatal(d.First.Signal)
}

// byKernel is the code of a fault that has no address, such as the use of a pointer with its top bits set.
const byKernel = 0x80

// faultCodes are by si_code, from 1.
var faultCodes = map[syscall.Signal][]string{
	SIGSEGV: {"SEGV_MAPERR", "SEGV_ACCERR"},
	SIGBUS:  {"BUS_ADRALN", "BUS_ADRERR", "BUS_OBJERR"},
	SIGILL:  {"ILL_ILLOPC", "ILL_ILLOPN", "ILL_ILLADR", "ILL_ILLTRP", "ILL_PRVOPC"},
	SIGFPE:  {"FPE_INTDIV", "FPE_INTOVF", "FPE_FLTDIV"},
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

// NamedRegisters yields the general registers, if they are known.
func (d *Death) NamedRegisters(yield func(string, Address) bool) {
	if d.Log == nil {
		d.Registers.Named(yield)
		return
	}
	for _, r := range d.Log.Registers {
		if !yield(r.Name, r.Value) {
			return
		}
	}
}
