package command

import (
	"fmt"
	"io"
	"os"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa/debugger"
)

// A Console is where a command's output goes.
type Console struct {
	Out, Err io.Writer
	// OutIsTerminal and ErrIsTerminal allow colour and progress bars.
	OutIsTerminal, ErrIsTerminal bool
}

// Printer returns one for the results.
func (c *Console) Printer() *report.Printer {
	return report.NewPrinter(c.Out, c.OutIsTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

// Warn writes a line that is not part of the result.
func (c *Console) Warn(message string) { fmt.Fprintf(c.Err, "sa: %s\n", report.Safe(message)) }

// Fail reports why a command gave no answer, and returns its status.
func (c *Console) Fail(err error, asJSON bool) Status {
	type failure struct {
		Kind    debugger.ErrorKind `json:"kind"`
		Message string             `json:"message"`
	}
	kind := debugger.KindOf(err)
	if c.Warn(err.Error()); asJSON {
		_ = report.JSON(c.Out, &struct { // it has been said on stderr
			Error failure `json:"error"`
		}{failure{kind, err.Error()}})
	}
	if kind == debugger.Usage {
		return WrongUsage
	}
	return NoAnswer
}
