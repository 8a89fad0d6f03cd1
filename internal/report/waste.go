package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa"
)

// Waste prints the total of each kind, and then each holder's share.
func Waste(p *Printer, list *sa.WasteList) {
	var total int64
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(list.Totals)) {
		total += list.Totals[kind]
		kinds = append(kinds, Size(list.Totals[kind])+" in "+strings.ReplaceAll(kind, "-", " "))
	}
	p.Printf("%s (%s) of the %s that is live could be saved", Size(total), percent(total, list.Live), Size(list.Live))
	if total > 0 {
		p.Printf(":\n%s", strings.Join(kinds, ", "))
	}
	p.Printf(".\n")
	for i, w := range list.Waste {
		adjective, _, _ := strings.Cut(w.Kind, "-")
		p.Printf("\n%2d. %s  %s %s %s\n",
			i+1, p.paint(bold, Size(w.Bytes)), grouped(w.Count), adjective, p.paint(bold, SourceName(w.Class)))
		p.Printf("    held by %s\n", w.HeldBy)
		for _, value := range w.Values {
			if w.Class == "java.lang.String" {
				value.Text = fmt.Sprintf("%q", value.Text)
			}
			p.Printf("    %s × %s\n", grouped(value.Copies), value.Text)
		}
	}
}
