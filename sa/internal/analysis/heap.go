package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A Scanner does what takes a pass over the whole heap.
type Scanner interface {
	// Instances finds those of a class and its subclasses. With an error, it returns those that were found.
	Instances(class string) ([]oops.Object, error)
	// TopRetainer returns the object that is most to blame for the heap's size, if there is one.
	TopRetainer() (*look.Retainer, error)
	// Orphans takes what some threads wait on, and returns those that no other thread could ever come to wake.
	// It fails if any reference cannot be followed, since that one might lead to what is waited on.
	// A thread of joins can do nothing until the one that it waits for has ended.
	Orphans(
		waits map[*runtime.JavaThread]Address, joins map[*runtime.JavaThread]*runtime.JavaThread,
	) ([]*runtime.JavaThread, error)
}

// Answer passes over the heap as often as the questions take.
func (s *Subject) Answer(asked look.HeapQuestions) *look.HeapAnswers {
	answers := &look.HeapAnswers{Asked: asked}
	if asked.Orphans {
		orphans, err := s.scanner.Orphans(s.endlessWaits())
		if err == nil {
			answers.Orphans = map[int64]bool{}
		}
		for _, t := range orphans {
			answers.Orphans[t.ID] = true
		}
	}
	var err error
	if len(answers.Orphans) > 0 || answers.Orphans != nil && !asked.Optional {
		answers.Throwables, err = s.Throwables(throwableClass)
	} else if asked.Errors {
		answers.Throwables, err = s.Throwables(outOfMemoryClass)
	}
	s.gap("the search for throwables", err)
	if asked.Errors {
		answers.Loaders = s.loaders()
	}
	if asked.Retainer && !s.model.Collecting() {
		answers.Retainer, err = s.scanner.TopRetainer()
		s.gap("the heap's top retainer", err)
	}
	return answers
}

// endlessWaits has the object of each thread that is parked or in Object.wait with no timeout.
// A lock is left out: its owner needs no reference to it to end, and a thread that ends notifies its own joiners.
// So joins has those who wait for the end of one of the others.
func (s *Subject) endlessWaits() (waits map[thread]Address, joins map[thread]thread) {
	waits, joins = map[thread]Address{}, map[thread]thread{}
	for _, edge := range s.edges() {
		endless := edge.Thread.Status.State() == runtime.StateWaiting && edge.Owner == nil
		switch {
		case !endless || edge.Thread.Carrier != nil:
		case edge.State == runtime.WaitingOn && look.In(s.frames(edge.Thread), "java.lang.Thread", "join"):
			joins[edge.Thread] = s.vm.ThreadOf(edge.Address)
		case edge.State == runtime.ParkedFor || edge.State == runtime.WaitingOn:
			waits[edge.Thread] = edge.Address
		}
	}
	maps.DeleteFunc(joins, func(_, joined thread) bool { return waits[joined] == 0 })
	return waits, joins
}

func (s *Subject) loaders() []look.Loaders {
	classes, err := s.model.Loaded()
	s.gap("some classes", err)
	kinds, seen := map[string]look.Loaders{}, map[oops.Object]bool{}
	for _, class := range classes {
		loader, name := s.object(oops.ValueOf(class.Loader())), "the boot loader"
		if !loader.IsNull() {
			name = loader.Klass.Name
		}
		kind := kinds[name]
		kind.Class = name
		if kind.Classes++; !seen[loader] {
			seen[loader] = true
			kind.Count++
		}
		kinds[name] = kind
	}
	return slices.SortedFunc(maps.Values(kinds), func(a, b look.Loaders) int {
		return cmp.Or(b.Classes-a.Classes, strings.Compare(a.Class, b.Class))
	})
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

// IsHeapView reports whether a mapping is of ZGC's heap. That is a file in memory, which
// it may map several times, and outside the range that it says it has reserved.
func IsHeapView(m debugger.Mapping) bool { return strings.Contains(m.Path, "java_heap") }
