package command

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/report/flame"
	"example.com/jvmsa/internal/watch"
	"example.com/jvmsa/sa"
)

var profileCommand = Command{
	Name: "profile", Group: OverTime, Target: LiveTarget,
	Summary: "Sample where the time goes, from outside the JVM",
	Details: `It prints the hottest methods. With -o it writes a flame graph (.html), pprof (.pb.gz) or collapsed
stacks (.txt, or - for stdout). Only a running thread is stopped, for microseconds, and at any
instruction, so there is no safepoint bias. Ctrl-C or the JVM's exit ends it with the result so far.`,
	Examples: []string{
		"profile TARGET --for 10s", "profile TARGET -o cpu.html --mixed", "profile TARGET --wall -o waits.pb.gz",
	},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.ProfileOptions
		flags.DurationVar(&options.For, "for", 30*time.Second, "sample for this `time`")
		flags.IntVar(&options.Rate, "rate", 100, "take this `number` of samples a second of each running thread")
		flags.BoolVar(&options.Wall, "wall", false, "count waiting too, by what is waited for")
		flags.BoolVar(&options.Mixed, "mixed", false, "add C frames, and the VM's own threads")
		flags.BoolVar(&options.ByThread, "threads", false, "start each stack with its thread's name")
		most, out := flags.Int("top", 20, "print this `number` of methods"), outputFlags(flags)
		return func(ctx context.Context, call *Call) (Result, error) {
			if options.For <= 0 || options.Rate <= 0 || *most <= 0 {
				return Result{}, Usagef("--for, --rate and --top must be more than 0")
			}
			if out.path != "" {
				return writeProfile(ctx, call, options, out)
			}
			return Show(func(p *report.Printer, profile *sa.Profile) {
				report.Profile(p, profile, *most)
			})(call.JVM.Profile(ctx, options))
		}
	},
}

func writeProfile(ctx context.Context, call *Call, options sa.ProfileOptions, out *output) (Result, error) {
	var format func(io.Writer, *sa.Profile) error
	switch {
	case strings.HasSuffix(out.path, ".html"):
		title := titleOf(ctx, call.JVM)
		format = func(w io.Writer, profile *sa.Profile) error { return flame.WritePage(w, profile, title) }
	case strings.HasSuffix(out.path, ".pb.gz"):
		format = report.Pprof
	case strings.HasSuffix(out.path, ".txt") || out.path == "-":
		format = func(w io.Writer, profile *sa.Profile) error {
			p := report.NewPrinter(w, false)
			report.Collapsed(p, profile)
			return p.Flush()
		}
	default:
		return Result{}, Usagef(
			"the file's name must end in .html for a flame graph, .pb.gz for pprof, or .txt for collapsed stacks")
	}
	// An interrupt ends the sampling, and not the writing.
	return out.write(context.WithoutCancel(ctx), call, func(w io.Writer) (*sa.Written, error) {
		profile, err := call.JVM.Profile(ctx, options)
		if err != nil {
			return nil, err
		}
		counted := &countingWriter{Writer: w}
		err = format(counted, profile)
		for _, note := range append([]string{report.ProfileSummary(profile)}, report.NotesOnProfile(profile)...) {
			call.Warn(note)
		}
		return &sa.Written{Bytes: counted.bytes, Partial: profile.Partial}, err
	})
}

type countingWriter struct {
	io.Writer
	bytes int64
}

func (c *countingWriter) Write(data []byte) (int, error) {
	n, err := c.Writer.Write(data)
	c.bytes += int64(n)
	return n, err
}

// titleOf names a JVM without its arguments, which may be private.
func titleOf(ctx context.Context, jvm *sa.JVM) string {
	info, err := watch.Glancing(jvm, func() (*sa.Info, error) { return jvm.Info(ctx) })
	if err != nil {
		return "JVM"
	}
	return fmt.Sprintf("%s (pid %d)", titleFor(mainOf(info.Command, "")), info.PID)
}
