package report

import (
	"cmp"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

// AllHandles prints every handle, and last, where a terminal leaves it in view, the count for each class.
func AllHandles(p *Printer, list *sa.HandleList) {
	Handles(p, list)
	p.Printf("\n")
	HandleGroups(p, list)
}

// HandleGroups prints how many handles of each kind there are to each class.
func HandleGroups(p *Printer, list *sa.HandleList) {
	t := newTable(">COUNT", "KIND", "CLASS")
	for _, group := range list.Groups {
		t.row(group.Count, group.Kind, cmp.Or(group.Class, "(no object)"))
	}
	t.print(p)
}

// Handles prints a line for each.
func Handles(p *Printer, list *sa.HandleList) {
	t := newTable("HANDLE", "KIND", "OBJECT", "CLASS", "THREAD")
	for _, h := range list.Handles {
		object, class, thread := "-", "", ""
		switch {
		case h.Gap != "":
			class = "<incomplete: " + h.Gap + ">"
		case h.Deleted:
			class = "(deleted: its slot is free)"
		case h.Kind == runtime.InvalidHandle:
			class = "(not a handle)"
		case h.Object == nil:
			class = "(cleared: its object was collected)"
		default:
			object, class = h.Object.String(), *h.Class
		}
		if h.Thread != nil {
			thread = threadName(*h.Thread)
		}
		t.row(h.Value, h.Kind, object, class, thread)
	}
	t.print(p)
}
