package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/chzyer/readline"
)

// Interact reads commands from the terminal until exit or Ctrl-D.
func (s *Shell) Interact(ctx context.Context) error {
	// Ctrl-C is for the running command.
	ctx = context.WithoutCancel(ctx)
	tab := &completer{ctx: ctx, Shell: s}
	terminal, err := readline.NewEx(&readline.Config{HistoryFile: historyFile(), HistorySearchFold: true, AutoComplete: tab})
	if err != nil {
		return err
	}
	defer terminal.Close()
	tab.terminal = terminal
	s.keyboard, s.paging = true, os.Getenv("TERM") != "dumb"
	fmt.Fprintln(s.console.Err, "Type `help` for the commands. Tab completes, and Ctrl-D ends.")
	for !s.done {
		terminal.SetPrompt(s.prompt())
		switch line, err := terminal.Readline(); {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			s.runInterruptibly(ctx, line)
		case !errors.Is(err, readline.ErrInterrupt):
			return err
		}
	}
	return nil
}

// runInterruptibly lets Ctrl-C cancel the line, and not the shell.
func (s *Shell) runInterruptibly(ctx context.Context, line string) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	s.runLine(ctx, line)
}

func (s *Shell) prompt() string {
	prompt := "sa"
	if s.cursor != nil {
		prompt += " [" + s.cursor.String() + "]"
	}
	switch {
	case s.jvm == nil:
		prompt += " (detached)"
	case s.jvm.Frozen():
		prompt += " (frozen)"
	}
	return prompt + "> "
}

// historyFile returns "" where there is no place for one, as in many containers.
func historyFile() string {
	state := os.Getenv("XDG_STATE_HOME")
	if home, err := os.UserHomeDir(); state == "" && err == nil {
		state = filepath.Join(home, ".local", "state")
	}
	dir := filepath.Join(state, "sa")
	if state == "" || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return filepath.Join(dir, "history")
}
