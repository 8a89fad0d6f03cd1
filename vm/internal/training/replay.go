package training

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
)

// A Queue takes the compilations whose time has come.
type Queue interface {
	// Precompile asks for code now.
	Precompile(frontend.Request)
	// Expect says that a method will be hot, so that a few calls should be enough.
	Expect(*rt.Method)
}

// A Replay queues the compilations of a training run as their classes are initialised.
type Replay struct {
	path  string
	body  []byte
	index atomic.Pointer[index] // once the thread has decoded the file

	mu      sync.Mutex
	fresh   []*rt.Class
	arrival thread.Event
}

type index struct {
	*records
	classes map[className]int
	methods map[methodKey]int
	loaders [rt.OtherLoader]*rt.Loader
}

type methodKey struct {
	class            int
	name, descriptor string
}

// Open returns nil, after one warning, for a file that cannot be used.
func Open(path string) *Replay {
	body, err := readBody(path)
	if err != nil {
		warn(path, err)
		return nil
	}
	return &Replay{path: path, body: body}
}

func warn(path string, problem error) {
	fmt.Fprintf(os.Stderr, "jvm warning: Running without the training data in %s: %v\n", path, problem)
}

// Initialized is called by the thread that has initialised a class.
func (r *Replay) Initialized(c *rt.Class) {
	if _, findable := nameOf(c); !findable {
		return
	}
	r.mu.Lock()
	r.fresh = append(r.fresh, c)
	r.mu.Unlock()
	r.arrival.Signal()
}

func (r *Replay) take(t *rt.Thread) (classes []*rt.Class) {
	for {
		r.mu.Lock()
		classes, r.fresh = r.fresh, nil
		r.mu.Unlock()
		if classes != nil {
			return classes
		}
		t.Idle(&r.arrival)
	}
}

// Start starts the replay thread.
func (r *Replay) Start(t *rt.Thread, queue Queue) {
	t.Spawn("Training replay thread", layout.TrainingReplayThread, func(t *rt.Thread) {
		var x *index
		t.Block(func() { x = r.decode() })
		for kind := range x.loaders {
			x.loaders[kind] = t.BuiltInLoader(rt.LoaderKind(kind))
		}
		r.index.Store(x)
		for s := newSchedule(t, x, queue); ; {
			for _, c := range r.take(t) {
				s.initialized(c)
			}
		}
	})
}

func (r *Replay) decode() *index {
	decoded, err := decode(r.body)
	if r.body = nil; err != nil {
		warn(r.path, err)
		decoded = &records{}
	}
	x := &index{records: decoded, classes: map[className]int{}, methods: map[methodKey]int{}}
	for i, c := range x.Classes {
		x.classes[c.Key] = i
	}
	for i, m := range x.Methods {
		x.methods[methodKey{m.Class, m.Name, m.Descriptor}] = i
	}
	return x
}

// find reports false for a class that the training run did not have, or that has changed since.
func (x *index) find(c *rt.Class) (int, bool) {
	name, findable := nameOf(c)
	i, recorded := x.classes[name]
	return i, findable && recorded && x.Classes[i].Checksum == c.Checksum()
}

// A schedule is what the replay thread keeps count of.
type schedule struct {
	*index
	t     *rt.Thread
	queue Queue
	// waiters and ready are by class, and missing is by compilation.
	waiters [][]int
	ready   []*rt.Class
	missing []int
}

func newSchedule(t *rt.Thread, x *index, queue Queue) *schedule {
	s := &schedule{x, t, queue, make([][]int, len(x.Classes)), make([]*rt.Class, len(x.Classes)), make([]int, len(x.Compilations))}
	for i, compilation := range x.Compilations {
		s.missing[i] = len(compilation.Initialized)
		for _, class := range compilation.Initialized {
			s.waiters[class] = append(s.waiters[class], i)
		}
	}
	layout.Shared.TrainingRecorded, layout.Shared.TrainingWaiting = int32(len(x.Compilations)), int32(len(x.Compilations))
	return s
}

func (s *schedule) initialized(c *rt.Class) {
	class, recorded := s.find(c)
	if !recorded || s.ready[class] != nil {
		return
	}
	s.ready[class] = c
	for _, i := range s.waiters[class] {
		compilation := &s.Compilations[i]
		record := &s.Methods[compilation.Method]
		if s.missing[i]--; s.missing[i] > 0 && record.Class != class || s.ready[record.Class] == nil {
			continue
		}
		m := s.ready[record.Class].DeclaredMethod(record.Name, record.Descriptor)
		switch {
		case m == nil:
		case s.missing[i] > 0 || compilation.Linked:
			s.queue.Expect(m)
		default:
			s.load(compilation.Loaded)
			s.queue.Precompile(frontend.Request{Method: m, EntryBCI: compilation.EntryBCI, EntryLocks: compilation.EntryLocks})
		}
		if s.missing[i] == 0 {
			layout.Shared.TrainingWaiting--
		}
	}
}

// load asks loaders for classes, as the compiler cannot. One that is gone only costs the code that used it.
func (s *schedule) load(classes []int) {
	defer s.t.Release(s.t.Mark())
	for _, class := range classes {
		name := s.Classes[class].Key
		s.t.Try(func() { s.t.FindClass(s.loaders[name.Loader], name.Name) })
	}
}
