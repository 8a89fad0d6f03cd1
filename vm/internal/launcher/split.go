package launcher

import (
	"strings"

	"example.com/jvmsa/vm/internal/config"
)

const blanks = " \t\f\r\n"

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 'f': '\f'}

// splitArgFile splits the content of an @file. Quotes group, and end at the
// line's end at the latest; inside them a backslash escapes a character or
// continues the line; outside them # starts a comment.
func splitArgFile(text string) []string {
	var (
		words   []string
		current []byte
		started bool
		quote   byte
	)
	for text != "" {
		c := text[0]
		text = text[1:]
		switch {
		case c == '\n' || c == '\r' || quote == 0 && strings.IndexByte(blanks, c) >= 0:
			if started {
				words = append(words, string(current))
			}
			current, started, quote = nil, false, 0
		case quote == 0 && c == '#':
			_, text, _ = strings.Cut(text, "\n")
			current, started = nil, false
		case quote == 0 && (c == '"' || c == '\''):
			quote, started = c, true
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0 && c == '\\' && text != "":
			if text[0] == '\n' || text[0] == '\r' {
				text = strings.TrimLeft(text, blanks)
				continue
			}
			escaped, special := escapes[text[0]]
			if !special {
				escaped = text[0]
			}
			current, text = append(current, escaped), text[1:]
		default:
			current, started = append(current, c), true
		}
	}
	if len(current) > 0 {
		words = append(words, string(current))
	}
	return words
}

// splitVariable splits an environment variable, and
// notes that it was used.
func (p *parser) splitVariable(name, noticePrefix string, getenv func(string) string) ([]string, error) {
	text := getenv(name)
	if text != "" {
		p.Notices = append(p.Notices, noticePrefix+"Picked up "+name+": "+text)
	}
	words, closed := config.SplitQuoted(text)
	if !closed {
		return nil, errorf("Error: Unmatched quote in environment variable %s", name)
	}
	return words, nil
}

// takeVMOptions adds the options of a variable that the VM reads, not the launcher.
func (p *parser) takeVMOptions(name string, getenv func(string) string) error {
	options, err := p.splitVariable(name, "", getenv)
	p.vmOptions = append(p.vmOptions, options...)
	return err
}
