package report

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa"
)

// Events prints them in the order that they happened.
func Events(p *Printer, list *sa.EventList) {
	width := 0
	for _, event := range list.Events {
		width = max(width, len(event.Log))
	}
	for _, event := range list.Events {
		lines := strings.Split(event.Text, "\n")
		p.Printf("%9.3fs  %s  %s\n", event.Time.Seconds(), p.paint(faint, fmt.Sprintf("%-*s", width, event.Log)), lines[0])
		for _, line := range lines[1:] {
			p.Printf("%*s%s\n", width+16, "", line)
		}
	}
}

// Exceptions prints each as printStackTrace does.
func Exceptions(p *Printer, list *sa.ExceptionList) {
	if len(list.Exceptions) == 0 {
		p.Printf("No throwables found.\n")
	}
	for _, e := range list.Exceptions {
		p.Printf("%s\n", p.paint(faint, fmt.Sprintf("%d like the one at %v:", e.Count, e.Address)))
		for cause, prefix := &e, ""; cause != nil; cause, prefix = cause.Cause, "Caused by: " {
			p.Printf("%s%s\n", prefix, p.paint(bold, strings.TrimSuffix(cause.Class+": "+cause.Message, ": ")))
			for _, frame := range cause.Frames {
				p.Printf("\tat %s\n", frame.String())
			}
		}
		p.Printf("\n")
	}
}
