package report

import (
	"fmt"
	"math"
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

// Pools prints a line for each executor.
func Pools(p *Printer, list *sa.PoolList) {
	if len(list.Pools) == 0 {
		p.Printf("No executor has a thread.\n")
		return
	}
	t := newTable("POOL", ">THREADS", ">ACTIVE", ">MAXIMUM", ">QUEUED", ">COMPLETED", "ADDRESS", "CLASS")
	for _, pool := range list.Pools {
		maximum, queued, completed := fmt.Sprint(pool.Maximum), fmt.Sprint(pool.Queued), "-"
		if pool.Maximum == math.MaxInt32 {
			maximum = "any"
		}
		if pool.Queued < 0 {
			queued = "?"
		}
		if pool.Completed != nil {
			completed = fmt.Sprint(*pool.Completed)
		}
		t.row(pool.Name, pool.Threads, pool.Active, maximum, queued, completed, pool.Address, pool.Class)
	}
	t.print(p)
}

// Memory prints a line for each owner, then the cgroup's limits and any open files.
func Memory(p *Printer, use *sa.MemoryUse) {
	size := func(bytes int64) string {
		if bytes == 0 {
			return "-"
		}
		return Size(bytes)
	}
	t := newTable("OWNER", ">RESIDENT", ">COMMITTED", ">USED", ">LIMIT")
	for _, area := range use.Areas {
		t.row(area.Name, size(area.Resident), size(area.Committed), size(area.Used), size(area.Limit))
	}
	t.row("total", size(use.Resident), "", "", "")
	if c := use.Cgroup; c != nil {
		t.row("cgroup", "", "", size(c.Usage), size(c.Limit))
	}
	t.print(p)
	if c := use.Cgroup; c != nil && (c.CPUs > 0 || c.Tasks > 0 || c.OOMKills > 0) {
		p.Printf("\nCgroup: CPU limit %s, thread limit %s, killed for lack of memory %d.\n", orDash(c.CPUs), orDash(c.Tasks), c.OOMKills)
	}
	if use.Estimated {
		p.Printf("\nThis core does not say what was resident, so that column counts the pages that are not all zeros.\n")
	}
	if len(use.Files) == 0 {
		return
	}
	files := newTable(">FD", "FILE")
	for _, file := range use.Files {
		if file.Socket != nil {
			file.Path = file.Socket.String()
		}
		files.row(file.FD, file.Path)
	}
	p.Printf("\n")
	files.print(p)
}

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
		p.Printf("No throwables on the heap.\n")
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
