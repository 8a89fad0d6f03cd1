package report

import (
	"strings"

	"example.com/jvmsa/sa"
)

// Diagnosis prints the findings. Their next commands name target, which is empty in the shell.
func Diagnosis(p *Printer, d *sa.Diagnosis, target string) {
	for i, f := range d.Findings {
		colour := yellow
		if f.Severity == "critical" {
			colour = red
		}
		if i > 0 {
			p.Printf("\n")
		}
		p.Printf("%d. %s %s\n", i+1, p.paint(colour, f.Severity+" "+f.Kind+":"), p.paint(bold, f.Summary))
		for _, line := range f.Evidence {
			p.Printf("     %s\n", line)
		}
		for _, next := range f.Next {
			p.Printf("   Next: %s\n", commandLine(next, target))
		}
	}
	if len(d.Findings) > 0 {
		return
	}
	p.Printf("No findings.\n")
	if d.Death != nil {
		p.Printf("It was ended by %s.\n", d.Death.Summary)
	}
	if d.Samples == 1 {
		p.Printf("One moment cannot show a spinning thread; that takes a running JVM.\n")
	}
	p.Printf("To see what its threads are doing: %s\n", commandLine("stack TARGET --group", target))
}

func commandLine(command, target string) string {
	if target == "" {
		return strings.Replace(command, " TARGET", "", 1)
	}
	if strings.ContainsAny(target, " \"'$&()*;<>?\\`|#") {
		target = "'" + strings.ReplaceAll(target, "'", `'\''`) + "'"
	}
	return "sa " + strings.Replace(command, "TARGET", target, 1)
}
