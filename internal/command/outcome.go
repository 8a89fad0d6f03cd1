package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa/debugger"
)

// A Status is an exit status.
type Status int

// The exit statuses.
const (
	Whole Status = iota
	NoAnswer
	WrongUsage
	PartialAnswer
	Found
)

// Error lets a command that has reported for itself set the exit status.
func (s Status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Usagef formats an error that ends in WrongUsage.
func Usagef(format string, args ...any) error {
	return debugger.Errorf(debugger.Usage, format, args...)
}

// maxGapsNamed keeps a badly damaged core from flooding the terminal. The JSON has them all.
const maxGapsNamed = 20

// Execute runs one command line, and reports its outcome.
func (t *Tree) Execute(ctx context.Context, args []string) Status {
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		for _, setUp := range t.completions {
			setUp()
		}
	}
	t.Root.SetArgs(t.commandFirst(args))
	cmd, err := t.Root.ExecuteContextC(ctx)
	if err == nil {
		return t.status
	}
	if status, reported := errors.AsType[Status](err); reported {
		return status
	}
	switch {
	case errors.Is(err, syscall.EPIPE):
		// Whoever was reading has had enough.
		return t.status
	case ctx.Err() != nil:
		err = debugger.Errorf(debugger.Interrupted, "interrupted")
	case !t.started:
		err = Usagef("%s; see `%s`", strings.Join(strings.Fields(err.Error()), " "), t.helpFor(cmd.Name()))
	}
	// A command line that is wrong may not have been parsed as far as the flag.
	return t.console.Fail(err, t.json || slices.Contains(args, "--json"))
}

// commandFirst lets a command's own flags stand before its name, where cobra would take the name for a flag's value.
func (t *Tree) commandFirst(args []string) []string {
	for i, word := range args {
		cmd, _, err := t.Root.Find([]string{word})
		if err != nil || cmd == t.Root || !strings.HasPrefix(args[0], "-") {
			continue
		}
		before, flags := args[i-1], cmd.Flags()
		flags.AddFlagSet(t.Root.PersistentFlags())
		flag := flags.Lookup(strings.TrimPrefix(before, "--"))
		if len(before) == 2 && before[0] == '-' {
			flag = flags.ShorthandLookup(before[1:])
		}
		if flag == nil || flag.NoOptDefVal != "" || !strings.HasPrefix(before, "-") {
			return slices.Concat([]string{word}, args[:i], args[i+1:])
		}
	}
	// For nil, cobra would read the program's own arguments.
	return append([]string{}, args...)
}

func (t *Tree) helpFor(name string) string {
	help := "help"
	if name != t.Root.Name() {
		help += " " + name
	}
	if t.open == nil {
		return "sa " + help
	}
	return help
}

func (t *Tree) print(result Result) error {
	if result.value == nil {
		return nil
	}
	var err error
	switch {
	case result.text == nil:
		// Stdout has the file that the command wrote.
	case t.json:
		err = report.JSON(t.console.Out, result.value)
	default:
		p := t.console.Printer()
		result.text(p)
		err = p.Flush()
	}
	gaps := result.value.Missing()
	for _, gap := range gaps[:min(len(gaps), maxGapsNamed)] {
		t.console.Warn("partial answer: " + gap)
	}
	if len(gaps) > maxGapsNamed {
		t.console.Warn(fmt.Sprintf("and %d more gaps, which --json lists", len(gaps)-maxGapsNamed))
	}
	if result.found {
		t.status = Found
	} else if len(gaps) > 0 {
		t.status = PartialAnswer
	}
	return err
}
