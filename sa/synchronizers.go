package sa

import (
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/runtime"
)

// addSynchronizers scans the heap, since only a lock knows its owner.
func (j *JVM) addSynchronizers(m *moment, threads []ThreadStack) {
	const ownable = "java.util.concurrent.locks.AbstractOwnableSynchronizer"
	owners := map[Address]*ThreadStack{}
	for i := range threads {
		if t := &threads[i]; t.Object != 0 {
			owners[t.Object], t.Synchronizers = t, []runtime.Object{}
		}
	}
	err := j.eachObject(m, false, func(_ *heap.Reader, o heap.Header) error {
		if !o.Is(ownable) {
			return nil
		}
		// The owner in a dead lock may be long gone.
		owner, _ := o.GetFrom(ownable, "exclusiveOwnerThread").Object()
		if t := owners[owner.Address]; t != nil {
			t.Synchronizers = append(t.Synchronizers, runtime.Object{Address: o.Address, Class: o.Klass.Name})
		}
		return nil
	})
	m.gap("the locks that threads own", err)
}
