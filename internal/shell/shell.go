// Package shell runs sa's commands on one open target, typed or from a script.
package shell

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/sa"
)

// maxLine is the longest line of a script.
const maxLine = 1 << 20

// A Shell is a session with one JVM.
type Shell struct {
	jvm     *sa.JVM
	console *command.Console
	// status is that of the last command that did not give a whole answer.
	status command.Status
	done   bool
}

// New starts a session. The caller closes the JVM, which thaws it.
func New(jvm *sa.JVM, console *command.Console) *Shell { return &Shell{jvm: jvm, console: console} }

// RunScript runs each line, going on after one that fails. Ctrl-C ends it.
func (s *Shell) RunScript(ctx context.Context, script io.Reader) command.Status {
	lines, failed := make(chan string), make(chan error, 1)
	// Reading apart lets Ctrl-C end a wait for input.
	go func() {
		defer close(lines)
		scanner := bufio.NewScanner(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
		for scanner.Buffer(nil, maxLine); scanner.Scan(); {
			lines <- scanner.Text()
		}
		failed <- scanner.Err()
	}()
	for !s.done {
		select {
		case <-ctx.Done():
			return command.NoAnswer
		case line, more := <-lines:
			if more {
				s.runLine(ctx, line)
			} else if err := <-failed; err != nil {
				s.console.Warn("cannot read the script: " + err.Error())
				return command.NoAnswer
			}
			s.done = s.done || !more
		}
	}
	return s.status
}

// runInterruptibly lets Ctrl-C cancel the line, and not the shell.
func (s *Shell) runInterruptibly(ctx context.Context, line string) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	s.runLine(ctx, line)
}

func (s *Shell) runLine(ctx context.Context, line string) {
	statements, err := parse(line)
	if err != nil {
		s.console.Warn(err.Error())
		s.status = command.WrongUsage
	}
	for _, statement := range statements {
		if s.done || ctx.Err() != nil {
			return
		}
		if status := s.run(ctx, statement); status != command.Whole {
			s.status = status
		}
	}
}

func (s *Shell) run(ctx context.Context, st statement) command.Status {
	return s.tree(s.console).Execute(ctx, st.words)
}

func (s *Shell) tree(console *command.Console) *command.Tree {
	tree := command.NewTree(console, s.jvm, s.builtins()...)
	tree.Root.Long = "Commands are as on sa's command line, without the TARGET. Tab completes, and Ctrl-D ends."
	tree.Root.SetUsageTemplate(strings.NewReplacer(
		"{{.UseLine}}", `{{slice .UseLine 3}}`, "{{.CommandPath}} [command] --help", "help COMMAND", "{{.CommandPath}} [command]", "COMMAND",
	).Replace(tree.Root.UsageTemplate()))
	return tree
}
