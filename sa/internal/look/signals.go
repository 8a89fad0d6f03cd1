package look

import (
	"fmt"
	"strings"
	"syscall"
)

// The signals that end a JVM, with the numbers that Linux gives them on x86-64 and arm64 (signal(7)).
// Other hosts have other numbers.
const (
	SIGQUIT syscall.Signal = 3
	SIGILL  syscall.Signal = 4
	SIGTRAP syscall.Signal = 5
	SIGABRT syscall.Signal = 6
	SIGBUS  syscall.Signal = 7
	SIGFPE  syscall.Signal = 8
	SIGSEGV syscall.Signal = 11
)

// signalNames are by number, from 1.
var signalNames = strings.Fields(`HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT
	CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`)

// SignalName is as in "SIGSEGV", and empty for no signal.
func SignalName(signal syscall.Signal) string {
	switch {
	case signal == 0:
		return ""
	case signal < 0 || int(signal) > len(signalNames):
		return fmt.Sprint("signal ", int(signal))
	}
	return "SIG" + signalNames[signal-1]
}
