package command

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var heapCommand = Command{
	Name: "heap", Group: Heap,
	Summary:  "Show the heap's spaces and their use",
	Examples: []string{"heap TARGET"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		return Show(report.Heap)(call.JVM.Heap(ctx))
	}),
}

const liveUsage = "leave out what a full collection would free"

var histoCommand = Command{
	Name: "histo", Group: Heap,
	Summary: "Count objects by class",
	Details: `The layout is that of jcmd's GC.class_histogram. No collection is run.
Under ZGC and Shenandoah only reachable objects can be counted.`,
	Examples: []string{"histo TARGET --limit 20", "histo CORE --retained", "histo TARGET --live --since morning.core"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.HistogramOptions
		flags.BoolVar(&options.Live, "live", false, liveUsage)
		flags.BoolVar(&options.Retained, "retained", false, "rank the live objects' classes by what their instances keep alive")
		limit := countFlag(flags, "limit", 0, "show only the `N` largest classes")
		since := sinceFlag(flags, "show the change since `EARLIER`, a core or heap dump of the same JVM")
		return func(ctx context.Context, call *Call) (Result, error) {
			return since(ctx, call, func(earlier *sa.JVM) (Result, error) {
				options.Since = earlier
				h, err := call.JVM.HistogramWith(ctx, options)
				if err == nil && h.Layout != "" {
					call.Warn("sizes assume " + h.Layout)
				}
				if err == nil && *limit > 0 {
					h.Classes = h.Classes[:min(*limit, len(h.Classes))]
				}
				if options.Retained || earlier != nil {
					return Show(report.ClassTable)(h, err)
				}
				return Show(report.Histogram)(h, err)
			})
		}
	},
}

var retainedCommand = Command{
	Name: "retained", Group: Heap,
	Summary: "Find the objects that keep most memory alive",
	Details: `An object retains what would be freed without it. One that an object of its own
class retains directly, such as a later node of a list, is left out.`,
	Examples: []string{"retained CORE", "retained TARGET --limit 50"},
	Prepare: func(flags *pflag.FlagSet) Run {
		limit := countFlag(flags, "limit", 20, "show the `N` largest")
		return func(ctx context.Context, call *Call) (Result, error) {
			return Show(report.Retainers)(call.JVM.Retained(ctx, *limit))
		}
	},
}

var pathCommand = Command{
	Name: "path", Group: Heap, Args: "ADDRESS", Completes: Paths,
	Summary: "Show why an object is alive, or the instances of a class",
	Details: `It finds a shortest chain of strong references from a GC root, and starts at a frame only if it must.
A path, as for inspect, may stand for the address. A class means its instances, whose chains
are merged; the class itself is com.example.Main.class.`,
	Examples: []string{"path CORE 0x7ff012340", "path CORE com.example.Session"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.PathOptions
		loaderFlag(flags, &options.Loader)
		limit := countFlag(flags, "limit", 5, "for a class, show the `N` most used chains")
		return func(ctx context.Context, call *Call) (Result, error) {
			options.Routes = *limit
			return Show(report.Path)(call.JVM.PathWith(ctx, call.Args[0], options))
		}
	},
}

var refsCommand = Command{
	Name: "refs", Group: Heap, Args: "EXPR", Completes: Paths,
	Summary:  "List all that refer to an object",
	Details:  "EXPR is an address, or a path as for inspect. Objects that nothing reaches are left out.",
	Examples: []string{"refs CORE 0x7ff012340", "refs CORE com.example.Main.config"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.ReferrersOptions
		loaderFlag(flags, &options.Loader)
		limit := countFlag(flags, "limit", 0, "list only `N` objects")
		return func(ctx context.Context, call *Call) (Result, error) {
			options.Limit = *limit
			return Show(report.Referrers)(call.JVM.Referrers(ctx, call.Args[0], options))
		}
	},
}

var heapdumpCommand = Command{
	Name: "heapdump", Group: Heap,
	Summary:  "Write the heap as HPROF, for VisualVM or Eclipse MAT",
	Details:  "A name that ends in .gz gets gzip. A live JVM runs again as soon as its heap is copied.",
	Examples: []string{"heapdump CORE -o heap.hprof", "heapdump TARGET -o for-vendor.hprof.gz --redact"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.HeapDumpOptions
		out := outputFlags(flags)
		flags.BoolVar(&options.Live, "live", false, liveUsage)
		flags.BoolVar(&options.Redact, "redact", false, "write zeros for all numbers and characters, and keep only the shape")
		return func(ctx context.Context, call *Call) (Result, error) {
			options.ScratchDir = out.scratchDir()
			return out.write(ctx, call, func(w io.Writer) (*sa.Written, error) { return call.JVM.HeapDump(ctx, w, options) })
		}
	},
}

var verifyCommand = Command{
	Name: "verify", Group: Heap,
	Summary:  "Check that the heap is consistent",
	Details:  "The heap must be a run of objects, and every reachable reference must lead to the start of one.",
	Examples: []string{"verify CORE"},
	Prepare: func(flags *pflag.FlagSet) Run {
		exitCode := flags.Bool("exit-code", false, "exit with status 4 if it is not")
		return func(ctx context.Context, call *Call) (Result, error) {
			v, err := call.JVM.Verify(ctx)
			result, err := Show(report.Verification)(v, err)
			result.found = err == nil && *exitCode && v.ProblemCount > 0
			return result, err
		}
	},
}
