package jhsdb

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var jmap = tool("jmap", "Show the libraries or the heap, with jhsdb's flags", "--pid 4242 --histo", prepareJmap)

func prepareJmap(flags *pflag.FlagSet) command.Run {
	modes := map[string]*bool{
		"heap":          flags.Bool("heap", false, "show the heap's spaces"),
		"histo":         flags.Bool("histo", false, "count the objects of each class"),
		"clstats":       flags.Bool("clstats", false, "count each loader's classes"),
		"finalizerinfo": flags.Bool("finalizerinfo", false, "count the objects that await finalization"),
		"binaryheap":    flags.Bool("binaryheap", false, "write an HPROF file"),
	}
	file := flags.String("dumpfile", "", "the HPROF `file`; heap.bin by default, and replaced if it exists")
	gzip := flags.Uint8("gz", 0, "compress the HPROF file; any `level` gets the fastest")
	return func(ctx context.Context, call *command.Call) (command.Result, error) {
		chosen := slices.DeleteFunc(slices.Sorted(maps.Keys(modes)), func(mode string) bool { return !*modes[mode] })
		switch mode := strings.Join(chosen, " and --"); {
		case len(chosen) > 1:
			return command.Result{}, command.Usagef("give only one of --%s", mode)
		case mode == "binaryheap":
			return dumpHeap(ctx, call, *file, *gzip > 0)
		case *file != "" || *gzip > 0:
			return command.Result{}, command.Usagef("--dumpfile and --gz go with --binaryheap")
		case mode == "heap":
			return delegate(ctx, call, "heap")
		case mode == "histo":
			return command.Show(printHistogram)(call.JVM.Histogram(ctx, false))
		case mode == "clstats":
			return command.Show(printLoaders)(call.JVM.Classes(ctx, ""))
		case mode == "finalizerinfo":
			return command.Show(printFinalizers)(call.JVM.Finalizers(ctx))
		}
		return command.Show(printLibraries)(call.JVM.Libraries(ctx))
	}
}

func dumpHeap(ctx context.Context, call *command.Call, file string, gzip bool) (command.Result, error) {
	if file == "" {
		if file = "heap.bin"; gzip {
			file += ".gz"
		}
	}
	if gzip && !strings.HasSuffix(file, ".gz") {
		return command.Result{}, command.Usagef("sa compresses by the file's name; end %s in .gz", file)
	}
	return delegate(ctx, call, "heapdump", "--force", "--output", file)
}

func printLibraries(p *report.Printer, list *sa.LibraryList) {
	for _, library := range list.Libraries {
		end := library.End.AlignUp(4096)
		p.Printf("%#x-%#x\t%dK\t%s\n", uint64(library.Start), uint64(end), (end-library.Start)>>10, library.File)
	}
}
