package report

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa"
)

// Path prints a root, and a line for each step from it. For a class it does so for each way.
func Path(p *Printer, path *sa.Path) {
	if len(path.Routes) == 0 {
		p.Printf("%s\n", p.paint(bold, "From "+root(path.Root)))
		steps(p, path.Steps)
	}
	rest := path.Instances
	for i, way := range path.Routes {
		if rest -= way.Count; i > 0 {
			p.Printf("\n")
		}
		share := fmt.Sprintf("%s of %s instances", grouped(way.Count), grouped(path.Instances))
		p.Printf("%s, such as this one, from %s\n", p.paint(bold, share), root(way.Root))
		steps(p, way.Steps)
	}
	if rest > 0 {
		p.Printf("\n%s more are held in other ways.\n", grouped(rest))
	}
	if path.Finalizing {
		p.Printf("\nIt is kept only until a finalizer has run; `sa finalizers` shows what waits for one.\n")
	}
}

// steps folds a run along a list into its last line.
func steps(p *Printer, steps []sa.Step) {
	t := newTable("", "", "")
	for len(steps) > 0 {
		period, times := repetition(steps)
		var fields string
		for _, step := range steps[:period] {
			fields += access(step.Field)
		}
		if period > 1 {
			fields = "(" + fields + ")"
		}
		if times > 1 {
			fields += " × " + grouped(int64(times))
		}
		last := steps[period*times-1]
		t.row("  "+fields, last.Address, instanceName(last.Instance))
		steps = steps[period*times:]
	}
	t.print(p)
}

// repetition finds the few steps that the front of a path takes over and over. Without any, both results are 1.
func repetition(steps []sa.Step) (period, times int) {
	const longestPeriod, fewestTimes = 4, 4
	for period := 1; period <= longestPeriod; period++ {
		length := period
		for length < len(steps) && steps[length].Field == steps[length-period].Field &&
			steps[length].Class == steps[length-period].Class {
			length++
		}
		if length/period >= fewestTimes {
			return period, length / period
		}
	}
	return 1, 1
}

// Referrers prints the roots, and then a line for each reference.
func Referrers(p *Printer, list *sa.ReferrerList) {
	for _, r := range list.Roots {
		p.Printf("From %s\n", root(r))
	}
	t := newTable("ADDRESS", "FIELD", "OBJECT")
	for _, r := range list.Referrers {
		field := access(r.Field)
		if r.Strength != "" {
			field += " (" + r.Strength + ")"
		}
		t.row(r.Address, field, instanceName(r.Instance))
	}
	if len(list.Referrers) > 0 {
		t.print(p)
	}
	p.Printf("%s and %s to the %s at %v.\n",
		plural(list.Count, "reference"), plural(len(list.Roots), "root"), instanceName(list.Object), list.Object.Address)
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
