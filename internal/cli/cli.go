// Package cli is the sa program.
package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/shell"
)

// Main runs one command line, and returns the exit status.
func Main(args []string) command.Status {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	console := &command.Console{Out: os.Stdout, Err: os.Stderr, OutIsTerminal: isTerminal(os.Stdout), ErrIsTerminal: isTerminal(os.Stderr)}
	return NewTree(console).Execute(ctx, args)
}

// NewTree returns every command of the program.
func NewTree(console *command.Console) *command.Tree {
	tree := command.NewTree(console, nil, shellCommand, versionCommand)
	tree.Root.Short = "Say why a JVM hangs or died"
	tree.Root.Long = `sa says why a JVM hangs or died, with no help from that JVM.

TARGET is a pid, or an ELF core file: plain, zstd, lz4, xz or gzip. A live JVM is
stopped only while it is read, and is never written to.

Exit status: 0 a whole answer; 1 no answer; 2 wrong usage; 3 a partial answer;
4, with --exit-code, a problem found.`
	tree.Root.Example = "  sa ps\n  sa stack 4242\n  sa deadlocks core.4242\n  sa shell 4242"
	tree.Root.Version = version()
	return tree
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

var shellCommand = command.Command{
	Name: "shell", Group: command.Keeping,
	Summary: "Run commands on one open target",
	Details: `They are typed, read from stdin, or given with -c, separated by semicolons.
A live JVM runs between commands; freeze and thaw hold it still on request.
A script goes on after a command that fails, and exits with the last failure's status.`,
	Examples: []string{"shell TARGET", "shell CORE -c 'info; deadlocks'"},
	Prepare: func(flags *pflag.FlagSet) command.Run {
		scripts := flags.StringArrayP("command", "c", nil, "run these `COMMANDS`, and exit")
		return func(ctx context.Context, call *command.Call) (command.Result, error) {
			session := shell.New(call.JVM, call.Console)
			switch {
			case len(*scripts) > 0:
				return command.Result{}, session.RunScript(ctx, strings.NewReader(strings.Join(*scripts, "\n")))
			case isTerminal(os.Stdin):
				return command.Result{}, session.Interact(ctx)
			}
			return command.Result{}, session.RunScript(ctx, os.Stdin)
		}
	},
}
