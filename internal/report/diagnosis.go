package report

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa"
)

// Diagnosis prints the findings and then the notes. Their next commands name target, which is empty in the shell.
func Diagnosis(p *Printer, d *sa.Diagnosis, target string) {
	for i, f := range d.Findings {
		colour := yellow
		if f.Severity == "critical" {
			colour = red
		}
		if i > 0 {
			p.Printf("\n")
		}
		p.finding(fmt.Sprintf("%d. ", i+1), p.paint(colour, f.Severity+" "+f.Kind+":"), f, target)
	}
	if len(d.Findings) == 0 {
		nothingFound(p, d)
	}
	for _, note := range d.Notes {
		p.Printf("\n")
		p.finding("", p.paint(faint, "note "+note.Kind+":"), note, target)
	}
	if len(d.Findings) == 0 {
		p.Printf("\nTo see what its threads are doing: %s\n", CommandLine("stack TARGET --group", target))
	}
}

func (p *Printer) finding(number string, label styled, f sa.Finding, target string) {
	p.Printf("%s%s %s\n", number, label, p.paint(bold, f.Summary))
	for _, line := range f.Evidence {
		p.Printf("     %s\n", line)
	}
	for _, next := range f.Next {
		p.Printf("   Next: %s\n", CommandLine(next, target))
	}
}

func nothingFound(p *Printer, d *sa.Diagnosis) {
	if len(d.Gaps) > 0 {
		p.Printf("%s\n", p.paint(yellow,
			"Part of the JVM could not be read, so this is no all-clear. Nothing was found in the rest."))
	} else {
		p.Printf("No findings.\n")
	}
	if d.Death != nil {
		p.Printf("It was ended by %s.\n", d.Death.Summary)
	}
	p.Printf("Checked:\n")
	for _, line := range d.Checked {
		p.Printf("  - %s\n", line)
	}
}

// CommandLine puts a target into a command that a finding suggests.
func CommandLine(command, target string) string {
	if target == "" {
		return strings.Replace(command, " TARGET", "", 1)
	}
	if strings.ContainsAny(target, " \"'$&()*;<>?\\`|#") {
		target = "'" + strings.ReplaceAll(target, "'", `'\''`) + "'"
	}
	return "sa " + strings.Replace(command, "TARGET", target, 1)
}
