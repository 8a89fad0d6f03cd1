package sa

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/jvmsa/sa/internal/debuggee"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// DebugOptions are all optional.
type DebugOptions struct {
	// Port is one of 127.0.0.1. With 0, any free one is taken.
	Port int
	// OnReady is called once debuggers can attach.
	OnReady func(*DebugServer)
	// OnNote is told what an answer lacked, and why a client was sent away. One goroutine calls it at a time.
	OnNote func(string)
}

// A DebugServer is where a debugger attaches, and what it sees first.
type DebugServer struct {
	// Address is as in "127.0.0.1:5005".
	Address string `json:"address"`
	// Thread is the one that a client opens at.
	Thread Ref `json:"thread"`
	// Finding is the summary of the finding that blames that thread.
	Finding string `json:"finding,omitempty"`
	Partial
}

// Debug serves the target to debuggers by JDWP, read-only, until ctx ends. It returns the cause of that.
// Of a process it serves a snapshot. On Linux it refuses other users, but for root and the one who ran sudo.
func (j *JVM) Debug(ctx context.Context, options DebugOptions) error {
	if _, has := j.file.(objectSource); j.file != nil && !has {
		return j.lacks("objects")
	}
	// First, so that a port that is taken costs the JVM no pause.
	listener, err := jdwp.Listen(options.Port)
	if err != nil {
		return err
	}
	defer listener.Close()
	server := &DebugServer{Address: listener.Addr().String()}
	if j.Live() {
		if j, err = j.openSnapshot(ctx, &server.Partial); err != nil {
			return err
		}
		defer j.Close()
	}
	blamed, finding := j.blame(ctx)
	if s, has := j.file.(objectSource); has {
		j = s.objects()
	}
	note := options.noter()
	return j.examineGraph(ctx, &server.Partial, marking, func(m *moment) error {
		d, err := debuggee.New(debuggee.Subject{
			Model: m.model, VM: m.vm, Version: j.version, Heap: &debuggedHeap{j: j, m: m, note: note},
			FirstThread: blamed.ID, Contain: contained, Note: note,
		})
		if err != nil {
			return err
		}
		if server.Thread = (Ref{d.First().ID, d.First().Name}); server.Thread.ID == blamed.ID {
			server.Finding = finding
		}
		if options.OnReady != nil {
			options.OnReady(server)
		}
		return jdwp.Serve(ctx, listener, d.NewSession, note)
	})
}

func (o DebugOptions) noter() func(error) {
	var mu sync.Mutex
	return func(err error) {
		mu.Lock()
		defer mu.Unlock()
		if o.OnNote != nil {
			o.OnNote(err.Error())
		}
	}
}

func contained(call func() error) (err error) {
	defer contain(&err)()
	return call()
}

// openSnapshot keeps it in a file that has no name.
func (j *JVM) openSnapshot(ctx context.Context, result *Partial) (*JVM, error) {
	file, err := host.TempFile("")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	written, err := j.Snapshot(ctx, file, SnapshotOptions{})
	if err != nil {
		return nil, err
	}
	result.Gaps = written.Gaps
	return Open(ctx, fmt.Sprint("/proc/self/fd/", file.Fd()), j.Options)
}

// blame returns the culprit of the first finding that has one. A target that cannot be diagnosed can still be looked at.
func (j *JVM) blame(ctx context.Context) (culprit Ref, summary string) {
	if diagnosis, err := j.Diagnose(ctx); err == nil {
		for _, finding := range diagnosis.Findings {
			if len(finding.Threads) > 0 {
				return finding.Threads[0], finding.Summary
			}
		}
	}
	return Ref{}, ""
}

// A debuggedHeap makes the passes over the heap that debuggers ask for.
type debuggedHeap struct {
	j      *JVM
	m      *moment
	note   func(error)
	counts map[*oops.Klass]int
}

// noteGaps passes on what a pass could not read.
func (h *debuggedHeap) noteGaps() func() {
	h.m.Partial = &Partial{}
	return func() {
		for _, gap := range withoutRepeats(h.m.Gaps) {
			h.note(errors.New(gap))
		}
	}
}

func (h *debuggedHeap) Instances(class *oops.Klass, limit int) (objects []oops.Object, err error) {
	defer h.noteGaps()()
	found, err := h.j.instances(h.m, search{
		matches: func(k *oops.Klass) bool { return k == class }, onlyLive: true, limit: limit,
	})
	for _, header := range found {
		objects = append(objects, header.Object)
	}
	return objects, err
}

func (h *debuggedHeap) Counts() (map[*oops.Klass]int, error) {
	if h.counts != nil {
		return h.counts, nil
	}
	defer h.noteGaps()()
	counts := map[*oops.Klass]int{}
	err := h.j.eachObject(h.m, true, func(_ *heap.Reader, o heap.Header) error {
		counts[o.Klass]++
		return nil
	})
	if err == nil {
		h.counts = counts
	}
	return counts, err
}

func (h *debuggedHeap) Referrers(o oops.Object) (referrers []oops.Object, err error) {
	defer h.noteGaps()()
	live, _, err := h.j.mark(h.m, oops.Weak)
	if err != nil {
		return nil, err
	}
	references, err := live.References(o.Address, roomForReferences)
	for _, r := range references {
		// A frame of a virtual thread is no object, to a debugger.
		if !r.Slot.IsFrame() {
			referrers = append(referrers, r.From.Object)
		}
	}
	return referrers, err
}
