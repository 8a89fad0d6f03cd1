package sa

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
	"example.com/jvmsa/sa/runtime"
)

// Orphans marks the heap from all roots but those of the waiting threads. A thread whose object is reached may be
// woken, so its roots are marked from too, and so on. That is how Go's goroutine leak profile proves a leak.
func (s scanner) Orphans(
	waits map[*runtime.JavaThread]Address, joins map[*runtime.JavaThread]*runtime.JavaThread,
) ([]*runtime.JavaThread, error) {
	set := roots.Find(s.model, s.vm)
	if len(set.Gaps) > 0 {
		return nil, set.Gaps[0]
	}
	w := wakeSearch{
		tracer: graph.NewTracer(s.model, set, oops.Weak, s.progress), reader: heap.NewReader(s.model.Universe),
		waiters: map[Address][]*runtime.JavaThread{}, held: map[*runtime.JavaThread][]Address{}, sealed: map[Address]bool{},
		joiners: map[*runtime.JavaThread][]*runtime.JavaThread{},
	}
	for t, joined := range joins {
		w.joiners[joined], w.sealed[t.Object] = append(w.joiners[joined], t), true
	}
	for t, object := range waits {
		w.waiters[object] = append(w.waiters[object], t)
		// A Thread leads to what it is parked on, but whoever has it can only interrupt it.
		w.sealed[t.Object] = true
	}
	for _, root := range set.Roots {
		if _, waiting := waits[root.Thread]; waiting || joins[root.Thread] != nil {
			w.held[root.Thread] = append(w.held[root.Thread], root.Object)
		} else {
			w.reach(root.Object)
		}
	}
	if err := w.mark(); err != nil {
		return nil, err
	}
	var orphans []*runtime.JavaThread
	for _, threads := range w.waiters {
		orphans = append(orphans, threads...)
	}
	return orphans, nil
}

type wakeSearch struct {
	tracer  *graph.Tracer
	reader  *heap.Reader
	reached graph.Set
	pending []Address
	// waiters are those not yet known to be wakeable, by their objects. held has their roots, and sealed their Threads.
	waiters map[Address][]*runtime.JavaThread
	held    map[*runtime.JavaThread][]Address
	sealed  map[Address]bool
	// joiners wake if the thread that they wait for does.
	joiners map[*runtime.JavaThread][]*runtime.JavaThread
}

func (w *wakeSearch) reach(object Address) {
	if !w.reached.Has(object) {
		w.reached.Add(object)
		w.pending = append(w.pending, object)
	}
}

func (w *wakeSearch) mark() error {
	for len(w.pending) > 0 && len(w.waiters) > 0 {
		object := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		if woken := w.waiters[object]; woken != nil {
			delete(w.waiters, object)
			w.wake(woken)
		}
		if w.sealed[object] {
			continue
		}
		header, err := w.reader.Header(object)
		if err == nil && header.Size == 0 {
			err = debugger.Errorf(debugger.Corrupt, "a reference leads to %v, where there is no object", object)
		}
		if err == nil {
			err = w.reachFrom(header)
		}
		if err = cmp.Or(err, w.tracer.Problem); err != nil {
			return err
		}
	}
	return nil
}

// reachFrom passes over what a Finalizer watches: while a waiting thread holds that, no finalizer runs on it.
// In JDK 8 every ThreadPoolExecutor has one.
func (w *wakeSearch) reachFrom(header heap.Header) error {
	layout, _ := header.Klass.RefLayout() // the tracer reports it
	var watched Address
	if layout.Strength == oops.Final {
		referent, _ := oops.ValueOf(header.Object, nil).Get("referent").Object() // without it, more is reached
		watched = referent.Address
	}
	return w.tracer.Each(w.reader, header, func(_ graph.Slot, target Address) {
		if target != watched {
			w.reach(target)
		}
	})
}

func (w *wakeSearch) wake(threads []*runtime.JavaThread) {
	for _, t := range threads {
		delete(w.sealed, t.Object)
		w.pending = append(w.pending, t.Object)
		for _, object := range w.held[t] {
			w.reach(object)
		}
		w.wake(w.joiners[t])
	}
}
