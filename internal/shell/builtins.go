package shell

import (
	"context"
	"fmt"
	"os"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// maxScriptDepth stops a script that sources itself.
const maxScriptDepth = 16

var needNoTarget = []string{"attach", "detach", "source", "history", "echo", "paging", "exit", "quit", "help"}

// builtins are the commands that only a shell has.
func (s *Shell) builtins() []command.Command {
	return []command.Command{
		builtin("freeze", "", command.Session, "Hold a live JVM still, so that commands see one moment", s.freeze),
		builtin("thaw", "", command.Session, "Let a frozen JVM run again", s.thaw),
		// clhsdb names the program before the core.
		builtin("attach", "PID|CORE [CORE]", command.Session, "Open another target", s.attach),
		builtin("detach", "", "", "Close the target", func(context.Context, *command.Call) error { s.Close(); return nil }),
		builtin("source", "FILE", command.Session, "Run the commands in a file", s.source),
		builtin("history", "", command.Session, "List the commands typed so far", s.listHistory),
		builtin("paging", "on|off", command.Session, "Wait for a key after each screen, or do not", setting(&s.paging)),
		builtin("echo", "on|off", command.Session, "Print each line before it runs, or do not", setting(&s.echo)),
		builtin("exit", "", command.Session, "End the shell, which lets the JVM run", s.exit),
		builtin("quit", "", "", "End the shell", s.exit),
	}
}

func builtin(
	name, args string, group command.Group, summary string, run func(context.Context, *command.Call) error,
) command.Command {
	return command.Command{Name: name, Args: args, Group: group, Summary: summary, Prepare: command.WithoutFlags(
		func(ctx context.Context, call *command.Call) (command.Result, error) {
			return command.Result{}, run(ctx, call)
		},
	)}
}

func (s *Shell) freeze(ctx context.Context, call *command.Call) error {
	if !s.jvm.Live() {
		call.Warn("a core is always still")
		return nil
	}
	err := s.jvm.Freeze(ctx)
	if err == nil {
		call.Warn("the JVM is frozen until `thaw`, or the end of the shell")
	}
	return err
}

func (s *Shell) thaw(_ context.Context, call *command.Call) error {
	if !s.jvm.Frozen() {
		call.Warn("the JVM is not frozen")
		return nil
	}
	call.Warn("the JVM is let go, after " + report.Duration(s.jvm.Thaw()))
	return nil
}

func (s *Shell) attach(ctx context.Context, call *command.Call) error {
	jvm, err := sa.Open(ctx, expandHome(call.Args[len(call.Args)-1]), s.options)
	if err == nil {
		s.Close()
		s.jvm, s.attached = jvm, jvm
	}
	return err
}

func (s *Shell) source(ctx context.Context, call *command.Call) error {
	if s.scripts == maxScriptDepth {
		return command.Usagef("%s is sourced %d deep; does it source itself?", call.Args[0], maxScriptDepth)
	}
	file, err := os.Open(expandHome(call.Args[0]))
	if err != nil {
		return err
	}
	defer file.Close()
	// The script's results go where those of this command do, which is through the pager already.
	defer func(console *command.Console, keyboard bool) {
		s.console = console
		s.keyboard = keyboard
		s.scripts--
	}(s.console, s.keyboard)
	s.console, s.keyboard = call.Console, false
	s.scripts++
	return s.RunScript(ctx, file)
}

func (s *Shell) listHistory(_ context.Context, call *command.Call) error {
	for i, line := range s.history {
		if _, err := fmt.Fprintf(call.Out, "%4d  %s\n", i+1, report.Safe(line)); err != nil {
			return err
		}
	}
	return nil
}

func setting(value *bool) func(context.Context, *command.Call) error {
	return func(_ context.Context, call *command.Call) error {
		on, known := map[string]bool{"on": true, "true": true, "off": false, "false": false}[call.Args[0]]
		if !known {
			return command.Usagef("%q is neither on nor off", call.Args[0])
		}
		*value = on
		return nil
	}
}

func (s *Shell) exit(context.Context, *command.Call) error {
	s.done = true
	return nil
}
