package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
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
type shortages map[resource]*Throwable

func (found shortages) note(text string, t *Throwable) {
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

// smallHeap takes no longer to scan than a few hundred stacks take to read.
const smallHeap = 32 << 20

// findShortages scans the heap for the errors only once something cheaper says that there may be some.
func (s *Subject) findShortages() shortages {
	found := shortages{}
	if d := s.Death(); d.ofFullHeap() {
		_, message, _ := strings.Cut(d.Message, outOfMemoryPrefix)
		message, _, _ = strings.Cut(message, " (")
		found.note(message, &Throwable{Message: message, Frames: slices.DeleteFunc(slices.Clone(d.Frames), isC)})
		return found
	}
	events, _ := s.Events() // the counts may still tell
	for _, event := range events {
		if strings.Contains(event.Text, "<a 'java/lang/OutOfMemoryError'") {
			found.note(event.Text, nil)
		}
	}
	const counts = "Exceptions"
	inHeap, counted := s.staticInt(4, counts, "_out_of_memory_error_java_heap_errors")
	inMetadata, _ := s.staticInt(4, counts, "_out_of_memory_error_metaspace_errors")
	inClasses, _ := s.staticInt(4, counts, "_out_of_memory_error_class_metaspace_errors")
	if inMetadata+inClasses > 0 {
		found[metaspace] = nil
	}
	// Java code throws the error for direct buffers, and the VM counts nothing. But it asks for a collection first.
	direct, limit := s.directUse()
	cause := s.counters()["sun.gc.lastCause"].Text
	suspect := direct > limit/2 || direct > 0 && cause != nil && *cause == "System.gc()"
	if used, _ := s.heapUse(); !counted {
		suspect = suspect || used < smallHeap || s.heapIs(nearlyFull)
	}
	if (suspect || inHeap > 0 || len(found) > 0) && s.mayScan() {
		errors, err := s.Throwables(outOfMemoryClass)
		s.gap("the search for OutOfMemoryErrors", err)
		for _, t := range errors {
			found.note(t.Message, t)
		}
	}
	if _, known := found[directBuffers]; !known && float64(direct) > 0.95*float64(limit) {
		found[directBuffers] = nil
	}
	// This count takes in every error that is not for metaspace.
	if inHeap > 0 && len(found) == 0 {
		found[heapSpace] = nil
	}
	return found
}

func (s *Subject) outOfMemory([]Finding) []Finding {
	var findings []Finding
	found := s.findShortages()
	for _, r := range slices.Sorted(maps.Keys(found)) {
		f := s.describeShortage(r)
		if f.Kind = OutOfMemory; s.Death().ofFullHeap() {
			f.Severity = Critical
		}
		if t := found[r]; t != nil {
			f.Evidence = slices.Concat(f.Evidence, []string{"OutOfMemoryError: " + t.Message}, trace(t.Frames))
		}
		findings = append(findings, f)
	}
	return findings
}

// roomyHeap is a share of the heap at which no ordinary allocation fails, whatever the sizes of its generations.
const roomyHeap = 0.55

func (s *Subject) describeShortage(r resource) Finding {
	switch {
	case r == hugeArray:
		return Finding{
			Severity: Warning, Summary: "one huge request: the program asked for an array that is longer than the VM allows",
			Evidence: []string{s.heapLine()}, Next: []string{"exceptions TARGET OutOfMemoryError"},
		}
	case r == heapSpace && !s.heapIs(roomyHeap):
		return Finding{
			Severity: Warning, Summary: "one huge request did not fit in the heap, or else what filled the heap has been freed since",
			Evidence: []string{s.heapLine()}, Next: []string{"exceptions TARGET OutOfMemoryError"},
		}
	case r == heapSpace:
		return Finding{
			Severity: Critical, Summary: "the Java heap ran out",
			Evidence: append([]string{s.heapLine()}, s.topRetainer()...), Next: []string{"retained TARGET", "histo TARGET --live"},
		}
	case r == metaspace:
		return Finding{Severity: Critical, Summary: "metaspace ran out", Evidence: s.loaderLines(), Next: []string{"classes TARGET", "memory TARGET"}}
	case r == directBuffers:
		used, limit := s.directUse()
		return Finding{
			Severity: Critical, Summary: "the memory for direct buffers ran out",
			Evidence: []string{fmt.Sprintf("Direct buffers hold %s of at most %s (-XX:MaxDirectMemorySize).", size(used), size(limit))},
			Next:     []string{"objects TARGET java.nio.DirectByteBuffer", "memory TARGET"},
		}
	}
	f := Finding{
		Severity: Critical, Summary: "the JVM could not start another thread",
		Evidence: []string{fmt.Sprintf("It has %s.", count(len(s.stop.Threads), "thread"))}, Next: []string{"stack TARGET --group", "memory TARGET"},
	}
	if s.Resources != nil && s.Resources.Cgroup != nil && s.Resources.Cgroup.Tasks > 0 {
		f.Evidence = append(f.Evidence, fmt.Sprintf("Its cgroup allows %d.", s.Resources.Cgroup.Tasks))
	}
	return f
}

// loaderLines has the kinds of class loader with the most classes.
func (s *Subject) loaderLines() []string {
	classes, err := s.model.Loaded()
	s.gap("some classes", err)
	classCounts, loaderCounts, seen := map[string]int{}, map[string]int{}, map[oops.Object]bool{}
	for _, class := range classes {
		loader, kind := s.object(oops.ValueOf(class.Loader())), "the boot loader"
		if !loader.IsNull() {
			kind = loader.Klass.Name
		}
		if classCounts[kind]++; !seen[loader] {
			seen[loader] = true
			loaderCounts[kind]++
		}
	}
	lines := []string{fmt.Sprintf("%d classes are loaded by %s.", len(classes), count(len(seen), "loader"))}
	if limit := s.metaspaceLimit(); limit > 0 {
		lines[0] += " -XX:MaxMetaspaceSize is " + size(limit) + "."
	}
	kinds := slices.Sorted(maps.Keys(classCounts))
	slices.SortStableFunc(kinds, func(a, b string) int { return classCounts[b] - classCounts[a] })
	for _, kind := range kinds[:min(len(kinds), maxNamed)] {
		lines = append(lines, fmt.Sprintf("  %d in %s: %s", classCounts[kind], count(loaderCounts[kind], "loader"), kind))
	}
	return lines
}
