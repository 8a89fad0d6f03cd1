// Package fatal ends a VM that cannot go on: a short report, then a core file.
package fatal

/*
#include <stdlib.h>
extern const char *jvm_fatal_problem;
void fatal_handle_faults(void);
void fatal_configure(const char *file, int descriptor, const char *summary, const char *commands, int core);
void fatal_report(const char *problem, const char *details);
*/
import "C"

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"example.com/jvmsa/vm/internal/config"
)

// Install makes a fault anywhere in the process a fatal error. With GOTRACEBACK
// set, Go's runtime reports it instead.
func Install(o *config.Options) {
	if os.Getenv("GOTRACEBACK") == "" {
		debug.SetTraceback("crash")
		C.fatal_handle_faults()
	}
	descriptor, core := -1, 0
	if o.ErrorFileToStdout {
		descriptor = syscall.Stdout
	} else if o.ErrorFileToStderr {
		descriptor = syscall.Stderr
	}
	if o.CreateCore {
		core = 1
	}
	command, _ := o.Property("sun.java.command")
	summary := "Command Line: " + strings.Join(o.InputArguments, " ") + " " + command
	commands := strings.Join(Commands(o.OnError), "\n")
	C.fatal_configure(C.CString(WithPid(o.ErrorFile)), C.int(descriptor), C.CString(summary), C.CString(commands), C.int(core))
}

// WithPid replaces %p by the id of the process, and %% by %.
func WithPid(pattern string) string {
	if !strings.Contains(pattern, "%") {
		return pattern
	}
	return strings.NewReplacer("%%", "%", "%p", strconv.Itoa(os.Getpid())).Replace(pattern)
}

// Commands returns the shell commands of -XX:OnError or -XX:OnOutOfMemoryError.
func Commands(flag string) (commands []string) {
	for command := range strings.FieldsFuncSeq(WithPid(flag), func(c rune) bool { return c == ';' || c == '\n' }) {
		commands = append(commands, strings.TrimSpace(command))
	}
	return commands
}

// Error reports a problem and aborts.
func Error(problem string) { ErrorWith(problem, "") }

// ErrorWith adds details to the error file, if there is one.
func ErrorWith(problem, details string) {
	C.jvm_fatal_problem = C.CString(problem)
	C.fatal_report(C.jvm_fatal_problem, C.CString(details))
}

// OnPanic is deferred at the bottom of each thread.
func OnPanic() {
	if problem := recover(); problem != nil {
		trace := debug.Stack()
		os.Stderr.Write(trace)
		ErrorWith(fmt.Sprintf("Internal Error: %v", problem), string(trace))
	}
}
