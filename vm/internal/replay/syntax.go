package replay

import (
	"errors"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/obj"
)

const (
	formatVersion = 2
	// tier is the compile line's level, which HotSpot gives its optimising compiler.
	tier = 4
	// absent stands for a class, a member or an object that there is not.
	absent = "-"
	// primitivePrefix has a dot, which no class name can have.
	primitivePrefix = "primitive."
	byteOrderMark   = "\ufeff"
)

// A line is words with a space before each but the first.
type line []byte

func (l line) word(text string) line {
	l = append(l, ' ')
	for i := range len(text) {
		if text[i]-'$' > '~'-'$' { // one test for controls, space, quote, # and all beyond ASCII
			return strconv.AppendQuoteToASCII(l, text)
		}
	}
	return append(l, text...)
}

func (l line) number(n int64) line { return strconv.AppendInt(append(l, ' '), n, 10) }
func (l line) flag(set bool) line  { return l.number(obj.Bool(set).Long()) }

// splitLine undoes word, and drops a comment.
func splitLine(text string) (words []string, err error) {
	for text = strings.TrimSpace(text); text != "" && text[0] != '#'; text = strings.TrimSpace(text) {
		end := strings.IndexAny(text+" ", " \t")
		word := text[:end]
		if text[0] == '"' {
			quoted, err := strconv.QuotedPrefix(text)
			if err != nil {
				return nil, errors.New("a quoted word does not end")
			}
			end = len(quoted)
			word, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		}
		words, text = append(words, word), text[end:]
	}
	return words, nil
}
