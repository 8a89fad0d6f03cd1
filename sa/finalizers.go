package sa

import (
	"context"

	"example.com/jvmsa/sa/debugger"
)

// A FinalizerQueue is the result of Finalizers.
type FinalizerQueue struct {
	// Pending counts the objects by their class.
	Pending map[string]int `json:"pending"`
	Partial
}

// Finalizers counts the dead objects that wait for their finalize method to be called.
func (j *JVM) Finalizers(ctx context.Context) (*FinalizerQueue, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*FinalizerQueue, error) { return j.Finalizers(ctx) })
	}
	queue := &FinalizerQueue{Pending: map[string]int{}}
	return whole(queue, j.examine(ctx, &queue.Partial, func(m *moment) error {
		finalizer, err := m.model.BootClass("java.lang.ref.Finalizer")
		if finalizer == nil {
			return err
		}
		seen := map[Address]bool{}
		// The last in the queue is its own next.
		link, err := finalizer.Static("queue").Get("head").Object()
		for err == nil && !link.IsNull() && !seen[link.Address] {
			seen[link.Address] = true
			referent, err2 := link.Get("referent").Object()
			if m.gap("an object in the queue", err2); !referent.IsNull() {
				queue.Pending[referent.Klass.Name]++
			}
			// A Finalizer has a next of its own, for the list of all of them.
			link, err = link.GetFrom("java.lang.ref.Reference", "next").Object()
		}
		if len(seen) == 0 || debugger.KindOf(err) == debugger.Interrupted {
			return err
		}
		m.gap("the rest of the queue", err)
		return nil
	}))
}
