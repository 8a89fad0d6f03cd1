// Package jhsdb lets scripts that were written for the JDK's jhsdb run with sa.
package jhsdb

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/command"
)

// Commands are jhsdb's tools, but for its shell. They have no group, which keeps them out of the help's list.
var Commands = []command.Command{jstack, jmap, jinfo, jsnap}

// TargetFlags declares jhsdb's way of naming a target.
func TargetFlags(required bool) func(*pflag.FlagSet) func() (string, error) {
	return func(flags *pflag.FlagSet) func() (string, error) {
		pid := flags.Uint32("pid", 0, "the live process with this `id`")
		core := flags.String("core", "", "this core `file`")
		flags.String("exe", "", "the core's java `program`, which sa has no need of")
		connect := flags.String("connect", "", "a debug `server`, which sa does not speak to")
		return func() (string, error) {
			switch live := flags.Changed("pid"); {
			case *connect != "":
				return "", command.Usagef("sa has no debug server of jhsdb's kind; copy sa to that machine, and give --pid")
			case live && *core != "":
				return "", command.Usagef("give --pid or --core, and not both")
			case live:
				return strconv.Itoa(int(*pid)), nil
			case *core == "" && required:
				return "", command.Usagef("say which JVM with --pid PID or --core FILE")
			case *core != "" && strings.Trim(*core, "0123456789") == "":
				return "./" + *core, nil
			}
			return *core, nil
		}
	}
}

func tool(name, summary, example string, prepare func(*pflag.FlagSet) command.Run) command.Command {
	return command.Command{
		Name: name, Summary: summary, Examples: []string{name + " " + example},
		Target: command.NoTarget, TargetFlags: TargetFlags(true), Prepare: prepare,
	}
}

var jstack = tool("jstack", "Run `stack --all` with jhsdb's flags", "--pid 4242 --locks", prepareJstack)

func prepareJstack(flags *pflag.FlagSet) command.Run {
	locks := flags.BoolP("locks", "l", false, "list each thread's java.util.concurrent locks")
	mixed := flags.Bool("mixed", false, "add C and C++ frames")
	flags.BoolP("verbose", "v", false, "accepted, and changes nothing")
	return func(ctx context.Context, call *command.Call) (command.Result, error) {
		return delegate(ctx, call, "stack", "--all", fmt.Sprint("--locks=", *locks), fmt.Sprint("--mixed=", *mixed))
	}
}

var jinfo = tool("jinfo", "Show the properties and changed flags as jhsdb does", "--pid 4242 --flags", prepareJinfo)

func prepareJinfo(flags *pflag.FlagSet) command.Run {
	onlyFlags := flags.Bool("flags", false, "only the VM's flags")
	onlyProperties := flags.Bool("sysprops", false, "only the system properties")
	return func(ctx context.Context, call *command.Call) (command.Result, error) {
		return command.Show(printSettings)(readSettings(ctx, call.JVM,
			*onlyProperties || !*onlyFlags, *onlyFlags || !*onlyProperties))
	}
}

var jsnap = tool("jsnap", "Show the performance counters as jhsdb does", "--pid 4242 --all", prepareJsnap)

func prepareJsnap(flags *pflag.FlagSet) command.Run {
	all := flags.Bool("all", false, "add those that are not a supported interface")
	return func(ctx context.Context, call *command.Call) (command.Result, error) {
		return command.Show(printCounters)(readCounters(ctx, call.JVM, *all))
	}
}

// delegate runs one of sa's own commands on the call's target.
func delegate(ctx context.Context, call *command.Call, words ...string) (command.Result, error) {
	all := command.All()
	flags := pflag.NewFlagSet(words[0], pflag.ContinueOnError)
	run := all[slices.IndexFunc(all, func(c command.Command) bool { return c.Name == words[0] })].Prepare(flags)
	if err := flags.Parse(words[1:]); err != nil {
		return command.Result{}, err
	}
	inner := *call
	inner.Args = flags.Args()
	return run(ctx, &inner)
}
