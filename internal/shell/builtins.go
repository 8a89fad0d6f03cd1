package shell

import (
	"context"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/report"
)

// builtins are the commands that only a shell has.
func (s *Shell) builtins() []command.Command {
	return []command.Command{
		builtin("freeze", command.Keeping, "Hold a live JVM still, so that commands see one moment", s.freeze),
		builtin("thaw", command.Keeping, "Let a frozen JVM run again", s.thaw),
		builtin("exit", command.Keeping, "End the shell, which lets the JVM run", s.exit),
		builtin("quit", "", "End the shell", s.exit),
	}
}

func builtin(name string, group command.Group, summary string, run func(context.Context, *command.Call) error) command.Command {
	return command.Command{Name: name, Group: group, Summary: summary, Prepare: func(*pflag.FlagSet) command.Run {
		return func(ctx context.Context, call *command.Call) (command.Result, error) {
			return command.Result{}, run(ctx, call)
		}
	}}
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
	call.Warn("the JVM runs again, after " + report.Duration(s.jvm.Thaw()))
	return nil
}

func (s *Shell) exit(context.Context, *command.Call) error {
	s.done = true
	return nil
}
