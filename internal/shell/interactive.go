package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chzyer/readline"
	"github.com/spf13/cobra"

	"example.com/jvmsa/internal/command"
)

// Interact reads commands from the terminal until exit or Ctrl-D.
func (s *Shell) Interact(ctx context.Context) error {
	// Ctrl-C is for the running command.
	ctx = context.WithoutCancel(ctx)
	terminal, err := readline.NewEx(&readline.Config{HistoryFile: historyFile(), HistorySearchFold: true, AutoComplete: completer{ctx, s}})
	if err != nil {
		return err
	}
	defer terminal.Close()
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

func (s *Shell) prompt() string {
	if s.jvm.Frozen() {
		return "sa (frozen)> "
	}
	return "sa> "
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

// A completer asks the command tree, as the completion scripts of other shells do.
type completer struct {
	ctx context.Context
	*Shell
}

// Do returns what could be added at the cursor, and how much of the word is there already.
func (c completer) Do(line []rune, cursor int) ([][]rune, int) {
	l := lex(string(line[:cursor]))
	typed := l.word.String()
	var answer strings.Builder
	c.tree(&command.Console{Out: &answer, Err: io.Discard}).Execute(c.ctx, append(append([]string{cobra.ShellCompNoDescRequestCmd}, l.words...), typed))
	var endings [][]rune
	for candidate := range strings.Lines(answer.String()) {
		ending, matches := strings.CutPrefix(strings.TrimSuffix(candidate, "\n"), typed)
		if !matches || strings.HasPrefix(candidate, ":") {
			continue
		}
		switch {
		case l.quote != 0:
			ending += string(l.quote)
		case strings.ContainsAny(ending, " ;"):
			ending = `"` + ending + `"`
		}
		endings = append(endings, []rune(ending+" "))
	}
	return endings, len([]rune(typed))
}
