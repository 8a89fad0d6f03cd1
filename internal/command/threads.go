package command

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var sortKeys = []string{"cpu", "name", "id", "state"}

var threadOrders = map[string]func(a, b sa.Thread) int{
	"cpu": func(a, b sa.Thread) int {
		return cmp.Or(cmp.Compare(recentCPU(b), recentCPU(a)), cmp.Compare(b.CPU, a.CPU))
	},
	"name":  func(a, b sa.Thread) int { return cmp.Compare(a.Name, b.Name) },
	"id":    func(a, b sa.Thread) int { return cmp.Compare(a.ID, b.ID) },
	"state": func(a, b sa.Thread) int { return cmp.Compare(a.State, b.State) },
}

// recentTime is how long a running JVM is watched, to sort its threads by what they use now.
const recentTime = 500 * time.Millisecond

func recentCPU(t sa.Thread) float64 { return *cmp.Or(t.RecentCPU, new(float64)) }

var threadsCommand = Command{
	Name: "threads", Group: Why, Target: SeveralTargets,
	Summary: "List the threads, one to a line",
	Details: "By default these are the platform threads that the application can see.\n" +
		"--sort cpu watches a running JVM for half a second, and sorts by what each used then.",
	Examples: []string{"threads TARGET --sort cpu", "threads CORE --all", "threads TARGET --virtual --state BLOCKED"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var selection sa.Selection
		var order func(a, b sa.Thread) int
		var byCPU bool
		selectionFlags(flags, &selection)
		flags.Func("sort", "order by this `key`: "+strings.Join(sortKeys, ", "), func(key string) error {
			if order, byCPU = threadOrders[key], key == "cpu"; order == nil {
				return Usagef("the keys are %s", strings.Join(sortKeys, ", "))
			}
			return nil
		})
		return func(ctx context.Context, call *Call) (Result, error) {
			list, err := call.JVM.Threads(ctx, selection)
			if err == nil && byCPU {
				err = call.JVM.MeasureCPU(ctx, list, recentTime)
			}
			if err != nil {
				return Result{}, err
			}
			if call.noteIfNone(len(list.Threads), selection); order != nil {
				slices.SortStableFunc(list.Threads, order)
			}
			return Show(report.Threads)(list, nil)
		}
	},
}

var deadlocksCommand = Command{
	Name: "deadlocks", Group: Why, Target: SeveralTargets,
	Summary:  "Find the threads that wait for each other",
	Details:  "It follows monitors and java.util.concurrent locks, through platform and virtual threads.",
	Examples: []string{"deadlocks TARGET", "deadlocks CORE --exit-code --json"},
	Prepare: func(flags *pflag.FlagSet) Run {
		exitCode := flags.Bool("exit-code", false, "exit with status 4 if there is one")
		return func(ctx context.Context, call *Call) (Result, error) {
			list, err := call.JVM.Deadlocks(ctx)
			result, err := Show(report.Deadlocks)(list, err)
			result.found = err == nil && *exitCode && len(list.Deadlocks) > 0
			return result, err
		}
	},
}
