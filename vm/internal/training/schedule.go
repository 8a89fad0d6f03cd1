package training

import (
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
)

// A Queue takes the compilations whose time has come.
type Queue interface {
	// Expect says that a method will be hot, so that a few calls should be enough.
	// Its rank is its place in the order in which the training run wanted code.
	Expect(m *meta.Method, rank int)
	// Precompile asks for the code of an expected method now.
	Precompile(compilation.Request)
}

// A schedule counts down, for each compilation, the classes that are not yet initialised.
type schedule struct {
	*index
	t     *rt.Thread
	queue Queue
	// waiters and initialized are by class, and missing is by compilation.
	waiters     [][]int
	initialized []*meta.Class
	missing     []int
}

func newSchedule(t *rt.Thread, x *index, queue Queue) *schedule {
	s := &schedule{
		index: x, t: t, queue: queue,
		waiters: make([][]int, len(x.Classes)), initialized: make([]*meta.Class, len(x.Classes)),
		missing: make([]int, len(x.Compilations)),
	}
	for i, record := range x.Compilations {
		s.missing[i] = len(record.Initialized)
		for _, class := range record.Initialized {
			s.waiters[class] = append(s.waiters[class], i)
		}
	}
	layout.Shared.TrainingRecorded, layout.Shared.TrainingWaiting = int32(len(x.Compilations)), int32(len(x.Compilations))
	return s
}

// countDown takes a class that has been initialised.
func (s *schedule) countDown(c *meta.Class) {
	class, recorded := s.find(c)
	if !recorded || s.initialized[class] != nil {
		return
	}
	s.initialized[class] = c
	for _, i := range s.waiters[class] {
		if s.Methods[s.Compilations[i].Method].Class == class {
			if m := s.methodOf(i); m != nil {
				s.queue.Expect(m, i)
			}
		}
		if s.missing[i]--; s.missing[i] == 0 {
			s.precompile(i)
			layout.Shared.TrainingWaiting--
		}
	}
}

// methodOf returns nil unless the compilation's holder is initialised, and has the method.
func (s *schedule) methodOf(i int) *meta.Method {
	record := &s.Methods[s.Compilations[i].Method]
	if holder := s.initialized[record.Class]; holder != nil {
		return holder.DeclaredMethod(record.Name, record.Descriptor)
	}
	return nil
}

func (s *schedule) precompile(i int) {
	record, m := &s.Compilations[i], s.methodOf(i)
	if m == nil || record.Linked {
		return
	}
	// The compiler cannot ask loaders for classes. One that is gone only costs the code that used it.
	defer s.t.Release(s.t.Mark())
	for _, class := range record.Loaded {
		name := s.Classes[class].Key
		s.t.Try(func() { s.t.FindClass(s.loaders[name.Loader], name.Name) })
	}
	s.queue.Precompile(compilation.Request{Method: m, EntryBCI: record.EntryBCI, EntryLocks: record.EntryLocks})
}
