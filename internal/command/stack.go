package command

import (
	"context"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var whyCommands = []Command{stackCommand, threadsCommand, deadlocksCommand}

var stackCommand = Command{
	Name: "stack", Group: Why,
	Summary:  "Print a thread dump, with deadlocks last",
	Details:  "The layout is that of jcmd's Thread.print, so that thread dump analysers read it.",
	Examples: []string{"stack TARGET", "stack CORE --thread '^http-' --state BLOCKED", "stack TARGET --virtual --json"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.StackOptions
		selectionFlags(flags, &options.Selection)
		flags.BoolVarP(&options.Locks, "locks", "l", false, "list each thread's java.util.concurrent locks, which takes a scan of the heap")
		return func(ctx context.Context, call *Call) (Result, error) {
			dump, err := call.JVM.Stack(ctx, options)
			if err == nil {
				call.noteIfNone(len(dump.Threads), options.Selection)
			}
			return Show(report.Stack)(dump, err)
		}
	},
}
