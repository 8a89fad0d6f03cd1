package report

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa"
)

// Objects prints a line for each. There may be millions, so the columns are fixed.
func Objects(p *Printer, list *sa.ObjectList) {
	p.Printf("%s\n", p.paint(bold, "ADDRESS                   SIZE  CLASS"))
	for _, o := range list.Objects {
		p.Printf("%v  %10d  %s\n", o.Address, o.Size, instanceName(o))
	}
}

// instanceName names an object by its class, and by its value if it has a plain one.
func instanceName(o sa.Instance) string {
	switch {
	case o.Class == "java.lang.String":
		return fmt.Sprintf("%s %q", o.Class, o.Text)
	case o.Class == "java.lang.Class" && o.Text != "":
		return "class " + o.Text
	}
	return strings.TrimSpace(o.Class + " " + o.Text)
}

// Query prints the objects or their groups, and then the totals.
func Query(p *Printer, list *sa.ObjectList) {
	switch {
	case len(list.Groups) > 0:
		objectGroups(p, list)
	case len(list.Objects) > 0 && len(list.Columns) > 0:
		objectValues(p, list)
	case len(list.Objects) > 0:
		Objects(p, list)
	}
	p.Printf("%s found", grouped(*list.Count))
	if list.Sum != "" {
		p.Printf(", with a sum of %s", string(list.Sum))
	}
	if list.Skipped > 0 {
		p.Printf("; %s skipped for a null or a missing field on the way", grouped(list.Skipped))
	}
	p.Printf(".\n")
}

func objectGroups(p *Printer, list *sa.ObjectList) {
	t := newTable(">COUNT", ">BYTES", ">SUM", "VALUE")
	if list.Sum == "" {
		t = newTable(">COUNT", ">BYTES", "VALUE")
	}
	for _, group := range list.Groups {
		if list.Sum == "" {
			t.row(group.Count, group.Bytes, group.Key)
		} else {
			t.row(group.Count, group.Bytes, group.Sum, group.Key)
		}
	}
	t.print(p)
}

func objectValues(p *Printer, list *sa.ObjectList) {
	t := newTable(append([]string{"ADDRESS"}, list.Columns...)...)
	for _, o := range list.Objects {
		cells := []any{o.Address}
		for _, value := range *o.Values {
			cells = append(cells, *value.Text)
		}
		t.row(cells...)
	}
	t.print(p)
}
