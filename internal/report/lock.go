package report

import (
	"bufio"
	"strings"

	"example.com/jvmsa/sa/runtime"
)

// LockLine is a lock as a thread dump has it under its frame.
func LockLine(lock runtime.Lock) string {
	var line strings.Builder
	p := &Printer{out: bufio.NewWriterSize(&line, 128)}
	dumpLayout{Printer: p}.lock(lock)
	_ = p.Flush() // a Builder cannot fail
	return strings.TrimSpace(line.String())
}
