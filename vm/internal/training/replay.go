package training

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
)

// A Replay queues the compilations of a training run as their classes are initialised.
type Replay struct {
	path  string
	body  []byte
	index atomic.Pointer[index] // once the thread has decoded the file

	mu      sync.Mutex
	fresh   []*meta.Class
	arrival thread.Event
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
func (r *Replay) Initialized(c *meta.Class) {
	name, wanted := nameOf(c)
	// Waking the replay thread for every class would slow a short program down.
	if x := r.index.Load(); wanted && x != nil {
		_, wanted = x.classes[name]
	}
	if !wanted {
		return
	}
	r.mu.Lock()
	r.fresh = append(r.fresh, c)
	r.mu.Unlock()
	r.arrival.Signal()
}

func (r *Replay) take(t *rt.Thread) (classes []*meta.Class) {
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
		for s := newSchedule(t, r.prepare(t), queue); ; {
			for _, c := range r.take(t) {
				s.countDown(c)
			}
		}
	})
}

func (r *Replay) prepare(t *rt.Thread) (x *index) {
	t.Block(func() {
		decoded, err := decode(r.body)
		if r.body = nil; err != nil {
			warn(r.path, err)
			decoded = &records{}
		}
		x = newIndex(decoded)
	})
	for kind := range x.loaders {
		x.loaders[kind] = t.BuiltInLoader(meta.LoaderKind(kind))
	}
	t.VM.Heap.GrowEden(x.EdenSize)
	r.index.Store(x)
	return x
}
