package shell

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/jvmsa/internal/command"
)

// maxCandidates is what a screen can show.
const maxCandidates = 100

var escapeSpecials = strings.NewReplacer(" ", `\ `, ";", `\;`, `"`, `\"`, "'", `\'`)

// A completer asks the command tree, as the completion scripts of other shells do.
type completer struct {
	ctx context.Context
	*Shell
}

// Do returns what could be added at the cursor, and how much of the word is there already.
func (c completer) Do(line []rune, cursor int) ([][]rune, int) {
	l := lex(string(line[:cursor]))
	if l.route != toConsole || c.jvm == nil {
		return nil, 0
	}
	typed := l.word.String()
	candidates, final := c.candidates(l.words, typed)
	var endings []string
	for _, candidate := range candidates {
		ending, matches := strings.CutPrefix(candidate, typed)
		if !matches {
			continue
		}
		if l.quote == 0 {
			ending = escapeSpecials.Replace(ending)
		} else if final {
			ending += string(l.quote)
		}
		if final && !strings.HasSuffix(candidate, ".") {
			ending += " "
		}
		endings = append(endings, ending)
	}
	var runes [][]rune
	for _, ending := range endings[:min(len(endings), maxCandidates)] {
		runes = append(runes, []rune(ending))
	}
	// The last of the sorted names keeps the common prefix from being taken for longer than it is.
	if len(endings) > maxCandidates {
		runes = append(runes, []rune(slices.Max(endings)))
	}
	return runes, len([]rune(typed))
}

// candidates also reports whether they end the word.
func (c completer) candidates(words []string, typed string) (names []string, final bool) {
	if len(words) > 0 && strings.HasPrefix(typed, "$") && !strings.Contains(typed, ".") {
		variables, _ := c.variables(c.ctx) // then there is nothing to offer
		for name := range variables {
			names = append(names, name)
		}
		slices.Sort(names)
		return names, false
	}
	expanded := typed
	if words, err := c.expand(c.ctx, []string{"", typed}); err == nil {
		expanded = words[1]
	}
	var answer strings.Builder
	c.tree(&command.Console{Out: &answer, Err: io.Discard}).Execute(c.ctx, slices.Concat([]string{cobra.ShellCompNoDescRequestCmd}, words, []string{expanded}))
	lines := strings.Split(strings.TrimSuffix(answer.String(), "\n"), "\n")
	directive, _ := strconv.Atoi(strings.TrimPrefix(lines[len(lines)-1], ":")) // without one, the default holds
	for _, name := range lines[:len(lines)-1] {
		if ending, matches := strings.CutPrefix(name, expanded); matches {
			names = append(names, typed+ending)
		}
	}
	return names, cobra.ShellCompDirective(directive)&cobra.ShellCompDirectiveNoSpace == 0
}
