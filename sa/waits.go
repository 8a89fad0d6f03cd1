package sa

import (
	"context"

	"example.com/jvmsa/sa/runtime"
)

// A Wait is a thread that cannot go on until another lets go of a lock, or finishes initialising a class.
type Wait struct {
	Waiter Ref `json:"waiter"`
	runtime.Lock
	// Owner is nil if it has ended without letting go.
	Owner *Ref `json:"owner"`
}

// A WaitList is the result of Waits.
type WaitList struct {
	Waits []Wait `json:"waits"`
	Partial
}

// Waits returns the lock graph, of platform and virtual threads.
func (j *JVM) Waits(ctx context.Context) (*WaitList, error) {
	list := &WaitList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) error {
		edges, err := m.vm.Waits()
		m.gap("some waits", err)
		for _, e := range edges {
			// One that waits to be notified does not want the lock yet.
			if e.State != runtime.WaitingOn && (e.Owner != nil || e.EndedOwner != 0) {
				list.Waits = append(list.Waits, Wait{Waiter: *refTo(e.Thread), Lock: e.Lock, Owner: refTo(e.Owner)})
			}
		}
		return nil
	}))
}
