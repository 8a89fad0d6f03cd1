package report

import (
	"fmt"
	"strings"
	"time"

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

// Size formats bytes for people.
func Size(bytes int64) string {
	value, unit := float64(bytes), 0
	for ; value >= 1024 && unit < 5; unit++ {
		value /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f %ciB", value, "KMGTP"[unit-1])
}

// Duration formats a time to three figures or so.
func Duration(d time.Duration) string {
	for _, unit := range []time.Duration{time.Second, 10 * time.Millisecond, time.Millisecond, 10 * time.Microsecond} {
		if d >= 100*unit {
			return d.Round(unit).String()
		}
	}
	return d.Round(time.Microsecond).String()
}

// plural is for nouns that take an s.
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// orDash stands in for a zero that means "none".
func orDash[T comparable](value T) string {
	if value == *new(T) {
		return "-"
	}
	return fmt.Sprint(value)
}
