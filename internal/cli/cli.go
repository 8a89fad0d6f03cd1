// Package cli is the sa program.
package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"

	"golang.org/x/term"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jhsdb"
	"example.com/jvmsa/sa/debugger"
)

// Main runs one command line, and returns the exit status.
func Main(args []string) command.Status {
	defer runtime.KeepAlive(ballast())
	dieBeforeTheTarget()
	letGoWhenSuspended()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	console := &command.Console{
		Out: os.Stdout, Err: os.Stderr, OutIsTerminal: isTerminal(os.Stdout), ErrIsTerminal: isTerminal(os.Stderr),
	}
	return NewTree(console).Execute(ctx, args)
}

// ballast spares a short run the collections of a heap that starts at 4 MB.
// Untouched, it takes no memory, but ulimit counts it.
func ballast() []byte {
	const size = 16 << 20
	if debugger.MemoryRoom().Bytes < 16*size {
		return nil
	}
	return make([]byte, size)
}

// NewTree returns every command of the program.
func NewTree(console *command.Console) *command.Tree {
	tree := command.NewTree(console, nil,
		append([]command.Command{shellCommand, versionCommand, clhsdbCommand}, jhsdb.Commands...)...)
	tree.Root.Short = "Say why a JVM hangs or died"
	tree.Root.Long = `sa says why a JVM hangs or died, with no help from that JVM.

TARGET is a pid, an ELF core, an HPROF heap dump, a thread dump or an hs_err log.
A file may be compressed, and - is stdin. A live JVM is stopped only while it is
read, and is never written to.

Exit status: 0 a whole answer; 1 no answer; 2 wrong usage; 3 a partial answer;
4, with --exit-code, a problem found.

Scripts for jhsdb work too: sa jstack, jmap, jinfo, jsnap and clhsdb take its flags.`
	tree.Root.Example = "  sa ps\n  sa stack 4242\n  sa deadlocks core.4242\n  sa shell 4242"
	tree.Root.Version = version()
	return tree
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
