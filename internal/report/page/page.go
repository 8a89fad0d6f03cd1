// Package page renders what is known of a JVM as one HTML file that loads nothing.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// A Page is the contents of a report. A part that could not be read is nil, and is named in the Gaps.
type Page struct {
	Info      *sa.Info
	Diagnosis *sa.Diagnosis
	Waits     *sa.WaitList
	Dump      *sa.ThreadDump
	Pools     *sa.PoolList
	Memory    *sa.MemoryUse
	Histogram *sa.Histogram
	// Properties have empty values unless PropertyValues is set.
	Properties     map[string]string
	PropertyValues bool
	// LeftOut names the private data that the page does not have.
	LeftOut []string
	sa.Partial
}

// view is a page with what is worked out from it.
type view struct {
	*Page
	Title      string
	Graphs     []*graph
	MoreGraphs int
	Groups     []sa.StackGroup
	Threads    int
	States     map[string]int
	// Locks has the addresses of each thread's locks, by its id, since a group shows only those that all of it shares.
	Locks   map[int64]string
	Tiles   []tile
	Largest []sa.ClassCount

	Style  template.CSS
	Script template.JS
	// ScriptHash lets the browser run that script and no other, whatever the target's names hold.
	ScriptHash string
}

// MostNamed is how many of the threads that share a stack are listed. The dump must have been taken with groups.
const MostNamed = 10_000

// largestListed is the length of the table under the treemap.
const largestListed = 10

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"safe": report.Safe, "size": report.Size, "name": nameOf, "search": searchFor, "plural": plural, "join": strings.Join,
		"number": number, "lower": strings.ToLower, "lock": report.LockLine, "ownCode": ownCode, "class": report.SourceName,
		"maximum":   report.PoolMaximum,
		"percent":   func(part, whole int64) string { return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1))) },
		"int64":     func(n int) int64 { return int64(n) },
		"fixed":     func(x float64) string { return fmt.Sprintf("%.3f", x) },
		"mostNamed": func() int { return MostNamed },
		"first":     func(n int, refs []sa.Ref) []sa.Ref { return refs[:min(n, len(refs))] },
	}).Parse(markup))
})

// Render returns the page's HTML.
func (p *Page) Render() ([]byte, error) {
	hash := sha256.Sum256([]byte(script))
	v := &view{
		Page: p, Title: "JVM", States: map[string]int{},
		Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if main := strings.Fields(p.Info.Command); len(main) > 0 {
		v.Title = main[0][strings.LastIndex(main[0], "/")+1:]
	}
	if p.Waits != nil {
		v.Graphs, v.MoreGraphs = lockGraphs(p.Waits.Waits)
	}
	if p.Dump != nil {
		v.Groups, v.Locks = p.Dump.Groups, locksByThread(p.Dump.Threads)
	}
	for _, group := range v.Groups {
		v.States[string(group.State)] += group.Count
		v.Threads += group.Count
	}
	if p.Histogram != nil {
		v.Tiles, v.Largest = treemap(p.Histogram.Classes), p.Histogram.Classes[:min(len(p.Histogram.Classes), largestListed)]
	}
	var html bytes.Buffer
	err := parsed().Execute(&html, v)
	return html.Bytes(), err
}

func locksByThread(threads []sa.ThreadStack) map[int64]string {
	locks := map[int64]string{}
	for _, t := range threads {
		var addresses []string
		for _, frame := range t.Frames {
			for _, lock := range frame.Locks {
				addresses = append(addresses, lock.Address.String())
			}
		}
		locks[t.ID] = strings.Join(slices.Compact(addresses), " ")
	}
	return locks
}

func nameOf(ref sa.Ref) string {
	if ref.Name == "" {
		return fmt.Sprint("#", ref.ID)
	}
	return report.Safe(ref.Name)
}

// searchFor is what the page's script takes for one thread, whatever its name.
func searchFor(ref sa.Ref) string { return fmt.Sprint("#", ref.ID) }

// ownCode returns the innermost frame outside the JDK, which says most about a stack, or else the innermost.
func ownCode(group sa.StackGroup) string {
	frames := group.Frames
	for _, frame := range frames {
		if !strings.HasPrefix(frame.Class, "java.") && !strings.HasPrefix(frame.Class, "jdk.") && !strings.HasPrefix(frame.Class, "sun.") {
			return frame.String()
		}
	}
	switch {
	case len(frames) > 0:
		return frames[0].String()
	case group.Gap != "":
		return "its stack was not read"
	}
	return "no Java frames"
}

func number(n int64) string { return message.NewPrinter(language.English).Sprint(n) }

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return number(int64(count)) + " " + noun
}
