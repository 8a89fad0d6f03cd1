package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// dumpedHeap stands for the rules of memory where the look is of a heap dump, which has none of the VM's counts or limits.
func (q *inquiry) dumpedHeap() {
	const largeHolder = 16 << 20
	if !q.last.OfHeapDump {
		return
	}
	q.Heap.Errors = true
	f := Finding{Kind: OutOfMemory, Severity: Critical, Evidence: q.topRetainer(), Next: heapCommands}
	thrower := slices.IndexFunc(q.last.Threads, throwsOutOfMemory)
	switch r := q.retainer(); {
	case r == nil:
		return
	case thrower >= 0:
		t := q.last.Threads[thrower]
		f.Summary = fmt.Sprintf("the JVM wrote this dump as %s ran out of memory, with %s live", t.Quoted(), size(r.Live))
		f.Threads, f.Evidence = []thread{t}, append(f.Evidence, trace(t.Frames[1:])...)
	case len(q.last.Heap.Throwables) > 0:
		t := q.last.Heap.Throwables[0]
		f.Severity, f.Summary = Warning, "the JVM had run out of memory before this dump was written"
		f.Evidence = append(f.Evidence, "OutOfMemoryError: "+t.Message)
	case r.Retained > max(r.Live/2, largeHolder):
		f.Kind, f.Severity = HeapFull, Note
		f.Summary = "most live objects are held by " + r.Holder + "; a heap dump does not say how large the heap may grow"
	default:
		return
	}
	q.add(f)
}

// throwsOutOfMemory goes by the frame that HotSpot adds for -XX:+HeapDumpOnOutOfMemoryError (heapDumper.cpp).
func throwsOutOfMemory(t thread) bool {
	return len(t.Frames) > 0 && look.In(t.Frames[:1], "java.lang.OutOfMemoryError", "<init>")
}
