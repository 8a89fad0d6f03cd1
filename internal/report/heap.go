package report

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa"
)

// Heap prints the spaces and their use.
func Heap(p *Printer, usage *sa.HeapUsage) {
	p.Printf("%s heap: %s used of at most %s (%s), after %s\n\n",
		usage.GC, Size(usage.Used), Size(usage.Max), percent(usage.Used, usage.Max), plural(usage.Collections, "collection"))
	t := newTable("SPACE", ">USED", ">CAPACITY", ">FULL")
	for _, space := range usage.Spaces {
		t.row(space.Name, Size(space.Used), Size(space.Capacity), percent(space.Used, space.Capacity))
	}
	t.print(p)
}

// Histogram prints it in the layout of jcmd's GC.class_histogram.
func Histogram(p *Printer, h *sa.Histogram) {
	heading := " num     #instances         #bytes  class name"
	if h.Feature > 8 {
		heading += " (module)"
	}
	p.Printf("%s\n%s\n", heading, strings.Repeat("-", len(heading)))
	for i, row := range h.Classes {
		if p.Printf("%4d: %13d %14d  %s", i+1, row.Instances, row.Bytes, row.Class); row.Module != "" {
			p.Printf(" (%s)", row.Module)
		}
		p.Printf("\n")
	}
	p.Printf("Total %13d %14d\n", h.Instances, h.Bytes)
}

// Classes prints them under their loaders.
func Classes(p *Printer, list *sa.ClassList) {
	for i, loader := range list.Loaders {
		if i > 0 {
			p.Printf("\n")
		}
		title := "The boot loader"
		if loader.Address != 0 {
			title = strings.Join(strings.Fields(fmt.Sprint("Loader ", loader.Address, " ", loader.Class, " ", loader.Name)), " ")
		}
		p.Printf("%s: %d\n", p.paint(bold, title), len(loader.Classes))
		for _, class := range loader.Classes {
			if p.Printf("  %s", class.Name); class.State != "initialized" {
				p.Printf(" %s", p.paint(faint, "("+class.State+")"))
			}
			p.Printf("\n")
		}
	}
}

// Verification prints the problems, and then the verdict.
func Verification(p *Printer, v *sa.Verification) {
	for _, problem := range v.Problems {
		p.Printf("%v: %s\n", problem.Address, problem.What)
	}
	verdict := p.paint(bold, "No problems")
	if v.ProblemCount > 0 {
		verdict = p.paint(red, plural(v.ProblemCount, "problem"))
	}
	p.Printf("%s in %d reachable objects and %d references.\n", verdict, v.Objects, v.References)
}
