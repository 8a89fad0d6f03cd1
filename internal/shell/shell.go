// Package shell runs sa's commands on one open target, typed or from a script.
package shell

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jhsdb"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// maxLine is the longest line of a script.
const maxLine = 1 << 20

const introduction = `Commands are as on sa's command line, without the TARGET. A semicolon separates them.
"| PROGRAM", "> FILE" and ">> FILE" send their results elsewhere. $pc, $sp, $thread
and $NAME of a local variable stand for addresses in the current thread and frame.
clhsdb's commands work too. Tab completes, and Ctrl-D ends.`

// A Shell is a session with one JVM at a time.
type Shell struct {
	// JSON is as if each command had --json.
	JSON bool

	// jvm is nil while detached.
	jvm *sa.JVM
	// attached is the target that the session itself opened, if it did.
	attached *sa.JVM
	// options are those of the command line, for each target that is attached.
	options sa.Options
	console *command.Console
	// cursor is nil until a thread is chosen.
	cursor  *cursor
	history []string
	// status is that of the last command that did not give a whole answer.
	status  command.Status
	scripts int
	// keyboard is set where stdin is a terminal that the pager may read.
	keyboard           bool
	echo, paging, done bool
}

// New starts a session on the call's target, or detached if it has none. The caller closes both.
func New(call *command.Call) *Shell {
	return &Shell{jvm: call.JVM, options: call.Options, console: call.Console}
}

// Close lets go of the target.
func (s *Shell) Close() {
	if s.jvm != nil {
		s.jvm.Thaw()
	}
	if s.attached != nil {
		s.attached.Close()
	}
	s.jvm, s.attached, s.cursor = nil, nil, nil
}

// RunScript runs each line, going on after one that fails. Ctrl-C ends it.
func (s *Shell) RunScript(ctx context.Context, script io.Reader) command.Status {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := make(chan string)
	scanner := bufio.NewScanner(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	// Reading apart lets Ctrl-C end a wait for input.
	go func() {
		defer close(lines)
		for scanner.Buffer(nil, maxLine); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	for !s.done {
		select {
		case <-ctx.Done():
			return command.NoAnswer
		case line, more := <-lines:
			if !more {
				return s.endScript(ctx, scanner.Err())
			}
			// A lone CR ends a line too, or else a comment would swallow the rest.
			for line := range strings.SplitSeq(line, "\r") {
				s.runLine(ctx, line)
			}
		}
	}
	return s.status
}

func (s *Shell) endScript(ctx context.Context, err error) command.Status {
	if err != nil {
		s.console.Warn("cannot read the script: " + err.Error())
	}
	if err != nil || ctx.Err() != nil {
		return command.NoAnswer
	}
	return s.status
}

func (s *Shell) runLine(ctx context.Context, line string) {
	statements, err := parse(line)
	if err != nil {
		s.status = s.console.Fail(command.Usagef("%w", err), s.JSON)
	}
	if len(statements) > 0 {
		if s.history = append(s.history, line); s.echo {
			fmt.Fprintf(s.console.Out, "+ %s\n", report.Safe(line))
		}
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
	if s.jvm != nil && !s.jvm.Frozen() && s.jvm.Thaw() > 0 {
		s.console.Warn("the JVM is no longer frozen, since it was let go when sa was suspended")
	}
	words, err := s.expand(ctx, st.words)
	if err == nil {
		words, err = jhsdb.Translate(words)
	}
	if err == nil && len(words) > 0 && s.jvm == nil && !slices.Contains(needNoTarget, words[0]) {
		err = command.Usagef("there is no target; open one with `attach TARGET`")
	}
	switch {
	case err != nil:
		return s.console.Fail(err, s.JSON || slices.Contains(st.words, "--json"))
	case len(words) == 0:
		return command.Whole
	case s.JSON:
		words = slices.Insert(words, 1, "--json")
	}
	return s.routed(ctx, st, func(console *command.Console) command.Status { return s.tree(console).Execute(ctx, words) })
}

func (s *Shell) tree(console *command.Console) *command.Tree {
	jvm := s.jvm
	if jvm == nil {
		// It makes the commands take no TARGET. Those that would read it are refused before they run.
		jvm = &sa.JVM{}
	}
	tree := command.NewTree(console, jvm,
		slices.Concat(s.cursorCommands(), s.builtins(), jhsdb.Commands, jhsdb.ShellCommands)...)
	tree.Root.Long = introduction
	tree.Root.SetUsageTemplate(strings.NewReplacer(
		"{{.UseLine}}", `{{slice .UseLine 3}}`, "{{.CommandPath}} [command] --help",
		"help COMMAND", "{{.CommandPath}} [command]", "COMMAND",
	).Replace(tree.Root.UsageTemplate()))
	return tree
}
