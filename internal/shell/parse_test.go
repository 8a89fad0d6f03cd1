package shell

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	plain := func(words ...string) statement { return statement{words: words} }
	for line, want := range map[string][]statement{
		"":                                   nil,
		"  # a comment; info":                nil,
		"thread #21 ;; info; # done":         {plain("thread", "#21"), plain("info")},
		`stack --thread 'a|b' "c d" e\ f ""`: {plain("stack", "--thread", "a|b", "c d", "e f", "")},
		`stack --thread ^pool-\d+\|x\`:       {plain("stack", "--thread", `^pool-\d+\|x\`)},
		`inspect Main.cache["a; b|\""].c`:    {plain("inspect", `Main.cache["a; b|\""].c`)},
		"objects [[B|wc -l":                  {{[]string{"objects", "[[B"}, toPipe, "wc -l"}},
		"types Array<int> >a.txt; info":      {{[]string{"types", "Array<int>"}, toFile, "a.txt"}, plain("info")},
		`info >> "a b"`:                      {{[]string{"info"}, toFileEnd, "a b"}},
		`info | grep "a;\"" | tr 'x\' \; >f; thaw`: {
			{[]string{"info"}, toPipe, `grep "a;\"" | tr 'x\' \; >f`}, plain("thaw"),
		},
	} {
		got, err := parse(line)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(statement{})); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
}

func TestALineWithAMistakeRunsNothing(t *testing.T) {
	for line, want := range map[string]string{
		"info; stack 'a": "not closed", "info; | wc": "command before", "info |": "program after", "info >": "one file name",
		"info > a b": "one file name", "info > a > b": "one file", "info > a | wc": "one pipe", "info >>> a": "one file",
	} {
		if got, err := parse(line); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, %v; want an error with %q", line, got, err, want)
		}
	}
}

func TestACompletedNameIsOneWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z]([a-z ;'"#<>$.线]|\\\|){0,12}`).Draw(t, "name")
		got, err := parse("thread " + escapeSpecials.Replace(name))
		if err != nil || len(got) != 1 || !cmp.Equal(got[0].words, []string{"thread", name}) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
