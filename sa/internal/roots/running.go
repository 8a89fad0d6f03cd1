package roots

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// TLABs returns each thread's allocation buffer. With an error, it returns those that could be read.
func TLABs(m *model.Model, vm *runtime.VM) ([]heap.TLAB, error) {
	threads, err := vm.JavaThreads()
	var tlabs []heap.TLAB
	for _, t := range threads {
		tlab, tlabErr := heap.ReadTLAB(m.Universe, t.Common().Address)
		tlab.Outside = tlab.Outside || mayAwaitCollection(m, t.Java())
		tlabs, err = append(tlabs, tlab), cmp.Or(err, tlabErr)
	}
	return tlabs, err
}

// idlers are the native methods in which the JDK's own threads wait for work, while they count as runnable.
var idlers = []string{"waitForReferencePendingList", "takeVirtualThreadListToUnblock"}

// mayAwaitCollection reports whether a thread waits inside the VM. A collection ends by taking room for the thread
// that needed it (VM_CollectForAllocation), and others run on before that one wakes to write its object.
func mayAwaitCollection(m *model.Model, t *runtime.JavaThread) bool {
	if t.Mode != "blocked" || t.Status.State() != runtime.StateRunnable {
		return false
	}
	walker, err := m.Walker()
	if err != nil {
		return false
	}
	frames := walker.Walk(t.Address, nil).Frames
	return len(frames) > 0 && !slices.Contains(idlers, frames[0].Method.Name)
}

// findAllocated prepares the test of guessed roots. Without the regions, it rules out only what buffers have unused.
func (s *Set) findAllocated(vm *runtime.VM) {
	tlabs, _ := TLABs(s.model, vm) // the threads have the gap
	s.Allocated = func(_ *heap.Reader, guess heap.Header, _ Address) bool {
		return !slices.ContainsFunc(tlabs, func(t heap.TLAB) bool { return t.Unused().Contains(guess.Address) })
	}
	collector, ok := s.model.Heap.Collector.(heap.Parsable)
	if !ok {
		return
	}
	if regions, err := collector.Regions(); err == nil {
		s.Allocated = heap.Parse(s.model.Universe, regions, tlabs).Holds
	}
}

func isRunning(t *runtime.JavaThread) bool { return t.Mode == "in Java" || t.Mode == "in vm" }

// addUnsettled is for a virtual thread whose carrier may be copying its frames to the heap, or from it.
func (s *Set) addUnsettled(t *runtime.JavaThread) {
	walker, err := s.model.Walker()
	continuation, continuationErr := oops.ValueOf(s.model.Object(t.Object)).Get("cont").Object()
	if err != nil || continuationErr != nil {
		return // the carrier's stack has the gap
	}
	s.Unsettled[continuation.Address] = true
	for depth, frame := range walker.WalkContinuation(continuation).Frames {
		objects, _ := s.Held(frame) // what is half copied is no damage
		for _, object := range objects {
			s.add(Root{Kind: Stack, Object: object, Thread: t, Depth: depth, Holder: frame.Method.String(), Guessed: true})
		}
	}
}
