package config

import "strings"

const blanks = " \t\f\r\n"

// SplitQuoted splits at blanks outside quotes.
func SplitQuoted(text string) (words []string, closed bool) {
	for text = strings.TrimLeft(text, blanks); text != ""; text = strings.TrimLeft(text, blanks) {
		var current strings.Builder
		for text != "" && strings.IndexByte(blanks, text[0]) < 0 {
			part, rest := text[:1], text[1:]
			if part == `"` || part == "'" {
				if part, rest, closed = strings.Cut(rest, part); !closed {
					return nil, false
				}
			}
			current.WriteString(part)
			text = rest
		}
		words = append(words, current.String())
	}
	return words, true
}
