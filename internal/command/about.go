package command

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

var psCommand = Command{
	Name: "ps", Group: About, Target: NoTarget,
	Summary:  "List the JVMs on this machine, those in containers too",
	Examples: []string{"ps"},
	Prepare: WithoutFlags(func(ctx context.Context, _ *Call) (Result, error) {
		return Show(report.Processes)(sa.Processes(ctx))
	}),
}

var infoCommand = Command{
	Name: "info", Group: About,
	Summary:  "Show the version, collector, arguments and cause of death",
	Examples: []string{"info CORE"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		return Show(report.Info)(call.JVM.Info(ctx))
	}),
}

var flagsCommand = Command{
	Name: "flags", Group: About, Args: "[TEXT]",
	Summary:  "Show the VM's flags, and where each value came from",
	Details:  "TEXT keeps those whose name contains it, in any case.",
	Examples: []string{"flags TARGET --changed", "flags TARGET heapsize"},
	Prepare: func(flags *pflag.FlagSet) Run {
		changed := flags.Bool("changed", false, "only those that do not have their default")
		return func(ctx context.Context, call *Call) (Result, error) {
			list, err := call.JVM.Flags(ctx)
			if err == nil {
				list.Flags = slices.DeleteFunc(list.Flags, func(f runtime.Flag) bool {
					return call.excludes(f.Name) || *changed && f.Origin == "default"
				})
			}
			return Show(report.Flags)(list, err)
		}
	},
}

var propsCommand = Command{
	Name: "props", Group: About, Args: "[TEXT]",
	Summary:  "Show the system properties",
	Details:  "TEXT keeps those whose name contains it, in any case.",
	Examples: []string{"props TARGET", "props TARGET java.home"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		list, err := call.JVM.Properties(ctx)
		if err == nil {
			maps.DeleteFunc(list.Properties, func(name, _ string) bool { return call.excludes(name) })
		}
		return Show(report.Properties)(list, err)
	}),
}

var countersCommand = Command{
	Name: "counters", Group: About, Args: "[TEXT]",
	Summary:  "Show the performance counters",
	Details:  "These are the ones that jstat reads. TEXT keeps those whose name contains it, in any case.",
	Examples: []string{"counters TARGET sun.gc.collector"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		list, err := call.JVM.Counters(ctx)
		if err == nil {
			list.Counters = slices.DeleteFunc(list.Counters, func(c runtime.Counter) bool { return call.excludes(c.Name) })
		}
		return Show(report.Counters)(list, err)
	}),
}
