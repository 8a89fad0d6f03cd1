package analysis

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// A Scanner does what takes a pass over the whole heap.
type Scanner interface {
	// Instances finds those of a class and its subclasses. With an error, it returns those that were found.
	Instances(class string) ([]oops.Object, error)
	// TopRetainer returns the object that is most to blame for the heap's size, if there is one.
	TopRetainer() (*Retainer, error)
}

type noScanner struct{}

func (noScanner) Instances(string) ([]oops.Object, error) { return nil, nil }
func (noScanner) TopRetainer() (*Retainer, error)         { return nil, nil }

// A Retainer is an object that keeps others alive.
type Retainer struct {
	Object oops.Object
	// Holder says what refers to it.
	Holder         string
	Retained, Live int64
}

func (s *Subject) readHeapUse() (used, limit int64) {
	spaces, err := s.model.Heap.Spaces()
	s.gap("the heap's spaces", err)
	for _, space := range spaces {
		used += int64(space.Used)
	}
	if limit = s.sizeFlag("MaxHeapSize"); limit == 0 {
		limit = int64(s.model.Heap.Reserved().Size())
	}
	return used, max(limit, 1)
}

func (s *Subject) heapLine() string {
	used, limit := s.heapUse()
	return fmt.Sprintf("The heap holds %s of at most %s (%s).", size(used), size(limit), percent(float64(used)/float64(limit)))
}

func (s *Subject) heapIs(share float64) bool {
	used, limit := s.heapUse()
	return float64(used) >= share*float64(limit)
}

// maxLiveScan keeps a diagnosis from holding a running JVM for more than a few seconds.
const maxLiveScan = 1 << 30

func (s *Subject) mayScan() bool {
	used, _ := s.heapUse()
	return !s.watched() || used <= maxLiveScan
}

func (s *Subject) topRetainer() []string {
	if s.model.Heap.Collecting {
		return nil
	}
	if !s.mayScan() {
		return []string{"Finding what retains it would stop the JVM for long; take a snapshot first."}
	}
	r, err := s.scanner.TopRetainer()
	if s.gap("the heap's top retainer", err); r == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s retains %s, %s of what is live. It is held by %s.",
		r.Object.Identity(), size(r.Retained), percent(float64(r.Retained)/float64(r.Live)), r.Holder)}
}

// IsHeapView reports whether a mapping is of ZGC's heap. That is a file in memory, which
// it may map several times, and outside the range that it says it has reserved.
func IsHeapView(m debugger.Mapping) bool { return strings.Contains(m.Path, "java_heap") }
