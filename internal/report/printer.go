// Package report renders the results of package sa as text, JSON and HTML.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Printer writes text in which nothing from the target can act on a terminal.
type Printer struct {
	out    *bufio.Writer
	colour bool
}

// NewPrinter buffers until Flush.
func NewPrinter(w io.Writer, colour bool) *Printer {
	return &Printer{out: bufio.NewWriterSize(w, 64<<10), colour: colour}
}

// Flush returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Printf is fmt's, with every string argument made safe. The format must be a constant.
func (p *Printer) Printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = Safe(text)
		}
	}
	fmt.Fprintf(p.out, format, args...)
}

// print is for lines that come by the hundred thousand. Only the middle is made safe.
func (p *Printer) print(before styled, text string, after styled) {
	for _, part := range [...]string{string(before), Safe(text), string(after)} {
		_, _ = p.out.WriteString(part) // Flush returns the error
	}
}

// Safe spells out the characters that could move the cursor, forge a line, or reorder one.
func Safe(text string) string {
	plain := 0
	for plain < len(text) && text[plain] >= ' ' && text[plain] <= '~' {
		plain++
	}
	if !strings.ContainsFunc(text[plain:], unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			safe.WriteString(strings.Trim(fmt.Sprintf("%q", r), "'"))
		case r != utf8.RuneError && unsafe(r):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func unsafe(r rune) bool {
	return r < ' ' || r > '~' && (r == utf8.RuneError ||
		unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// styled is text that is safe already, and may have colour.
type styled string

type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	yellow style = "33"
)

func (p *Printer) paint(s style, text string) styled {
	if !p.colour {
		return styled(Safe(text))
	}
	return styled("\x1b[" + string(s) + "m" + Safe(text) + "\x1b[0m")
}

// gap marks in place what could not be read.
func (p *Printer) gap(indent styled, why string) {
	if why != "" {
		p.Printf("%s%s\n", indent, p.paint(yellow, "<incomplete: "+why+">"))
	}
}
