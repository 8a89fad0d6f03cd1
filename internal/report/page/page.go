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

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/report/flame"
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

// A Section is a part of the page, by its address there.
type Section string

// The sections that a target may be unable to fill.
const (
	Findings Section = "findings"
	Locks    Section = "locks"
	Threads  Section = "threads"
	Requests Section = "requests"
	Pools    Section = "pools"
	Memory   Section = "memory"
	Leaks    Section = "leaks"
	Heap     Section = "heap"
)

// A Page is the contents of a report. A part that is nil has no section, unless it is among the Unread.
type Page struct {
	// Title names the program, and Target is what the suggested commands are given.
	Title, Target string
	Info          *sa.Info
	Diagnosis     *sa.Diagnosis
	Waits         *sa.WaitList
	Dump          *sa.ThreadDump
	Requests      *sa.RequestList
	Pools         *sa.PoolList
	Memory        *sa.MemoryUse
	Suspects      *sa.SuspectList
	Histogram     *sa.Histogram
	// Unread says why a section was not read, or only in part.
	Unread map[Section]string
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
	Sections   []Section
	Graphs     []*graph
	MoreGraphs int
	Contended  []*contended
	threadView
	Flame   template.HTML
	Levels  []level
	Tiles   []tile
	Largest []sa.ClassCount

	Style  template.CSS
	Script template.JS
	// ScriptHash lets the browser run that script and no other, whatever the target's names hold.
	ScriptHash string
}

// Has reports whether the page has a section.
func (v *view) Has(s Section) bool { return slices.Contains(v.Sections, s) }

// Why is empty for a section that was read whole.
func (v *view) Why(s Section) string { return v.Unread[s] }

// Command is one that a finding suggests.
func (v *view) Command(next string) string { return report.CommandLine(next, v.Target) }

// MostNamed is how many of the threads that share a stack are listed. The dump must have been taken with groups.
const MostNamed = 10_000

// largestListed is the length of the table under the treemap.
const largestListed = 10

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"safe": report.Safe, "prose": prose, "size": report.Size, "duration": report.Duration, "name": nameOf, "link": linkTo,
		"plural": plural, "join": strings.Join, "number": number, "lower": strings.ToLower, "lock": report.LockLine,
		"ownCode": ownCode, "class": report.SourceName, "maximum": report.PoolMaximum, "search": searchLink,
		"growth": report.SignedSize, "remark": report.Remark, "heldUpFirst": heldUpFirst,
		"origin": func(info *sa.Info) string {
			kind, process := report.Origin(info)
			return strings.TrimSpace(kind + " " + process)
		},
		"title":     func(s Section) string { return strings.ToUpper(string(s[:1])) + string(s[1:]) },
		"percent":   func(part, whole int64) string { return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1))) },
		"int64":     func(n int) int64 { return int64(n) },
		"plusOne":   func(n int) int { return n + 1 },
		"fixed":     func(x float64) string { return fmt.Sprintf("%.3f", x) },
		"mostNamed": func() int { return MostNamed },
		"first":     func(n int, refs []sa.Ref) []sa.Ref { return refs[:min(n, len(refs))] },
	}).Parse(markup))
})

// Render returns the page's HTML.
func (p *Page) Render() (_ []byte, err error) {
	code := script + flame.Script
	hash := sha256.Sum256([]byte(code))
	v := &view{
		Page: p, Sections: p.sections(),
		Style: template.CSS(style + flame.Style), Script: template.JS(code),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	var waits []sa.Wait
	if p.Waits != nil {
		waits = p.Waits.Waits
	}
	v.Graphs, v.MoreGraphs = lockGraphs(waits)
	v.Contended = contendedLocks(waits)
	if p.Dump != nil {
		v.threadView = viewThreads(p.Dump, waits)
		if v.Flame, err = flame.Graph(mergedStacks(p.Dump.Groups), "thread"); err != nil {
			return nil, err
		}
	}
	if p.Suspects != nil && p.Suspects.Holders != nil {
		v.Levels = levels(p.Suspects.Holders)
	}
	if p.Histogram != nil {
		v.Tiles, v.Largest = treemap(p.Histogram.Classes), p.Histogram.Classes[:min(len(p.Histogram.Classes), largestListed)]
	}
	var html bytes.Buffer
	err = parsed().Execute(&html, v)
	return html.Bytes(), err
}

func (p *Page) sections() []Section {
	filled := map[Section]bool{
		Findings: p.Diagnosis != nil, Locks: p.Waits != nil, Threads: p.Dump != nil,
		Pools: p.Pools != nil, Memory: p.Memory != nil,
		Requests: p.Requests != nil && len(p.Requests.Requests) > 0, Leaks: p.Suspects != nil, Heap: p.Histogram != nil,
	}
	all := []Section{Findings, Locks, Threads, Requests, Pools, Memory, Leaks, Heap}
	return slices.DeleteFunc(all, func(s Section) bool { return !filled[s] && p.Unread[s] == "" })
}

// heldUpFirst has a chain in the order that one reads it: from those that are held up to what they all wait for.
func heldUpFirst(chain []sa.Link) []sa.Link {
	const mostLinks = 12
	chain = slices.Clone(chain[:min(len(chain), mostLinks)])
	slices.Reverse(chain)
	return chain
}
