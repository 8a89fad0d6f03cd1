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
	if j.file != nil {
		return fromFile(j, "the owners of locks", func(s waitSource) (*WaitList, error) { return s.waits(ctx) })
	}
	list := &WaitList{}
	return whole(list, j.examineThreads(ctx, &list.Partial, func(m *moment) error {
		_, err := m.vm.WaitsWhere(func(e runtime.Edge) bool {
			if isHeldUp(e) {
				list.Waits = append(list.Waits, Wait{Waiter: *refTo(e.Thread), Lock: e.Lock, Owner: refTo(e.Owner)})
			}
			return false
		})
		m.gap("some waits", err)
		return nil
	}))
}

func isHeldUp(e runtime.Edge) bool {
	switch {
	case e.State == runtime.WaitingOn:
		// One that waits to be notified does not want the lock yet.
		return false
	case e.Owner == e.Thread:
		// A thread caught just as it gets a lock seems to wait for itself. Cycles tells it from one that does.
		return len(runtime.Cycles([]runtime.Edge{e})) > 0
	}
	return e.Owner != nil || e.EndedOwner != 0
}
