package command

import (
	"context"
	"time"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var stackCommand = Command{
	Name: "stack", Group: Why, Target: SeveralTargets,
	Summary: "Print a thread dump, with deadlocks last",
	Details: "The layout is that of jcmd's Thread.print, so that thread dump analysers read it.",
	Examples: []string{
		"stack TARGET", "stack CORE --thread '^http-' --state BLOCKED", "stack TARGET --virtual --json",
		"stack TARGET --group --count 3", "stack CORE --mixed --locals --thread '^main$'",
	},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.StackOptions
		selectionFlags(flags, &options.Selection)
		flags.BoolVarP(&options.Locks, "locks", "l", false,
			"list each thread's java.util.concurrent locks, which takes a scan of the heap")
		flags.BoolVarP(&options.Mixed, "mixed", "m", false, "add the C and C++ frames")
		flags.BoolVar(&options.Locals, "locals", false, "add each frame's variables")
		flags.BoolVar(&options.ThreadLocals, "thread-locals", false, "add each thread's ThreadLocal values")
		flags.BoolVarP(&options.Group, "group", "g", false, "print identical stacks once, with a count")
		flags.IntVar(&options.Count, "count", 1, "take `N` dumps, and mark the threads that did not move")
		flags.DurationVar(&options.Interval, "interval", time.Second, "the `time` between dumps")
		return func(ctx context.Context, call *Call) (Result, error) {
			switch {
			case options.Count < 1 || options.Interval < 0:
				return Result{}, Usagef("--count must be at least 1, and --interval cannot be negative")
			case options.Group && (options.Locals || options.ThreadLocals || options.Locks):
				return Result{}, Usagef(
					"--group shows what threads share, so it cannot go with --locals, --thread-locals or --locks")
			}
			if options.Waits = call.JSON; !call.JSON {
				// The text of a group has none of its threads' own stacks.
				options.PerGroup = 1
			}
			dump, err := call.JVM.Stack(ctx, options)
			if err == nil {
				call.noteIfNone(len(dump.Threads), options.Selection)
			}
			return Show(report.Stack)(dump, err)
		}
	},
}
