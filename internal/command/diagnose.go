package command

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var diagnoseCommand = Command{
	Name: "diagnose", Group: Why, Target: SeveralTargets,
	Summary: "Say why the JVM hangs or died, likeliest cause first",
	Details: `It finds who has stopped making progress and what they wait for, and looks at CPU, memory, limits and
crashes. Each finding comes with its evidence and the next command to run. A running JVM is watched
for 0.6 s, and for about 5 s if something seems stuck. A healthy one gets no findings, but may get notes.`,
	Examples: []string{
		"diagnose TARGET", "diagnose PID --for 30s", "diagnose CORE --exit-code --json", "diagnose first.txt second.txt",
	},
	Prepare: func(flags *pflag.FlagSet) Run {
		exitCode := flags.Bool("exit-code", false, "exit with status 4 if there is a finding")
		watch := flags.Duration("for", 0, "watch a running JVM for this `time`, to tell slow from stuck")
		return func(ctx context.Context, call *Call) (Result, error) {
			if *watch < 0 {
				return Result{}, Usagef("--for takes a time such as 30s")
			}
			diagnosis, err := call.JVM.DiagnoseWith(ctx, sa.DiagnoseOptions{For: *watch})
			result, err := Show(func(p *report.Printer, d *sa.Diagnosis) {
				report.Diagnosis(p, d, call.Target)
			})(diagnosis, err)
			result.found = err == nil && *exitCode && len(diagnosis.Findings) > 0
			return result, err
		}
	},
}

var poolsCommand = Command{
	Name: "pools", Group: Why,
	Summary:  "List the executors, with their threads and queues",
	Details:  "These are the JDK's, Tomcat's and Jetty's pools, and Netty's event loop groups, that have at least one thread.",
	Examples: []string{"pools TARGET"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		return Show(report.Pools)(call.JVM.Pools(ctx))
	}),
}

var memoryCommand = Command{
	Name: "memory", Group: Why,
	Summary:  "Split resident memory by owner, against the limits",
	Examples: []string{"memory TARGET", "memory TARGET --files"},
	Prepare: func(flags *pflag.FlagSet) Run {
		files := flags.Bool("files", false, "also list the open files and sockets")
		return func(ctx context.Context, call *Call) (Result, error) {
			use, err := call.JVM.Memory(ctx)
			if err == nil && !*files {
				use.Files = nil
			} else if err == nil && use.Estimated {
				use.Gaps = append(use.Gaps, "the open files: only a live process and a snapshot know them")
			}
			return Show(report.Memory)(use, err)
		}
	},
}

var eventsCommand = Command{
	Name: "events", Group: Why, Args: "[TEXT]",
	Summary: "Show the VM's recent events, as an hs_err file has them",
	Details: "Collections, compilations, deoptimisations, exceptions and more. " +
		"TEXT keeps those that contain it, or whose log does.",
	Examples: []string{"events CORE", "events TARGET exceptions"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		list, err := call.JVM.Events(ctx)
		if err == nil {
			list.Events = slices.DeleteFunc(list.Events, func(e sa.Event) bool {
				return call.excludes(e.Log) && call.excludes(e.Text)
			})
		}
		return Show(report.Events)(list, err)
	}),
}

var exceptionsCommand = Command{
	Name: "exceptions", Group: Why, Args: "[TEXT]",
	Summary: "Show the throwables on the heap, with their traces",
	Details: `One that was swallowed stays until it is collected. Identical ones are shown once, with a count.
TEXT keeps those whose class or message contains it, or whose cause's does.`,
	Examples: []string{"exceptions CORE", "exceptions TARGET timeout"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		list, err := call.JVM.Exceptions(ctx)
		if err == nil {
			list.Exceptions = slices.DeleteFunc(list.Exceptions, func(e sa.Exception) bool { return call.excludesChain(&e) })
		}
		return Show(report.Exceptions)(list, err)
	}),
}

// excludesChain looks at the causes too, which are listed nowhere else.
func (c *Call) excludesChain(e *sa.Exception) bool {
	return e == nil || c.excludes(e.Class) && c.excludes(e.Message) && c.excludesChain(e.Cause)
}
