package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"example.com/jvmsa/internal/command"
)

// routed runs a command with its results going where the statement says.
func (s *Shell) routed(ctx context.Context, st statement, run func(*command.Console) command.Status) command.Status {
	console := *s.console
	if st.route == toConsole {
		if s.paging && s.keyboard && console.OutIsTerminal {
			console.Out = newPager(console.Out)
		}
		return run(&console)
	}
	out, err := s.openRoute(st)
	if err != nil {
		return console.Fail(err, s.JSON)
	}
	// A progress bar would draw over a program such as less.
	console.Out, console.OutIsTerminal, console.ErrIsTerminal = out, false, console.ErrIsTerminal && st.route != toPipe
	status := run(&console)
	if err = out.Close(); err == nil {
		return status
	}
	// A program that failed has spoken for itself.
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed {
		console.Warn(err.Error())
	} else if exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGINT {
		awaitInterrupt(ctx)
	}
	return cmp.Or(status, command.NoAnswer)
}

// awaitInterrupt keeps the next command from starting when Ctrl-C has ended a program, and has yet to reach sa.
func awaitInterrupt(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(3 * time.Second): // the signal was for the program alone
	}
}

func (s *Shell) openRoute(st statement) (io.WriteCloser, error) {
	switch st.route {
	case toPipe:
		return startPipe(st.destination, s.console)
	case toFileEnd:
		return os.OpenFile(expandHome(st.destination), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	return os.OpenFile(expandHome(st.destination), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

func expandHome(path string) string {
	rest, inHome := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// A pipe is the input of a running program. Close waits for the program to end.
type pipe struct {
	io.WriteCloser
	program *exec.Cmd
}

func startPipe(script string, console *command.Console) (io.WriteCloser, error) {
	program := systemShell(script)
	program.Stdout, program.Stderr = console.Out, console.Err
	in, err := program.StdinPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("a pipe needs %s, and > FILE does not: %w", program.Args[0], err)
	}
	return pipe{in, program}, nil
}

func (p pipe) Close() error { return cmp.Or(p.WriteCloser.Close(), p.program.Wait()) }
