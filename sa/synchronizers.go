package sa

import (
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/runtime"
)

const ownable = "java.util.concurrent.locks.AbstractOwnableSynchronizer"

// addSynchronizers takes all the locks in the heap, since only a lock knows its owner.
func addSynchronizers(locks []heap.Header, threads []ThreadStack) {
	owners := map[Address]*ThreadStack{}
	for i := range threads {
		if t := &threads[i]; t.Object != 0 {
			owners[t.Object], t.Synchronizers = t, []runtime.Object{}
		}
	}
	for _, o := range locks {
		// The owner in a dead lock may be long gone.
		owner, _ := o.GetFrom(ownable, "exclusiveOwnerThread").Object()
		if t := owners[owner.Address]; t != nil {
			t.Synchronizers = append(t.Synchronizers, runtime.Object{Address: o.Address, Class: o.Klass.Name})
		}
	}
}
