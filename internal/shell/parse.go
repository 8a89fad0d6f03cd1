package shell

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// A route is where a statement's results go, as it is typed.
type route string

const (
	toConsole route = ""
	toPipe    route = "|"
	toFile    route = ">"
	toFileEnd route = ">>"
)

// A statement is one command of a line.
type statement struct {
	words []string
	route route
	// destination is the text for sh after a pipe, or else the file's name.
	destination string
}

// A lexer splits a line into statements and words. Quotes group, and a
// backslash keeps the next character from being special. It stays in the word,
// so that a regexp needs no doubling, unless that character is a space, a quote
// or a semicolon. Within square brackets quotes are kept, so that a path such
// as cache["a b"] is typed as it is meant. Only a word's first ">" redirects,
// since C++ types and constructors have one in their names.
type lexer struct {
	statements []statement
	statement
	// files are the words after a redirection.
	files  []string
	word   strings.Builder
	inWord bool
	// quote is the one that is open, if any.
	quote    rune
	escaped  bool
	brackets int
	err      error
}

func lex(line string) *lexer {
	l := &lexer{}
	for _, r := range line {
		if r == '#' && !l.inWord && len(l.words) == 0 {
			break
		}
		l.take(r)
	}
	return l
}

func (l *lexer) take(r rune) {
	// What follows a pipe is for sh to split. It is lexed only to find its end.
	verbatim := l.route == toPipe || l.brackets > 0
	switch {
	case l.escaped:
		if l.escaped = false; verbatim || !strings.ContainsRune(` "';`, r) {
			l.add('\\')
		}
		l.add(r)
	case r == '\\' && l.quote != '\'':
		l.escaped, l.inWord = true, true
	case l.quote != 0 && r != l.quote:
		l.add(r)
	case r == '"' || r == '\'':
		if l.quote, l.inWord = l.quote^r, true; verbatim {
			l.add(r)
		}
	case r == ';' && l.brackets == 0:
		l.endStatement()
	case l.route == toPipe:
		l.add(r)
	case r == '|' && l.brackets == 0, r == '>' && !l.inWord:
		l.redirect(route(r))
	case unicode.IsSpace(r):
		l.endWord()
	default:
		l.add(r)
		// The bracket that starts an array's class name is never closed.
		if r == '[' && strings.Trim(l.word.String(), "[") != "" {
			l.brackets++
		} else if r == ']' {
			l.brackets = max(0, l.brackets-1)
		}
	}
}

func (l *lexer) add(r rune) {
	l.word.WriteRune(r)
	l.inWord = true
}

func (l *lexer) redirect(to route) {
	switch l.endWord(); {
	case l.route == toConsole:
		l.route = to
	case l.route == toFile && to == toFile && len(l.files) == 0:
		l.route = toFileEnd
	default:
		l.err = errors.New("results can go to one file, or into one pipe")
	}
}

func (l *lexer) endWord() {
	if l.escaped {
		l.add('\\')
	}
	switch {
	case !l.inWord:
	case l.route == toConsole:
		l.words = append(l.words, l.word.String())
	default:
		l.files = append(l.files, l.word.String())
	}
	l.word.Reset()
	l.inWord, l.escaped, l.brackets = false, false, 0
}

func (l *lexer) endStatement() {
	l.endWord()
	l.destination = strings.TrimSpace(strings.Join(l.files, ""))
	switch {
	case l.route == toConsole, l.err != nil:
	case len(l.words) == 0:
		l.err = fmt.Errorf("%s needs a command before it", l.route)
	case l.route == toPipe && l.destination == "":
		l.err = errors.New("| needs a program after it")
	case l.destination == "" || len(l.files) > 1:
		l.err = fmt.Errorf("%s needs one file name after it", l.route)
	}
	if len(l.words) > 0 {
		l.statements = append(l.statements, l.statement)
	}
	l.statement, l.files = statement{}, nil
}

// parse returns no statement of a line that has a mistake.
func parse(line string) ([]statement, error) {
	l := lex(line)
	if l.quote != 0 {
		return nil, fmt.Errorf("the quote %c is not closed", l.quote)
	}
	if l.endStatement(); l.err != nil {
		return nil, l.err
	}
	return l.statements, nil
}
