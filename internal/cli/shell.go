package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jhsdb"
	"example.com/jvmsa/internal/shell"
)

var shellCommand = command.Command{
	Name: "shell", Group: command.Keeping, Interactive: true,
	Summary: "Run commands on one open target",
	Details: `They are typed, read from stdin, or given with -c, separated by semicolons.
A live JVM runs between commands; freeze and thaw hold it still on request.
A script goes on after a command that fails, and exits with the last failure's status.`,
	Examples: []string{
		"shell TARGET", "shell CORE -c 'info; deadlocks'", "shell CORE -c 'thread main; where; peek $sp > stack.txt'",
	},
	Prepare: prepareShell,
}

var clhsdbCommand = command.Command{
	Name: "clhsdb", Target: command.NoTarget, Interactive: true, TargetFlags: jhsdb.TargetFlags(false),
	Summary:  "Run `shell` with jhsdb's flags",
	Details:  "Without a target, the shell waits for an attach.",
	Examples: []string{"clhsdb --pid 4242"},
	Prepare:  prepareShell,
}

func prepareShell(flags *pflag.FlagSet) command.Run {
	scripts := flags.StringArrayP("command", "c", nil, "run these `COMMANDS`, and exit")
	return func(ctx context.Context, call *command.Call) (command.Result, error) {
		session := shell.New(call)
		defer session.Close()
		session.JSON, _ = flags.GetBool("json") // every command has that flag
		switch {
		case flags.Changed("command"):
			return command.Result{}, session.RunScript(ctx, strings.NewReader(strings.Join(*scripts, "\n")))
		case isTerminal(os.Stdin):
			return command.Result{}, session.Interact(ctx)
		}
		return command.Result{}, session.RunScript(ctx, os.Stdin)
	}
}
