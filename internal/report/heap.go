package report

import (
	"fmt"
	"slices"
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

// ClassTable prints a histogram that has retained sizes, or the change since an earlier moment.
func ClassTable(p *Printer, h *sa.Histogram) {
	retains := slices.ContainsFunc(h.Classes, func(c sa.ClassCount) bool { return c.Retained != 0 || c.RetainedGrowth != 0 })
	headings := []string{">RETAINED", ">INSTANCES", ">BYTES", "CLASS"}
	if h.Compared {
		headings = []string{">RETAINED", ">CHANGE", ">INSTANCES", ">CHANGE", ">BYTES", ">CHANGE", "CLASS"}
	}
	first := 0
	if !retains {
		first = slices.Index(headings, ">INSTANCES")
	}
	t := newTable(headings[first:]...)
	for _, c := range h.Classes {
		cells := []any{Size(c.Retained), grouped(c.Instances), Size(c.Bytes), c.Class}
		if h.Compared {
			cells = []any{
				cells[0], SignedSize(c.RetainedGrowth), cells[1], signed(c.Added), cells[2], SignedSize(c.Growth), c.Class,
			}
		}
		t.row(cells[first:]...)
	}
	t.print(p)
	if p.Printf("%s in %s objects", Size(h.Bytes), grouped(h.Instances)); h.Compared {
		p.Printf(", a change of %s and %s", SignedSize(h.Growth), signed(h.Added))
	}
	p.Printf(".\n")
}

// Loaders prints a line for each.
func Loaders(p *Printer, list *sa.ClassList) {
	t := newTable(">CLASSES", ">METASPACE", ">RETAINED", "ALIVE", "ADDRESS", "LOADER")
	for _, loader := range list.Loaders {
		use, alive := loader.Use, "no"
		if use.Alive {
			alive = "yes"
		}
		name := strings.TrimSpace(loader.Class + " " + loader.Name)
		t.row(use.Classes, sizeOrDash(use.Metaspace), sizeOrDash(use.Retained), alive, orDash(loader.Address), name)
	}
	t.print(p)
}

// Classes prints them under their loaders.
func Classes(p *Printer, list *sa.ClassList) {
	for i, loader := range list.Loaders {
		if i > 0 {
			p.Printf("\n")
		}
		title := "The boot loader"
		if loader.Address != 0 {
			title = strings.Join(strings.Fields(fmt.Sprint("Loader ",
				loader.Address, " ", loader.Class, " ", loader.Name)), " ")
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
