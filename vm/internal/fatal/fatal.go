// Package fatal ends a VM that cannot go on: a short report, then a core file.
package fatal

/*
#include <stdlib.h>
extern const char *jvm_fatal_problem;
void fatal_install(void);
void fatal_report(const char *problem);
*/
import "C"

import (
	"fmt"
	"os"
	"runtime/debug"
)

// Install makes a fault anywhere in the process a fatal error. With GOTRACEBACK
// set, Go's runtime reports it instead.
func Install() {
	if os.Getenv("GOTRACEBACK") == "" {
		debug.SetTraceback("crash")
		C.fatal_install()
	}
}

// Error reports a problem and aborts.
func Error(problem string) {
	C.jvm_fatal_problem = C.CString(problem)
	C.fatal_report(C.jvm_fatal_problem)
}

// OnPanic is deferred at the bottom of each thread.
func OnPanic() {
	if problem := recover(); problem != nil {
		os.Stderr.Write(debug.Stack())
		Error(fmt.Sprintf("Internal Error: %v", problem))
	}
}
