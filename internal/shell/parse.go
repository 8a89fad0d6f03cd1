package shell

import (
	"fmt"
	"strings"
	"unicode"
)

// A statement is one command of a line.
type statement struct{ words []string }

// A lexer splits a line into words. Quotes group, and a backslash is only a
// backslash, so that a regexp needs no doubling. Within square brackets quotes
// are kept, so that a path such as cache["a b"] is typed as it is meant.
type lexer struct {
	statements []statement
	words      []string
	word       strings.Builder
	inWord     bool
	// quote is the one that is open, if any.
	quote    rune
	brackets int
}

func lex(line string) *lexer {
	l := &lexer{}
	for _, r := range line {
		switch {
		case l.quote != 0 && r != l.quote:
			l.add(r)
		case r == '"' || r == '\'':
			if l.quote, l.inWord = l.quote^r, true; l.brackets > 0 {
				l.add(r)
			}
		case r == '#' && !l.inWord && len(l.words) == 0:
			return l
		case r == ';' && (l.brackets == 0 || !l.inWord):
			l.endStatement()
		case unicode.IsSpace(r):
			l.endWord()
		default:
			l.add(r)
			l.brackets = max(0, l.brackets+map[rune]int{'[': 1, ']': -1}[r])
		}
	}
	return l
}

func (l *lexer) add(r rune) {
	l.word.WriteRune(r)
	l.inWord = true
}

func (l *lexer) endWord() {
	if l.inWord {
		l.words = append(l.words, l.word.String())
	}
	l.word.Reset()
	l.inWord, l.brackets = false, 0
}

func (l *lexer) endStatement() {
	if l.endWord(); len(l.words) > 0 {
		l.statements = append(l.statements, statement{words: l.words})
	}
	l.words = nil
}

func parse(line string) ([]statement, error) {
	l := lex(line)
	if l.quote != 0 {
		return nil, fmt.Errorf("the quote %c is not closed", l.quote)
	}
	l.endStatement()
	return l.statements, nil
}
