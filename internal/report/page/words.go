package page

import (
	"fmt"
	"html/template"
	"net/url"
	"regexp"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

func nameOf(ref sa.Ref) string {
	if ref.Name == "" {
		return fmt.Sprint("#", ref.ID)
	}
	return report.Safe(ref.Name)
}

// The addresses within the page. Its script makes a search of each.
func threadLink(ref sa.Ref) string    { return fmt.Sprint("#thread-", ref.ID) }
func lockLink(lock sa.Address) string { return fmt.Sprintf("#lock-%#x", uint64(lock)) }

func searchLink(query string) template.URL {
	return template.URL("#search=" + url.PathEscape(query))
}

func linkTo(ref sa.Ref) template.HTML {
	return template.HTML(fmt.Sprintf(`<a class="chip" href="%s">%s</a>`,
		threadLink(ref), template.HTMLEscapeString(clipped(nameOf(ref)))))
}

// clipped keeps both ends of a name that would fill the page.
func clipped(name string) string {
	const longest = 160
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest/2]) + "…" + string(runes[len(runes)-longest/2:])
	}
	return name
}

var quotedName = regexp.MustCompile(`"[^"]*"`)

// prose sets apart each name in a sentence, so that one written from right to left does not reorder its neighbours.
func prose(sentence string) template.HTML {
	sentence = report.Safe(sentence)
	var html string
	done := 0
	for _, at := range quotedName.FindAllStringIndex(sentence, -1) {
		name := template.HTMLEscapeString(clipped(sentence[at[0]+1 : at[1]-1]))
		html += template.HTMLEscapeString(sentence[done:at[0]]) + `"<bdi>` + name + `</bdi>"`
		done = at[1]
	}
	return template.HTML(html + template.HTMLEscapeString(sentence[done:]))
}

func number(n int64) string { return message.NewPrinter(language.English).Sprint(n) }

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return number(int64(count)) + " " + noun
}
