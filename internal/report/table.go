package report

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

// A table aligns columns. A heading that starts with ">" is of one aligned to the right.
type table struct {
	headings []string
	rows     [][]string
}

func newTable(headings ...string) *table { return &table{headings: headings} }

func (t *table) row(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Safe(fmt.Sprint(cell))
	}
	t.rows = append(t.rows, row)
}

// maxColumnWidth keeps one long name from pushing every row apart.
const maxColumnWidth = 60

func (t *table) print(p *Printer) {
	titles, widths := make([]string, len(t.headings)), make([]int, len(t.headings))
	for i, heading := range t.headings {
		titles[i] = strings.TrimPrefix(heading, ">")
		widths[i] = len(titles[i])
		for _, row := range t.rows {
			if width := uniseg.StringWidth(row[i]); width <= maxColumnWidth {
				widths[i] = max(widths[i], width)
			}
		}
	}
	line := func(cells []string) string {
		var text strings.Builder
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
			if strings.HasPrefix(t.headings[i], ">") {
				cell, padding = padding+cell, ""
			}
			text.WriteString(cell + padding + "  ")
		}
		return strings.TrimRight(text.String(), " ")
	}
	if heading := line(titles); heading != "" {
		p.Printf("%s\n", p.paint(bold, heading))
	}
	for _, row := range t.rows {
		p.Printf("%s\n", styled(line(row)))
	}
}
