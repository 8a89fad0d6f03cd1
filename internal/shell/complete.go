package shell

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chzyer/readline"
	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/sa"
)

// maxListedRows keeps the choices from scrolling the last answer away.
const maxListedRows = 12

var escapeSpecials = strings.NewReplacer(" ", `\ `, ";", `\;`, `"`, `\"`, "'", `\'`)

// A completer asks the command tree, as the completion scripts of other shells do.
type completer struct {
	ctx context.Context
	*Shell
	terminal *readline.Instance
}

// Do returns what all the choices would add at the cursor, or else lists them.
// Readline's own menu would ask again, and so stop the JVM, at every key.
func (c *completer) Do(line []rune, cursor int) ([][]rune, int) {
	l := lex(string(line[:cursor]))
	if l.route != toConsole || c.jvm == nil {
		return nil, 0
	}
	typed := l.word.String()
	names, final := c.choices(l.words, typed)
	if len(names) == 0 {
		return nil, 0
	}
	ending := strings.TrimPrefix(commonPrefix(names), typed)
	if l.quote == 0 {
		ending = escapeSpecials.Replace(ending)
	}
	switch {
	case len(names) == 1 && final:
		ending += strings.Trim(string(l.quote), "\x00") + " "
	case len(names) > 1 && ending == "":
		fmt.Fprint(c.terminal.Stdout(), columns(names, readline.GetScreenWidth()))
	}
	return [][]rune{[]rune(ending)}, 0
}

// choices all start with what is typed. It also reports whether nothing can follow them in a word.
func (c *completer) choices(words []string, typed string) (names []string, final bool) {
	if len(words) > 0 && strings.HasPrefix(typed, "$") && !strings.Contains(typed, ".") {
		variables, _ := c.variables(c.ctx) // then there is nothing to offer
		maps.DeleteFunc(variables, func(name string, _ sa.Address) bool { return !strings.HasPrefix(name, typed) })
		return slices.Sorted(maps.Keys(variables)), false
	}
	expanded := typed
	if words, err := c.expand(c.ctx, []string{"", typed}); err == nil {
		expanded = words[1]
	}
	var answer strings.Builder
	request := slices.Concat([]string{cobra.ShellCompNoDescRequestCmd}, words, []string{expanded})
	_ = c.tree(&command.Console{Out: &answer, Err: io.Discard}).Execute(c.ctx, request) // a failure offers nothing
	lines := strings.Split(strings.TrimSuffix(answer.String(), "\n"), "\n")
	directive, _ := strconv.Atoi(strings.TrimPrefix(lines[len(lines)-1], ":")) // without one, the default holds
	for _, name := range lines[:len(lines)-1] {
		if ending, matches := strings.CutPrefix(name, expanded); matches {
			names = append(names, typed+ending)
		}
	}
	return names, cobra.ShellCompDirective(directive)&cobra.ShellCompDirectiveNoSpace == 0
}

func commonPrefix(names []string) string {
	first, last := []rune(slices.Min(names)), []rune(slices.Max(names))
	n := 0
	for n < min(len(first), len(last)) && first[n] == last[n] {
		n++
	}
	return string(first[:n])
}

// columns lists names without the packages or the path that they share.
func columns(names []string, screenWidth int) string {
	shared, width := strings.LastIndex(commonPrefix(names), ".")+1, 0
	for _, name := range names {
		width = max(width, uniseg.StringWidth(name[shared:])+2)
	}
	perRow := max(1, screenWidth/width)
	listed := min(len(names), perRow*maxListedRows)
	var text strings.Builder
	for row := range slices.Chunk(names[:listed], perRow) {
		for _, name := range row {
			text.WriteString(name[shared:] + strings.Repeat(" ", width-uniseg.StringWidth(name[shared:])))
		}
		text.WriteString("\n")
	}
	if listed < len(names) {
		fmt.Fprintf(&text, "and %d more\n", len(names)-listed)
	}
	return text.String()
}
