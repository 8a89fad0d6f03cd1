package shell

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"syscall"

	"github.com/chzyer/readline"
	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

const (
	pagerPrompt = "-- more: space for a page, enter for a line, c for all, q to stop --"
	tabWidth    = 8
)

var colourCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")

// A pager waits for a key after each screen. It is built in because the
// containers that sa is copied into have no less.
type pager struct {
	out           io.Writer
	width, height int
	// room is the rows that may be written before the next wait.
	room int
	// line is the part of the current line that has been written.
	line        []byte
	all, closed bool
}

func newPager(out io.Writer) io.Writer {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width < 1 || height < 3 {
		return out
	}
	return &pager{out: out, width: width, height: height, room: height - 1}
}

// Write fails as a pipe does once the reader has had enough.
func (p *pager) Write(data []byte) (written int, err error) {
	for line := range bytes.Lines(data) {
		if len(p.line) == 0 && p.room < p.rows(line) && !p.all && !p.closed {
			p.wait()
		}
		if p.closed {
			return written, syscall.EPIPE
		}
		n, err := p.out.Write(line)
		if written += n; err != nil {
			return written, err
		}
		if p.line = append(p.line, line...); bytes.HasSuffix(line, []byte("\n")) {
			p.room, p.line = p.room-p.rows(p.line), p.line[:0]
		}
	}
	return written, nil
}

func (p *pager) rows(line []byte) int {
	width := uniseg.StringWidth(string(colourCodes.ReplaceAll(line, nil))) + tabWidth*bytes.Count(line, []byte("\t"))
	return max(1, (width+p.width-1)/p.width)
}

func (p *pager) wait() {
	keyboard := int(os.Stdin.Fd())
	before, err := term.MakeRaw(keyboard)
	if p.all = err != nil; p.all {
		return
	}
	defer term.Restore(keyboard, before) //nolint:errcheck // nothing is left to try
	fmt.Fprintf(p.out, "\x1b[7m%.*s\x1b[0m", p.width-1, pagerPrompt)
	defer fmt.Fprint(p.out, "\r\x1b[K")
	// An arrow key is several bytes, and none of them may be left for the prompt.
	key := make([]byte, 16)
	switch _, err = os.Stdin.Read(key); {
	case err != nil, key[0] == 'q', key[0] == readline.CharInterrupt, key[0] == readline.CharDelete:
		p.closed = true
	case key[0] == 'c':
		p.all = true
	case key[0] == ' ':
		p.room = p.height - 1
	default:
		p.room = 1
	}
}
