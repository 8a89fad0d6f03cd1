package report

import (
	"example.com/jvmsa/sa"
)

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
