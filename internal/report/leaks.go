package report

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa"
)

// Path prints a root, and a line for each step from it.
func Path(p *Printer, path *sa.Path) {
	p.Printf("%s\n", p.paint(bold, "From "+root(path.Root)))
	t := newTable("", "", "")
	for _, step := range path.Steps {
		t.row("  "+access(step.Field), step.Address, instanceName(step.Instance))
	}
	t.print(p)
	if path.Finalizing {
		p.Printf("\nIt is kept only until a finalizer has run; `sa finalizers` shows what waits for one.\n")
	}
}

func root(r sa.Root) string {
	thread := ""
	if r.Thread != nil {
		thread = "thread " + threadName(*r.Thread)
	}
	switch r.Kind {
	case "class":
		return "a class that is never unloaded"
	case "jni-global":
		return fmt.Sprint("the JNI global handle ", r.Handle)
	case "jni-local":
		return fmt.Sprint("the JNI local handle ", r.Handle, " of ", thread)
	case "stack":
		return "a frame of " + r.Holder + " in " + thread
	case "thread":
		return "the running " + thread
	}
	return "the VM's " + r.Holder
}

// access spells a field or an index as a path has it.
func access(field string) string {
	switch {
	case field == "" || field[0] == '<':
		return field
	case strings.Trim(field, "0123456789") == "":
		return "[" + field + "]"
	}
	return "." + field
}

// Retainers prints a line for each, with what holds it.
func Retainers(p *Printer, list *sa.RetainerList) {
	t := newTable(">RETAINED", ">SHARE", "ADDRESS", "OBJECT", "HELD BY")
	for _, r := range list.Objects {
		t.row(Size(r.Retained), percent(r.Retained, list.Live), r.Address, instanceName(r.Instance), heldBy(r))
	}
	t.print(p)
	p.Printf("%s is live in all.\n", Size(list.Live))
}

// heldBy names the field or the root that holds a retainer.
func heldBy(r sa.Retainer) string {
	switch holder := r.HeldBy; {
	case r.Root != nil:
		return root(*r.Root)
	case holder == nil:
		return "-"
	case holder.Class == "java.lang.Class":
		return "static " + holder.Text + access(holder.Field)
	default:
		return holder.Class + access(holder.Field)
	}
}
