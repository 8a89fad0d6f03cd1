package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/jvmsa/sa"
)

// Threads prints a line for each thread.
func Threads(p *Printer, list *sa.ThreadList) {
	t := newTable(">ID", ">NID", "STATE", ">CPU", "TYPE", "NAME", "NOTES")
	const recentColumn = 3
	measured := len(list.Threads) > 0 && list.Threads[0].RecentCPU != nil
	if measured {
		t.headings = slices.Insert(t.headings, recentColumn, ">NOW")
	}
	for _, thread := range list.Threads {
		cpu := "-"
		if thread.CPU > 0 {
			cpu = Duration(thread.CPU)
		}
		cells := []any{orDash(thread.ID), orDash(thread.NID), thread.State, cpu, thread.Type, thread.Name, threadNotes(thread)}
		if measured {
			cells = slices.Insert(cells, recentColumn, any(fmt.Sprintf("%.0f%%", 100**thread.RecentCPU)))
		}
		t.row(cells...)
	}
	t.print(p)
}

func threadNotes(t sa.Thread) string {
	var notes []string
	if t.Hidden {
		notes = append(notes, "hidden")
	}
	if t.Daemon && t.Java && !t.Virtual {
		notes = append(notes, "daemon")
	}
	if t.WaitsFor != nil {
		notes = append(notes, strings.TrimPrefix(t.WaitsFor.Text, "is "))
	} else if t.Reason != "" {
		notes = append(notes, t.Reason)
	}
	switch {
	case t.Carrying != nil:
		notes = append(notes, fmt.Sprintf("carrying #%d", t.Carrying.ID))
	case t.Carrier != nil:
		notes = append(notes, fmt.Sprintf("mounted on #%d", t.Carrier.ID))
	case t.Task != nil:
		notes = append(notes, "compiling "+t.Task.Class+"::"+t.Task.Method)
	case t.Backlog != nil:
		notes = append(notes, fmt.Sprintf("%d of %d compilations waiting", t.Backlog.Waiting, t.Backlog.Recorded))
	}
	if t.Gap != "" {
		notes = append(notes, "<incomplete>")
	}
	return strings.Join(notes, ", ")
}

// Pools prints a line for each executor.
func Pools(p *Printer, list *sa.PoolList) {
	if len(list.Pools) == 0 {
		p.Printf("No executor has a thread.\n")
		return
	}
	t := newTable("POOL", ">THREADS", ">ACTIVE", ">MAXIMUM", ">QUEUED", ">COMPLETED", "ADDRESS", "CLASS")
	for _, pool := range list.Pools {
		queued, completed := fmt.Sprint(pool.Queued), "-"
		if pool.Queued < 0 {
			queued = "?"
		}
		if pool.Completed != nil {
			completed = fmt.Sprint(*pool.Completed)
		}
		t.row(pool.Name, pool.Threads, pool.Active, PoolMaximum(pool), queued, completed, pool.Address, pool.Class)
	}
	t.print(p)
}

// PoolMaximum is the most threads that a pool may have.
func PoolMaximum(pool sa.Pool) string {
	if pool.Maximum == math.MaxInt32 {
		return "any"
	}
	return fmt.Sprint(pool.Maximum)
}
