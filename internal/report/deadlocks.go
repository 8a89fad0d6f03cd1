package report

import (
	"example.com/jvmsa/sa"
)

// Deadlocks prints the cycles as the end of a thread dump has them.
func Deadlocks(p *Printer, list *sa.DeadlockList) {
	if len(list.Deadlocks) == 0 {
		if p.Printf("No deadlocks found"); len(list.Gaps) > 0 {
			p.Printf(" in what could be read")
		}
		p.Printf(".\n")
		return
	}
	dumpLayout{Printer: p, feature: list.Feature}.deadlocks(list.Deadlocks)
}

func (p dumpLayout) deadlocks(deadlocks []sa.Deadlock) {
	for _, deadlock := range deadlocks {
		p.Printf("%s\n=============================\n", p.paint(red, "Found one Java-level deadlock:"))
		for _, edge := range deadlock.Edges {
			p.Printf("%s:\n", p.paint(bold, threadName(edge.Waiter)))
			if edge.Kind == "monitor" {
				p.Printf("  waiting to lock monitor %v (object %v, a %s),\n",
					edge.Monitor, edge.Object.Address, edge.Object.Class)
			} else {
				p.Printf("  waiting for ownable synchronizer %v, (a %s),\n", edge.Object.Address, edge.Object.Class)
			}
			if p.Printf("  which is held by %s\n", threadName(edge.Owner)); p.feature > 11 {
				p.Printf("\n")
			}
		}
		if p.feature <= 11 {
			p.Printf("\n")
		}
		p.Printf("Java stack information for the threads listed above:\n===================================================\n")
		for _, edge := range deadlock.Edges {
			p.Printf("%s:\n", p.paint(bold, threadName(edge.Waiter)))
			p.frames(edge.Frames)
		}
		p.Printf("\n")
	}
	p.Printf("Found %s.\n", plural(len(deadlocks), "deadlock"))
}
