package command

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var objectsCommand = Command{
	Name: "objects", Group: Heap, Args: "CLASS", Completes: ClassNames,
	Summary: "List the instances of a class, or query them",
	Details: `Outer.Inner may stand for Outer$Inner, and byte[] for [B.
EXPR has the object's fields by name, and the steps of inspect. Strings, boxes and enums are values.
An object with a null on the way is skipped.`,
	Examples: []string{
		"objects CORE com.example.Session --live",
		`objects CORE com.example.Session --where 'attributes["user"] == "alice"' --show id`,
		"objects CORE com.example.Order --group-by customer.country --sum total",
	},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.ObjectsOptions
		flags.BoolVar(&options.Live, "live", false, liveUsage)
		flags.BoolVar(&options.Subclasses, "subclasses", false, "add the instances of the classes that extend or implement it")
		limit := countFlag(flags, "limit", 0, "list only `N` objects, or groups")
		loaderFlag(flags, &options.Class.Loader)
		var query sa.Query
		flags.StringVar(&query.Where, "where", "", "keep those for which `EXPR` is true")
		flags.StringArrayVar(&query.Show, "show", nil, "add a column with `EXPR`; it may be repeated")
		flags.StringVar(&query.Sum, "sum", "", "add up `EXPR`")
		flags.StringVar(&query.GroupBy, "group-by", "", "count them by the value of `EXPR`")
		flags.StringVar(&query.Sort, "sort", "", "order by `EXPR`: numbers from the largest, text from A")
		return func(ctx context.Context, call *Call) (Result, error) {
			options.Class.Name, options.Limit = call.Args[0], *limit
			if slices.ContainsFunc([]string{"where", "show", "sum", "group-by", "sort"}, flags.Changed) {
				options.Query = &query
				return Show(report.Query)(call.JVM.Objects(ctx, options))
			}
			return Show(report.Objects)(call.JVM.Objects(ctx, options))
		}
	},
}

var inspectCommand = Command{
	Name: "inspect", Group: Heap, Args: "EXPR", Completes: Paths,
	Summary: "Show an object, or the value at a path",
	Details: `EXPR starts with an address or a class. Each step is .field, [index] or ["key"].
Strings, boxes, enums and the common collections are shown as their values.`,
	Examples: []string{`inspect CORE 'com.example.Main.cache["key"].items[3]'`, "inspect CORE 0x7ff012340 --depth 2"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.InspectOptions
		depth := countFlag(flags, "depth", 1, "open `N` levels of objects")
		limit := countFlag(flags, "limit", 100, "show `N` elements of each array or collection")
		flags.BoolVar(&options.Raw, "raw", false, "show the fields of strings and collections too")
		loaderFlag(flags, &options.Loader)
		return func(ctx context.Context, call *Call) (Result, error) {
			options.Depth, options.Limit = *depth, *limit
			return Show(report.Inspection)(call.JVM.Inspect(ctx, call.Args[0], options))
		}
	},
}

var handlesCommand = Command{
	Name: "handles", Group: Heap, Args: "[VALUE...]",
	Summary:  "List the JNI handles, or decode raw jobject values",
	Details:  "A VALUE is a jobject as found in a register or a C struct, with its tag.",
	Examples: []string{"handles TARGET --summary", "handles CORE 0x7f3c5c012342"},
	Prepare: func(flags *pflag.FlagSet) Run {
		summary := flags.Bool("summary", false, "print only the count for each class, which shows a leak")
		return func(ctx context.Context, call *Call) (Result, error) {
			values := make([]sa.Address, len(call.Args))
			for i, arg := range call.Args {
				if err := values[i].UnmarshalText([]byte(arg)); err != nil {
					return Result{}, err
				}
			}
			text := report.AllHandles
			if *summary {
				text = report.HandleGroups
			} else if len(values) > 0 {
				text = report.Handles
			}
			return Show(text)(call.JVM.Handles(ctx, values...))
		}
	},
}

var classesCommand = Command{
	Name: "classes", Group: Heap, Args: "[PATTERN]", Completes: ClassNames,
	Summary:  "List the loaded classes, by loader",
	Details:  "PATTERN keeps those whose name contains it, or matches it as a regular expression.",
	Examples: []string{"classes TARGET com.example", "classes CORE --loaders"},
	Prepare: func(flags *pflag.FlagSet) Run {
		loaders := flags.Bool("loaders", false,
			"show each loader's classes, metaspace and retained heap, and whether it is alive")
		return func(ctx context.Context, call *Call) (Result, error) {
			read, text := call.JVM.Classes, report.Classes
			if *loaders {
				read, text = call.JVM.Loaders, report.Loaders
			}
			list, err := read(ctx, call.optional())
			if err == nil && len(list.Loaders) == 0 {
				call.Warn("no class matches")
			}
			return Show(text)(list, err)
		}
	},
}

var bytecodeCommand = Command{
	Name: "bytecode", Group: Heap, Args: "CLASS", Completes: ClassNames,
	Summary:  "List the code that the JVM runs for a class, or write its class file",
	Details:  "This is the class as agents have left it, which may not be as it is on disk.",
	Examples: []string{"bytecode TARGET com.example.Main", "bytecode CORE com.example.Main -o Main.class"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var class sa.ClassName
		out := outputFlags(flags)
		loaderFlag(flags, &class.Loader)
		return func(ctx context.Context, call *Call) (Result, error) {
			if class.Name = call.Args[0]; out.path == "" {
				return Show(report.Listing)(call.JVM.Bytecode(ctx, class))
			}
			return out.write(ctx, call, func(w io.Writer) (*sa.Written, error) { return call.JVM.ClassFile(ctx, w, class) })
		}
	},
}
