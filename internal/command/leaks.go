package command

import (
	"context"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var leaksCommand = Command{
	Name: "leaks", Group: Heap,
	Summary: "Say what fills the heap, or what has grown, and all that hold it",
	Details: `Each suspect is the objects of one class that are held in one way, with all that they hold.
One moment cannot tell a leak from a large cache. Two can: save a snapshot, wait, and use --since.`,
	Examples: []string{"leaks CORE", "leaks TARGET --since morning.hprof"},
	Prepare: func(flags *pflag.FlagSet) Run {
		limit := countFlag(flags, "limit", 10, "show the `N` likeliest")
		since := sinceFlag(flags, "rank by growth since `EARLIER`, a core or heap dump of the same JVM")
		return func(ctx context.Context, call *Call) (Result, error) {
			return since(ctx, call, func(earlier *sa.JVM) (Result, error) {
				return Show(report.Suspects)(call.JVM.Leaks(ctx, sa.LeaksOptions{Since: earlier, Limit: *limit}))
			})
		}
	},
}

var wasteCommand = Command{
	Name: "waste", Group: Heap,
	Summary:  "Find duplicate strings and arrays, and empty and sparse collections",
	Details:  "A collection is sparse if it has room for four times its entries. Only live objects count.",
	Examples: []string{"waste CORE"},
	Prepare: func(flags *pflag.FlagSet) Run {
		limit := countFlag(flags, "limit", 10, "show the `N` holders that waste most")
		return func(ctx context.Context, call *Call) (Result, error) {
			return Show(report.Waste)(call.JVM.Waste(ctx, *limit))
		}
	},
}

// sinceFlag returns a function that runs a comparison with the earlier target open, or with nil if none is named.
func sinceFlag(flags *pflag.FlagSet, help string) func(context.Context, *Call, func(*sa.JVM) (Result, error)) (Result, error) {
	name := flags.String("since", "", help)
	return func(ctx context.Context, call *Call, compare func(*sa.JVM) (Result, error)) (Result, error) {
		if !flags.Changed("since") {
			return compare(nil)
		}
		earlier, err := sa.Open(ctx, *name, call.JVM.Options)
		if err != nil {
			return Result{}, err
		}
		defer earlier.Close()
		return compare(earlier)
	}
}
