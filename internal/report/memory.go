package report

import (
	"example.com/jvmsa/sa"
)

// Memory prints a line for each owner, then the cgroup's limits and any open files.
func Memory(p *Printer, use *sa.MemoryUse) {
	t := newTable("OWNER", ">RESIDENT", ">COMMITTED", ">USED", ">LIMIT")
	for _, area := range use.Areas {
		t.row(area.Name, sizeOrDash(area.Resident), sizeOrDash(area.Committed), sizeOrDash(area.Used), sizeOrDash(area.Limit))
	}
	for _, part := range use.Other {
		t.row("  "+part.Name, sizeOrDash(part.Resident), "", sizeOrDash(part.Used), "")
	}
	t.row("total", sizeOrDash(use.Resident), "", "", "")
	if c := use.Cgroup; c != nil {
		t.row("cgroup", "", "", sizeOrDash(c.Usage), sizeOrDash(c.Limit))
	}
	t.print(p)
	inMalloc(p, use)
	if c := use.Cgroup; c != nil && (c.CPUs > 0 || c.Tasks > 0 || c.OOMKills > 0) {
		p.Printf("\nCgroup: CPU limit %s, thread limit %s, killed for lack of memory %d.\n",
			orDash(c.CPUs), orDash(c.Tasks), c.OOMKills)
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

// inMalloc prints what is known of the memory that malloc has handed out.
func inMalloc(p *Printer, use *sa.MemoryUse) {
	const worthARow = 256 << 10
	t := newTable("IN MALLOC", ">USED")
	for _, owned := range use.Owned {
		if owned.Bytes >= worthARow {
			t.row(grouped(owned.Count)+" "+owned.Class+", not ended", Size(owned.Bytes))
		}
	}
	for _, tracked := range use.Tracked {
		if tracked.Bytes >= worthARow {
			t.row("the VM: "+tracked.Name, Size(tracked.Bytes))
		}
	}
	if len(t.rows) > 0 {
		p.Printf("\n")
		t.print(p)
	}
}
