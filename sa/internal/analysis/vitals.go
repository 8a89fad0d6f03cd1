package analysis

import (
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/look"
)

const maxCollectors = 4

// Memory reads the VM's own account of its memory. It needs no threads, and so no stopped target.
func (s *Subject) Memory() look.Memory {
	m := look.Memory{
		Collecting: s.model.Heap.Collecting, Collections: s.model.Heap.Collections,
		MetaspaceLimit: s.metaspaceLimit(), CodeLimit: s.sizeFlag("ReservedCodeCacheSize"), CodeFull: s.compilersAreOff(),
	}
	m.HeapUsed, m.HeapLimit = s.heapUse()
	// A copying collector keeps one survivor space empty.
	m.HeapUsable, m.EdenUsed = m.HeapLimit-int64(s.space("to").Capacity), int64(s.space("eden").Used)
	m.DirectUsed, m.DirectLimit = s.directUse()
	if cause := s.counters()["sun.gc.lastCause"].Text; cause != nil && *cause != "No GC" {
		m.LastCause = *cause
	}
	if s.uptimeIsExact() {
		m.Uptime = s.uptime()
	}
	for i := range maxCollectors {
		m.TimeCollecting += s.ticks(fmt.Sprintf("sun.gc.collector.%d.time", i))
	}
	events, err := s.Events()
	m.Pauses, m.Errors = pausesIn(events), s.errorCounts()
	m.Errors.HasLog = err == nil
	for _, event := range events {
		if strings.Contains(event.Text, "<a 'java/lang/OutOfMemoryError'") {
			m.Errors.Logged = append(m.Errors.Logged, event.Text)
		}
	}
	return m
}

// space is empty if the collector has none of that name.
func (s *Subject) space(name string) heap.Space {
	spaces, _ := s.model.Heap.Spaces() // heapUse has noted the gap
	for _, space := range spaces {
		if space.Name == name {
			return space
		}
	}
	return heap.Space{}
}

// compilersAreOff goes by CompileBroker::_should_compile_new_jobs, which only a full code cache changes from run_compilation.
func (s *Subject) compilersAreOff() bool {
	const runCompilation = 1
	jobs, known := s.staticInt(4, "CompileBroker", "_should_compile_new_jobs")
	return known && jobs != runCompilation
}

func (s *Subject) errorCounts() look.Errors {
	const counts = "Exceptions"
	other, counted := s.staticInt(4, counts, "_out_of_memory_error_java_heap_errors")
	inMetadata, _ := s.staticInt(4, counts, "_out_of_memory_error_metaspace_errors")
	inClasses, _ := s.staticInt(4, counts, "_out_of_memory_error_class_metaspace_errors")
	return look.Errors{Counted: counted, Metaspace: inMetadata + inClasses, Other: other}
}

func pausesIn(events []Event) (pauses []look.Pause) {
	var began time.Duration
	for _, event := range events {
		switch {
		case !strings.HasPrefix(event.Log, "GC Heap"):
		case strings.Contains(strings.ToLower(event.Text), "heap before gc"):
			began = event.Time
		case began > 0:
			pauses, began = append(pauses, look.Pause{Start: began, End: event.Time}), 0
		}
	}
	return pauses
}
