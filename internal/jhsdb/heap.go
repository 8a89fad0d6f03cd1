package jhsdb

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

func printHistogram(p *report.Printer, h *sa.Histogram) {
	p.Printf("Object Histogram:\n\nnum \t  #instances\t#bytes\tClass description\n%s\n", strings.Repeat("-", 74))
	for i, class := range h.Classes {
		p.Printf("%d:\t\t%d\t%d\t%s\n", i+1, class.Instances, class.Bytes, report.SourceName(class.Class))
	}
	p.Printf("Total : \t%d\t%d\n", h.Instances, h.Bytes)
}

func printLoaders(p *report.Printer, list *sa.ClassList) {
	p.Printf("class_loader\tclasses\tparent_loader\ttype\n\n")
	total := 0
	for _, loader := range list.Loaders {
		name, parent := "<bootstrap>", "  null  "
		if loader.Address != 0 {
			name = loader.Address.String()
		}
		if loader.Parent != 0 {
			parent = loader.Parent.String()
		}
		p.Printf("%s\t%d\t%s\t%s\n", name, len(loader.Classes), parent, cmp.Or(loader.Class, "<internal>"))
		total += len(loader.Classes)
	}
	p.Printf("\ntotal = %d\t%d\n", len(list.Loaders), total)
}

func printFinalizers(p *report.Printer, queue *sa.FinalizerQueue) {
	total := 0
	for _, count := range queue.Pending {
		total += count
	}
	if p.Printf("Number of objects pending for finalization: %d\n", total); total > 0 {
		p.Printf("\nCount\tClass description\n%s\n", strings.Repeat("-", 55))
	}
	for _, class := range slices.SortedFunc(maps.Keys(queue.Pending), func(a, b string) int {
		return cmp.Or(cmp.Compare(queue.Pending[b], queue.Pending[a]), cmp.Compare(a, b))
	}) {
		p.Printf("%d\t%s\n", queue.Pending[class], class)
	}
}
