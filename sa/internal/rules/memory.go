package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// A resource is what an OutOfMemoryError is for.
type resource int

const (
	heapSpace resource = iota
	hugeArray
	metaspace
	directBuffers
	nativeThreads
)

// resourcePhrases are in the errors' messages, or in the names of the VM's files that throw them.
var resourcePhrases = []struct {
	resource
	phrases []string
}{
	{hugeArray, []string{"exceeds vm limit", "arrayklass.cpp", "/klass.cpp"}},
	{metaspace, []string{"metaspace", "class space"}},
	{directBuffers, []string{"direct buffer"}},
	{nativeThreads, []string{"native thread"}},
	{heapSpace, []string{"heap space", "gc overhead", "memallocator.cpp", "collectedheap.inline.hpp"}},
}

// shortages are the resources that have run out, each with the error that says so where one is left.
type shortages map[resource]*look.Throwable

func (found shortages) note(text string, t *look.Throwable) {
	text = strings.ToLower(text)
	for _, r := range resourcePhrases {
		if slices.ContainsFunc(r.phrases, func(phrase string) bool { return strings.Contains(text, phrase) }) {
			if found[r.resource] == nil {
				found[r.resource] = t
			}
			return
		}
	}
}

const (
	// smallHeap takes no longer to scan than a few hundred stacks take to read.
	smallHeap = 32 << 20
	// roomyHeap is a share of the heap at which no ordinary allocation fails, whatever the sizes of its generations.
	roomyHeap  = 0.55
	nearlyFull = 0.75
	// fullHeap is the share of the usable heap that must be live for a finding before any error.
	fullHeap = 0.88
)

// findShortages asks for the errors on the heap only once something cheaper says that there may be some.
func (q *inquiry) findShortages() shortages {
	found, m := shortages{}, q.last.Memory
	if d := q.last.Death; d.OutOfMemory() != "" {
		java := slices.DeleteFunc(slices.Clone(d.Frames), func(f look.Frame) bool { return f.Kind == runtime.C })
		found.note(d.OutOfMemory(), &look.Throwable{Message: d.OutOfMemory(), Frames: java})
		return found
	}
	for _, text := range m.Errors.Logged {
		found.note(text, nil)
	}
	if m.Errors.Metaspace > 0 {
		found[metaspace] = nil
	}
	// Java code throws the error for direct buffers, and the VM counts nothing. But it asks for a collection first.
	suspect := m.DirectUsed > m.DirectLimit/2 || m.DirectUsed > 0 && m.LastCause == "System.gc()"
	if !m.Errors.Counted && m.HeapLimit > 0 {
		suspect = suspect || m.HeapIs(nearlyFull) || m.HeapUsed < smallHeap && (!m.Errors.HasLog || !q.watched())
	}
	if suspect || m.Errors.Other > 0 || len(found) > 0 {
		q.Heap.Errors = true
	}
	if q.last.Heap != nil {
		for _, t := range q.last.Heap.Throwables {
			if t.Class == "java.lang.OutOfMemoryError" {
				found.note(t.Message, t)
			}
		}
	}
	if _, known := found[directBuffers]; !known && float64(m.DirectUsed) > nearLimit*float64(m.DirectLimit) {
		found[directBuffers] = nil
	}
	if m.Errors.Other > 0 && len(found) == 0 {
		found[heapSpace] = nil
	}
	return found
}

func (q *inquiry) outOfMemory() {
	if q.last.OfHeapDump {
		return
	}
	found := q.findShortages()
	for _, r := range slices.Sorted(maps.Keys(found)) {
		f := q.describeShortage(r)
		if f.Kind = OutOfMemory; q.last.Death.OutOfMemory() != "" {
			f.Severity = Critical
		}
		if t := found[r]; t != nil {
			f.Evidence = slices.Concat(f.Evidence, []string{"OutOfMemoryError: " + t.Message}, trace(t.Frames))
		}
		q.add(f)
	}
}

var heapCommands = []string{"leaks TARGET", "histo TARGET --live"}

func (q *inquiry) describeShortage(r resource) Finding {
	switch m := q.last.Memory; {
	case r == hugeArray:
		return Finding{
			Severity: Warning, Summary: "one huge request: the program asked for an array that is longer than the VM allows",
			Evidence: []string{q.heapLine()}, Next: []string{"exceptions TARGET OutOfMemoryError"},
		}
	case r == heapSpace && !m.HeapIs(roomyHeap):
		return Finding{
			Severity: Warning,
			Summary:  "one huge request did not fit in the heap, or else what filled the heap has been freed since",
			Evidence: []string{q.heapLine()}, Next: []string{"exceptions TARGET OutOfMemoryError"},
		}
	case r == heapSpace:
		return Finding{
			Severity: Critical, Summary: "the Java heap ran out", Evidence: append([]string{q.heapLine()}, q.topRetainer()...),
			Next: heapCommands,
		}
	case r == metaspace:
		return Finding{Severity: Critical, Summary: "metaspace ran out", Evidence: q.loaderLines(),
			Next: []string{"classes TARGET", "memory TARGET"}}
	case r == directBuffers:
		return Finding{
			Severity: Critical, Summary: "the memory for direct buffers ran out",
			Evidence: []string{fmt.Sprintf("Direct buffers hold %s of at most %s (-XX:MaxDirectMemorySize).",
				size(m.DirectUsed),
				size(m.DirectLimit))},
			Next: []string{"objects TARGET java.nio.DirectByteBuffer", "memory TARGET"},
		}
	}
	f := Finding{
		Severity: Critical, Summary: "the JVM could not start another thread",
		Evidence: []string{fmt.Sprintf("It has %s.", count(q.last.OSThreads, "thread"))},
		Next:     []string{"stack TARGET --group", "memory TARGET"},
	}
	if k := q.last.Kernel; k != nil {
		if i := slices.IndexFunc(k.Limits, func(l debugger.Limit) bool { return l.Of == debugger.ContainerTasks }); i >= 0 {
			f.Evidence = append(f.Evidence, fmt.Sprintf("Its cgroup allows %d.", k.Limits[i].Most))
		}
	}
	return f
}

// loaderLines has the kinds of class loader with the most classes.
func (q *inquiry) loaderLines() (lines []string) {
	if limit := q.last.Memory.MetaspaceLimit; limit > 0 {
		lines = append(lines, "-XX:MaxMetaspaceSize is "+size(limit)+".")
	}
	if q.last.Heap == nil {
		return lines
	}
	classes, loaders := 0, 0
	var kinds []string
	for _, kind := range q.last.Heap.Loaders {
		classes += kind.Classes
		loaders += kind.Count
		kinds = append(kinds, fmt.Sprintf("  %d in %s: %s", kind.Classes, count(kind.Count, "loader"), kind.Class))
	}
	lines = append(lines, fmt.Sprintf("%d classes are loaded by %s.", classes, count(loaders, "loader")))
	return append(lines, kinds[:min(len(kinds), maxNamed)]...)
}

func (q *inquiry) heapLine() string {
	m := q.last.Memory
	return fmt.Sprintf("The heap holds %s of at most %s (%s).", size(m.HeapUsed), size(m.HeapLimit),
		percent(m.HeapUsed, m.HeapLimit))
}

// retainer asks for the heap's top retainer, and returns it once it is known.
func (q *inquiry) retainer() *look.Retainer {
	if q.Heap.Retainer = true; q.last.Heap == nil {
		return nil
	}
	return q.last.Heap.Retainer
}

func (q *inquiry) topRetainer() []string {
	r := q.retainer()
	switch {
	case q.last.Heap == nil && q.watched():
		return []string{"Finding what retains it would stop the JVM for long; take a snapshot first."}
	case r == nil:
		return nil
	}
	return []string{fmt.Sprintf("%s retains %s, %s of what is live. It is held by %s.", r.Object, size(r.Retained),
		percent(r.Retained, r.Live), r.Holder)}
}

// heapFull finds a heap that live objects nearly fill. Only marking tells those from garbage, and from what soft
// references hold.
func (q *inquiry) heapFull() {
	isFull := func(bytes int64) bool {
		return bytes > 0 && float64(bytes) >= fullHeap*float64(q.last.Memory.HeapUsable)
	}
	// A healthy heap is often full just before a collection, but with what is new.
	seemsFull := func(m look.Memory) bool { return isFull(m.HeapUsed) && 2*(m.HeapUsed-m.EdenUsed) > m.HeapUsable }
	ranOut := slices.ContainsFunc(q.Findings, func(f Finding) bool { return slices.Equal(f.Next, heapCommands) })
	if ranOut || q.has(Crash, FinalizerBacklog) || !q.throughout(func(l *look.Look) bool { return seemsFull(l.Memory) }) {
		return
	}
	f := Finding{Kind: HeapFull, Severity: Warning, Evidence: append([]string{q.heapLine()}, q.topRetainer()...),
		Next: heapCommands}
	switch r := q.retainer(); {
	case r == nil && q.last.Memory.Collections > q.looks[0].Memory.Collections+1:
		f.Summary = "the heap is nearly full, and stayed so through several collections"
	case r == nil:
		f.Severity, f.Summary = Note, "the heap is nearly full, but some of that may be garbage"
	case isFull(r.Firm):
		f.Summary = fmt.Sprintf("live objects fill %s of the heap, and most are held by %s",
			percent(r.Firm, q.last.Memory.HeapUsable), r.Holder)
		if r.Retained < r.Live/2 {
			f.Summary = fmt.Sprintf("live objects fill %s of the heap", percent(r.Firm, q.last.Memory.HeapUsable))
		}
	default:
		return
	}
	q.add(f)
}
