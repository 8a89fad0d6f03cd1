package sa

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

// contain turns a panic into an error, for use as "defer contain(&err)()". A
// mapped core that shrinks makes a read fault, and a fault in sa itself must
// still let the target go.
func contain(err *error) func() {
	previous := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(previous)
		cause := recover()
		if cause == nil {
			return
		}
		var fault interface{ Addr() uintptr }
		if problem, ok := cause.(error); ok && errors.As(problem, &fault) {
			*err = debugger.Errorf(debugger.Unreadable, "a file changed or became unreadable while sa was reading it")
			return
		}
		*err = fmt.Errorf("a fault in sa, which is worth reporting: %v at %s", cause, panicSite())
	}
}

func panicSite() string {
	// The line after the runtime's own frames has the file and line.
	lines := strings.Split(string(debug.Stack()), "\n")
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic(") })
	for _, line := range lines[start+1:] {
		if strings.HasPrefix(line, "\t") && strings.Contains(line, "/sa/") {
			return strings.Fields(line)[0]
		}
	}
	return "an unknown place"
}
