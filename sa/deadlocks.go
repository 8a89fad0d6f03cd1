package sa

import (
	"context"

	"example.com/jvmsa/sa/runtime"
)

// A Deadlock is a cycle of threads, each waiting for what the next one holds.
type Deadlock struct {
	Threads []Ref  `json:"threads"`
	Edges   []Edge `json:"edges"`
}

// An Edge says who waits for what, held by whom.
type Edge struct {
	Waiter Ref `json:"waiter"`
	// Kind is "monitor" or "synchronizer".
	Kind   string         `json:"kind"`
	Object runtime.Object `json:"object"`
	// Monitor is the VM's own structure for a monitor.
	Monitor Address `json:"monitor,omitempty"`
	Owner   Ref     `json:"owner"`
	// Frames are the waiter's.
	Frames []Frame `json:"frames"`
}

// A DeadlockList is the result of Deadlocks.
type DeadlockList struct {
	Deadlocks []Deadlock `json:"deadlocks"`
	// Feature is the JDK's release, such as 8 or 25.
	Feature int `json:"feature"`
	Partial
}

// Deadlocks finds the cycles over monitors and java.util.concurrent locks, among platform and virtual threads.
func (j *JVM) Deadlocks(ctx context.Context) (*DeadlockList, error) {
	if j.file != nil {
		return fromFile(j, "the owners of locks", func(s deadlockSource) (*DeadlockList, error) { return s.deadlocks(ctx) })
	}
	list := &DeadlockList{Feature: j.version.Feature}
	err := j.examineThreads(ctx, &list.Partial, func(m *moment) error {
		if threads, err := m.vm.JavaThreads(); len(threads) == 0 {
			return err
		}
		list.Deadlocks = m.deadlocks()
		return nil
	})
	return whole(list, err)
}

func (m *moment) deadlocks() []Deadlock {
	cycles, err := m.vm.Deadlocks()
	m.gap("the search for deadlocks", err)
	var deadlocks []Deadlock
	for _, cycle := range cycles {
		var d Deadlock
		for _, e := range cycle {
			edge := Edge{
				Waiter: *refTo(e.Thread), Kind: "monitor", Object: e.Object, Monitor: e.Monitor, Owner: *refTo(e.Owner),
			}
			if e.State == runtime.ParkedFor {
				edge.Kind = "synchronizer"
			}
			edge.Frames = m.framesOf(e.Thread, &Thread{Name: e.Thread.Name, ID: e.Thread.ID})
			d.Threads, d.Edges = append(d.Threads, edge.Waiter), append(d.Edges, edge)
		}
		deadlocks = append(deadlocks, d)
	}
	return deadlocks
}
