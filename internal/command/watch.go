package command

import (
	"context"
	"fmt"
	"io"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/watch"
	"example.com/jvmsa/sa"
)

var watchCommand = Command{
	Name: "watch", Group: OverTime, Target: NoTarget, Args: "[PID]",
	Summary: "Look at intervals, and keep the evidence when a finding lasts",
	Details: `For each incident it writes a snapshot, a report and the stacks of the minutes before. Until then
it stops only running threads, each for microseconds. It logs one line for each event.`,
	Examples: []string{"watch 4242 --dir /var/lib/sa", "watch --match shop.jar --dir /var/lib/sa --exec ./page-me"},
	Prepare: func(flags *pflag.FlagSet) Run {
		w := &watch.Watch{Report: reportOfIncident}
		const matchUsage = "watch each JVM whose command line matches `REGEXP`, through restarts"
		flags.Func("match", matchUsage, func(pattern string) (err error) {
			w.Match, err = regexp.Compile(pattern)
			return err
		})
		flags.StringVar(&w.Dir, "dir", "", "keep the evidence in `DIR`")
		flags.DurationVar(&w.Every, "every", 10*time.Second, "look at this `interval`")
		flags.DurationVar(&w.After, "after", 30*time.Second, "keep evidence when a finding has lasted for this `time`")
		flags.StringVar(&w.Exec, "exec", "", "run `COMMAND` for each incident, with its finding as JSON on stdin")
		keep := countFlag(flags, "keep", 5, "keep the newest `N` incidents, and remove the rest")
		return func(ctx context.Context, call *Call) (Result, error) {
			switch w.PID = call.optional(); {
			case (w.PID == "") == (w.Match == nil):
				return Result{}, Usagef("watch needs either a PID or --match")
			case w.Dir == "":
				return Result{}, Usagef("say where to keep the evidence with --dir DIR")
			case w.Every <= 0 || w.After < 0:
				return Result{}, Usagef("--every and --after take a time such as 30s")
			}
			w.Options, w.Keep, w.Log = call.Options, *keep, call.logEvent
			// That is how a service is asked to end.
			ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
			defer stop()
			return Result{}, w.Run(ctx)
		}
	},
}

// logEvent lets the watch go on if its log cannot be written, as on a full disk.
func (c *Call) logEvent(e watch.Event) {
	if c.JSON {
		_ = report.JSONLine(c.Out, &e)
		return
	}
	line := fmt.Sprintf("%s %s", e.Time.Format(time.RFC3339), e.Event)
	if e.PID != 0 {
		line += fmt.Sprint(" ", e.PID)
	}
	if line += ": " + e.Message; len(e.Files) > 0 {
		line += "; kept " + strings.Join(e.Files, ", ")
	}
	fmt.Fprintln(c.Out, report.Safe(line))
}

// reportOfIncident has nothing private, and spares the JVM a scan of its heap.
func reportOfIncident(ctx context.Context, jvm *sa.JVM, w io.Writer) error {
	_, err := writeReport(ctx, jvm, w, reportOptions{noHeap: true})
	return err
}
